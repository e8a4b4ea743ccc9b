"""Questions about order, conditions and ranges. Intervals and equalities answer them; there is no solver.

Ask them of exact terms (`Effect.exact`). `sources.py` has those about where a value comes from.
"""

from typing import NamedTuple

from .arithmetic import number_of, range_of
from .digests import digest
from .effects import Effect
from .facts import Guards
from .normal import equal, is_op, negate
from .state import family_of
from .steps import Step
from .terms import FALSE, TRUE, Op, Slot, Term


class Bounds(NamedTuple):
    least: int | None
    greatest: int | None


def before(one: Effect[Step], other: Effect[Step]) -> bool:
    """Where both happen, `one` happens first. Of a helper that runs several times, its first run counts."""
    return one.position < other.position


def holds_on_success(effect: Effect[Step], condition: Term) -> bool:
    """It was checked, before or after, in every successful call that has the effect."""
    return implies(effect.guards, condition)


def implies(guards: Guards, condition: Term) -> bool:
    if condition is TRUE or (not condition.is_vague and digest(condition) in map(digest, guards.conditions)):
        return True
    if not isinstance(condition, Op):
        return False
    if is_op(condition, "and", "or"):
        return (all if condition.operator == "and" else any)(implies(guards, each) for each in condition.operands)
    if not is_op(condition, "<", "<=", "!="):
        return False
    left, right = (bounds(guards, each) for each in condition.operands)
    if condition.operator == "!=":
        return _is_below(left, right, 1) or _is_below(right, left, 1)
    return _is_below(left, right, int(condition.operator == "<"))


def _is_below(small: Bounds, large: Bounds, gap: int) -> bool:
    return small.greatest is not None and large.least is not None and small.greatest + gap <= large.least


def bounds(guards: Guards, value: Term) -> Bounds:
    """What its type and the comparisons with constants leave of a number's range."""
    if (number := number_of(value)) is not None:
        return Bounds(number, number)
    limits = range_of(value.type)
    lows, highs = ([limits[0]], [limits[1]]) if limits else ([], [])
    for test in (each for each in guards.conditions if isinstance(each, Op) and is_op(each, "<", "<=", "==")):
        (left, right), gap = test.operands, int(test.operator == "<")
        if digest(left) == digest(value) and (limit := number_of(right)) is not None:
            highs.append(limit - gap)
            lows += [limit] if test.operator == "==" else []
        elif digest(right) == digest(value) and (limit := number_of(left)) is not None:
            lows.append(limit + gap)
    return Bounds(max(lows, default=None), min(highs, default=None))


def may_alias(guards: Guards, one: Slot, other: Slot) -> bool:
    """They may be one entry."""
    if family_of(one) != family_of(other) or (same := equal(one.key, other.key)) is FALSE:
        return False
    return not implies(guards, negate(same))
