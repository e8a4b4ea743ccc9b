"""The record of one agent's conversation: only what could change a later decision."""

from typing import Annotated

from msgspec import Meta, Struct, to_builtins

from .base import Json, kept

_SANE = Meta(ge=0, lt=2**53)


class TestRun(Struct):
    __test__ = False  # or pytest takes it for a test, by its name

    command: str
    result: str  # passed, failed or unknown
    final: bool  # no code was edited after it


class Violation(Struct):
    rule: str
    evidence: str


class Run(Struct, omit_defaults=True):
    id: str
    revision: Annotated[int, _SANE] = kept(lambda: 1)
    task: str = ""
    host: str = ""
    model: str = ""
    author: str = ""
    branch: str = ""
    commit: str = ""  # HEAD when it started
    started: str = ""
    ended: str = ""
    parent: str = ""  # the run that it derives from
    files: list[str] = []
    functions: list[str] = []  # entry points and helpers whose own code it changed
    entry_points: list[str] = []  # all that run code which it changed
    features: list[str] = []
    tests: list[TestRun] = []
    rules: list[str] = []  # in force
    blocks: list[str] = []  # the rule of each blocked call
    violations: list[Violation] = []  # standing when it last stopped
    lessons: list[str] = []
    cited: list[str] = []  # as useful
    cost: Annotated[int, _SANE] | Annotated[float, _SANE] | None = None  # US dollars
    origin: str = ""  # such as `pool:<name>/<project>`
    project: str = ""  # set on another project's run, whose files and functions mean nothing here
    shared: bool = False  # where it is kept, so neither written nor compared

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Run) and self.to_json() == other.to_json()

    def __ne__(self, other: object) -> bool:  # Struct has its own, which would not follow `__eq__`
        return not self == other

    @property
    def outcome(self) -> str:
        """Told from what the hooks saw, never from what the agent said."""
        results = {test.result for test in self.tests if test.final}
        if self.violations or "failed" in results:
            return "failed"
        return "succeeded" if "passed" in results else "unverified"

    @property
    def title(self) -> str:
        return " ".join(self.task.split())[:100] or f"A run of {self.host or 'an agent'}"

    @property
    def file_name(self) -> str:
        """Each revision has its own, so two branches never write one file differently."""
        return f"{self.id}.{self.revision}.json"

    def to_json(self) -> Json:
        fields: Json = to_builtins(self)
        fields.pop("shared", None)
        return fields | {"outcome": self.outcome}
