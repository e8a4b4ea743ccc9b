"""Where memories and events are kept, and how one file there is read."""

import os
import re
import stat
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Literal, TypeVar

from msgspec import Struct

from ...base.merge_copies import is_merge_copy
from ...base.secrets.redact import redact
from ...base.text import decode
from ..errors import Refused
from ..project import Project, user_data
from .conflicts import sides
from .events import Event, parse_event
from .markdown import Parsed, parse
from .model import Memory, MemoryFields, digest
from .validation import scrubbed, scrubbed_if_need_be

MAX_FILE_BYTES = 256 * 1024
_EMPTY = "it is empty, so it is not a memory yet"

Place = Literal["rules", "shared", "personal", "everywhere", "events"]
PRECEDENCE: tuple[Place, ...] = ("rules", "shared", "personal", "everywhere")  # of the files that carry one id
UNTRACKED: tuple[Place, ...] = ("personal", "everywhere")
File = tuple[str, Place]
T = TypeVar("T")


class Reading(Struct):
    content: Memory | Event | None = None
    problem: str | None = None


class Places:
    def __init__(self, project: Project) -> None:
        self.root = os.path.join(project.root, "")
        self.log = project.personal / "events.jsonl"
        self.folders: dict[Place, Path] = {
            "rules": project.vault / "rules",
            "shared": project.vault / "memories",
            "personal": project.personal / "memories",
            "events": project.vault / "events",
            "everywhere": user_data() / "memories",
        }

    def of(self, path: Path) -> Place:
        return next(place for place, folder in self.folders.items() if path.is_relative_to(folder))

    def vacant_file(self, place: Place, memory_id: str) -> Path:
        """For a memory that has no file here. One that we could not read may still hold someone's words."""
        path = self.folders[place] / f"{memory_id}.md"
        if os.path.lexists(path) and self.read([(str(path), place)])[0].problem != _EMPTY:
            raise Refused(f"{path} is in the way, and was not read as {memory_id}. Mend it, or move it away.")
        return path

    def event_file(self, event: Event) -> Path:
        return self.folders["events"] / f"{event.id}.json"

    def read(self, files: list[File]) -> list[Reading]:
        """Takes all of them through a step before the next, which is much faster than a file at a time."""
        texts = [_tried(_text, path) for path, _ in files]
        found = [_tried(_parsed, text, place) for text, (_, place) in zip(texts, files, strict=True)]
        entries = iter(scrubbed_if_need_be([each.entry for each in found if isinstance(each, Parsed)]))
        return [
            _tried(_memory, next(entries), each, path, place, self.folders[place]) if isinstance(each, Parsed) else each
            for each, (path, place) in zip(found, files, strict=True)
        ]


def rule_ending(memory_id: str) -> str:
    """A rule's file name ends in a piece of its id, so that two branches never give two rules one file."""
    return memory_id[4:10]


def rule_name(memory: Memory) -> str:
    words = "-".join(re.findall(r"[a-z0-9]+", memory.title.lower()))
    return f"{words if len(words) <= 60 else words[:60].rpartition('-')[0]}-{rule_ending(memory.id)}".lstrip("-")


def is_listed(place: Place, name: str) -> bool:
    lowered = name.lower()
    suffixes = ".json" if place == "events" else (".md", ".markdown")
    return lowered.endswith(suffixes) and lowered != "readme.md" and not is_merge_copy(name)


def _tried(step: Callable[..., T], *arguments: object) -> T | Reading:
    try:
        return step(*arguments)
    except OSError as error:
        return Reading(problem=f"it could not be read: {error.strerror}")
    except ValueError as error:
        return Reading(problem=f"it was not read: {error}")


def _text(path: str) -> str | Reading:
    if not stat.S_ISREG((found := os.lstat(path)).st_mode):
        return Reading(problem="it is a link or not a file, so it was not read. Put the file itself there")
    if found.st_size > MAX_FILE_BYTES:
        return Reading(problem=f"it is over {MAX_FILE_BYTES // 1024} KiB, so it was not read. Split it")
    with open(path, "rb", buffering=0) as file:
        return decode(file.read())


def _parsed(text: str | Reading, place: Place) -> Parsed | Reading:
    if isinstance(text, Reading):
        return text
    if place == "events":
        return Reading(parse_event(text, shared=True))
    return Reading(problem="it is not text, so it was not read. Save it as UTF-8") if "\0" in text else parse(text)


def _memory(entry: MemoryFields, parsed: Parsed, path: str, place: Place, root: Path) -> Reading:
    """`entry` is that of `parsed`, scrubbed."""
    memory = Memory(**vars(entry), path=path)
    memory.shared, memory.pinned, memory.everywhere = place not in UNTRACKED, place == "rules", place == "everywhere"
    if not memory.title and not parsed.sides:
        return Reading(problem=_EMPTY)
    if not memory.id or _is_copy(memory, root):
        memory.id = f"nod_{digest([place, Path(path).relative_to(root).as_posix()])}"
    memory.kind = memory.kind or ("user_rule" if memory.pinned else "fact")
    memory.what = memory.what or memory.title
    if parsed.sides:
        versions = [replace(Memory(**vars(side)), kind=side.kind or memory.kind) for side in parsed.sides]
        memory.unmerged, memory.conflict = True, sides([scrubbed(version)[0] for version in versions])
        memory.anchors = [name for each in (memory, *versions) for name in each.anchors]
    memory.anchors = list(dict.fromkeys(memory.anchors))
    if memory.everywhere:  # they would name another project's code
        memory.anchors = []
    return Reading(memory, redact("; ".join(parsed.problems)) if parsed.problems else None)


def _is_copy(memory: Memory, root: Path) -> bool:
    """Whether a person copied another memory's file as a template: the file named for its id is a different one."""
    original = f"{root}{os.sep}{memory.id}.md"
    if memory.path == original or os.path.exists(original):
        return memory.path != original
    if not memory.pinned:
        return False
    is_ours = re.compile(rf"(?:.*-)?{rule_ending(memory.id)}(?:-[0-9a-f]{{6}})?\.md").fullmatch
    return not is_ours(os.path.basename(memory.path)) and any(map(is_ours, os.listdir(root)))
