"""Matches symbolic values against patterns."""

from typing import NamedTuple

from ..rust import ir
from ..rust.items import Enum, Foreign, Variant
from . import facts
from .frame import Frame
from .operators import equality
from .universe import Universe
from .values import Alternative, Derived, Tagged, Value, alternatives

_STANDARD_TAGS = ("Some", "None", "Ok", "Err")


class Matched(NamedTuple):
    facts: int | None  # what holds if it matches; None if it cannot
    rest: list[Alternative]  # what is left for the patterns that follow


def bind(frame: Frame, pattern: ir.Pattern, value: Value) -> None:
    if type(pattern) is ir.Bind and pattern.inner is None:
        if pattern.slot is not None:
            frame.locals[pattern.slot] = value
    else:
        match(frame, pattern, list(alternatives(value)))


def match(frame: Frame, pattern: ir.Pattern, options: list[Alternative]) -> Matched:
    """Also binds the pattern's locals, whose slots nothing else uses."""
    if isinstance(pattern, ir.Bind):
        found = match(frame, pattern.inner, options) if pattern.inner else Matched(shared_facts(options), [])
        taken = [option for option in options if option not in found.rest] or options
        if pattern.slot is not None and options:
            frame.locals[pattern.slot] = frame.universe.either(taken)
        return found
    if isinstance(pattern, ir.AnyOf):
        masks: list[Alternative] = []
        for each in pattern.options:
            mask, options = match(frame, each, options)
            masks += [] if mask is None else [(frame.universe.unit, mask)]
        return Matched(shared_facts(masks), options)
    if isinstance(pattern, ir.Equal):
        return _match_constant(frame, frame.machine.evaluate(frame, pattern.value), options)
    if isinstance(pattern, ir.Between):
        return _match_constant(frame, frame.universe.unknown, options)
    assert isinstance(pattern, ir.Shape)
    if pattern.length is not None:
        shape = ir.Shape(None, [("[]", each) for _, each in pattern.fields])
        return Matched(match(frame, shape, options).facts, options)
    tag = _tag_of(frame, pattern.kind)
    if tag is None:
        return _match_fields(frame, pattern, options, [], refutable=_is_foreign(pattern.kind))
    split = [each for option in options for each in split_variants(frame.universe, option, tag)]
    taken = [each for each in split if isinstance(each[0], Tagged) and each[0].tag == tag]
    return _match_fields(frame, pattern, taken, [each for each in split if each not in taken], refutable=False)


def shared_facts(options: list[Alternative]) -> int | None:
    shared = facts.EVERYTHING
    for _, mask in options:
        shared &= mask
    return shared if options else None


def _match_constant(frame: Frame, wanted: Value, options: list[Alternative]) -> Matched:
    taken: list[Alternative] = []
    rest: list[Alternative] = []
    for value, mask in options:
        same, different = equality(frame, value, wanted, frame.summary.body.origin.line)
        taken += [] if same is None else [(value, mask | same)]
        rest += [] if different is None else [(value, mask | different)]
    return Matched(shared_facts(taken), rest)


def _match_fields(
    frame: Frame, pattern: ir.Shape, taken: list[Alternative], rest: list[Alternative], refutable: bool
) -> Matched:
    mask = shared_facts(taken)
    if mask is None:
        return Matched(None, rest)
    for name, inner in pattern.fields:
        field = frame.universe.either([(_field(frame.universe, value, name), own & ~mask) for value, own in taken])
        found = match(frame, inner, list(alternatives(field)))
        if found.facts is None:
            return Matched(None, rest + taken)
        mask, refutable = mask | found.facts, refutable or bool(found.rest)
    return Matched(mask, rest + taken if refutable else rest)


def _field(universe: Universe, value: Value, name: str) -> Value:
    if not isinstance(value, Tagged):
        return universe.part(value, name)
    names = [member.name for member in value.tag.members] if isinstance(value.tag, Variant) else ["0"]
    return dict(zip(names, value.payload, strict=False)).get(name) or universe.blur([value])


def _is_foreign(kind: ir.Expression | None) -> bool:
    return isinstance(kind, ir.Named) and isinstance(kind.target, Foreign)


def _tag_of(frame: Frame, kind: ir.Expression | None) -> Variant | str | None:
    if isinstance(kind, ir.Named):
        if isinstance(kind.target, Foreign):
            return kind.target.path[-1] if kind.target.path[-1] in _STANDARD_TAGS else None
        return kind.target if isinstance(kind.target, Variant) else None
    subject = frame.type(kind.subject) if isinstance(kind, ir.Associated) else None
    if isinstance(kind, ir.Associated) and subject and isinstance(subject.head, Enum):
        return next((variant for variant in subject.head.variants if variant.name == kind.name), None)
    return None


def split_variants(universe: Universe, option: Alternative, like: Variant | str) -> list[Alternative]:
    """A value whose variant is not known, as each of the variants that it may be."""
    value, mask = option
    if isinstance(value, Tagged) and (value.tag == like or _same_enum(value.tag, like)):
        return [option]
    held, failed = mask | value.taint << facts.HELD, mask | value.taint << facts.FAILED
    if isinstance(like, Variant):
        return [(_variant_of(universe, value, each), held if each is like else failed) for each in like.enum.variants]
    inside = value if isinstance(value, Derived) and value.type is None else universe.part(value, "?")
    if like in ("Some", "None"):
        return [(universe.tagged("Some", inside), held), (universe.none, failed)]
    error = universe.derived(value.taint, value.type.argument(1) if value.type else None)
    return [(universe.tagged("Ok", inside), held), (universe.tagged("Err", error), failed)]


def _same_enum(tag: Variant | str, like: Variant | str) -> bool:
    return isinstance(like, str) if isinstance(tag, str) else isinstance(like, Variant) and tag.enum is like.enum


def _variant_of(universe: Universe, value: Value, variant: Variant) -> Value:
    members = universe.member_types(variant).items()
    payload = [
        universe.typed(universe.part(value, f"{variant.name}.{name}"), None if kind and kind.generic else kind)
        for name, kind in members
    ]
    return universe.tagged(variant, *payload)
