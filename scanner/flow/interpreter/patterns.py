"""Matches terms against patterns."""

from ...rust import ir
from ...rust.items import Enum, Foreign, Item, Variant
from ...rust.types import NUMBERS, Type
from ..arithmetic import compare, length, small_enough
from ..normal import all_of, any_of, choice, constant, equal, is_variant, opaque
from ..terms import BOOL, FALSE, TRUE, U32, UNKNOWN, Items, Opaque, Record, Tag, Tagged, Term, is_a
from .frame import Frame
from .functions import Uncalled
from .references import Way, followed, holds_a_reference, narrowed, part_of

_STANDARD_TAGS = ("Some", "None", "Ok", "Err")
_ORDERINGS = {"Less": "<", "Equal": "==", "Greater": ">"}


def bind(frame: Frame, pattern: ir.Pattern, value: Term) -> None:
    if type(pattern) is not ir.Bind or pattern.inner is not None or pattern.is_reference:
        match(frame, pattern, value)
    elif pattern.slot is not None:
        frame.locals[pattern.slot] = value = small_enough(value) if type(value) in (Record, Tagged, Items) else value
        if value.depth and value not in frame.summary.names:
            frame.summary.names[value] = frame.summary.body.names[pattern.slot]


def match(frame: Frame, pattern: ir.Pattern, value: Term) -> Term:
    """The condition on which it matches. Also binds the pattern's locals, whose slots nothing else uses."""
    lent = value if holds_a_reference(value) else None
    if lent:
        value = frame.settled(followed(frame, lent))
    if isinstance(pattern, ir.Bind):
        bind(frame, ir.Bind(pattern.slot), lent if lent and pattern.is_reference else value)
        return match(frame, pattern.inner, value) if pattern.inner else TRUE
    if isinstance(pattern, ir.AnyOf):
        return _match_any(frame, pattern.options, lent or value)
    if isinstance(pattern, ir.Equal):
        return equal(value, frame.machine.evaluate(frame, pattern.value))
    if isinstance(pattern, ir.Between):
        low, high = (each and frame.machine.evaluate(frame, each) for each in (pattern.low, pattern.high))
        below = compare("<=" if pattern.is_inclusive else "<", value, high) if high else TRUE
        return all_of([compare("<=", low, value) if low else TRUE, below])
    assert isinstance(pattern, ir.Shape)
    tag = _tag_of(frame, pattern.kind)
    condition = is_variant(value, tag) if tag else _is_foreign_variant(pattern, value)
    if pattern.length is not None:
        condition = compare("<=" if pattern.has_rest else "==", constant(pattern.length, U32), length(value))
    if condition is FALSE:
        return FALSE
    inner = [match(frame, each, _part(value, lent, pattern, tag, name)) for name, each in pattern.fields]
    return all_of([condition, *inner])


def _match_any(frame: Frame, options: list[ir.Pattern], value: Term) -> Term:
    """The options of `A(x) | B(x)` bind one local."""
    conditions: list[Term] = []
    for option in options:
        earlier, taken = frame.locals.copy(), any_of(conditions)
        conditions.append(match(frame, option, value))
        for slot, (old, new) in enumerate(zip(earlier, frame.locals, strict=True)):
            if old and new and old is not new:
                frame.locals[slot] = choice(taken, old, new)
    return any_of(conditions)


def _part(value: Term, lent: Term | None, pattern: ir.Shape, tag: Tag | None, name: str) -> Term:
    way = _way_to(pattern, tag, name)
    if way is None:
        return opaque("", [value], None, "unknown")
    return narrowed(lent, way) if lent else part_of(value, way)


def _way_to(pattern: ir.Shape, tag: Tag | None, name: str) -> Way | None:
    if pattern.length is not None:
        return constant(int(name), U32) if name.isdigit() else UNKNOWN
    if tag is None:
        return None if name == "[]" else name
    names = [member.name for member in tag.members] if isinstance(tag, Variant) else ["0"]
    return (tag, names.index(name)) if name in names else None


def _is_foreign_variant(pattern: ir.Shape, value: Term) -> Term:
    """A struct or a tuple always matches. A name of an absent crate may be a variant."""
    if isinstance(pattern.kind, ir.Named) and isinstance(pattern.kind.target, Foreign):
        name = pattern.kind.target.path[-1]
        if (
            (named := _foreign_variant(value))
            and named[-2:-1] == pattern.kind.target.path[-2:-1]
            and not name.isupper()
        ):
            return TRUE if named[-1] == name else FALSE
        is_an_ordering = isinstance(value, Opaque) and value.name == "cmp" and len(value.inputs) == 2
        if is_an_ordering and name in _ORDERINGS and any(is_a(each, *NUMBERS) for each in value.parts()):
            return compare(_ORDERINGS[name], *value.parts())
        return opaque(f"is {name}", [value], BOOL)
    if isinstance(pattern.kind, ir.Associated) and pattern.kind.name:
        return opaque(f"is {pattern.kind.name}", [value], BOOL)
    return TRUE


def _foreign_variant(value: Term) -> tuple[str, ...] | None:
    """The path of a value such as `Tier::Instance`. By Rust's naming rules, nothing else is written like that."""
    if not isinstance(value, Uncalled) or isinstance(path := value.target, Item | Type):
        return None
    return path if path[1:] and all(name[:1].isupper() for name in path[-2:]) else None


def _tag_of(frame: Frame, kind: ir.Expression | None) -> Tag | None:
    if isinstance(kind, ir.Named):
        if isinstance(kind.target, Foreign):
            return kind.target.path[-1] if kind.target.path[-1] in _STANDARD_TAGS else None
        return kind.target if isinstance(kind.target, Variant) else None
    subject = frame.type(kind.subject) if isinstance(kind, ir.Associated) else None
    if isinstance(kind, ir.Associated) and subject and isinstance(subject.head, Enum):
        return next((variant for variant in subject.head.variants if variant.name == kind.name), None)
    return None
