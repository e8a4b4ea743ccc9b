"""The record of one agent's conversation: only what could change a later decision."""

import hashlib
import json
import re
from collections import Counter
from dataclasses import asdict, dataclass, field, fields
from typing import Any, cast

from ...scanner.model import Json
from ..memory.validation import Scrubber, scrub_all
from ..scrub.text import scrub

FORMAT = 1
ID = re.compile(r"run_[0-9a-f]{16}")


def run_id(conversation: str) -> str:
    """A host's own id for a conversation can open its transcript, so it is not kept."""
    return "run_" + hashlib.sha256(conversation.encode(errors="replace")).hexdigest()[:16]


@dataclass
class TestRun:
    command: str
    result: str  # passed, failed or unknown
    final: bool  # no code was edited after it


@dataclass
class Violation:
    rule: str
    evidence: str


@dataclass
class Run:
    id: str
    revision: int = 1
    task: str = ""
    host: str = ""
    model: str = ""
    author: str = ""
    branch: str = ""
    commit: str = ""  # HEAD when it started
    started: str = ""
    ended: str = ""
    parent: str = ""  # the run that it derives from
    files: list[str] = field(default_factory=list[str])
    functions: list[str] = field(default_factory=list[str])  # entry points and helpers whose own code it changed
    entry_points: list[str] = field(default_factory=list[str])  # all that run code which it changed
    features: list[str] = field(default_factory=list[str])
    tests: list[TestRun] = field(default_factory=list[TestRun])
    rules: list[str] = field(default_factory=list[str])  # in force
    blocks: list[str] = field(default_factory=list[str])  # the rule of each blocked call
    violations: list[Violation] = field(default_factory=list[Violation])  # standing when it last stopped
    lessons: list[str] = field(default_factory=list[str])
    cited: list[str] = field(default_factory=list[str])  # as useful
    cost: float | None = None  # US dollars
    origin: str = ""  # such as `pool:<name>/<project>`
    project: str = ""  # set on another project's run, whose files and functions mean nothing here
    shared: bool = field(default=False, compare=False)  # where it is kept, so not written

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
        known = {name: value for name, value in asdict(self).items() if value not in ("", [], None)}
        return {name: value for name, value in known.items() if name != "shared"} | {"outcome": self.outcome}


def render_run(run: Run, scrubber: Scrubber = scrub) -> str:
    return json.dumps({"format": FORMAT, **scrub_all(run.to_json(), Counter(), scrubber)}, indent=1) + "\n"


def parse_run(text: str | bytes) -> Run:
    """Raises ValueError with the cause."""
    try:
        raw: Any = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError("it is not valid JSON") from error
    given = cast(Json, raw) if isinstance(raw, dict) else {}
    if isinstance(given.get("format"), int) and given["format"] > FORMAT:
        raise ValueError("a newer stellar-memory wrote it, so upgrade")
    if not isinstance(given.get("id"), str) or not ID.fullmatch(given["id"]):
        raise ValueError("it has no run id")
    run = Run(given["id"])
    for name in (each.name for each in fields(Run) if each.name in given and each.name != "shared"):
        if not _fits(name, given[name], getattr(run, name)):
            raise ValueError(f"its `{name}` is damaged")
        part = _PARTS.get(name)
        values = [part[0](*map(each.get, part[1])) for each in given[name]] if part else given[name]
        setattr(run, name, values)
    run.task = scrub_all(run.task, Counter())
    return run


_PARTS: dict[str, tuple[Any, dict[str, type]]] = {
    "tests": (TestRun, {"command": str, "result": str, "final": bool}),
    "violations": (Violation, {"rule": str, "evidence": str}),
}


def _fits(name: str, value: Any, default: object) -> bool:
    if name in ("cost", "revision"):
        return type(value) in (int, type(default or 0.0)) and 0 <= value < 2**53
    if type(value) is not type(default):
        return False
    items: list[Any] = [] if isinstance(default, str) else cast(Any, value)
    if name in _PARTS:
        shape = _PARTS[name][1].items()
        return all(type(each) is dict and all(type(cast(Json, each).get(k)) is t for k, t in shape) for each in items)
    return all(isinstance(each, str) for each in items)
