"""One running function: its locals, its view of storage, what its path has settled, and its steps so far."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NoReturn

from msgspec import Struct

from ...rust.macros import TooLarge
from ...rust.types import Generics, Type, substitute
from ..normal import all_of, any_of, cases, choice, is_positive, is_variant, negate, payload, sides_of, tagged, typed
from ..state import Family, State, times_called, version_in
from ..steps import Branch, Compute, Fail, Require, Return, Step, Summary
from ..terms import FALSE, TRUE, UNKNOWN, UNTOUCHED, Choice, Const, Is, Op, Round, Tag, Term

if TYPE_CHECKING:
    from .machine import Machine

MAX_CASES = 64
MAX_BRANCHES = 1_000  # with steps, in one function
MAX_WRITING_BRANCHES = 250  # each of these costs time for every key that the others write

Locals = list[Term | None]
Known = dict[Term, bool | Tag]  # conditions that are settled, and values whose variant is
Decision = int | tuple[Term, "Decision", "Decision"]  # the index of a path, or a condition that selects among some


class Diverged(Exception):
    """The current path ends here: it failed, returned or left a round of a loop."""


class Path(Struct, eq=False):
    """Where one way through some code ended."""

    value: Term
    conditions: tuple[Term, ...]  # of the branches that it took
    locals: Locals
    state: State
    known: Known


class OpenLoop(Struct, eq=False):
    round: Round
    broken: list[Path] = []
    continued: list[Path] = []
    outer_drops: int = 0  # how many of the locals to drop outlive a round


class Frame:
    def __init__(self, machine: Machine, summary: Summary, generics: Generics, outer: State | None) -> None:
        self.machine, self.summary, self.generics = machine, summary, generics
        self.steps = summary.steps
        self.locals: Locals = [None] * summary.body.slots
        self.outer = outer  # storage when it was called; None if it runs for many calls at once
        self.state: State = {}  # what it has changed since; replaced, never changed in place
        self.consulted: State = {}  # the part of `outer` that it rests on
        self.conditions: tuple[Term, ...] = ()
        self.known: Known = {}
        self.loops: list[OpenLoop] = []
        self.exits: list[Path] = []
        self.jumps = 0  # how many paths have returned, or left a round
        self.branches = self.writing_branches = 0
        self.error_fails = False  # an `Err` that it returns goes straight to the host
        self.closures_run: set[Term] = set()  # by this function itself, during its latest call
        self.named_numbers: set[Term] = set()  # the values of the constants that it has used
        self.to_drop: list[int] = []  # the slots whose values have a `Drop`

    def type(self, declared: Type | None) -> Type | None:
        return substitute(declared, self.generics, self.machine.impls) if declared and declared.generic else declared

    def typed(self, value: Term, declared: Type | None) -> Term:
        result = typed(value, declared)
        if result is not value:
            self.summary.typed.append((value, result))
        return result

    def peek(self, family: Family) -> Term:
        return version_in(self.state, family, self.state.get(family) or self._outer_version(family))

    def _outer_version(self, family: Family) -> Term:
        return UNKNOWN if self.outer is None else version_in(self.outer, family, self.outer.get(family, UNTOUCHED))

    def version(self, family: Family, state: State | None = None) -> Term:
        """As `peek`, for a result that depends on it."""
        state = self.state if state is None else state
        found = state.get(family) or self.consulted.get(family)
        if found is None:
            found = self.consulted[family] = self._outer_version(family)
        return version_in(state, family, found) if state else found

    def consult(self, families: Iterable[Family]) -> None:
        """A helper's result depends on their versions."""
        for family in families:
            if family not in self.consulted and family not in self.state:
                self.consulted[family] = self._outer_version(family)

    def whole_state(self) -> State | None:
        if self.outer is None:
            return None
        return self.outer | self.state if self.state else self.outer

    def assume(self, condition: Term) -> None:
        if type(condition) is Op and condition.operator == "and":
            for each in condition.operands:
                self.assume(each)
        if not condition.is_vague:
            holds = is_positive(condition)
            self.known[condition if holds else negate(condition)] = holds
            if type(condition) is Is and not isinstance(condition.tag, str):
                self.known[condition.value] = condition.tag

    def decide(self, condition: Term, met: dict[Term, Term] | None = None) -> Term:
        """Without what the path has settled, so that two branches on one condition go together."""
        if not self.known:
            return condition
        holds = is_positive(condition)
        positive = condition if holds else negate(condition)
        if (found := self.known.get(positive)) is not None:
            return TRUE if found is holds else FALSE
        if type(positive) is Is and not isinstance(positive.tag, str) and positive.value in self.known:
            return FALSE if holds else TRUE  # it is another variant
        if type(condition) is Op and condition.operator in ("and", "or"):
            met = {} if met is None else met  # conditions share their parts
            left = tuple([met.get(each) or met.setdefault(each, self.decide(each, met)) for each in condition.operands])
            if left != condition.operands:
                return all_of(left) if condition.operator == "and" else any_of(left)
        return condition

    def settled(self, value: Term) -> Term:
        while type(value) is Choice and type(decided := self.decide(value.condition)) is Const:
            value = value.then if decided.value else value.otherwise
        return value

    def fail(self, error: Term | None, line: int, message: str = "") -> NoReturn:
        self.steps.append(Fail(line, error and self.settled(error), message))
        raise Diverged

    def require(self, condition: Term, line: int, error: Term | None = None, message: str = "") -> None:
        condition = self.decide(condition)
        if type(condition) is not Const:
            self.summary.tested.append(condition)
            self.steps += _requirement(condition, [Fail(line, error, message)], line)
            self.assume(condition)
        elif not condition.value:
            self.fail(error, line, message)

    def fork(self, condition: Term, then: Callable[[], Term], otherwise: Callable[[], Term], line: int) -> Term:
        condition = self.decide(condition)
        if type(condition) is Const:
            return then() if condition.value else otherwise()
        self.summary.tested.append(condition)
        steps, conditions, jumps = self.steps, self.conditions, self.jumps
        before = Path(UNKNOWN, conditions, self.locals, self.state, self.known)
        sides = condition, negate(condition)
        first, first_end, first_fails = self._arm(before, sides[0], then)
        second, second_end, second_fails = self._arm(before, sides[1], otherwise)
        self.steps = steps
        if first_fails != second_fails:
            steps += _requirement(sides[1], first, line) if first_fails else _requirement(sides[0], second, line)
            steps += second if first_fails else first
        elif first or second:
            self.branches += 1
            if self.branches > MAX_BRANCHES:
                raise TooLarge
            is_straight = is_positive(condition)
            steps.append(
                Branch(line, condition, first, second) if is_straight else Branch(line, sides[1], second, first)
            )
        return self.join([*filter(None, (first_end, second_end))], before, has_lost_some=self.jumps > jumps)

    def _arm(self, before: Path, condition: Term, run: Callable[[], Term]) -> tuple[list[Step], Path | None, bool]:
        """Its steps, where it ends unless it jumps away, and whether it can only fail."""
        steps: list[Step] = []
        self.steps = steps
        self.locals, self.state, self.known = before.locals.copy(), before.state, before.known.copy()
        self.conditions, jumps = (*before.conditions, condition), self.jumps
        self.assume(condition)
        try:
            return steps, self.here(run()), False
        except Diverged:
            return steps, None, self.jumps == jumps

    def for_each_case(self, value: Term, run: Callable[[Term], Term], line: int) -> Term:
        """A branch for each thing that a choice may be. Which of very many it is, is not told."""
        if len(sides := sides_of(value)) > MAX_CASES:
            return self.switch([(UNKNOWN, each) for each in sides], run, line)
        return self.switch([(condition, option) for option, condition in cases(value).items()], run, line)

    def switch(self, options: Sequence[tuple[Term, Term]], run: Callable[[Term], Term], line: int) -> Term:
        """`options` are conditions with their values, and one of them holds."""
        (condition, option), *rest = options
        if not rest:
            return run(option)
        return self.fork(condition, lambda: run(option), lambda: self.switch(rest, run, line), line)

    def here(self, value: Term) -> Path:
        return Path(value, self.conditions, self.locals, self.state, self.known)

    def join(self, paths: list[Path], before: Path, *, has_lost_some: bool) -> Term:
        """Go on from all of `paths`, which parted at `before`. Others may have jumped away since."""
        if not paths:
            raise Diverged
        if len(paths) == 1:
            path = paths[0]
            self.locals, self.state, self.known = path.locals, path.state, path.known
            self.conditions = path.conditions if has_lost_some else before.conditions
            return path.value
        decision = decision_among(paths)
        self.conditions, self.known = before.conditions, before.known
        if has_lost_some and self.loops:
            self.conditions += (any_of(all_of(path.conditions[len(before.conditions) :]) for path in paths),)
        self.locals = _joined_locals(decision, paths)
        self.state = self.joined_state(decision, paths)
        return selected(decision, [path.value for path in paths]) or UNKNOWN

    def joined_state(self, decision: Decision, paths: list[Path]) -> State:
        for path in paths:
            if path.state is not paths[0].state:
                break
        else:
            return paths[0].state
        self.writing_branches += len(paths) - 1
        if self.writing_branches > MAX_WRITING_BRANCHES:
            raise TooLarge
        joined: State = {}
        for family in dict.fromkeys(family for path in paths for family in path.state):
            versions = [self.version(family, path.state) for path in paths]
            if versions.count(versions[0]) == len(versions):
                joined[family] = versions[0]
            elif family[0] == "calls":
                joined[family] = max(versions, key=times_called)
            else:
                joined[family] = selected(decision, versions) or UNKNOWN
        return joined

    def succeeded(self, result: Term, line: int) -> Term:
        """The `Ok` of a result whose `Err` would fail the whole call."""
        result = self.settled(result)
        self.require(is_variant(result, "Ok"), line, payload(result, "Err"))
        return tagged("Ok", self.settled(payload(result, "Ok")))

    def exit(self, value: Term, line: int) -> None:
        if self.summary.function:
            value = self.typed(value, self.type(self.summary.body.returns))
        value = self.succeeded(value, line) if self.error_fails else self.settled(value)
        self.steps.append(Return(line, value))
        self.exits.append(self.here(value))
        self.jumps += 1


def _joined_locals(decision: Decision, paths: list[Path]) -> Locals:
    if len(paths) > 2:
        columns = zip(*[path.locals for path in paths], strict=False)
        return [each[0] if each.count(each[0]) == len(paths) else selected(decision, each) for each in columns]
    if paths[0].locals == paths[1].locals:
        return paths[0].locals.copy()
    pairs = zip(paths[0].locals, paths[1].locals, strict=False)
    return [one if one is other else selected(decision, (one, other)) for one, other in pairs]


def _requirement(condition: Term, otherwise: list[Step], line: int) -> list[Step]:
    """`a.checked_add(b).unwrap()` is the same as `a + b`."""
    is_a_panic = len(otherwise) == 1 and type(otherwise[0]) is Fail and otherwise[0].error is None
    if is_a_panic and type(condition) is Op and condition.operator == "fits":
        return [Compute(line, condition.operands[0], True)]
    return [Require(line, condition, otherwise)]


def decision_among(paths: Sequence[Path]) -> Decision:
    """`paths` are in running order, and exactly one of them is taken."""
    if len(paths) == 1:
        return 0
    if len(paths) == 2:  # most are the two arms of one branch
        one, other = paths[0].conditions, paths[1].conditions
        if one and one[:-1] == other[:-1] and other[-1:] == (negate(one[-1]),):
            return one[-1], 0, 1
    return _decision([(at, path.conditions) for at, path in enumerate(paths)], 0)


def _decision(ways: list[tuple[int, tuple[Term, ...]]], depth: int) -> Decision:
    index, first = ways[0]
    if len(ways) == 1:
        return index
    while first[depth:] and all(each[depth : depth + 1] == (first[depth],) for _, each in ways):
        depth += 1
    if first[depth:]:
        sides = first[depth], negate(first[depth])
        yes, no = ([way for way in ways if way[1][depth : depth + 1] == (side,)] for side in sides)
        if len(yes) + len(no) == len(ways):
            return first[depth], _decision(yes, depth + 1), _decision(no, depth + 1)
    return all_of(first[depth:] or [UNKNOWN]), index, _decision(ways[1:], depth)


def selected(decision: Decision, values: Sequence[Term | None]) -> Term | None:
    """None stands for a local that a path never set."""
    if isinstance(decision, int):
        return values[decision]
    condition, first, second = decision
    then = values[first] if isinstance(first, int) else selected(first, values)
    otherwise = values[second] if isinstance(second, int) else selected(second, values)
    return choice(condition, then, otherwise) if then and otherwise else then or otherwise
