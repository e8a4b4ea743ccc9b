"""The value surface: the tokens that contracts touch and how, and the errors that their callers must handle."""

from ...scanner.model import Json, Node, without_none
from ..snapshot import Snapshot
from .links import Link, at_method, ends, links_from, links_to, placed, touched
from .wording import label, place, short_id

_ORIGINS = {
    "param": "chosen by the caller",
    "storage": "read from storage",
    "current_contract": "this contract's own",
    "deployed": "of a contract that it deploys",
    "unknown": "of unknown origin",
}


def address_origin(data: Json) -> str:
    """For an asset, or a call."""
    origin = data.get("addressOrigin", "unknown")
    if key := data.get("addressKey"):
        return f"address read from {key}"
    return f"address {_ORIGINS.get(origin, f'from {origin}')}"


def unidentified_calls(functions: list[Node]) -> dict[str, list[Json]]:
    """Calls to contracts that the source does not identify, by where the address comes from."""
    by_origin: dict[str, list[Json]] = {}
    for call in (call for function in functions for call in function.data.get("unknownCalls", ())):
        by_origin.setdefault(address_origin(call), []).append(call)
    return by_origin


def movements(asset: Node, call: Link) -> list[tuple[str, Link]]:
    """Such as "transfer out to `employee`, in Token at PayToken", each at its own line."""
    flows: list[Json] = call.edge.data.get("flows", [])
    return [(f"{_flow(flow)}, in {asset.title}", placed(call, flow.get("path"), flow.get("line"))) for flow in flows]


def value_moved(snapshot: Snapshot, function: Node) -> list[tuple[str, Link]]:
    """By the function itself, and by the project's entry points that it calls."""
    moves: list[tuple[str, Link]] = []
    for call in links_from(snapshot, function.id, "calls"):
        movers = [callee for callee in _callees(snapshot, call) if _moves(snapshot, callee)]
        moves += movements(call.node, call)
        moves += [(f"{possibly(call)}through {label(callee)}", at_method(call, callee.title)) for callee in movers]
    return [(link.told(move), link) for move, link in moves]


def possibly(call: Link) -> str:
    """Where several contracts implement the client's trait, the source does not say which is called."""
    return "possibly " if call.edge.data.get("possible") else ""


def _callees(snapshot: Snapshot, call: Link) -> list[Node]:
    methods = call.edge.data.get("methods", ()) if call.node.kind == "contract" else ()
    return [node for method in methods if (node := snapshot.nodes.get(f"function:{short_id(call.node.id)}.{method}"))]


def _moves(snapshot: Snapshot, function: Node) -> bool:
    """A plain walk, since every scan needs this for its notes and cannot wait for networkx to load."""
    reached, seen = [function], {function.id}
    for caller in reached:
        for call in links_from(snapshot, caller.id, "calls"):
            if call.edge.data.get("flows"):
                return True
            reached += [callee for callee in _callees(snapshot, call) if callee.id not in seen]
            seen.update(callee.id for callee in _callees(snapshot, call))
    return False


def _flow(flow: Json) -> str:
    direction = f" {flow['direction']}" if flow["direction"] in ("in", "out") else ""
    own_end = {"in": "to", "out": "from"}.get(flow["direction"])
    parties = "".join(f" {end} `{flow[end]}`" for end in ("from", "to") if end != own_end and flow.get(end))
    return flow["method"] + direction + parties


def asset_row(snapshot: Snapshot, asset: Node) -> Json:
    calls = [link for link in links_to(snapshot, asset.id, "calls") if link.node.kind == "function"]
    moves = [f"{link.node.title}: {_flow(flow)}" for link in calls for flow in link.edge.data.get("flows", ())]
    return without_none(
        {
            "id": asset.id,
            "title": asset.title,
            "kind": asset.data.get("kind", "token"),
            "address_origin": asset.data.get("addressOrigin", "unknown"),
            "address_key": asset.data.get("addressKey"),
            "methods_called": asset.data.get("methods", []),
            "called_from": [function.title for function in ends(calls)],
            "moves": list(dict.fromkeys(moves)),
        }
    )


def errors_of(snapshot: Snapshot, contracts: list[Node]) -> list[Node]:
    """Those that the contracts raise, and those that their crates declare."""
    crates = {contract.data.get("crate") for contract in contracts}
    declared = [error for error in snapshot.of_kind("error") if error.data.get("crate") in crates]
    return list({error.id: error for error in declared + touched(snapshot, contracts, "error")}.values())


def error_row(snapshot: Snapshot, error: Node, within: list[Node] | None = None) -> Json:
    ids = {contract.id for contract in within or ()}
    raising = [f for f in snapshot.sources(error.id, "raises") if not ids or f.data.get("contract") in ids]
    return {
        "id": error.id,
        "name": error.title,
        "source": place(error.path, error.line),
        "variants": error.data.get("variants", []),
        "deployed_abi_check": error.data.get("deployedCheck", "not-checked"),
        "disagrees_with_deployed": error.data.get("deployedMismatch"),
        "raised_by": list(dict.fromkeys(function.title for function in raising)),
    }


def raisers(snapshot: Snapshot, error: Node) -> dict[str, list[str]]:
    """The entry points that can raise each variant."""
    by_variant: dict[str, list[str]] = {}
    for link in links_to(snapshot, error.id, "raises"):
        for variant in link.edge.data.get("variants", ()):
            by_variant.setdefault(variant, []).append(label(link.node))
    return by_variant
