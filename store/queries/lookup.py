"""From the name that a person or an agent typed to the node that they meant."""

from difflib import get_close_matches

from ...scanner.model import ContractNode, DeploymentNode, ErrorNode, FunctionNode, Node, StorageNode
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


def errors_with(snapshot: Snapshot, name: str) -> list[tuple[ErrorNode, str]]:
    """The error enums that have a variant `AlreadyPaid` or `PayrollError::AlreadyPaid`, each with that variant."""
    enum, _, variant = name.strip().replace("::", ".").rpartition(".")
    errors = [each for each in snapshot.of_kind(ErrorNode) if not enum or enum in _names(each)]
    return [(error, variant) for error in errors if any(each.name == variant for each in error.variants)]


def find_node(snapshot: Snapshot, name: str) -> Node:
    found = named(snapshot, name)
    if len(found) == 1:
        return found[0]
    ids = [node.id for node in found] or snapshot.suggestions(name)
    cause = f"{len(found)} things are called {name}." if found else f"Nothing is called {name}."
    way_out = f"Did you mean {some(ids, 5)}?" if ids else "`stellar-memory explain WORDS` searches."
    raise NotFound(f"{cause} {way_out}", suggestions=ids[:5])


def find_function(snapshot: Snapshot, name: str) -> FunctionNode:
    """By id, `Payroll.pay` or `pay`. A mock's function never hides that of a contract which the project ships."""
    functions, own = snapshot.of_kind(FunctionNode), {contract.id for contract in own_contracts(snapshot)}
    found = [each for each in functions if _loose(f".{label(each)}").endswith(_loose(f".{name.strip()}"))]
    found = [node for node in named(snapshot, name) if isinstance(node, FunctionNode)] or found
    found = [each for each in found if each.contract in own] or found
    if len(found) == 1:
        return found[0]
    runners = [id for each in snapshot.routines if f"::{each.name}".endswith(f"::{name}") for id in each.reached_by]
    if names := list(map(label, found)):
        told = f"{len(found)} entry points are called {name}. Name one: {some(names, 12)}."
    elif names := list(dict.fromkeys(map(short_id, runners))):
        told = f"{name} is a helper. Name an entry point that runs it: {some(names, 5)}."
    else:
        by_name = {spelt: label(each) for each in functions for spelt in (each.title, label(each))}
        names = list(dict.fromkeys(by_name[each] for each in get_close_matches(name[:200], by_name, 5)))
        way_out = f"Did you mean {some(names, 3)}?" if names else "`stellar-memory explain --kind function` lists them."
        told = f"There is no entry point {name}. {way_out}"
    raise NotFound(told, suggestions=names[:12])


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
