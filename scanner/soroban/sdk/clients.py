"""Calls to other contracts, and the movements of tokens among them."""

from ...flow.interpreter.frame import Frame
from ...flow.normal import choice, constant, field, items, op, opaque, tagged
from ...flow.state import calls_family, times_called
from ...flow.steps import Invoke, Movement
from ...flow.terms import ADDRESS, BOOL, SPREAD, Const, Items, Record, Reply, Term, is_a, make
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
_TOKEN_REPLIES = {"balance": Type("i128"), "allowance": Type("i128"), "decimals": Type("u32"), "authorized": BOOL}


def is_client(kind: Type) -> bool:
    return isinstance(kind.head, Generated) or (isinstance(kind.head, str) and kind.head.endswith("Client"))


def _token_kind(client: Type | None) -> str | None:
    """`token` or `stellar-asset`, for the clients of the SDK and of the SEP-41 crate."""
    head = client and client.head
    known = isinstance(head, str) and ("::" not in head or head.startswith("sep_41_token::"))
    return _TOKEN_CLIENTS.get(client.name) if client and known else None


def call_client(frame: Frame, client: Type, method: str, arguments: list[Term], line: int) -> Term:
    declared = _declared(frame, client, method)
    is_tried = declared is None and method.startswith("try_")
    if is_tried:
        method = method.removeprefix("try_")
        declared = _declared(frame, client, method)
    returns = frame.machine.body(declared).returns if declared else None
    if returns and returns.head == "Result":
        returns = returns.argument(0)
    if returns is None and (_token_kind(client) or _holder(method, tuple(arguments[1:]), None)):
        returns = _TOKEN_REPLIES.get(method)
    address = frame.typed(field(arguments[0], "address"), ADDRESS)
    returns = None if returns and returns.generic else returns
    return _call(frame, client, address, method, tuple(arguments[1:]), returns, is_tried, line)


def _declared(frame: Frame, client: Type, method: str) -> Function | None:
    source = client.head.source if isinstance(client.head, Generated) else None
    members = source.items if isinstance(source, Trait) else []
    if isinstance(source, Struct):
        members = [found.item for found in frame.machine.impls.find(Type(source), method)]
    return next((item for item in members if isinstance(item, Function) and item.name == method), None)


def invoke(frame: Frame, arguments: list[Term], types: list[Type | None], is_tried: bool, line: int) -> Term:
    address, name, given = arguments
    is_listed = isinstance(given, Items) or (isinstance(given, Record) and not given.base)
    passed = tuple(given.parts()) if is_listed else (items([given], SPREAD),)

    def call(option: Term) -> Term:
        method = str(option.value) if isinstance(option, Const) else None
        return _call(frame, None, address, method, passed, types[0] if types else None, is_tried, line)

    return frame.for_each_case(name, call, line)


def movement_of(method: str | None, arguments: tuple[Term, ...]) -> Movement | None:
    arity, *places = _MOVEMENTS.get(method or "", (-1,))
    if not method or arity != len(arguments) or not _fits_a_token(method, arguments):
        return None
    signer, sender, recipient = (None if at is None else arguments[at] for at in places)
    return Movement(method, signer, sender, recipient, arguments[-1])


def _fits_a_token(method: str, arguments: tuple[Term, ...]) -> bool:
    """Addresses and then an amount, as far as types are known: other contracts have a `mint` or a `transfer` too."""
    *parties, amount = arguments
    are_addresses = all(each.type is None or is_a(each, "Address", "MuxedAddress", "Val") for each in parties)
    if is_a(amount, "u32", "i32", "u64", "i64", "Bytes", "BytesN"):  # no amount, but it may say which NFT changes hands
        return are_addresses and method.startswith("transfer")
    return are_addresses and not is_a(amount, "Address", "Vec", "Map", "Symbol", "String", "bool")


def _holder(method: str | None, arguments: tuple[Term, ...], returns: Type | None) -> Term | None:
    """Only a call with the whole signature of SEP-41's `balance` is one: other contracts use that name too."""
    if method != "balance" or len(arguments) != 1 or (returns and returns.head not in ("i128", "Val")):
        return None
    return arguments[0] if arguments[0].type is None or is_a(arguments[0], "Address", "Val") else None


def _call(
    frame: Frame,
    client: Type | None,
    address: Term,
    method: str | None,
    arguments: tuple[Term, ...],
    returns: Type | None,
    is_tried: bool,
    line: int,
) -> Term:
    family = calls_family(address, method, arguments)
    repeat = times_called(frame.version(family))
    frame.state = frame.state | {family: constant(repeat + 1)}
    reply = make(Reply, address, method, arguments, repeat, returns)
    movement = movement_of(method, arguments)
    token, holder = _token_kind(client), _holder(method, arguments, returns)
    frame.steps.append(Invoke(line, client, address, method, arguments, reply, movement, is_tried, token, holder))
    if not is_tried:
        return reply
    error = tagged("Err", opaque("error", [reply]))
    decoded = choice(op("decodes", reply, type=BOOL), tagged("Ok", reply), error)
    return choice(op("succeeds", reply, type=BOOL), tagged("Ok", decoded), error)
