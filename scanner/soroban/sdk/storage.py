"""The three tiers of contract storage."""

from __future__ import annotations

from ...effects import facts
from ...effects.effects import Access, Extend
from ...effects.frame import Frame
from ...effects.options import branch
from ...effects.patterns import split_variants
from ...effects.universe import Universe
from ...effects.values import Alternative, Stored, Tagged, Value, alternatives
from ...rust.items import Enum
from ...rust.types import Type

TIERS = {"Instance": "instance", "Persistent": "persistent", "Temporary": "temporary"}


def storage_method(
    frame: Frame, tier: str, verb: str, arguments: list[Value], types: list[Type | None], line: int
) -> Value:
    universe = frame.universe
    if tier == "instance" and verb.startswith("extend_ttl"):
        return extend_instance(frame, verb, arguments, line)
    if not arguments:
        return universe.unknown

    def on(key: Value) -> Value:
        return _access(frame, universe.entry(tier, key), verb, arguments[1:], types[1] if types[1:] else None, line)

    return frame.fork([(mask, lambda key=key: on(key)) for key, mask in _keys(universe, arguments[0])])


def _keys(universe: Universe, key: Value) -> list[Alternative]:
    """A key that is some value of an enum may be any of its variants."""
    options: list[Alternative] = []
    for value, mask in alternatives(key):
        head = value.type and value.type.head
        if isinstance(head, Enum) and head.variants and value.taint and not isinstance(value, Tagged):
            options += split_variants(universe, (value, mask), head.variants[0])
        else:
            options.append((value, mask))
    return options


def extend_instance(frame: Frame, verb: str, arguments: list[Value], line: int) -> Value:
    return _extend(frame, None, verb, arguments, line)


def _extend(frame: Frame, entry: Stored | None, verb: str, amounts: list[Value], line: int) -> Value:
    if len(amounts) >= 2:
        frame.record(Extend(entry, amounts[-2], amounts[-1], verb.endswith("with_limits")), line)
    return frame.universe.unit


def _access(frame: Frame, entry: Stored, verb: str, rest: list[Value], declared: Type | None, line: int) -> Value:
    universe, bit = frame.universe, entry.taint
    present = bit << facts.PRESENT | universe.listed(entry.key)
    absent = bit << facts.ABSENT | bit << facts.FAILED

    def content() -> Value:
        universe.typed(entry, declared)
        return universe.either([(universe.tagged("Some", entry), present), (universe.none, absent)])

    def write(value: Value) -> Value:
        frame.record(Access(verb, entry, value, declared or value.type), line)
        return value

    if verb.startswith("extend_ttl"):
        return _extend(frame, entry, verb, rest, line)
    if verb == "get":
        entry.last_read = Access(verb, entry)
        frame.record(entry.last_read, line)
        return content()
    if verb == "set" and rest:
        write(rest[0])
    elif verb in ("has", "remove"):
        frame.record(Access(verb, entry), line)
        return universe.condition(present, absent) if verb == "has" else universe.unit
    elif verb in ("update", "try_update") and rest:
        result = frame.machine.apply(frame, rest[0], [content()], line)
        if verb == "update":
            return write(result)
        return branch(frame, result, lambda value: universe.tagged("Ok", write(value)), lambda error: error, "Ok")
    return universe.unit
