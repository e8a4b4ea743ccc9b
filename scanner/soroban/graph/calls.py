"""Edges to other contracts and to tokens."""

from typing import cast

from msgspec.structs import replace

from ...flow.effects import Effect
from ...flow.sources import known_options
from ...flow.steps import Authorize, Invoke, Movement
from ...flow.terms import THIS, Term
from ...model import AssetNode, CallsEdge, Graph, TokenFlow, UnknownCall, source
from ..contract import Contract, Entry
from ..sdk.authorized import authorized_calls
from ..sdk.clients import movement_of
from .edges import Edges


def add_calls(graph: Graph, contract: Contract) -> None:
    between_contracts: dict[str, CallsEdge] = {}
    for entry in contract.entries:
        edges = Edges(graph, entry)
        for effect in entry.all(Invoke):
            call = effect.step
            kind = call.token
            targets = [] if kind else contract.directory.targets(call.client, call.method)
            interface = None if kind else contract.directory.interface_matched(call.client)
            for address in known_options(call.address):
                if kind or call.movement or (_approval(call) and not targets):
                    _add_asset(graph, contract, edges, effect, address, kind)
                elif not targets:
                    _add_unknown(entry.node.unknown_calls, contract, effect, address)
                for target in targets:
                    if target.external:
                        graph.add(target)
                    edge = edges.to(target.id, CallsEdge, effect)
                    whole = CallsEdge(contract.node.id, target.id, provenance=edge.provenance)
                    for each in edge, between_contracts.setdefault(target.id, whole):
                        _note_call(each, contract, effect, address)
                        each.possible |= len(targets) > 1 or interface is not None
                        each.interface = None if target.external else each.interface or interface
        _add_authorized(graph, entry, edges)
    graph.edges += between_contracts.values()


def _add_authorized(graph: Graph, entry: Entry, edges: Edges) -> None:
    for authorizing in entry.of(Authorize):
        for call in authorized_calls(authorizing.step):
            effect = cast("Effect[Invoke]", replace(authorizing, step=call, exact=call))
            for address in known_options(call.address):
                if call.movement or _approval(call):
                    _add_asset(graph, entry.contract, edges, effect, address, None, is_authorized=True)
                else:
                    _add_unknown(entry.node.authorized_calls, entry.contract, effect, address)


def _approval(call: Invoke) -> Movement | None:
    """An allowance moves nothing yet, but lets the spender take the tokens."""
    if call.method != "approve" or len(call.arguments) != 4 or not movement_of("transfer", call.arguments[:3]):
        return None
    owner, spender, amount, _ = call.arguments
    return Movement("approve", owner, owner, spender, amount)


def _origin(contract: Contract, address: Term) -> tuple[str, str | None]:
    """Where the address comes from, and the key that holds it."""
    origin, key = contract.origin(address)
    return origin, key.name if key else None


def _note_call(edge: CallsEdge, contract: Contract, effect: Effect[Invoke], address: Term) -> None:
    sites = {effect.step.method: (effect.site.path, effect.site.line)} if effect.step.method else {}
    edge.sites = dict(sorted((sites | (edge.sites or {})).items()))
    edge.methods = list(edge.sites)
    edge.addresses = sorted({*edge.addresses, contract.describe(address)})
    origin, key = _origin(contract, address)
    if len(edge.addresses) > 1:  # only what is true of them all
        edge.address_origin = origin if origin == edge.address_origin else "unknown"
        edge.address_key = key if key == edge.address_key else None
    else:
        edge.address_origin, edge.address_key = origin, key or edge.address_key
    place = {"param": "the argument ", "storage": "the stored "}.get(edge.address_origin, "")
    methods, addresses = (", ".join(f"`{name}`" for name in names) for names in (edge.methods, edge.addresses))
    edge.note = f"{methods} at {place}{addresses}"


def _add_unknown(calls: list[UnknownCall], contract: Contract, effect: Effect[Invoke], address: Term) -> None:
    origin, key = _origin(contract, address)
    call = UnknownCall(
        method=effect.step.method,
        address=contract.describe(address),
        address_origin=origin,
        address_key=key,
        path=effect.site.path,
        line=effect.site.line,
    )
    if call not in calls:
        calls.append(call)


def _add_asset(
    graph: Graph,
    contract: Contract,
    edges: Edges,
    effect: Effect[Invoke],
    address: Term,
    kind: str | None,
    *,
    is_authorized: bool = False,
) -> None:
    call, (origin, key), place = effect.step, _origin(contract, address), contract.describe(address)
    client = "StellarAsset" if kind == "stellar-asset" else "Token"
    title = f"{client} at {place}" if origin == "storage" else f"{client} ({place})"
    node = graph.add(
        AssetNode(
            f"asset:{contract.label}.{client}.{place}",
            title,
            *effect.site,
            provenance=[source(*effect.site)],
            contract=contract.node.id,
            token_kind=kind or "token",
            address_origin=origin,
            address_key=key,
        )
    )
    node.methods = sorted({*node.methods, call.method or "call"})
    edge = edges.to(node.id, CallsEdge, effect)
    _note_call(edge, contract, effect, address)
    edge.flows = edge.flows or []
    if (movement := call.movement or _approval(call)) and effect.commits:
        flow = _flow(contract, movement)
        flow.authorized = is_authorized
        flow.path, flow.line = effect.site
        if not any(_covers(each, flow) for each in edge.flows):
            edge.flows.append(flow)


def _covers(known: TokenFlow, flow: TokenFlow) -> bool:
    same_parties = flow.sender in (None, known.sender) and flow.recipient in (None, known.recipient)
    return same_parties and (known.method, known.direction, known.authorized) == (
        flow.method,
        flow.direction,
        flow.authorized,
    )


def _flow(contract: Contract, movement: Movement) -> TokenFlow:
    sender, recipient = movement.sender, movement.recipient
    direction = "out" if sender is THIS else "in" if recipient is THIS else "between"
    direction = direction if movement.method.startswith("transfer") else movement.method.removesuffix("_from")
    payer, payee = (contract.describe(party) if party else None for party in (sender, recipient))
    return TokenFlow(method=movement.method, direction=direction, sender=payer, recipient=payee)
