"""Decides whether conditions can hold together, and whether two values are equal however they are spelt.

Every test becomes "this variable lies in this range", and a search splits on the rest. It gives up after a bounded
amount of work, and then answers that it could not prove anything.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import inf
from typing import NamedTuple

from ..flow.arithmetic import number_of, range_of
from ..flow.normal import as_number
from ..flow.terms import Const, Is
from ..rust.items import Variant
from .forms import UNORDERED, Form, hashed, tag_of

STEPS_OF_A_PROOF = 3_000
STEPS_IN_ALL = 150_000
_MOST_SUMMANDS = 24
_RELATIONS = {"<": [(-inf, -1)], "<=": [(-inf, 0)], "==": [(0, 0)], "!=": [(-inf, -1), (1, inf)]}  # of left - right
_OPPOSITES = {"<": [(0, inf)], "<=": [(1, inf)], "==": _RELATIONS["!="], "!=": _RELATIONS["=="]}
CONDITIONS = frozenset((*_RELATIONS, "and", "or", "not"))


class Within(NamedTuple):
    variable: str
    low: float
    high: float


class Junction(NamedTuple):
    needs_all: bool
    parts: Sequence["Formula"]


Formula = Within | Junction
_Ranges = dict[str, tuple[float, float]]
_ANY = -inf, inf


def every(parts: Iterable[Formula]) -> Formula:
    return Junction(True, list(parts))


def some(parts: Iterable[Formula]) -> Formula:
    return Junction(False, list(parts))


class _GaveUp(Exception):
    pass


class Prover:
    """For one pair of entry points."""

    def __init__(self) -> None:
        self._formulas: dict[tuple[Form, bool], Formula] = {}
        self._variables: dict[Form, frozenset[str]] = {}
        self._left, self._left_in_all = 0, STEPS_IN_ALL

    @property
    def is_spent(self) -> bool:
        return self._left_in_all <= 0

    def holds(self, conditions: Iterable[Form]) -> Formula:
        return every(self.formula(each, True) for each in conditions)

    def fails(self, conditions: Iterable[Form]) -> Formula:
        """Not all of them hold."""
        return some(self.formula(each, False) for each in conditions)

    def formula(self, condition: Form, holds: bool) -> Formula:
        if (key := (condition, holds)) not in self._formulas:
            self._formulas[key] = self._formula(condition, holds)
        return self._formulas[key]

    def variables(self, condition: Form) -> frozenset[str]:
        if condition not in self._variables:
            if condition.label in ("and", "or", "not", "if"):
                found = frozenset[str]().union(*map(self.variables, condition.parts))
            else:
                test = self.formula(condition, True)
                ranges = [test] if isinstance(test, Within) else test.parts
                found = frozenset(each.variable for each in ranges if isinstance(each, Within))
            self._variables[condition] = found
        return self._variables[condition]

    def never(self, *formulas: Formula, steps: int = STEPS_OF_A_PROOF) -> bool:
        """True only if they are proved never to hold together."""
        self._left = min(steps, self._left_in_all)
        try:
            return not self._can_hold(list(formulas), {})
        except _GaveUp:
            return False

    def are_equal(self, pairs: Iterable[tuple[Form, Form]], *given: Formula, steps: int = STEPS_OF_A_PROOF) -> bool:
        """True only if the two values of each pair are proved equal wherever `given` holds."""
        self._left = min(steps, self._left_in_all)
        try:
            return all(self._equal(one, other, given) for one, other in pairs)
        except _GaveUp:
            return False

    def _formula(self, condition: Form, holds: bool) -> Formula:
        label, parts, term = condition.label, condition.parts, condition.term
        if label == "not":
            return self.formula(parts[0], not holds)
        if label in ("and", "or"):
            return Junction((label == "and") == holds, [self.formula(each, holds) for each in parts])
        if label == "if":
            sides = zip((True, False), parts[1:], strict=True)
            return some(every([self.formula(parts[0], taken), self.formula(side, holds)]) for taken, side in sides)
        if label in _RELATIONS:
            return _comparison(parts[0], parts[1], (_RELATIONS if holds else _OPPOSITES)[label])
        if isinstance(term, Const):
            return Junction(bool(term.value) == holds, [])
        if isinstance(term, Is) and isinstance(term.tag, Variant):
            tags = [term.tag] if holds else [each for each in term.tag.enum.variants if each.name != term.tag.name]
            numbers = (int(hashed(tag_of(each))[:12], 16) for each in tags)
            return some(Within(f"variant {parts[0].digest}", number, number) for number in numbers)
        return Within(condition.digest, int(holds), int(holds))

    def _spend(self) -> None:
        self._left -= 1
        self._left_in_all -= 1
        if self._left < 0:
            raise _GaveUp

    def _can_hold(self, waiting: list[Formula], ranges: _Ranges) -> bool:
        open_choices: list[Sequence[Formula]] = []
        while waiting:
            while waiting:
                self._spend()
                formula = waiting.pop()
                if isinstance(formula, Within):
                    low, high = ranges.get(formula.variable, _ANY)
                    low, high = ranges[formula.variable] = max(low, formula.low), min(high, formula.high)
                    if low > high:
                        return False
                elif formula.needs_all:
                    waiting += formula.parts
                else:
                    open_choices.append(formula.parts)
            choices, open_choices = open_choices, []
            for options in choices:
                verdicts = [self._verdict(each, ranges) for each in options]
                if True not in verdicts:
                    left = [each for each, verdict in zip(options, verdicts, strict=True) if verdict is None]
                    if not left:
                        return False
                    waiting.append(left[0]) if len(left) == 1 else open_choices.append(left)
        if not open_choices:
            return True
        first, *rest = sorted(open_choices, key=len)
        return any(self._can_hold([each, *map(some, rest)], ranges.copy()) for each in first)

    def _verdict(self, formula: Formula, ranges: _Ranges) -> bool | None:
        self._spend()
        if isinstance(formula, Within):
            low, high = ranges.get(formula.variable, _ANY)
            if formula.low <= low and high <= formula.high:
                return True
            return False if formula.high < low or high < formula.low else None
        found: bool | None = formula.needs_all
        for each in formula.parts:
            if (verdict := self._verdict(each, ranges)) is None:
                found = None
            elif verdict != formula.needs_all:
                return verdict
        return found

    def _equal(self, one: Form, other: Form, given: Sequence[Formula]) -> bool:
        if one.digest == other.digest:
            return True
        self._spend()
        if (settled := (self._settled(one, given), self._settled(other, given))) != (one, other):
            return self._equal(*settled, given)
        if one.label == other.label == "if" and one.parts[0].digest == other.parts[0].digest:
            sides = zip((True, False), one.parts[1:], other.parts[1:], strict=True)
            return all(self._equal_if(one.parts[0], taken, left, right, given) for taken, left, right in sides)
        if "if" in (one.label, other.label):
            chosen, plain = (one, other) if one.label == "if" else (other, one)
            sides = zip((True, False), chosen.parts[1:], strict=True)
            return all(self._equal_if(chosen.parts[0], taken, side, plain, given) for taken, side in sides)
        if one.label != other.label and {one.label, other.label} & {"min", "max"}:
            extreme, plain = (one, other) if one.label in ("min", "max") else (other, one)
            return self._is_the_extreme(extreme, plain, given)
        if one.label in CONDITIONS or other.label in CONDITIONS:
            differ = ([self.formula(one, holds), self.formula(other, not holds), *given] for holds in (True, False))
            if not any(self._can_hold(each, {}) for each in differ):
                return True
        if {one.label, other.label} & {"+", "-"} or one.label == other.label == "*":
            return self._equal_sums(one, other, given)
        if one.label != other.label or len(one.parts) != len(other.parts):
            return False
        orders = [other.parts, other.parts[::-1]] if one.label in UNORDERED else [other.parts]
        return any(all(self._equal(a, b, given) for a, b in zip(one.parts, each, strict=True)) for each in orders)

    def _settled(self, value: Form, given: Sequence[Formula]) -> Form:
        """The side of a choice whose very condition is given."""
        for holds, side in zip((True, False), value.parts[1:], strict=True) if value.label == "if" else ():
            if any(_states(each, self.formula(value.parts[0], holds)) for each in given):
                return side
        return value

    def _is_the_extreme(self, extreme: Form, value: Form, given: Sequence[Formula]) -> bool:
        """Whether the value is one side of a `min` or a `max`, which the other side cannot beat."""
        beats = _OPPOSITES["<="] if extreme.label == "min" else _RELATIONS["<"]
        return any(
            self._equal(side, value, given) and not self._can_hold([_comparison(side, rival, beats), *given], {})
            for side, rival in (extreme.parts, extreme.parts[::-1])
        )

    def _equal_if(self, condition: Form, holds: bool, one: Form, other: Form, given: Sequence[Formula]) -> bool:
        given = [*given, self.formula(condition, holds)]
        return self._equal(one, other, given) or not self._can_hold(list(given), {})

    def _equal_sums(self, one: Form, other: Form, given: Sequence[Formula]) -> bool:
        """Or products. Where they overflow may differ, which no one means by a change."""
        operators = ("*",) if one.label == other.label == "*" else ("+", "-")
        signed = [*_summands(one, 1, operators), *_summands(other, -1, operators)]
        totals, forms = Counter[str](), {form.digest: form for form, _ in signed}
        constant = 0
        for form, sign in signed:
            if "+" in operators and (number := number_of(form.term)) is not None:
                constant += sign * number
            else:
                totals[form.digest] += sign
        more, less = ([forms[each] for each in side.elements()] for side in (+totals, -totals))
        if constant or len(more) != len(less) or len(signed) > _MOST_SUMMANDS:
            return False
        return all(self._equal(a, b, given) for a, b in zip(more, less, strict=True))


def _states(given: Formula, test: Formula) -> bool:
    """Whether a simple test is among those that must all hold. That spares a search."""
    if isinstance(test, Junction) and not all(isinstance(each, Within) for each in test.parts):
        return given is test
    return given == test or (isinstance(given, Junction) and given.needs_all and test in given.parts)


def _summands(whole: Form, sign: int, operators: Sequence[str]) -> list[tuple[Form, int]]:
    found, waiting = list[tuple[Form, int]](), [(whole, sign)]
    while waiting:
        form, sign = waiting.pop()
        if form.label in operators and len(found) + len(waiting) <= _MOST_SUMMANDS:
            waiting += (form.parts[1], -sign if form.label == "-" else sign), (form.parts[0], sign)
        else:
            found.append((form, sign))
    return found


def _comparison(left: Form, right: Form, gaps: Sequence[tuple[float, float]]) -> Formula:
    """`left - right` lies in one of `gaps`."""
    small, large = (number_of(as_number(each.term)) for each in (left, right))
    if large is None and (small is not None or right.digest < left.digest):
        left, right, large, gaps = right, left, small, [(-high, -low) for low, high in gaps]
    if large is None:
        return some(Within(f"{left.digest} - {right.digest}", low, high) for low, high in gaps)
    limits = range_of(left.term.type)
    least = 0 if limits and limits[0] == 0 else -inf
    ranges = [(max(least, _plus(low, large)), _plus(high, large)) for low, high in gaps]
    return some(Within(left.digest, low, high) for low, high in ranges if low <= high)


def _plus(gap: float, number: int) -> float:
    return gap if gap in _ANY else gap + number
