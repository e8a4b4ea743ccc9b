"""The overview: which contracts each one calls, which call it, and whose signatures it obeys."""

from functools import partial

from ...scanner.model import AssetNode, CallsEdge, ContractNode, Node, StorageNode
from ..queries.links import Link, ends, functions_of, links_from, links_to, touched
from ..queries.lookup import side_role
from ..queries.statements import Fact
from ..queries.value import address_origin, possibly, unidentified_calls
from ..queries.wording import label, labelled, some, upgrade_phrase
from ..snapshot import Snapshot
from .roles import UNKNOWN, reach, roles_of, upgraders, who_signs
from .table import Cell, Column, Entry, Table, distinct


def contracts_called(snapshot: Snapshot, contract: ContractNode) -> list[ContractNode]:
    """The project's own first."""
    called = ends(links_from(snapshot, contract.id, CallsEdge), ContractNode)
    return sorted(called, key=lambda each: bool(side_role(each)))


def _entries(snapshot: Snapshot, contract: ContractNode) -> list[Entry]:
    called = some((each.title for each in contracts_called(snapshot, contract)), 3)
    gist = side_role(contract) or (f"calls {called}" if called else "")
    name = Fact(_name(contract), contract.id, contract.path, contract.line)
    return [Entry(contract.id, name, gist, partial(_cells, snapshot, contract))]


def _name(node: Node) -> str:
    role = side_role(node) if isinstance(node, ContractNode) else ""
    return f"{label(node)} ({role})" if role else label(node)


def _cells(snapshot: Snapshot, contract: ContractNode) -> list[Cell]:
    return [_calls(snapshot, contract), _callers(snapshot, contract), _trusts(snapshot, contract)]


def _calls(snapshot: Snapshot, contract: ContractNode) -> Cell:
    calls = sorted(links_from(snapshot, contract.id, CallsEdge), key=lambda call: call.node.is_external)
    facts: list[Fact] = []
    told: dict[str, Link[CallsEdge]] = {}
    for call in calls:
        at = some(f"`{each}`" for each in call.edge.addresses)
        first = told.setdefault(at, call) if call.edge.possible else call
        place = at if first is call or len(call.edge.addresses) < 2 else f"the same addresses as {label(first.node)}"
        facts.append(Fact(f"{_call(call)}, at {place}", call.node.id))
    for origin, unknown in unidentified_calls(functions_of(snapshot, contract.id)).items():
        facts.append(Fact(f"Unidentified: {some((call.method or 'any function' for call in unknown), 5)}; {origin}"))
    if tokens := touched(snapshot, [contract], AssetNode):
        stored = [f"at `{token.address_key}`" for token in tokens if token.address_key]
        others = sorted(address_origin(token).removeprefix("address ") for token in tokens if not token.address_key)
        facts.append(Fact(f"Tokens: {some(stored + others)}"))
    if deploying := some(f"`{each.title}`" for each in functions_of(snapshot, contract.id) if each.deploys):
        facts.append(Fact(f"Deploys contracts: {deploying}"))
    if not contract.complete and not contract.external:
        facts.append(Fact("Code that was not seen through may call others"))
    return distinct(facts)


def _call(call: Link[CallsEdge]) -> str:
    return call.with_features(f"{possibly(call)}{_name(call.node)}: {some(call.edge.methods, 5) or 'any function'}")


def _callers(snapshot: Snapshot, contract: ContractNode) -> Cell:
    calls = (call for call in links_to(snapshot, contract.id, CallsEdge) if isinstance(call.node, ContractNode))
    in_order = sorted(calls, key=lambda call: isinstance(call.node, ContractNode) and call.node.test_only)
    return distinct(Fact(possibly(call) + _name(call.node), call.node.id) for call in in_order)


def _trusts(snapshot: Snapshot, contract: ContractNode) -> Cell:
    if contract.external:
        return [Fact("Not known: its source is not here")]
    facts = [
        Fact(f"{role.name}: {reach(powers)}", role.key if snapshot.get(role.key, StorageNode) else None)
        for role, powers in roles_of(snapshot, contract).items()
        if role.is_privileged or role is UNKNOWN
    ]
    upgrades = [
        Fact(labelled(f"Upgrade: `{each.title}`, {who_signs(each)}", each), each.id, each.path, each.line)
        for each in upgraders(snapshot, contract)
    ]
    facts = facts or [Fact("No privileged signer was seen")]
    return facts + (upgrades or [Fact(upgrade_phrase(contract).capitalize())])


TABLE = Table(
    "calls",
    "Who calls and trusts whom",
    "Contract",
    (Column("Calls"), Column("Called by", inline=True), Column("Trusts")),
    "The largest contract is first, and test support last. A contract also relies on the answers of those it calls.",
    _entries,
)
