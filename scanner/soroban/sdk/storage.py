"""The three tiers of contract storage."""

from collections.abc import Callable

from ...flow.interpreter.frame import Frame
from ...flow.interpreter.options import branch
from ...flow.normal import choice, is_variant, opaque, payload, sides_of, tagged
from ...flow.state import AFTER_UNSEEN_CODE, UNSEEN_CODE, after_write, family_of, is_alone, read, spellings_of
from ...flow.steps import Extend, Read, Write
from ...flow.terms import NONE, UNIT, UNKNOWN, UNTOUCHED, Load, Param, Reply, Slot, Tagged, Term, inputs, make
from ...rust.items import Enum
from ...rust.types import Type

TIERS = {"Instance": "instance", "Persistent": "persistent", "Temporary": "temporary"}
UNTIERED_VERBS = "get", "get_unchecked", "has", "set", "remove"


def storage_method(
    frame: Frame, tier: str, verb: str, arguments: list[Term], types: list[Type | None], line: int
) -> Term:
    if verb == "bump":  # its name before SDK 20.0.0; at first it took one number, for both threshold and target
        has_one_number = len(arguments) == (1 if tier == "instance" else 2)
        verb, arguments = "extend_ttl", [*arguments, arguments[-1]] if has_one_number else arguments
    if tier == "instance" and verb.startswith("extend_ttl"):
        return extend(frame, None, verb, arguments, line)
    if not arguments:
        return UNKNOWN

    def on(key: Term) -> Term:
        return _access(frame, make(Slot, tier, key), verb, arguments[1:], types[1] if types[1:] else None, line)

    if len(sides_of(arguments[0])) == 1 and not _is_any_variant(arguments[0]):
        return on(arguments[0])
    return frame.for_each_case(arguments[0], lambda key: _for_each_variant(frame, key, on, line), line)


def untiered_method(frame: Frame, verb: str, arguments: list[Term], line: int) -> Term:
    """Before SDK 0.9 there was one storage, which never expired, and what it read came in a `Result`."""
    found = storage_method(frame, "persistent", verb.removesuffix("_unchecked"), arguments, [], line)
    if not verb.startswith("get"):
        return found
    is_there, value = is_variant(found, "Some"), tagged("Ok", payload(found, "Some"))
    if verb == "get":
        return choice(is_there, tagged("Some", value), NONE)
    frame.require(is_there, line)
    return value


def _is_any_variant(key: Term) -> bool:
    """It is some value of an enum, from the caller or from state."""
    head = key.type and key.type.head
    if isinstance(key, Tagged) or not (isinstance(head, Enum) and head.variants):
        return False
    return any(isinstance(each, Param | Load | Reply) for each in inputs(key))


def _for_each_variant(frame: Frame, key: Term, run: Callable[[Term], Term], line: int) -> Term:
    if not (key.type and isinstance(key.type.head, Enum) and _is_any_variant(key)):
        return run(key)
    options = [
        (is_variant(key, each), tagged(each, *(payload(key, each, at) for at in range(len(each.members)))))
        for each in key.type.head.variants
    ]
    return frame.switch(options, run, line)


def extend(frame: Frame, slot: Slot | None, verb: str, amounts: list[Term], line: int) -> Term:
    if len(amounts) >= 2:
        frame.steps.append(Extend(line, slot, amounts[-2], amounts[-1], amounts[0] if "with_limits" in verb else None))
    return UNIT


def _access(frame: Frame, slot: Slot, verb: str, rest: list[Term], declared: Type | None, line: int) -> Term:
    family, spellings = family_of(slot), spellings_of(slot)

    unseen, last_write = frame.version(UNSEEN_CODE), (*UNSEEN_CODE, *family)
    follows_unseen_code = unseen not in (UNTOUCHED, UNKNOWN)

    def present() -> Term:
        """Code that could not be followed may have written anywhere."""
        version = frame.version(family)
        is_out_of_date = follows_unseen_code and frame.version(last_write) is not unseen
        return opaque(AFTER_UNSEEN_CODE, [version, unseen]) if is_out_of_date else version

    def load() -> Term:
        version = present()
        if spellings and (other := frame.version(spellings[1])) not in (UNTOUCHED, UNKNOWN):
            version = opaque("writes under another spelling", [version, other])
        found = frame.settled(read(slot, version))
        found = frame.typed(found, Type("Option", (declared,))) if declared and verb != "has" else found
        frame.steps.append(Read(line, slot, verb, found))
        return found

    def store(value: Term | None) -> Term:
        value = value and frame.typed(value, declared)
        frame.steps.append(Write(line, slot, verb, value))
        older = UNTOUCHED if is_alone(slot.key) else present()
        written = after_write(slot, tagged("Some", value) if value else NONE, older)
        frame.state = frame.state | ({family: written, spellings[0]: written} if spellings else {family: written})
        if follows_unseen_code:
            frame.state = frame.state | {last_write: unseen}
        return value or UNIT

    match verb, rest:
        case _ if verb.startswith("extend_ttl"):
            return extend(frame, slot, verb, rest, line)
        case "get", _:
            return load()
        case "has", _:
            return is_variant(load(), "Some")
        case "set", [value]:
            store(value)
        case "remove", _:
            store(None)
        case "update", [change]:
            new = frame.machine.apply(frame, change, [old := load()], line)
            frame.typed(old, Type("Option", (new.type,)))
            return store(new)
        case "try_update", [change]:
            result = frame.machine.apply(frame, change, [load()], line)
            return branch(frame, result, "Ok", lambda value: tagged("Ok", store(value)), lambda error: error, line)
        case _:
            pass
    return UNIT
