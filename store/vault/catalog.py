"""What each note on disk holds. Kept in the cache by file stamp, so only a note that changed is read again."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...base.secrets.redact import redact
from ...base.text import legible
from .. import cached
from ..project import VAULT, Project
from ..text import printable
from . import front_matter
from .listing import list_notes
from .note import Note, decode, parse

MAX_NOTE_BYTES = 8 * 1024 * 1024
_CACHE = "notes"


class NoteInfo(NamedTuple):
    stamp: str
    generated: bool = False
    id: str | None = None
    title: str | None = None
    source: str | None = None  # the node's path
    first_seen: str | None = None
    former_ids: tuple[str, ...] = ()
    stale: bool = False
    moved_to: str | None = None
    human: str = ""  # as it is shown: without secrets
    rendered: str = ""  # a digest of the generated parts, if they are known to be as a scan wrote them
    date_fault: str = ""  # why `first_seen` is not used

    @staticmethod
    def of(note: Note, stamp: str, rendered: str = "") -> "NoteInfo":
        node_id, title, source = map(note.scalar, ("id", "title", "path"))
        first_seen = note.first_seen()
        former = tuple(front_matter.strings(note.fields, "former_ids"))
        state = note.scalar("stale") == "true", note.scalar("moved_to")
        human = note.human and redact(legible(note.human))
        info = NoteInfo(stamp, note.generated, node_id, title, source, first_seen, former, *state, human, rendered)
        return info if first_seen else info._replace(date_fault=note.first_seen_fault())


class Writing(NamedTuple):
    """What a person wrote in one note."""

    path: str  # from the project's root
    title: str
    text: str
    node_id: str | None  # None for a note about no node, or about one that has gone
    stale: bool
    stamp: str


@dataclass
class Catalog:
    project: Project
    entries: dict[str, NoteInfo] = field(default_factory=dict[str, NoteInfo])  # by path from notes/
    drafts: list[str] = field(default_factory=list[str])
    unreadable: dict[str, str] = field(default_factory=dict[str, str])  # with the reason
    _saved: dict[str, NoteInfo] = field(default_factory=dict[str, NoteInfo])

    @staticmethod
    def load(project: Project, listing: Callable[[], dict[str, str]] | None = None) -> "Catalog":
        """`listing` waits for the result of `list_notes`, if another core is at it."""
        stored = cached.load(project, _CACHE)
        rows: dict[str, tuple[Any, ...]] = stored[1] if stored and stored[0] == NoteInfo._fields else {}
        known = dict(zip(rows, map(NoteInfo._make, rows.values()), strict=True))
        catalog = Catalog(project, _saved=known)
        stamps = listing() if listing else list_notes(project)
        for path in sorted(stamps):
            if (entry := known.get(path)) and entry.stamp == stamps[path]:
                catalog.entries[path] = entry
            elif not path.endswith(".tmp"):
                catalog._read(path, stamps[path])
            elif re.search(r"(^|/)\.\d+-\d+\.tmp$", path):
                catalog.drafts.append(path)
        catalog.save()
        return catalog

    def save(self) -> None:
        if self.entries != self._saved:
            rows = dict(zip(self.entries, map(tuple, self.entries.values()), strict=True))
            cached.save(self.project, _CACHE, (NoteInfo._fields, rows))
            self._saved = dict(self.entries)

    def writings(self, owner: Callable[[str, str | None, str | None], str | None]) -> list[Writing]:
        found: list[Writing] = []
        for path, entry in self.entries.items():
            if entry.human.strip():
                node_id = owner(entry.moved_to or entry.id, entry.source, entry.title) if entry.id else None
                heading = re.match(r"\s*#+[^\S\n]+(.+)", printable(entry.human[:1000]))
                title = entry.title or (heading[1].strip() if heading else path.rpartition("/")[2][:-3])
                stale = entry.generated and node_id is None
                shown = f"{VAULT}/notes/{redact(path)}", redact(title)
                found.append(Writing(*shown, entry.human, node_id, stale, entry.stamp))
        return found

    def _read(self, path: str, stamp: str) -> None:
        file = self.project.vault / "notes" / path
        try:
            if file.stat().st_size > MAX_NOTE_BYTES:
                self.unreadable[path] = f"is larger than {MAX_NOTE_BYTES // 2**20} MiB"
            else:
                self.entries[path] = NoteInfo.of(parse(decode(file.read_bytes())[0]), stamp)
        except OSError as error:
            self.unreadable[path] = f"cannot be read ({error.strerror})"
