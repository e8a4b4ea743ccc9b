"""The value surface: the tokens that contracts touch and how, and the errors that their callers must handle."""

from functools import partial

from msgspec import to_builtins

from ...base.data import grouped, reached
from ...scanner.model import (
    AssetNode,
    CallsEdge,
    ContractNode,
    ErrorNode,
    FunctionNode,
    Json,
    Node,
    RaisesEdge,
    TokenFlow,
    UnknownCall,
    only,
    without_none,
)
from ..snapshot import Snapshot
from .links import Link, at_method, callees, ends, links_from, links_to, placed, touched
from .statements import Fact
from .wording import label, place, short_id, some

_ORIGINS = {
    "param": "chosen by the caller",
    "storage": "read from storage",
    "current_contract": "this contract's own",
    "deployed": "of a contract that it deploys",
    "unknown": "of unknown origin",
}


def address_origin(called: AssetNode | CallsEdge | UnknownCall) -> str:
    origin = called.address_origin
    if key := called.address_key:
        return f"address read from {key}"
    return f"address {_ORIGINS.get(origin, f'from {origin}')}"


def unidentified_calls(functions: list[FunctionNode]) -> dict[str, list[UnknownCall]]:
    """Calls to contracts that the source does not identify, by where the address comes from."""
    return grouped((address_origin(call), call) for function in functions for call in function.unknown_calls)


def movements(called: Node, call: Link[CallsEdge]) -> list[tuple[str, Link[CallsEdge]]]:
    """Such as "transfer out to `employee`, in Token at PayToken", each at its own line."""
    flows = call.edge.flows or ()
    return [(f"{_flow(flow)}, in {called.title}", placed(call, flow.path, flow.line)) for flow in flows]


def value_moved(snapshot: Snapshot, function: FunctionNode) -> list[tuple[str, Link[CallsEdge]]]:
    """By the function itself, and by the project's entry points that it calls."""
    moves: list[tuple[str, Link[CallsEdge]]] = []
    for call in links_from(snapshot, function.id, CallsEdge):
        movers = [callee for callee in _functions_called(snapshot, call) if _moves(snapshot, callee)]
        moves += movements(call.node, call)
        moves += [(f"{possibly(call)}through {label(callee)}", at_method(call, callee.title)) for callee in movers]
    return [(link.with_features(move), link) for move, link in moves]


def possibly(call: Link[CallsEdge]) -> str:
    """Several contracts implement the client's trait, or one only fits it: the source does not say which is called."""
    return "possibly " if call.edge.possible else ""


def _functions_called(snapshot: Snapshot, call: Link[CallsEdge]) -> list[FunctionNode]:
    methods = call.edge.methods if isinstance(call.node, ContractNode) else ()
    return only(FunctionNode, (snapshot.nodes.get(f"function:{short_id(call.node.id)}.{name}") for name in methods))


def _moves(snapshot: Snapshot, function: FunctionNode) -> bool:
    """Whether it moves a token, itself or through the entry points that it calls."""
    callers = [function.id, *reached([function.id], partial(callees, snapshot))]
    return any(call.flows for caller in callers for call in snapshot.outgoing(caller, CallsEdge))


def _flow(flow: TokenFlow) -> str:
    direction = f" {flow.direction}" if flow.direction in ("in", "out") else ""
    sender = f" from `{flow.sender}`" if flow.sender and flow.direction != "out" else ""
    recipient = f" to `{flow.recipient}`" if flow.recipient and flow.direction != "in" else ""
    return flow.method + direction + sender + recipient + " (authorized for a contract that it calls)" * flow.authorized


def may_also_move(snapshot: Snapshot, functions: list[FunctionNode]) -> list[Fact]:
    """Where value may move out of sight, so that no list of movements passes for the whole."""
    facts: list[Fact] = []
    for function in functions:
        for call in function.authorized_calls:
            what = f"`{call.method}`" if call.method else "any function"
            text = f"{label(function)} lets others call {what} at `{call.address}` in the contract's name"
            facts.append(Fact(f"{text}, which may move its funds", function.id, call.path, call.line))
    if outside := some((name for function in functions for name in calls_out_of_sight(snapshot, function)), 12):
        facts.append(Fact(f"Value may also move inside calls to contracts whose source is not here: {outside}"))
    if hidden := some(name for function in functions for name in function.not_seen_through):
        facts.append(Fact(f"Value may also move in code that was not seen through: {hidden}"))
    return facts


def calls_out_of_sight(snapshot: Snapshot, function: FunctionNode) -> list[str]:
    """Its calls to contracts whose code is unknown, also those that it makes through the project's other contracts."""
    names: list[str] = []
    for caller in only(
        FunctionNode, map(snapshot.nodes.get, [function.id, *reached([function.id], partial(callees, snapshot))])
    ):
        calls = (link for link in links_from(snapshot, caller.id, CallsEdge) if link.node.is_external)
        names += [f"{label(link.node)}.{method}" for link in calls for method in link.edge.methods]
        names += [f"{call.method or 'any function'} at `{call.address}`" for call in caller.unknown_calls]
    return list(dict.fromkeys(names))


def asset_row(snapshot: Snapshot, asset: AssetNode) -> Json:
    calls = [link for link in links_to(snapshot, asset.id, CallsEdge) if isinstance(link.node, FunctionNode)]
    moves = [f"{link.node.title}: {_flow(flow)}" for link in calls for flow in link.edge.flows or ()]
    return without_none(
        {
            "id": asset.id,
            "title": asset.title,
            "kind": asset.token_kind,
            "address_origin": asset.address_origin,
            "address_key": asset.address_key,
            "methods_called": asset.methods,
            "called_from": [function.title for function in ends(calls)],
            "moves": list(dict.fromkeys(moves)),
        }
    )


def errors_of(snapshot: Snapshot, contracts: list[ContractNode]) -> list[ErrorNode]:
    """Those that the contracts raise, and those that their crates declare."""
    crates = {contract.crate for contract in contracts}
    declared = [error for error in snapshot.of_kind(ErrorNode) if error.crate in crates]
    return list({error.id: error for error in declared + touched(snapshot, contracts, ErrorNode)}.values())


def error_row(snapshot: Snapshot, error: ErrorNode, within: list[ContractNode] | None = None) -> Json:
    ids = {contract.id for contract in within or ()}
    raising = [f for f in snapshot.sources(error.id, RaisesEdge) if not ids or f.owner in ids]
    return {
        "id": error.id,
        "name": error.title,
        "source": place(error.path, error.line),
        "variants": [to_builtins(each) | without_none({"line": error.lines.get(each.name)}) for each in error.variants],
        "deployed_abi_check": error.deployed_check or "not-checked",
        "disagrees_with_deployed": error.deployed_mismatch,
        "raised_by": list(dict.fromkeys(function.title for function in raising)),
    }


def raised_at(link: Link[RaisesEdge]) -> list[tuple[str, Link[RaisesEdge]]]:
    """Each variant, with the link at the line that raises it."""
    sites = link.edge.sites or {}
    return [(name, placed(link, *sites.get(name, (None, None)))) for name in link.edge.variants]


def raisers(snapshot: Snapshot, error: ErrorNode) -> dict[str, list[str]]:
    """The entry points that can raise each variant."""
    raising = links_to(snapshot, error.id, RaisesEdge)
    return grouped((variant, label(link.node)) for link in raising for variant in link.edge.variants)
