"""From the name that a person or an agent typed to the node that they meant."""

from ...scanner.model import ContractNode, DeploymentNode, Node, StorageNode
from ..errors import NotFound
from ..snapshot import Snapshot
from ..text import plural
from .wording import label, short_id, some


def named(snapshot: Snapshot, name: str) -> list[Node]:
    """By id in any spelling that it has had; else by `Payroll.pay`; else by title. Case counts only to break a tie."""
    if node := snapshot.node(name):
        return [node]
    nodes = snapshot.nodes.values()
    for fold in (_exact, _loose):
        wanted = fold(name)
        if found := [node for node in nodes if wanted in map(fold, _names(node))]:
            return [node for node in found if isinstance(node, ContractNode)] or found
    return []


def _exact(name: str) -> str:
    return name.strip()


def _loose(name: str) -> str:
    return name.strip().lower().replace("::", ".")


def _loose_contract(name: str) -> str:
    return name.strip().lower().replace("_", "-").removesuffix("contract")


def _names(node: Node) -> list[str]:
    names = [node.id, short_id(node.id), node.title]
    if isinstance(node, StorageNode):
        return [*names, node.key, node.ledger_name]
    return [*names, node.contract_id] if isinstance(node, DeploymentNode) else names


def find_node(snapshot: Snapshot, name: str) -> Node:
    found = named(snapshot, name)
    if len(found) == 1:
        return found[0]
    ids = [node.id for node in found] or snapshot.suggestions(name)
    cause = f"{len(found)} things are called {name}." if found else f"Nothing is called {name}."
    way_out = f"Did you mean {some(ids, 5)}?" if ids else "`stellar-memory explain WORDS` searches."
    raise NotFound(f"{cause} {way_out}", suggestions=ids[:5])


def own_contracts(snapshot: Snapshot) -> list[ContractNode]:
    """The contracts that the project ships: no mocks, and none known only from imported Wasm."""
    return [contract for contract in snapshot.of_kind(ContractNode) if not side_role(contract)]


def side_role(contract: ContractNode) -> str:
    return "external" if contract.external else "test only" if contract.test_only else ""


def find_contracts(snapshot: Snapshot, name: str | None) -> list[ContractNode]:
    """By id, title or crate, or a piece of just one. With no name, every contract, the project's own first."""
    contracts = sorted(snapshot.of_kind(ContractNode), key=lambda contract: bool(side_role(contract)))
    if not name:
        return contracts
    for fold in (_exact, _loose_contract):
        found = [c for c in contracts if fold(name) in map(fold, (c.id, label(c), c.title, c.crate or c.id))]
        if found:
            return found
    alike = [c for c in contracts if _loose_contract(name) in _loose_contract(f"{label(c)} {c.crate}")]
    if len(alike) == 1:
        return alike
    known = f"The contracts: {some(map(label, contracts), 60)}." if contracts else "This project has none."
    raise NotFound(f"There is no contract {name}. {known}")


def caveats(snapshot: Snapshot) -> list[str]:
    """Why some facts may be missing or old."""
    problems = [problem.message for problem in snapshot.problems]
    more = [f"{plural(len(problems) - 3, 'more problem')}: see `stellar-memory status`."] if len(problems) > 3 else []
    return [*([snapshot.stale] if snapshot.stale and not problems else []), *problems[:3], *more]
