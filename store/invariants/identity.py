"""Finds a recorded entry point or key in today's graph. It uses no history, so every clone finds the same."""

from collections.abc import Callable, Collection, Iterable
from typing import TypeVar

from ...scanner.model import AccessEdge, CallsEdge, ContractNode, FunctionNode, StorageNode
from ..queries.authority import in_one_wasm
from ..queries.wording import bare_name
from ..snapshot import Snapshot
from .records import Home, Identity

T = TypeVar("T")


def home_of(snapshot: Snapshot, contract: ContractNode, *, with_keys: bool) -> Home:
    functions = sorted({each.title for each in functions_in(snapshot, contract)})
    keys = sorted(set(map(_key_name, _keys_in(snapshot, contract)))) if with_keys else []
    return Home(id=contract.id, crate=contract.crate, path=contract.path or "", functions=functions, keys=keys)


def function_identity(snapshot: Snapshot, function: FunctionNode) -> Identity:
    links = {
        f"{edge.kind} {_key_name(key)}"
        for edge in snapshot.outgoing(function.id, AccessEdge)
        if (key := snapshot.get(edge.target, StorageNode))
    }
    links |= {f"calls {method}" for edge in snapshot.outgoing(function.id, CallsEdge) for method in edge.methods}
    return Identity(
        id=function.id,
        name=function.title,
        shape=[each.type.rpartition("::")[2] for each in function.params],
        links=sorted(links),
        body=function.body_hash or "",
        parameters=[each.name for each in function.params],
    )


def key_identity(snapshot: Snapshot, key: StorageNode) -> Identity:
    links = {f"{edge.kind} {edge.source.rpartition('.')[2]}" for edge in snapshot.incoming(key.id, AccessEdge)}
    shape = [*key.payload_types, key.value_type or "?"]
    return Identity(id=key.id, name=_key_name(key), shape=shape, links=sorted(links))


def find_contract(snapshot: Snapshot, home: Home) -> ContractNode | None:
    if (same := snapshot.get(home.id, ContractNode)) and not same.external:
        return same
    near = (each for each in snapshot.of_kind(ContractNode) if each.crate == home.crate or each.path == home.path)
    return _the_one(each for each in near if each.is_own and _are_alike(home.functions, _names(snapshot, each)))


def find_function(snapshot: Snapshot, contract: ContractNode, home: Home, was: Identity) -> FunctionNode | None:
    functions = functions_in(snapshot, contract)
    if named := [each for each in functions if each.title == was.name]:
        return next((each for each in named if each.id == was.id), named[0])
    new = [each for each in functions if each.title not in home.functions]
    same_body = _the_one(each for each in new if each.body_hash == was.body)
    return same_body or _successor(was, new, lambda each: function_identity(snapshot, each))


def find_key(snapshot: Snapshot, contract: ContractNode, home: Home, was: Identity) -> StorageNode | None:
    keys = _keys_in(snapshot, contract)
    named = [each for each in keys if _key_name(each) == was.name]
    if same := next((each for each in keys if each.id == was.id), None) or _the_one(named):
        return same
    new = [each for each in keys if _key_name(each) not in home.keys]
    return _successor(was, named + new, lambda each: key_identity(snapshot, each))


def functions_in(snapshot: Snapshot, contract: ContractNode) -> list[FunctionNode]:
    """With those of the contracts that share its storage."""
    owners = {each.id for each in in_one_wasm(snapshot, [contract])}
    return [each for each in snapshot.of_kind(FunctionNode) if each.contract in owners]


def _names(snapshot: Snapshot, contract: ContractNode) -> list[str]:
    return [each.title for each in functions_in(snapshot, contract)]


def _keys_in(snapshot: Snapshot, contract: ContractNode) -> list[StorageNode]:
    owners = {each.id for each in in_one_wasm(snapshot, [contract])}
    return [each for each in snapshot.of_kind(StorageNode) if each.contract in owners]


def _key_name(key: StorageNode) -> str:
    return key.ledger_name or bare_name(key)


def _successor(was: Identity, candidates: Iterable[T], identity: Callable[[T], Identity]) -> T | None:
    now = ((each, identity(each)) for each in candidates)
    return _the_one(each for each, its in now if its.shape == was.shape and _are_alike(its.links, was.links))


def _are_alike(one: Collection[str], other: Collection[str]) -> bool:
    """They share more than half of all that they hold."""
    return 2 * len({*one} & {*other}) > len({*one, *other})


def _the_one(candidates: Iterable[T]) -> T | None:
    found = list(candidates)
    return found[0] if len(found) == 1 else None
