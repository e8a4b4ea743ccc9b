"""The state of one running function: its locals, the facts on the current path, and the steps taken so far.

An invocation is atomic, so a check that follows a write guards it as well as one that precedes it. A step's
guards are therefore the facts that hold at every successful exit that the step can reach.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..rust import ir
from ..rust.items import Function
from ..rust.types import Generics, Type, substitute
from .effects import Effect, Raise
from .facts import ABSENT, EVERYTHING, GATED, SIGNS
from .universe import Universe
from .values import Either, Tagged, Value

if TYPE_CHECKING:
    from .machine import Machine


class Diverged(Exception):
    """The current path ends here: it panicked, returned or left a loop."""


class Step:
    __slots__ = ("always", "attribute", "guards", "known", "line", "what")

    def __init__(self, what: Effect | Summary, line: int, always: bool) -> None:
        self.what, self.line, self.always = what, line, always
        self.attribute: str | None = None  # the attribute that added it to the function
        self.known = 0  # facts from branches that have since joined others
        self.guards = EVERYTHING  # stays so if no successful path takes this step


class Summary:
    """What one function does when given certain arguments."""

    __slots__ = ("acts", "body", "changed", "conditions", "facts", "function", "order", "steps", "value")

    def __init__(self, function: Function | None, body: ir.Body) -> None:
        self.function, self.body = function, body
        self.steps: list[Step] = []
        self.acts = False  # whether it does more than compute and fail
        self.value: Value | None = None  # None if it never returns
        self.facts = 0
        self.conditions = 0  # every fact that selects one of its branches
        self.changed: dict[int, Value] = {}  # the last values of the slots that its caller can see
        self.order = 0  # greater than that of everything it calls


@dataclass(slots=True, eq=False, repr=False)
class Path:
    """Where one branch ended."""

    value: Value
    facts: int
    locals: list[Value | None]
    steps: list[Step]


Arm = tuple[int, Callable[[], Value]]  # the facts that select a branch, and the branch


class Frame:
    def __init__(self, machine: Machine, summary: Summary, generics: Generics) -> None:
        self.machine, self.summary, self.generics = machine, summary, generics
        self.universe: Universe = machine.universe
        self.locals: list[Value | None] = [None] * summary.body.slots
        self.facts = 0
        self.loops: list[tuple[list[Path], int]] = []  # for each open loop, the paths that left it, and where it began
        self.on_path: list[Step] = []
        self.exits: list[Path] = []
        self._succeeded = 0  # how many paths have returned without an error
        self._left = 0  # how many have left a loop

    def type(self, declared: Type | None) -> Type | None:
        return substitute(declared, self.generics, self.machine.impls) if declared and declared.generic else declared

    def record(self, what: Effect | Summary, line: int) -> None:
        step = Step(what, line, not self._succeeded and not self.loops)
        self.summary.steps.append(step)
        if what.acts if type(what) is Summary else type(what) is not Raise:
            self.summary.acts = True
            self.on_path.append(step)

    def exit(self, value: Value) -> None:
        self.exits.append(Path(value, self.facts, self.locals, []))
        succeeded = facts_of_success(value)
        if succeeded != EVERYTHING:
            self._succeeded += 1
            for step in self.on_path:
                step.guards &= self.facts | succeeded | step.known

    def leave_loop(self, value: Value, depth: int) -> None:
        if depth < len(self.loops):
            paths, start = self.loops[-1 - depth]
            paths.append(Path(value, self.facts, self.locals.copy(), self.on_path[start:]))
            self._left += 1

    def fork(self, arms: Sequence[Arm]) -> Value:
        if len(arms) == 1:
            self.facts |= arms[0][0]
            return arms[0][1]()
        facts, before, start, first = self.facts, self.locals, len(self.on_path), len(self.summary.steps)
        paths: list[Path] = []
        survivors = 0
        for selected, run in arms:
            self.facts, self.locals = facts | selected, before.copy()
            self.summary.conditions |= selected
            escapes = self._succeeded + self._left
            try:
                value = run()
                paths.append(Path(value, self.facts, self.locals, self.on_path[start:]))
                survivors += facts_of_success(value) != EVERYTHING
            except Diverged:
                survivors += self._succeeded + self._left > escapes
            del self.on_path[start:]
        if survivors > 1:
            for step in self.summary.steps[first:]:
                step.always = False
        return self.join(paths)

    def join(self, paths: list[Path]) -> Value:
        """Go on from all of `paths` at once."""
        if not paths:
            raise Diverged
        self.facts, self.locals = paths[0].facts, paths[0].locals
        if len(paths) == 1:
            self.on_path += paths[0].steps
            return paths[0].value
        self.facts, own = self.common_facts(paths)
        for path in paths:
            for step in path.steps:
                step.known |= path.facts
            self.on_path += path.steps
        self.locals = self.universe.columns([path.locals for path in paths], own)
        return self.universe.either([(path.value, mask) for path, mask in zip(paths, own, strict=True)])

    def common_facts(self, paths: list[Path]) -> tuple[int, list[int]]:
        """The facts that all paths share, and those that each has besides."""
        if len(paths) == 1:
            return with_gate(paths[0].facts, self.universe), [0]
        masks = [with_gate(path.facts, self.universe) for path in paths]
        common, some = EVERYTHING, 0
        for mask in masks:
            common, some = common & mask, some | mask
        if some & ~common & GATED:
            # "Sign, if there is an admin yet" is open only until there is one.
            no_signer_yet = (some >> SIGNS & self.universe.stored) << ABSENT
            common |= GATED if all(mask & (GATED | no_signer_yet) for mask in masks) else 0
        return common, [mask & ~common for mask in masks]


def with_gate(facts: int, universe: Universe) -> int:
    """A signer that also matches stored state is a gate, whichever was checked first."""
    return facts | GATED if facts & facts >> 1 & universe.signer_bits else facts


def facts_of_success(value: Value) -> int:
    """What holds if `value` is not an `Err`; everything, if it always is."""
    if type(value) is not Either:
        return EVERYTHING if type(value) is Tagged and value.tag == "Err" else 0
    facts = EVERYTHING
    for option, mask in value.alternatives:
        if type(option) is not Tagged or option.tag != "Err":
            facts &= mask
    return facts
