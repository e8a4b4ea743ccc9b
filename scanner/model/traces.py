"""What an entry point does, as text in a tree. `scanner.trace` makes it, and every front door shows it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from .invariants import Invariant

StepKind = Literal[
    "signs", "requires", "reads", "writes", "extends", "moves", "calls", "emits", "returns", "if", "loop", "unseen"
]
Place = tuple[str, int]  # a path and a line
SCREEN = 40  # lines that an outline may take


@dataclass(frozen=True, slots=True)
class Raised:
    """How a step makes the call fail."""

    when: str  # "" if it always does
    variant: str | None = None  # None for a panic
    code: int | None = None
    node_id: str | None = None  # of the variant's enum


@dataclass(slots=True, eq=False)
class TraceStep:
    kind: StepKind
    text: str
    sites: tuple[Place, ...]  # from the entry point down to the statement itself
    steps: list["TraceStep"] = field(default_factory=list["TraceStep"])
    verb: str = ""  # shown in place of the kind, where it says more: "else", "runs", "removes"
    number: str = ""  # "4.2"; plumbing takes the number before it and a letter, "4.2a"
    is_plumbing: bool = False
    terms: tuple[str, ...] = ()  # the names in its text that the trace defines
    node_ids: tuple[str, ...] = ()  # the keys that it touches, or the entry point that it calls
    raises: Raised | None = None
    library: str | None = None  # whose built-in sketch it comes from, in place of source
    via: str | None = None  # the procedural macro that wrote it, or the downloaded dependency that it runs in
    condition: str = ""  # of a branch: when its steps run
    invariants: tuple[Invariant, ...] = ()  # those that it keeps

    @property
    def word(self) -> str:
        return self.verb or self.kind

    @property
    def is_other_contract(self) -> bool:
        """Whether its steps are those of another contract."""
        return self.kind in ("calls", "moves") and not self.verb


@dataclass(frozen=True, slots=True)
class NamedTerm:
    text: str
    terms: tuple[str, ...] = ()  # the names in that text


@dataclass(slots=True, eq=False)
class Trace:
    function: str  # the entry point's id
    parameters: list[str]
    site: Place
    steps: list[TraceStep]
    terms: dict[str, NamedTerm]

    def step(self, number: str) -> TraceStep | None:
        return next((step for step in all_steps(self.steps) if step.number == number), None)


def all_steps(steps: Iterable[TraceStep]) -> Iterator[TraceStep]:
    """In running order."""
    waiting = list(steps)[::-1]
    while waiting:
        step = waiting.pop()
        yield step
        waiting += reversed(step.steps)
