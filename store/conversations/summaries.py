"""A conversation's summary: staged in a file when the agent gives it, and saved as a memory at the end."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path

from ...base.atomic import write_atomically
from ..errors import Misuse, Refused
from ..lineage.run import run_id
from ..memory import saving
from ..memory.model import Json, MemoryFields
from ..memory.permissions import agent
from ..memory.store import Memories
from ..memory.summaries import KIND, place
from ..project import Project
from ..scrub import scrub
from ..text import now, printable, shortened
from .log import Conversation, hooks_folder

_LONGEST_TITLE, _LONGEST_TEXT = 100, 8000


@dataclass
class Staged:
    conversation: str
    host: str
    text: str
    at: str
    place: Json  # the next start may be in another worktree

    @property
    def title(self) -> str:
        lines = [line for line in self.text.splitlines() if len(line.split()) > 2] or [self.text]
        first = re.split(r"(?<=[.!?]) ", " ".join(lines[0].lstrip("#*-> ").split()))[0]
        return shortened(first, _LONGEST_TITLE)


def stage(project: Project, conversation: str, host: str, text: str) -> None:
    summary = Staged(conversation, host, scrub(printable(text)).text[:_LONGEST_TEXT], now(), place(project))
    write_atomically(_folder(project) / f"{conversation}.json", json.dumps({"version": 1, **asdict(summary)}))


def staged(project: Project, conversation: str = "*") -> dict[Path, Staged]:
    found: dict[Path, Staged] = {}
    for path in sorted(_folder(project).glob(f"{conversation}.json")):
        try:
            raw = json.loads(path.read_bytes())
            conversation, host, text, at = (str(raw[name]) for name in ("conversation", "host", "text", "at"))
            found[path] = Staged(conversation, host, text, at, dict(raw.get("place", {})))
        except (OSError, ValueError, LookupError, TypeError):
            continue
    return dict(sorted(found.items(), key=lambda item: item[1].at))


def save_staged(project: Project, conversation: str = "*") -> None:
    """The file goes only once the memory is on disk. Saving it twice makes one memory."""
    for path, summary in staged(project, conversation).items():
        entry = MemoryFields(
            summary.title, summary.text, kind=KIND, run=run_id(summary.conversation), extra=summary.place
        )
        try:
            saved = saving.save(Memories(project), entry, agent(summary.host))
            Conversation(project, summary.conversation).add("learned", id=saved.id)
        except (Misuse, Refused):  # such as a copy of what a person had forgotten
            path.replace(path.with_suffix(".refused"))
        path.unlink(missing_ok=True)


def listed(project: Project, limit: int) -> tuple[list[dict[str, str | None]], int]:
    """The newest summaries, staged ones first, and how many there are in all."""
    memories = Memories(project)
    waiting = [(None, "staged", s.title, s.text, s.at, run_id(s.conversation)) for s in staged(project).values()]
    saved = [
        (memory.id, "saved", memory.title, memory.what, memory.created, memory.run)
        for memory in memories.listed(kind=KIND, newest=True, limit=limit)
    ]
    names: list[str] = ["id", "state", "title", "summary", "created", "run"]
    rows = [dict(zip(names, row, strict=True)) for row in [*reversed(waiting), *saved]]
    return rows[:limit], len(waiting) + memories.count(kind=KIND)


def _folder(project: Project) -> Path:
    return hooks_folder(project, "staged")
