"""Sends each call that leaves the project's source to the part of the SDK that it belongs to."""

import re
from collections.abc import Sequence

from ...flow.arithmetic import calculate, convert, put
from ...flow.interpreter.calls import call_method
from ...flow.interpreter.frame import Frame
from ...flow.interpreter.implicit import default_of
from ...flow.interpreter.scalars import decoded, tried_conversion
from ...flow.normal import constant, field, in_each_case, items, op, opaque, record
from ...flow.steps import TOO_NESTED, Authorize, Deploy, Sign, Upgrade, Verify
from ...flow.terms import (
    ADDRESS,
    ENV,
    SYMBOL,
    THIS,
    U32,
    UNIT,
    UNKNOWN,
    Choice,
    Const,
    Context,
    Items,
    Param,
    Term,
    is_a,
    is_from_unseen_code,
    make,
)
from ...rust import ir
from ...rust.foreign import is_standard
from ...rust.items import Foreign, Struct
from ...rust.modules import STANDARD_CRATES
from ...rust.types import NUMBERS, Type, foreign_name
from ..libraries.guards import run_attributes
from ..libraries.table import BUILT_IN, is_pure
from .clients import call_client, invoke, is_client
from .events import publish, publish_struct
from .storage import TIERS, UNTIERED_VERBS, extend, storage_method, untiered_method

# Which handle each accessor gives.
_HANDLES = {
    **{("Env", name): name.title() for name in ("storage", "ledger", "deployer", "events", "crypto", "prng")},
    **{("Storage", tier): handle for handle, tier in TIERS.items()},
    ("Env", "crypto_hazmat"): "Crypto",
    ("Env", "executable_refs"): "ExecutableRefs",
    ("Env", "custom_account"): "CustomAccount",
}
_HANDLE_TERMS = {name: make(Context, "handle", Type(name)) for name in ("Env", *_HANDLES.values())}
_DEPLOYERS = ("DeployerWithAddress", "DeployerWithAsset")
_ONLY_THE_SDKS = {
    **dict.fromkeys(TIERS.values(), "Storage"),
    **dict.fromkeys(("storage", "deployer", "events", "current_contract_address", "invoke_contract"), "Env"),
}
_PANICS = ("panic", "unreachable", "unimplemented", "todo", "panic_with_error", "panic_error")
_DECODING = ("try_from_val", "from_val", "from_xdr")
_OWN_METHODS = re.compile(
    r"(to|into|try_into|as|is|checked|fixed|mul_div)(_\w+)?|\w*cmp|clone\w*|fmt|hash|exists|executable|id"
    r"|authorize_as_current_contract|logs|logger|host|in_contract|register\w*"
)
_METHOD_TRAITS = ("Into", "TryInto", "IntoVal", "TryIntoVal", "Clone", "UnwrapOptimized")
_CONVERSIONS = ("from", "from_val", "from_str", "new", "short", "from_array", "from_slice", "from_iter")


class SorobanHost:
    attributes = staticmethod(run_attributes)

    def macro(self, frame: Frame, path: tuple[str, ...], arguments: list[Term], line: int) -> Term:
        name = path[-1]
        texts = [str(each.value) for each in arguments if isinstance(each, Const)]
        if name == TOO_NESTED:
            return frame.machine.unresolved(frame, name, [], line, acts=True)
        if name in _PANICS:
            has_a_code = name.endswith("error") and bool(arguments)
            frame.fail(arguments[-1] if has_a_code else None, line, "" if has_a_code else "".join(texts[:1]))
        if name == "symbol_short" and texts:
            return constant(texts[0], SYMBOL)
        if name == "concat" and len(texts) == len(arguments):
            return constant("".join(texts))
        if name == "vec":
            return items([each for each in arguments if not is_a(each, "Env")])
        if name == "map":
            return _map_of(arguments[1:])
        if _is_harmless(path[0]) or (path[0] and is_standard(name)):
            return opaque(f"{name}!", arguments)
        return frame.machine.unresolved(frame, f"{name}!", arguments, line, acts=not arguments, owner=path[:1])

    def function(self, frame: Frame, path: tuple[str, ...], arguments: list[Term], line: int) -> Term:
        if len(path[1:]) == 1 and path[0][:1].isupper() and path[-1][:1].islower() and not _is_known_type(path[0]):
            return frame.machine.unresolved(frame, "::".join(path), arguments, line)
        if path[0] == "" and path[-1] in _DECODING:  # of a type parameter that was not inferred
            return self.associated(frame, Type("Val"), path[-1], arguments, line)
        if path[1:] in (("mem", "swap"), ("mem", "replace")) and len(arguments) == 2:
            old, new = arguments
            arguments[:] = new, old if path[-1] == "swap" else new
            return old
        if path[1:] == ("mem", "take") and len(arguments) == 1:
            old, arguments[0] = arguments[0], default_of(frame, arguments[0].type, line)
            return old
        if path[1:] in (("cmp", "min"), ("cmp", "max")) and len(arguments) == 2:
            return calculate(path[-1], *arguments)
        if path[1:] and (path[-2][:1].isupper() or path[-2] in NUMBERS):
            return self.associated(frame, Type(foreign_name(Foreign(path[:-1]))), path[-1], arguments, line)
        if path == (BUILT_IN, "type_lists"):
            return _type_lists(frame, arguments[0].type, arguments[1].type, line)
        if _is_harmless(path[0]) or path == ("drop",) or path[-1][:1].isupper():
            return opaque(path[-1], arguments)
        return frame.machine.unresolved(frame, "::".join(path).lstrip(":"), arguments, line, owner=path)

    def associated(self, frame: Frame, subject: Type, name: str, arguments: list[Term], line: int) -> Term:
        head, label = subject.head, f"{subject.name}::{name}"
        given = [each for each in arguments if not is_a(each, "Env")]
        if name == "new" and len(arguments) == 2 and is_client(subject):
            return record(subject, {"address": frame.typed(arguments[1], ADDRESS)})
        if name.startswith(("try_from", "from_xdr")) and given:
            return tried_conversion(given[-1], subject)
        if name == "default":
            return ENV if head == "Env" else default_of(frame, None if head == "Default" else subject, line)
        is_on_its_own_type = bool(arguments) and arguments[0].type is not None and arguments[0].type.head == head
        if name == "publish" and arguments and (head == "Event" or (is_on_its_own_type and isinstance(head, Struct))):
            return publish_struct(frame, arguments[0], line)
        if is_on_its_own_type and is_client(subject) and name != "clone":
            return call_client(frame, subject, name, arguments, line)
        if not isinstance(head, str):
            if name in ("clone", "from_val") and given:
                return decoded(given[0], subject)
            if name == "from":
                return opaque(label, given, subject)
            return frame.machine.unresolved(frame, label, arguments, line, owner=subject)
        if "::" in head and not is_pure(head.partition("::")[0]) and not name[:1].isupper():
            return frame.machine.unresolved(frame, f"{head}::{name}", arguments, line, owner=subject)
        if label == "ContractExecutable::Wasm" and given:  # the same as the bare hash that older SDKs take
            return given[0]
        if name == "new" and head in ("Vec", "Map") and not given:
            return items([], subject) if head == "Vec" else op("empty_map", type=subject)
        if name == "from" and len(given) == 1 and frame.machine.impls.conversions(given[0].type, subject):
            return frame.machine.convert(frame, given[0], subject, line)
        if len(given) == 1 and (converted := _converted(given[0], subject, name)):
            return converted
        is_a_method = arguments and (head in _METHOD_TRAITS or is_on_its_own_type or head in NUMBERS)
        if is_a_method and not name.startswith("from"):
            arguments[0] = frame.typed(arguments[0], subject if head in NUMBERS else None)
            return call_method(frame, ir.MethodCall(name, [], (), line), arguments)
        return opaque(label, given or [constant(label)], subject)

    def may_act(self, method: str, arguments: list[Term]) -> bool:
        """Whether a method that nothing here defines comes from an absent crate's trait, and can reach the host."""
        receiver, *rest = arguments
        if receiver.type is None or _OWN_METHODS.fullmatch(method):
            return False
        head = receiver.type.head
        is_sdk_or_pure = isinstance(head, str) and ("::" not in head or is_pure(head.partition("::")[0]))
        return head in ("Env", "Address") or (not is_sdk_or_pure and any(is_a(each, "Env") for each in rest))

    def method(
        self, frame: Frame, name: str, arguments: list[Term], types: list[Type | None], line: int
    ) -> Term | None:
        receiver = arguments[0]
        if name in ("require_auth", "require_auth_for_args"):
            return _sign(frame, receiver, arguments[1] if arguments[1:] else None, line)
        if name in _ONLY_THE_SDKS and _may_be_a_handle(frame, receiver, name):
            receiver = _HANDLE_TERMS[_ONLY_THE_SDKS[name]]  # reached by `Deref`, or its type was lost
        if name == "env" and len(arguments) == 1 and not (receiver.type and is_client(receiver.type)):
            return ENV
        if receiver.type is None or name == "clone":
            return None
        head = receiver.type.head
        if head in TIERS:
            return storage_method(frame, TIERS[str(head)], name, arguments[1:], types, line)
        if head == "Storage" and name in UNTIERED_VERBS and arguments[1:]:
            return untiered_method(frame, name, arguments[1:], line)
        if head in _HANDLE_TERMS:
            return _handle_method(frame, str(head), name, arguments[1:], types, line)
        if head in _DEPLOYERS:
            return _deploy(frame, receiver, name, arguments[1:], line)
        if name == "publish" and isinstance(head, Struct) and head.attribute("contractevent"):
            return publish_struct(frame, receiver, line)
        return call_client(frame, receiver.type, name, arguments, line) if is_client(receiver.type) else None


def _map_of(rows: Sequence[Term]) -> Term:
    table: Term = op("empty_map", type=Type("Map"))
    for row in rows:
        table = put(table, field(row, "0"), field(row, "1"))
    return table


def _is_harmless(crate: str) -> bool:
    return crate == "soroban_sdk" or crate in STANDARD_CRATES or is_pure(crate)


def _is_known_type(name: str) -> bool:
    return is_standard(name) or name in NUMBERS or name.endswith("Client")


def _converted(value: Term, wanted: Type, function: str) -> Term | None:
    """The result of a function such as `Symbol::new` or `U256::from_u128`, if it keeps the value what it is."""
    if function not in _CONVERSIONS and not (wanted.head in NUMBERS and function.removeprefix("from_") in NUMBERS):
        return None
    if isinstance(value, Choice) and wanted.head in ("Symbol", "String"):
        return in_each_case(value, lambda each: _converted(each, wanted, function) or each)
    if isinstance(value, Const) and isinstance(value.value, str):
        if wanted.head in ("Symbol", "String", "Bytes"):
            return constant(value.value, wanted, value.qualified)
        if wanted.head == "Address":
            return None
    if wanted.head == "Map" and isinstance(value, Items):
        return _map_of(value.elements)
    if wanted.head in ("Bytes", "Map"):
        return None
    return (
        value if wanted.head == "Vec" else decoded(value, wanted) if function == "from_val" else convert(value, wanted)
    )


def _type_lists(frame: Frame, whole: Type | None, wanted: Type | None, line: int) -> Term:
    """Lets a sketch ask what a type such as `Compose<(AllowList, TotalSupply)>` is made of.

    An entry that no sketch describes may change what the whole does, so it is reported as not seen through.
    """
    for name in _undescribed(whole):
        frame.machine.unresolved(frame, name, [], line, acts=True)
    return constant(bool(whole and wanted and wanted.head in whole.items()))


def _undescribed(kind: Type | None) -> list[str]:
    if kind is None:
        return ["a type that was not resolved"]
    own = [kind.head] if isinstance(kind.head, str) and kind.head != "()" else []
    return own + [name for each in kind.arguments for name in _undescribed(each)]


def _may_be_a_handle(frame: Frame, receiver: Term, method: str) -> bool:
    if type(receiver) is Context or is_from_unseen_code(receiver) or method in frame.machine.impls.method_names:
        return False
    return receiver.type is None or (isinstance(receiver.type.head, Struct) and not is_client(receiver.type))


def _sign(frame: Frame, signer: Term, arguments: Term | None, line: int) -> Term:
    def sign(who: Term) -> Term:
        frame.steps.append(Sign(line, frame.typed(who, ADDRESS), arguments))
        return UNIT

    return frame.for_each_case(signer, sign, line)


def _deploy(frame: Frame, deployer: Term, name: str, arguments: list[Term], line: int) -> Term:
    if name == "deployed_address":
        return opaque(name, [deployer], ADDRESS, "deployed")
    if name.startswith("deploy"):
        address = field(deployer, "address") if is_a(deployer, "DeployerWithAddress") else None
        if address and address is not THIS:  # the host asks the address that the new one derives from
            _sign(frame, address, None, line)
        frame.steps.append(Deploy(line, arguments[0] if arguments else UNKNOWN, address))
    return opaque("deployed", [*arguments[:1], deployer], ADDRESS, "deployed")


def _handle_method(
    frame: Frame, handle: str, name: str, arguments: list[Term], types: list[Type | None], line: int
) -> Term | None:
    if inner := _HANDLES.get((handle, name)):
        return _HANDLE_TERMS[inner]
    first, last = (arguments[0], arguments[-1]) if arguments else (UNKNOWN, UNKNOWN)
    match handle, name:
        case "Env", "current_contract_address":
            return THIS
        case "Env", "invoke_contract" | "try_invoke_contract" if len(arguments) == 3:
            return invoke(frame, arguments, types, name.startswith("try_"), line)
        case "Env", "panic_with_error":
            frame.fail(first, line)
        case "Env", "authorize_as_current_contract":
            frame.steps.append(Authorize(line, first))
        case "Env", _:
            return None
        case "Ledger", "timestamp" | "sequence":
            return make(Context, name, Type("u64") if name == "timestamp" else U32)
        case "Events", "publish":
            publish(frame, first, last, line)
        case "Events", "publish_event":
            publish_struct(frame, first, line)
        case "CustomAccount", "get_delegated_signers":
            return make(Param, "delegated signers", Type("Vec", (ADDRESS,)))
        case "CustomAccount", "delegate_auth":
            _sign(frame, first, None, line)
        case "Deployer", "with_current_contract" | "with_address":
            return record(Type(_DEPLOYERS[0]), {"address": first if name == "with_address" else THIS, "salt": last})
        case "Deployer", "with_stellar_asset":
            return record(Type(_DEPLOYERS[1]), {"asset": first})
        case "Deployer", "update_current_contract_wasm" | "update_current_contract":
            frame.steps.append(Upgrade(line, first))
        case "Deployer", _ if name.startswith("extend_ttl") and first is THIS and "for_code" not in name:
            extend(frame, None, name, arguments[1:], line)
        case "ExecutableRefs", "set":
            frame.steps.append(Deploy(line, last, replaces=True))
        case "Crypto", _ if name.endswith("_verify"):
            frame.steps.append(Verify(line, first, tuple(arguments[1:])))
        case "Crypto", _:
            return opaque(name, arguments, None, "hash")
        case _:
            return opaque(name, arguments, None, "unknown" if handle == "Prng" else "pure")
    return UNIT
