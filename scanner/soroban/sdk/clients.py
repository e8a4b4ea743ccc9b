"""Calls to other contracts, and the movements of tokens among them."""

from __future__ import annotations

from ...effects import facts
from ...effects.effects import Invoke, Movement
from ...effects.frame import Frame
from ...effects.values import Constant, Items, Record, Value, alternatives, is_a, is_given, leaves
from ...rust.items import Function, Generated, Struct, Trait
from ...rust.types import Type

# SEP-41 and the asset interface: a method's arity, and the places of who signs, who pays and who receives.
_MOVEMENTS: dict[str, tuple[int, int | None, int | None, int | None]] = {
    "transfer": (3, 0, 0, 1),
    "transfer_from": (4, 0, 1, 2),
    "burn": (2, 0, 0, None),
    "burn_from": (3, 0, 1, None),
    "mint": (2, None, None, 0),
    "clawback": (2, None, 0, None),
}
_TOKEN_CLIENTS = {"TokenClient": "token", "TokenFullClient": "token", "StellarAssetClient": "stellar-asset"}


def is_client(kind: Type) -> bool:
    return isinstance(kind.head, Generated) or (isinstance(kind.head, str) and kind.head.endswith("Client"))


def token_kind(client: Type | None) -> str | None:
    """`token` or `stellar-asset`, for the clients of the SDK and of the SEP-41 crate."""
    head = client and client.head
    known = isinstance(head, str) and ("::" not in head or head.startswith("sep_41_token::"))
    return _TOKEN_CLIENTS.get(client.name) if client and known else None


def call_client(frame: Frame, client: Type, method: str, arguments: list[Value], line: int) -> Value:
    universe = frame.universe
    declared = _declared(frame, client, method)
    may_fail = declared is None and method.startswith("try_")
    if may_fail:
        method = method.removeprefix("try_")
        declared = _declared(frame, client, method)
    returns = frame.machine.body(declared).returns if declared else None
    if returns and returns.head == "Result":
        returns = returns.argument(0)
    address = universe.part(arguments[0], "address")
    return _call(
        frame, client, address, method, arguments[1:], None if returns and returns.generic else returns, may_fail, line
    )


def _declared(frame: Frame, client: Type, method: str) -> Function | None:
    source = client.head.source if isinstance(client.head, Generated) else None
    members = source.items if isinstance(source, Trait) else []
    if isinstance(source, Struct):
        members = [found.item for found in frame.machine.impls.find(Type(source), method)]
    return next((item for item in members if isinstance(item, Function) and item.name == method), None)


def invoke(frame: Frame, arguments: list[Value], types: list[Type | None], may_fail: bool, line: int) -> Value:
    address, name, given = arguments
    is_listed = (isinstance(given, Items) and given.exact) or (isinstance(given, Record) and not given.base)
    passed = list(given.parts()) if is_listed else [frame.universe.items([given])]

    def call(option: Value) -> Value:
        method = str(option.value) if isinstance(option, Constant) else None
        return _call(frame, None, address, method, passed, types[0] if types else None, may_fail, line)

    return frame.fork([(mask, lambda option=option: call(option)) for option, mask in alternatives(name)])


def _fits_a_token(arguments: list[Value]) -> bool:
    """Addresses and then an amount, as far as types are known: other contracts have a `mint` or a `transfer` too."""
    *parties, amount = arguments
    are_addresses = all(each.type is None or is_a(each, "Address", "MuxedAddress", "Val") for each in parties)
    return are_addresses and not is_a(amount, "Address", "Vec", "Map", "Symbol", "String", "bool")


def _call(
    frame: Frame,
    client: Type | None,
    address: Value,
    method: str | None,
    arguments: list[Value],
    returns: Type | None,
    may_fail: bool,
    line: int,
) -> Value:
    universe = frame.universe
    movement, gained = None, 0
    arity, *places = _MOVEMENTS.get(method or "", (-1,))
    if method and arity == len(arguments) and _fits_a_token(arguments):
        signer, sender, recipient = (None if at is None else arguments[at] for at in places)
        movement = Movement(method, signer, sender, recipient, arguments[-1])
        if signer and signer is not universe.this and not address.taint & universe.arguments:
            gained |= universe.fact(signer, facts.IS_DEBITED) | (facts.GATED if universe.is_trusted(signer) else 0)
        if sender and signer is not None and not (signer is universe.this and universe.is_trusted(sender)):
            gained |= facts.PAID
    elif not token_kind(client) and method != "balance" and not address.taint & universe.arguments:
        for leaf in (leaf for argument in arguments for leaf in leaves(argument) if is_given(leaf)):
            gained |= universe.fact(leaf, facts.IS_HANDED)
    frame.record(Invoke(client, address, method, arguments, movement), line)
    reply = universe.typed(universe.reply(address, method, arguments), Type("i128") if method == "balance" else returns)
    if not may_fail:
        frame.facts |= gained
        return reply
    succeeded = universe.tagged(
        "Ok", universe.any_of([universe.tagged("Ok", reply), universe.tagged("Err", universe.unknown)])
    )
    return universe.either([(succeeded, gained), (universe.tagged("Err", universe.unknown), 0)])
