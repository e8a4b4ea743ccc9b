"""What a memory's file says (MemoryFields), and what its events add (Memory)."""

import hashlib
import json
import os
import re
import time
import zlib
from dataclasses import dataclass, field
from typing import Any, Literal, Self, get_args

from msgspec.json import Decoder

from ..encoding import compact

Json = dict[str, Any]
Kind = Literal["decision", "fact", "error_resolution", "task_pattern", "user_rule", "session_summary", "episode"]
Verdict = Literal["useful", "unhelpful", "untrue"]
Source = Literal["person", "agent", "check"]

KINDS: tuple[str, ...] = get_args(Kind)
VERDICTS: tuple[str, ...] = get_args(Verdict)
LIMITS = {"title": 200, "what": 8192, "learned": 4096, "tags": 500, "task_type": 100}
WORDS = ("title", "what", "learned", "kind", "tags", "task_type")  # a change to any of these is a new version
RECALLED = ("active", "promoted")
STATES = (*RECALLED, "retired", "forgotten")
PROMOTION_STREAK = 10  # promotion needs more good citations in a row than this
FORMAT = 1
IMPORTED = "import:"  # an origin, before the name of a file
ID = re.compile(r"nod_[0-9A-Za-z_-]{1,64}")


def kind_named(text: str) -> str:
    """`Error resolution` and `error-resolution` are `error_resolution`."""
    return "_".join(text.lower().replace("-", " ").split())


def new_id(prefix: str) -> str:
    return f"{prefix}_{os.urandom(8).hex()}"


def timestamp(seconds: float | None = None) -> str:
    whole, micros = divmod(int((time.time() if seconds is None else seconds) * 1e6), 1_000_000)
    return f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(whole))}.{micros:06}Z"


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Actor:
    """Who acts. A `check` is an outcome that this tool verified itself."""

    source: Source
    name: str = ""

    def __str__(self) -> str:
        return f"{self.source}:{self.name}" if self.name else self.source


@dataclass
class Guard:
    """Where a rule applies and what it blocks. It binds only while its memory is promoted."""

    deny_paths: list[str] = field(default_factory=list[str])
    deny_commands: list[str] = field(default_factory=list[str])
    applies_to: list[str] = field(default_factory=list[str])
    forbid_findings: list[str] = field(default_factory=list[str])

    @property
    def blocks(self) -> bool:
        return bool(self.deny_paths or self.deny_commands or self.forbid_findings)

    def amended(self, given: "Guard") -> "Guard":
        """With the parts that `given` has in place of its own."""
        return Guard(**{name: values or getattr(self, name) for name, values in vars(given).items()})


@dataclass
class MemoryFields:
    title: str
    what: str
    learned: str = ""
    kind: str = "fact"
    tags: list[str] = field(default_factory=list[str])
    task_type: str = ""
    anchors: list[str] = field(default_factory=list[str])
    run: str = ""  # the agent run that it came from
    guard: Guard = field(default_factory=Guard)
    id: str = ""
    author: str = ""
    created: str = ""
    origin: str = ""  # where it arrived from, such as `pool:<name>/<project>`, `import:<file>` or `distilled`
    extra: Json = field(default_factory=Json)  # front matter that is not ours

    def but(self, **changes: Any) -> Self:
        """As `dataclasses.replace`, in a tenth of the time: reading a store copies every memory in it."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), **changes)
        return copy

    @property
    def words(self) -> Json:
        return {name: getattr(self, name) for name in WORDS}

    @property
    def is_section(self) -> bool:
        """Imported from Markdown, so its title is a heading and makes no claim."""
        return self.origin.startswith(IMPORTED) and not self.origin.lower().endswith(("json", "jsonl"))

    @property
    def text(self) -> str:
        return "\n".join((self.title, self.what, self.learned))


@dataclass
class Memory(MemoryFields):
    state: str = "active"
    path: str = ""  # its file, absolute
    shared: bool = False
    pinned: bool = False  # its file is in rules/
    everywhere: bool = False  # its file is the user's, and all their projects read it
    version: int = 1
    updated: str = ""
    conflict: list[Json] = field(default_factory=list[Json])
    unmerged: bool = False  # its file holds git's conflict markers
    marks: dict[str, Json] = field(default_factory=dict[str, Json])  # by anchor: what the code was like
    ended: list[str] = field(default_factory=list[str])  # anchors
    confirmed: bool = False
    published: list[str] = field(default_factory=list[str])
    advice: bool = False  # a rule where it came from, and not adopted here
    supersedes: str = ""  # the memory that its writer says it replaces
    apart_from: dict[str, str] = field(default_factory=dict[str, str])  # a person said both hold: a digest of the two
    waiting: str = ""  # the forgotten memory that it resembles, until a person has looked at it
    retirement: Json | None = None
    tombstone: Json | None = None
    useful: int = 0
    unhelpful: int = 0
    untrue: int = 0
    streak: int = 0
    last_used: str = ""

    @property
    def citations(self) -> int:
        return self.useful + self.unhelpful + self.untrue

    @property
    def usefulness(self) -> float | None:
        return round(self.useful / self.citations, 3) if self.citations else None

    @property
    def truthfulness(self) -> float | None:
        return round(1 - self.untrue / self.citations, 3) if self.citations else None

    @property
    def recalled(self) -> bool:
        return self.state in RECALLED and not self.unmerged

    @property
    def promotable(self) -> bool:
        return self.state == "active" and self.streak > PROMOTION_STREAK and not self.conflict

    @property
    def live_anchors(self) -> list[str]:
        return [target for target in dict.fromkeys([*self.anchors, *self.marks]) if target not in self.ended]

    @property
    def precedence(self) -> int:
        """Which of two memories that disagree to believe: the lower."""
        if self.state == "promoted":
            return 0
        if self.kind == "episode":
            return 4
        if self.origin == "distilled":
            return 2
        return 1 if self.shared else 3

    @property
    def vault_path(self) -> str | None:
        """A shared memory's file, from the vault's root."""
        return self.path.replace(os.sep, "/").rpartition("/.stellar-memory/")[2] if self.shared else None


_DECODER = Decoder(Memory)


def dump(entry: MemoryFields) -> str:
    """With a checksum: text that was damaged in the cache must never be shown, or written back by an edit."""
    fields = {**vars(entry), "guard": vars(entry.guard)}
    raw = json.dumps(fields).encode() if entry.extra else compact(fields)  # `compact` would lose a NaN
    return f"{zlib.crc32(raw)} {raw.decode()}"


def load(row: str) -> Memory:
    checksum, _, text = str(row).partition(" ")
    if int(checksum) != zlib.crc32(text.encode()):
        raise ValueError("a cached memory is damaged")
    try:
        return _DECODER.decode(text)
    except ValueError:  # half of a surrogate pair, or a NaN
        fields = json.loads(text)
        return Memory(**fields | {"guard": Guard(**fields["guard"])})
