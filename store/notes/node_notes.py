"""Writes the note of one node, around whatever a person has put in it."""

import hashlib
import re
from collections.abc import Generator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from ...base.atomic import write_atomically
from ...base.secrets.redact import redact
from ...scanner.model import Node
from ..files import inside
from ..project import VAULT
from ..snapshot import Snapshot
from ..vault import front_matter, index
from ..vault.catalog import Catalog, NoteInfo
from ..vault.checksums import with_checksums
from ..vault.note import CLOSE, OPEN, Note, compose, encode
from ..vault.paths import digest
from .folder import NotesFolder, Skipped
from .hand_edits import HandEdits
from .memo import Memo
from .render import Renderer

MAX_FIELD = 10_000  # characters of a value in the front matter


class _Generated(NamedTuple):
    head: str  # the front matter that describes the node
    auto: str
    digest: str


class NodeNotes:
    """The notes during one scan."""

    def __init__(self, snapshot: Snapshot, sections: dict[str, str], memo: Memo, catalog: Catalog) -> None:
        self.snapshot, self.project = snapshot, snapshot.project
        self.paths = {node_id: f"{path}.md" for node_id, path in memo.paths.items()}
        self.catalog, self.entries = catalog, catalog.entries
        self.folder = NotesFolder(self.project.vault / "notes")
        self.messages: list[str] = []
        self.rearranged: dict[str, None] = {}  # the notes whose generated parts held typed text
        self.skipped = dict(self.catalog.unreadable)
        self._sections, self._rendered = sections, memo.rendered
        self._lineless, self._renderer = memo.lineless, Renderer(memo.lineless)

    def due(self) -> list[Node]:
        """Those whose notes are not known to be as they must be."""
        nodes, entries, rendered = self.snapshot.nodes, self.entries, self._rendered
        return [
            nodes[node_id]
            for node_id, path in self.paths.items()
            if path not in entries or entries[path].rendered != rendered.get(node_id)
        ]

    def create(self, node: Node) -> NoteInfo | None:
        """None if something is in the way. It changes nothing in this object, so another process may run it."""
        head, auto, rendered = self._generated(node)
        stamp = self.folder.create(self.paths[node.id], compose(head, auto, Note(), node.kind))
        return NoteInfo(stamp, True, node.id, node.title, node.path, rendered=rendered) if stamp else None

    def add_created(self, entries: dict[str, NoteInfo]) -> None:
        """Takes what `create` gave, by node id."""
        for node_id, entry in entries.items():
            self.entries[self.paths[node_id]], self._rendered[node_id] = entry, entry.rendered

    def write(self, node: Node, former: Note | None = None) -> None:
        """`former` is the node's note from another path, whose human parts come along."""
        path = self.paths[node.id]
        if path in self.catalog.unreadable:
            raise Skipped(self.catalog.unreadable[path])
        head, auto, rendered = self._generated(node)
        entry, self._rendered[node.id] = self.entries.get(path), rendered
        if former is None and entry and entry.rendered == rendered:
            return

        def merged(note: Note) -> str:
            if note.generated:
                self._keep_hand_edits(note, path, f"{head}\n{auto}")
            else:
                note.adopt()
            if note.damaged:
                self._mend(note, path, auto)
            if note.scalar("id") not in (None, node.id):
                note.remember_id()
            if former:
                note.absorb(former)
            return compose(head, auto, note, node.kind)

        note, stamp = self.folder.update(path, merged)
        self.entries[path] = NoteInfo.of(note, stamp, rendered)._replace(
            generated=True, id=node.id, title=node.title, source=node.path, stale=False, moved_to=None
        )

    def keep_hand_edits(self, note: Note, path: str, node: Node | None) -> None:
        """Move what a person typed in its generated parts into their own text. `node` is what it will describe."""
        fresh = "\n".join(self._generated(node)[:2]) if node else note.fields.get("id", "")
        self._keep_hand_edits(note, path, fresh)

    @cached_property
    def indexed(self) -> dict[str, Node]:
        """The nodes of the last written scan."""
        return index.stored_graph(self.project).nodes

    def _keep_hand_edits(self, note: Note, path: str, fresh: str) -> None:
        edits = HandEdits(note, fresh, lambda node_id: self.indexed.get(node_id))
        for text in edits.texts:
            note.add_text(redact(text))  # a line of an older format may pass for typed
        if edits.texts:
            self.rearranged[redact(path)] = None
        if edits.doubtful:
            blocks = "".join(f"{side.auto}\n" for side in (note, note.other_side) if side)
            copy = f"replaced-blocks/{redact(path[:-3])}-{digest(blocks)}.md"
            write_atomically(inside(self.project.personal, copy), encode(redact(blocks)))

    def _mend(self, note: Note, path: str, auto: str) -> None:
        """Of a note whose markers are damaged, drops only the text that is certainly generated."""
        if f"{auto}\n" in f"{note.outside}\n":
            above, _, below = note.outside.partition(auto)
            marker = r"[^\n]{0,8}stellar-memory:auto[^\n]{0,8}"
            above, below = re.sub(rf"(?m)^{marker}\n\Z", "", above), re.sub(rf"\A\n{marker}(?=\n|\Z)", "", below)
            note.outside = "\n\n".join(part.strip("\n") for part in (below, above) if part.strip())
        else:
            self.messages.append(
                f"The markers in {VAULT}/notes/{path} were damaged, so all of its text was kept below a new auto block."
                " Delete what is not yours."
            )

    def _generated(self, node: Node) -> _Generated:
        node = self._lineless.nodes[node.id]
        described = {"id": node.id, "kind": node.kind, "title": node.title, "path": node.path, "summary": node.summary}
        head = "\n".join([front_matter.line(key, value[:MAX_FIELD]) for key, value in described.items() if value])
        auto = self._renderer.render(node, _without_markers(self._sections.get(node.id, "")))
        auto = with_checksums(head, auto)
        return _Generated(head, auto, hashlib.sha256((head + auto).encode(errors="replace")).hexdigest()[:16])

    @contextmanager
    def skipping(self, path: str) -> Generator[None]:
        try:
            yield
        except Skipped as reason:
            self.skipped[path] = str(reason)


def _without_markers(markdown: str) -> str:
    """Nothing in an auto block may pass for its end."""
    for marker in (OPEN, CLOSE, "<!-- Anything you write below"):
        markdown = markdown.replace(marker, f"&lt;{marker[1:]}")
    return re.sub(r"(?m)^## Notes$", "### Notes", markdown).encode(errors="replace").decode().strip("\n")
