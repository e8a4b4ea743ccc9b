"""The authority table: for each entry point, whose signature it needs, what it writes and what value it moves."""

from dataclasses import dataclass

from ...base.data import grouped
from ...scanner.model import CallsEdge, ContractNode, FunctionNode, StorageNode, WritesEdge, only
from ..snapshot import Snapshot
from .builds import differences, only_built, other_callers, when_built
from .links import ends, functions_of, links_from, links_to
from .value import possibly, value_moved
from .wording import key_name, label, some

CONSTRUCTOR = "__constructor"


@dataclass(frozen=True, slots=True)
class AuthorityRow:
    function: FunctionNode
    who: str  # whose signature, and from where
    writes: list[StorageNode]
    value: list[str]
    upgrades: bool

    @property
    def changes(self) -> bool:
        return bool(self.writes or self.value or self.upgrades)


def authority_table(snapshot: Snapshot, contract_id: str) -> list[AuthorityRow]:
    return [authority_row(snapshot, function) for function in functions_of(snapshot, contract_id)]


def in_one_wasm(snapshot: Snapshot, contracts: list[ContractNode]) -> list[ContractNode]:
    """They, and those that share their storage and are replaced with them."""
    ids = [*(each.id for each in contracts), *(other for each in contracts for other in each.shares_wasm_with)]
    return only(ContractNode, map(snapshot.nodes.get, dict.fromkeys(ids)))


def authority_row(snapshot: Snapshot, function: FunctionNode) -> AuthorityRow:
    writes = ends((link for link in links_from(snapshot, function.id, WritesEdge) if not link.edge.label), StorageNode)
    value = [move for move, _ in value_moved(snapshot, function)]
    return AuthorityRow(function, who_may_call(function), writes, list(dict.fromkeys(value)), bool(function.upgrades))


def who_may_call(function: FunctionNode) -> str:
    if summary := function.auth_summary:
        return ". ".join(filter(None, [summary.rstrip("."), only_built(function), *other_callers(function)]))
    return "Unknown: its source is not here"


def in_other_builds(snapshot: Snapshot, function: FunctionNode) -> list[str]:
    """What a row of the table leaves out, since it describes one build."""
    writes = (link for link in links_from(snapshot, function.id, WritesEdge) if link.edge.label)
    written = grouped((when_built(w.edge), key_name(w.node)) for w in writes if isinstance(w.node, StorageNode))
    return differences(function) + [f"{when}: it writes {some(keys)}" for when, keys in written.items()]


def asks_no_signature(function: FunctionNode) -> bool:
    """Seen through in full, with no check found. Only a deployment runs a constructor, and only the host `__` names."""
    return not function.authority and not function.not_seen_through and not function.title.startswith("__")


def calls_made(snapshot: Snapshot, function: FunctionNode) -> list[str]:
    """To other contracts, as `Treasury.withdraw`."""
    calls = [link for link in links_from(snapshot, function.id, CallsEdge) if isinstance(link.node, ContractNode)]
    known = [c.with_features(f"{possibly(c)}{label(c.node)}.{method}") for c in calls for method in c.edge.methods]
    unknown = [call.method or "any method" for call in function.unknown_calls]
    return list(dict.fromkeys(known + [f"{method} of an unidentified contract" for method in unknown]))


def setters(snapshot: Snapshot, key: StorageNode) -> list[FunctionNode]:
    """The entry points that give `key` a value, as against removing it."""
    writes = links_to(snapshot, key.id, WritesEdge)
    return ends((link for link in writes if "remove" not in (link.edge.note or "")), FunctionNode)


def signer_keys(snapshot: Snapshot, function: FunctionNode) -> list[StorageNode]:
    """The keys that say who may call it."""
    return only(StorageNode, map(snapshot.nodes.get, dict.fromkeys(check.key or "" for check in function.authority)))


def gated_by(snapshot: Snapshot, key: StorageNode) -> list[FunctionNode]:
    """The entry points that ask for the signature of whoever `key` names."""
    contracts = in_one_wasm(snapshot, only(ContractNode, [snapshot.nodes.get(key.contract)]))
    functions = [function for contract in contracts for function in functions_of(snapshot, contract.id)]
    return [f for f in functions if any(check.key == key.id for check in f.authority)]
