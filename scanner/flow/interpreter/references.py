"""Mutable references that locals hold. One is a way into another local of the same function, and reaches no step."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...rust.types import Type
from ..arithmetic import added, at
from ..normal import choice, field, opaque, payload, tagged, tuple_of, with_field
from ..terms import UNKNOWN, Choice, Record, Tag, Term, is_a, make, remembered
from .frame import Frame

Way = str | Term | tuple[Tag, int]  # a field, an index, or a position in a variant


@dataclass(slots=True, eq=False)
class Reference(Term):
    slot: int
    path: tuple[Way, ...]
    type: Type | None = None


@remembered
def holds_a_reference(value: Term) -> bool:
    return type(value) is Reference or any(map(holds_a_reference, _alternatives_or_members(value)))


def _alternatives_or_members(value: Term) -> Iterable[Term]:
    if type(value) is Choice:
        return value.then, value.otherwise
    return value.values if type(value) is Record and is_a(value, "()") and not value.base else ()


def reference_to(frame: Frame, slot: int) -> Term:
    held = frame.locals[slot] or UNKNOWN
    return held if holds_a_reference(held) else make(Reference, slot, ())


def narrowed(lent: Term, way: Way) -> Term:
    if isinstance(lent, Reference):
        return make(Reference, lent.slot, (*lent.path, way))
    if isinstance(lent, Choice):
        return choice(lent.condition, narrowed(lent.then, way), narrowed(lent.otherwise, way))
    return part_of(lent, way)


def followed(frame: Frame, value: Term) -> Term:
    """With what each reference in it leads to now."""
    if isinstance(value, Reference):
        found = frame.locals[value.slot] or UNKNOWN
        for way in value.path:
            found = part_of(found, way)
        return found
    if not holds_a_reference(value):
        return value
    parts = [followed(frame, each) for each in _alternatives_or_members(value)]
    return choice(value.condition, *parts) if isinstance(value, Choice) else tuple_of(parts)


def write_through(frame: Frame, lent: Term, value: Term) -> None:
    if isinstance(lent, Reference):
        frame.locals[lent.slot] = _with_part(frame.locals[lent.slot] or UNKNOWN, lent.path, value)
    elif isinstance(lent, Choice):
        before = frame.locals.copy()
        write_through(frame, lent.then, value)
        taken, frame.locals = frame.locals, before
        write_through(frame, lent.otherwise, value)
        pairs = zip(taken, frame.locals, strict=True)
        frame.locals = [one and other and choice(lent.condition, one, other) for one, other in pairs]
    elif isinstance(lent, Record):
        for name, each in lent.fields.items():
            write_through(frame, each, field(value, name))


def escaped(value: Term) -> Term:
    """What is known of a value once a call has handed out a mutable reference into it."""
    return opaque("changed by reference", [value], value.type, "unknown")


def part_of(whole: Term, way: Way) -> Term:
    if isinstance(way, str):
        return field(whole, way)
    return at(whole, way) if isinstance(way, Term) else payload(whole, *way)


def _with_part(whole: Term, path: tuple[Way, ...], value: Term) -> Term:
    if not path:
        return value
    way = path[0]
    part = _with_part(part_of(whole, way), path[1:], value)
    if isinstance(way, str):
        return with_field(whole, way, part)
    if isinstance(way, Term):
        return added("set_at", whole, way, part)
    tag, position = way
    count = 1 if isinstance(tag, str) else len(tag.members)
    return tagged(tag, *(part if each == position else payload(whole, tag, each) for each in range(count)))
