"""Which calls are followed exactly, and which earlier runs can stand for them.

An entry point's first calls are all exact, and share their runs with other entry points. Past those, each function
has a few more exact runs, then one for all calls whose arguments are alike. Either way, what an entry point gets does
not depend on which others ran before it, so each can be cached alone.
"""

from collections import Counter
from collections.abc import Container

from msgspec import Struct

from ...rust.items import Function
from ...rust.types import NUMBERS, Type
from ..state import Family, State
from ..steps import Summary
from ..terms import Const, Context, Elided, Param, Tagged, Term, inputs, is_a, make
from .frame import Known

SHARED_CALLS = 200
# After those, a function that keeps meeting new arguments loses first their numbers, then their shapes.
RUNS_WITH_NUMBERS, RUNS_WITH_SHAPES = 12, 60
RUNS_OF_CALCULATIONS = 4
MANY_RUNS = 1_000  # of one entry point; past them, a function loses numbers and shapes at once
MAX_RUNS = 20_000
MAX_CALL_DEPTH = 200

Place = tuple[int, tuple[str, ...]]  # a local, and the fields that lead into it


class Run(Struct, eq=False):
    """A summary, with what it takes to use it at another call."""

    summary: Summary
    consulted: State
    state: State
    known: Known  # what holds once it has returned
    changed: dict[int, Term]  # the slots that its caller can see
    calls: tuple[Function, ...] = ()  # itself and all beneath it, each as often as it is called
    touched: frozenset[Function] = frozenset()
    loops: int = 0


class Budget:
    """What one entry point has spent."""

    def __init__(self) -> None:
        self.calls: list[Function] = []  # the first ones
        self.touched: set[Function] = set()  # all whose code had a say, also in rounds that were followed again
        self.is_sharing = True
        self.loops = 0
        self.total = 0  # runs, once it has stopped sharing
        self.runs: Counter[Function] = Counter()
        self.own: dict[object, list[Run]] = {}
        self.running: list[Function] = []
        self.given: list[list[Term]] = []  # the arguments of each
        self.cut_short: set[Function] = set()  # those whose recursion was not followed to its end
        self.open_loops = 0
        self.changed_by_loop: dict[object, tuple[list[Place], list[Family]]] = {}  # until the outermost loop ends

    def may_share(self, run: Run) -> bool:
        """Running it here would give the same."""
        fits = len(self.calls) + len(run.calls) <= SHARED_CALLS and not (run.loops and self.open_loops)
        return fits and (len(run.calls) == 1 or set(self.running).isdisjoint(run.calls))

    def limit_reached(self, function: Function) -> str | None:
        """Only much-used functions are cut when the runs are spent, so that they cannot hide what comes after them."""
        if len(self.running) > MAX_CALL_DEPTH:
            return f"{MAX_CALL_DEPTH} deep"
        return f"{MAX_RUNS:,} runs" if self.total > MAX_RUNS and self.runs[function] >= RUNS_WITH_NUMBERS else None

    def loosened(self, function: Function, arguments: list[Term], named: Container[Term]) -> list[Term] | None:
        """None while the function has exact runs left. The numbers that constants have `named` are few, and stay."""
        if self.runs[function] < RUNS_WITH_NUMBERS:
            return None
        is_spent = self.runs[function] > RUNS_WITH_SHAPES or self.total > MANY_RUNS
        loosen = _without_shape if is_spent else _without_numbers
        return [each if each in named else loosen(each) for each in arguments]

    def goes_round(self, function: Function, arguments: list[Term]) -> bool:
        """A recursive call has gone round twice, and no new constant may send it elsewhere."""

        def known(given: list[Term]) -> list[Term | None]:
            return [each if type(each) is Const or _is_fixed(each) else None for each in given]

        rounds = [given for each, given in zip(self.running, self.given, strict=True) if each is function]
        return len(rounds) > 1 and known(arguments) in map(known, rounds)


def _is_fixed(value: Term) -> bool:
    """A name, a flag or a bare variant, such as a storage key. Unlike numbers, these are few."""
    if type(value) is Tagged:
        return not value.payload
    return type(value) is Context or (type(value) is Const and type(value.value) is not int)


def _without_numbers(value: Term) -> Term:
    is_a_number = is_a(value, *NUMBERS) or (type(value) is Const and type(value.value) is int)
    return make(Elided, inputs(value), "", value.type) if is_a_number and type(value) is not Param else value


def _without_shape(value: Term) -> Term:
    if _is_fixed(value) or type(value) is Param:
        return value
    given = frozenset(each for each in inputs(value) if type(each) is Param)
    return make(Elided, given, "", value.type and Type(value.type.head))
