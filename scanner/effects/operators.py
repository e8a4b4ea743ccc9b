"""Arithmetic and comparison on symbolic values."""

import operator
from collections.abc import Callable

from ..rust.items import Variant
from . import facts
from .effects import Compare
from .frame import Frame
from .universe import Universe
from .values import Constant, Derived, Either, Record, Tagged, Value, alternatives, is_a, is_given

Outcomes = tuple[int | None, int | None]  # the facts when true, and when false; None where that cannot happen

_ORDERS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda left, right: abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1),
    "min": min,
    "max": max,
}
_LARGEST = 1 << 256


def outcomes(condition: Value) -> Outcomes:
    when_true = when_false = None
    for value, mask in alternatives(condition):
        known = value.value if type(value) is Constant else None
        if known is not False:
            when_true = meet(when_true, mask | value.taint << facts.HELD)
        if known is not True:
            when_false = meet(when_false, mask | value.taint << facts.FAILED)
    return when_true, when_false


def meet(left: int | None, right: int | None) -> int | None:
    return right if left is None else left if right is None else left & right


def as_condition(universe: Universe, when_true: int | None, when_false: int | None) -> Value:
    if when_true is None or when_false is None:
        return universe.false if when_true is None else universe.true
    return universe.condition(when_true, when_false)


def operate(frame: Frame, symbol: str, operands: list[Value], line: int) -> Value:
    universe = frame.universe
    if symbol == "neg":
        return _negate(universe, operands[0])
    if symbol == "!":
        return as_condition(universe, *reversed(outcomes(operands[0])))
    if symbol.startswith("..") or len(operands) != 2:
        return universe.items([universe.blur(operands, next((each.type for each in operands if each.type), None))])
    left, right = operands
    if symbol in ("==", "!="):
        same, different = equality(frame, left, right, line)
        return as_condition(universe, same, different) if symbol == "==" else as_condition(universe, different, same)
    numbers = [each.value for each in operands if type(each) is Constant and type(each.value) is int]
    if symbol in _ORDERS:
        if len(numbers) == 2:
            return universe.constant(_ORDERS[symbol](*numbers))
        return _ordered(universe, left, right) if symbol[0] == "<" else _ordered(universe, right, left)
    if len(numbers) == 2 and symbol in _ARITHMETIC and (numbers[1] or symbol != "/"):
        result = _ARITHMETIC[symbol](*numbers)
        return universe.constant(result, left.type or right.type) if abs(result) < _LARGEST else universe.unknown
    return _arithmetic(universe, symbol, left, right)


def _ordered(universe: Universe, smaller: Value, larger: Value) -> Value:
    taint = smaller.taint | larger.taint
    early, late = (facts.IN_TIME if each.taint & universe.clock else 0 for each in (smaller, larger))
    return universe.condition(taint << facts.HELD | early & ~late, taint << facts.FAILED | late & ~early)


def _negate(universe: Universe, value: Value) -> Value:
    if type(value) is Constant and type(value.value) is int:
        return universe.constant(-value.value, value.type)
    return universe.make(Derived, value.taint, value.type, 0, 0, not _is_negative(value))


def _is_negative(value: Value) -> bool:
    if type(value) is Constant:
        return type(value.value) is int and value.value < 0
    return type(value) is Derived and value.negated


def _arithmetic(universe: Universe, symbol: str, left: Value, right: Value) -> Value:
    lowered = raised = 0
    if symbol in ("+", "-"):
        lowered, raised, held = left.lowered, left.raised, left.taint & universe.stored
        if (symbol == "-") != _is_negative(right):
            lowered |= held
        else:
            raised |= held | (right.taint & universe.stored if symbol == "+" else 0)
    return universe.make(Derived, left.taint | right.taint, left.type or right.type, lowered, raised, False)


def equality(frame: Frame, left: Value, right: Value, line: int) -> Outcomes:
    if type(left) is Either or type(right) is Either:
        same = different = None
        for one, first in alternatives(left):
            for other, second in alternatives(right):
                if_same, if_different = equality(frame, one, other, line)
                same = meet(same, None if if_same is None else if_same | first | second)
                different = meet(different, None if if_different is None else if_different | first | second)
        return same, different
    if type(left) is Constant and type(right) is Constant:
        return (0, None) if left.value == right.value else (None, 0)
    if type(left) is Tagged and type(right) is Tagged and _comparable(left, right):
        return _all_equal(frame, left.payload, right.payload, line) if left.tag == right.tag else (None, 0)
    if type(left) is Record and type(right) is Record and not (left.base or right.base):
        return _all_equal(frame, tuple(left.parts()), tuple(right.parts()), line)
    if type(right) is Tagged and right.tag == "Some":
        return equality(frame, frame.universe.part(left, "?"), right.payload[0], line)[0], 0
    if type(left) is Tagged and left.tag == "Some":
        return equality(frame, right, left, line)
    taint = left.taint | right.taint
    frame.summary.conditions |= taint << facts.HELD  # a default beside it would hide this from the branch
    same = taint << facts.HELD | matched(frame, left, right, line) | matched(frame, right, left, line)
    return same, taint << facts.FAILED


def _comparable(left: Tagged, right: Tagged) -> bool:
    """Variants of two enums meet only through a conversion that was not followed."""
    if isinstance(left.tag, Variant) and isinstance(right.tag, Variant):
        return left.tag.enum is right.tag.enum
    return isinstance(left.tag, str) and isinstance(right.tag, str)


def _all_equal(frame: Frame, left: tuple[Value, ...], right: tuple[Value, ...], line: int) -> Outcomes:
    same, different = 0, None
    for one, other in zip(left, right, strict=False):
        if_same, if_different = equality(frame, one, other, line)
        if if_same is None:
            return None, 0
        same, different = same | if_same, meet(different, if_different)
    return same, different


def matched(frame: Frame, subject: Value, other: Value, line: int) -> int:
    """What is known of `subject` once it is found to equal, or to be in, `other`."""
    universe = frame.universe
    if subject.taint & universe.hashed and universe.is_trusted(other):
        return facts.PROVED
    if not is_given(subject):
        return 0
    if universe.is_trusted(other) or (not other.taint and is_a(other, "Address")):
        frame.record(Compare(subject, other), line)
        return universe.fact(subject, facts.IS_MATCHED) | universe.fact(subject, facts.IS_LISTED)
    return universe.fact(subject, facts.IS_LISTED) if other.taint else 0
