"""Sends each call that leaves the project's source to the part of the SDK that it belongs to."""

import re

from ...effects import facts
from ...effects.calls import call_method
from ...effects.effects import Deploy, Sign, Upgrade, Verify
from ...effects.frame import Diverged, Frame
from ...effects.machine import TOO_NESTED
from ...effects.options import raise_error
from ...effects.universe import ADDRESS, SYMBOL
from ...effects.values import Client, Constant, Value, alternatives, is_a
from ...rust import ir
from ...rust.foreign import is_standard
from ...rust.items import Foreign, Struct
from ...rust.modules import STANDARD_CRATES
from ...rust.types import NUMBERS, Type, foreign_name
from ..libraries.attributes import run_attributes
from ..libraries.composition import type_lists
from ..libraries.table import BUILT_IN, is_pure
from .clients import call_client, invoke, is_client
from .events import publish_struct, publish_topics
from .storage import TIERS, extend_instance, storage_method

# Which handle each accessor gives.
_HANDLES = {
    **{("Env", name): name.title() for name in ("storage", "ledger", "deployer", "events", "crypto", "prng")},
    **{("Storage", tier): handle for handle, tier in TIERS.items()},
    ("Env", "crypto_hazmat"): "Crypto",
    ("Env", "executable_refs"): "ExecutableRefs",
    ("Env", "custom_account"): "CustomAccount",
    ("Deployer", "with_current_contract"): "DeployerWithAddress",
    ("Deployer", "with_address"): "DeployerWithAddress",
    ("Deployer", "with_stellar_asset"): "DeployerWithAsset",
}
_HANDLE_TYPES = frozenset(("Env", *_HANDLES.values()))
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
_CONVERSIONS = ("from", "from_val", "from_str", "new", "short", "from_array", "from_slice", "from_iter")


class SorobanHost:
    attributes = staticmethod(run_attributes)

    def macro(self, frame: Frame, path: tuple[str, ...], arguments: list[Value], line: int) -> Value:
        universe, name = frame.universe, path[-1]
        if name == TOO_NESTED:
            return frame.machine.unresolved(frame, name, [], line, acts=True)
        if name in _PANICS:
            if name.endswith("error") and arguments:
                raise_error(frame, arguments[-1], line, returned=False)
            raise Diverged
        if name == "symbol_short" and arguments and isinstance(arguments[0], Constant):
            return universe.constant(arguments[0].value, SYMBOL)
        if name == "concat" and len(
            texts := [str(each.value) for each in arguments if isinstance(each, Constant)]
        ) == len(arguments):
            return universe.constant("".join(texts))
        if name == "vec":
            return universe.items([each for each in arguments if not is_a(each, "Env")], exact=True)
        if name == "map":
            return universe.blur(arguments, Type("Map"))
        if _is_harmless(path[0]) or (path[0] and is_standard(name)):
            return universe.blur(arguments)
        return frame.machine.unresolved(frame, f"{name}!", arguments, line, acts=not arguments, owner=path[:1])

    def function(self, frame: Frame, path: tuple[str, ...], arguments: list[Value], line: int) -> Value:
        if len(path[1:]) == 1 and path[0][:1].isupper() and path[-1][:1].islower() and not _is_known_type(path[0]):
            return frame.machine.unresolved(frame, "::".join(path), arguments, line)
        if path[0] == "" and path[-1] in _DECODING:  # of a type parameter that was not inferred
            return self.associated(frame, Type("Val"), path[-1], arguments, line)
        if path[1:] in (("mem", "swap"), ("mem", "replace")) and len(arguments) == 2:
            old, new = arguments
            arguments[:] = new, old if path[-1] == "swap" else new
            return old
        if path[1:] and (path[-2][:1].isupper() or path[-2] in NUMBERS):
            return self.associated(frame, Type(foreign_name(Foreign(path[:-1]))), path[-1], arguments, line)
        if path == (BUILT_IN, "type_lists"):
            return type_lists(frame, arguments[0].type, arguments[1].type, line)
        if _is_harmless(path[0]) or path == ("drop",) or path[-1][:1].isupper():
            return frame.universe.blur(arguments)
        return frame.machine.unresolved(frame, "::".join(path).lstrip(":"), arguments, line, owner=path)

    def associated(self, frame: Frame, subject: Type, name: str, arguments: list[Value], line: int) -> Value:
        universe, head = frame.universe, subject.head
        given = [each for each in arguments if not is_a(each, "Env")]
        if name == "new" and len(arguments) == 2 and is_client(subject):
            return universe.make(Client, subject, arguments[1])
        if name.startswith(("try_from", "from_xdr")) and given:
            converted = universe.converted(given[-1], subject) if subject.head in NUMBERS else given[-1]
            return universe.any_of([universe.tagged("Ok", converted), universe.tagged("Err", universe.unknown)])
        if name == "default" or not isinstance(head, str):
            if name in ("default", "clone", "from", "from_val"):
                return universe.blur(given, None if head == "Default" else subject)
            return frame.machine.unresolved(frame, f"{subject.name}::{name}", arguments, line, owner=subject)
        if "::" in head and not is_pure(head.partition("::")[0]) and not name[:1].isupper():
            return frame.machine.unresolved(frame, f"{head}::{name}", arguments, line, owner=subject)
        if head == "Vec" and name == "new":
            return universe.items([universe.derived(0, subject.argument(0))] if subject.arguments else [])
        if name in _CONVERSIONS and len(given) == 1:
            is_text = isinstance(given[0], Constant) and isinstance(given[0].value, str)
            if is_text and head in ("Symbol", "String", "Bytes") and isinstance(given[0], Constant):
                return universe.constant(given[0].value, subject)
            if head not in ("Bytes", "Map") and (head != "Address" or not is_text):
                return given[0] if head == "Vec" else universe.converted(given[0], subject)
        if arguments and (head == "Into" or is_a(arguments[0], head)) and not name.startswith("from"):
            return call_method(frame, ir.MethodCall(name, [], (), line), arguments)
        return universe.blur(given, subject)

    def may_act(self, method: str, arguments: list[Value]) -> bool:
        """Whether a method that nothing here defines comes from an absent crate's trait, and can reach the host."""
        receiver, *rest = arguments
        if receiver.type is None or _OWN_METHODS.fullmatch(method):
            return False
        head = receiver.type.head
        is_sdk_or_pure = isinstance(head, str) and ("::" not in head or is_pure(head.partition("::")[0]))
        return head in ("Env", "Address") or (not is_sdk_or_pure and any(is_a(each, "Env") for each in rest))

    def method(
        self, frame: Frame, name: str, arguments: list[Value], types: list[Type | None], line: int
    ) -> Value | None:
        universe, receiver = frame.universe, arguments[0]
        if name in ("require_auth", "require_auth_for_args"):
            arms = [(mask, lambda who=who: _sign(frame, who, name, line)) for who, mask in alternatives(receiver)]
            return frame.fork(arms)
        if name in _ONLY_THE_SDKS and _may_be_a_handle(frame, receiver, name):
            receiver = universe.derived(0, Type(_ONLY_THE_SDKS[name]))  # reached by `Deref`, or its type was lost
        if name == "env" and len(arguments) == 1 and not (receiver.type and is_client(receiver.type)):
            return universe.derived(0, Type("Env"))
        if receiver.type is None or name == "clone":
            return None
        head = receiver.type.head
        if head in TIERS:
            return storage_method(frame, TIERS[str(head)], name, arguments[1:], types, line)
        if head in _HANDLE_TYPES:
            return _handle_method(frame, str(head), name, arguments[1:], types, line)
        if name == "publish" and isinstance(head, Struct) and head.attribute("contractevent"):
            return publish_struct(frame, receiver, line)
        return call_client(frame, receiver.type, name, arguments, line) if is_client(receiver.type) else None


def _is_harmless(crate: str) -> bool:
    return crate == "soroban_sdk" or crate in STANDARD_CRATES or is_pure(crate)


def _is_known_type(name: str) -> bool:
    return is_standard(name) or name in NUMBERS or name.endswith("Client")


def _may_be_a_handle(frame: Frame, receiver: Value, method: str) -> bool:
    if receiver.taint & frame.universe.unseen or method in frame.machine.impls.method_names:
        return False
    return receiver.type is None or (isinstance(receiver.type.head, Struct) and not is_client(receiver.type))


def _sign(frame: Frame, signer: Value, method: str, line: int) -> Value:
    universe = frame.universe
    frame.record(Sign(signer, method != "require_auth"), line)
    frame.facts |= facts.SIGNED | universe.fact(signer, facts.IS_SIGNER)
    if universe.is_trusted(signer):
        frame.facts |= facts.GATED | (signer.taint & universe.stored) << facts.SIGNS
    elif not signer.taint & universe.arguments:
        frame.facts |= facts.GATED  # a fixed address, or one that we lost track of: the caller did not pick it
    return universe.unit


def _handle_method(
    frame: Frame, handle: str, name: str, arguments: list[Value], types: list[Type | None], line: int
) -> Value | None:
    universe = frame.universe
    if handle_type := _HANDLES.get((handle, name)):
        if name == "with_address" and arguments and arguments[0] is not universe.this:
            frame.facts |= universe.fact(arguments[0], facts.IS_HANDED)
        return universe.derived(0, Type(handle_type))
    first = arguments[0] if arguments else universe.unknown
    match handle, name:
        case "Env", "current_contract_address":
            return universe.this
        case "Env", "invoke_contract" | "try_invoke_contract" if len(arguments) == 3:
            return invoke(frame, arguments, types, name.startswith("try_"), line)
        case "Ledger", "timestamp" | "sequence":
            return universe.derived(universe.clock, Type("u64" if name == "timestamp" else "u32"))
        case "Events", "publish":
            publish_topics(frame, first, line)
        case "Events", "publish_event":
            publish_struct(frame, first, line)
        case "Env", "panic_with_error":
            raise_error(frame, first, line, returned=False)
            raise Diverged
        case "CustomAccount", "get_delegated_signers":
            return universe.argument("delegated signers", Type("Vec", (ADDRESS,)))
        case "CustomAccount", "delegate_auth":
            _sign(frame, first, "require_auth", line)
        case "Deployer", "update_current_contract_wasm" | "update_current_contract":
            frame.record(Upgrade(first), line)
        case "Deployer", _ if name.startswith("extend_ttl") and first is universe.this and "for_code" not in name:
            extend_instance(frame, name, arguments[1:], line)
        case "ExecutableRefs", "set":
            frame.record(Deploy(arguments[-1], replaces=True), line)
        case "DeployerWithAddress" | "DeployerWithAsset", _:
            if name.startswith("deploy") and name != "deployed_address":
                frame.record(Deploy(first), line)
            return universe.derived(first.taint & universe.arguments | universe.deployed, ADDRESS)
        case "Crypto", _ if name.endswith("_verify"):
            frame.record(Verify(first), line)
            vouched = first.taint & (universe.stored | universe.replies) or not first.taint & universe.arguments
            frame.facts |= facts.PROVED if vouched else facts.SIGNED | universe.fact(first, facts.IS_SIGNER)
        case "Crypto", _:
            return universe.derived(universe.blur(arguments).taint | universe.hashed)
        case "Env", _:
            return None
        case _:
            pass
    return universe.blur(arguments)
