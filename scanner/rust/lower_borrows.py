"""Marks the mutable borrows that a pattern keeps, as in `let x = &mut a.b`. All others are just their values."""

from collections.abc import Iterator

from . import ir
from .scope import Scope

_BORROWING = ("as_mut", "as_deref_mut", "iter_mut")


def keep_borrows(scope: Scope, pattern: ir.Pattern, value: ir.Expression) -> None:
    """If `value` borrows, or `pattern` says `ref mut`, the names that it binds stand for places."""
    places = list(_lent(value))
    if not places and not scope.has_ref_mut:
        return
    binds = [each for each in _binds(pattern) if each.is_reference or (places and each.slot not in scope.mutable)]
    if binds and not places and isinstance(value, ir.Local | ir.Field) and ir.owner_of(value):
        places = [value]
    owners = {slot for each in places if (owner := ir.owner_of(each)) for slot in scope.owners(owner.slot)}
    for each in places:
        each.is_kept = True
    for each in binds if places else ():
        each.is_reference = True
        if each.slot is not None:
            scope.references[each.slot] = owners


def _lent(value: ir.Expression) -> Iterator[ir.Local | ir.Field]:
    """The places that its result borrows."""
    if isinstance(value, ir.Local | ir.Field):
        if value.is_lent and ir.owner_of(value):
            yield value
    elif isinstance(value, ir.MethodCall):
        place = value.arguments[0]
        if value.name in _BORROWING and isinstance(place, ir.Local | ir.Field) and ir.owner_of(place):
            yield place
    elif isinstance(value, ir.Block):
        yield from _lent(value.tail)
    elif isinstance(value, ir.If):
        yield from (*_lent(value.then), *_lent(value.otherwise))
    elif isinstance(value, ir.Match):
        yield from (place for arm in value.arms for place in _lent(arm.code))
    elif isinstance(value, ir.Construct) and value.kind is None and not value.is_list:
        yield from (place for _, each in value.fields for place in _lent(each))


def _binds(pattern: ir.Pattern) -> Iterator[ir.Bind]:
    if isinstance(pattern, ir.Bind):
        yield pattern
    elif isinstance(pattern, ir.Shape):
        yield from (found for _, each in pattern.fields for found in _binds(each))
    elif isinstance(pattern, ir.AnyOf):
        yield from (found for each in pattern.options for found in _binds(each))
