"""Generated notes that are not at the path of a node with their id: each follows its node, or is marked stale."""

import os
import re
from collections.abc import Collection
from functools import cached_property

from ...base.secrets.redact import redact, redact_name
from ...scanner.model import PROSE_KINDS, Node
from ..history.renames import find_renames
from ..project import VAULT
from ..vault import front_matter
from ..vault.catalog import NoteInfo
from ..vault.checksums import with_checksums
from ..vault.markdown import code, link, prose
from ..vault.note import Note, compose, decode, parse
from ..vault.paths import digest, note_paths
from .node_notes import NodeNotes


class Orphans:
    def __init__(self, notes: NodeNotes, untracked: Collection[str]) -> None:
        self._untracked = untracked
        self._notes, self._snapshot, self._folder = notes, notes.snapshot, notes.folder
        self._entries, self._paths = notes.entries, notes.paths

    def settle(self) -> None:
        orphans = [
            path
            for path, entry in self._entries.items()
            if entry.generated and entry.id and ":" in entry.id and self._paths.get(entry.id) != path
        ]
        if not orphans:
            return
        claimed = {path.lower() for path in self._paths.values()}
        pending: list[tuple[str, Node | None]] = []
        for path in orphans:
            owner = self._owner(self._entries[path])
            if owner is None or self._paths[owner.id] != path:
                # First free a path that a node needs. Some file systems take names that differ in case for one file.
                pending.append((self._rename(path, path) if path.lower() in claimed else path, owner))
        for path, owner in pending:
            with self._notes.skipping(path):
                if owner:
                    self._move(path, owner)
                elif _names_secret(self._entries[path]) or self._quotes_no_tracked_file(self._entries[path]):
                    self._withdraw(path)
                elif not self._entries[path].stale or not self._entries[path].rendered:
                    self._mark_stale(path)

    def _owner(self, entry: NoteInfo) -> Node | None:
        node_id = entry.moved_to or entry.id or ""
        found = self._snapshot.owner_of_note(node_id, entry.source, entry.title)
        owner = self._snapshot.nodes.get(found or ("" if entry.stale else self._renames.get(node_id, "")))
        return owner or self._snapshot.nodes.get(redact_name(node_id))

    def _quotes_no_tracked_file(self, entry: NoteInfo) -> bool:
        if not entry.source or (entry.id or "").partition(":")[0] not in PROSE_KINDS:
            return False
        return entry.source in self._untracked or not os.path.lexists(self._notes.project.root / entry.source)

    def _withdraw(self, path: str) -> None:
        """For a note whose title or id must not be tracked. Removes it, unless a person wrote in it or links to it."""
        entry, raw = self._entries[path], self._folder.read(path) or b""
        note = parse(decode(raw)[0])
        self._notes.keep_hand_edits(note, path, None)
        node_id = redact_name(entry.id or "")
        if not note.has_human_parts and (node_id != entry.id or not self._is_linked(path)):
            if self._folder.remove(path, raw):
                del self._entries[path]
            return
        self._mark_stale(path)
        if node_id != entry.id:
            self._rename(path, f"{note_paths([node_id])[node_id]}.md")

    @cached_property
    def _renames(self) -> dict[str, str]:
        """Since the last written index: a fresh clone has no history of its own."""
        return find_renames(self._notes.indexed, self._snapshot.nodes)

    def _rename(self, path: str, new: str) -> str:
        """To `new`, or to a longer name if that is taken."""
        while os.path.lexists(self._folder.top / new):
            new = f"{new[:-3]}-{digest(self._entries[path].id or '')}.md"
        self._folder.rename(path, new)
        self._entries[new] = self._entries.pop(path)
        return new

    def _move(self, path: str, owner: Node) -> None:
        """The words reach the new note before they leave the old one."""
        entry = self._entries[path]
        linked = self._is_linked(path) and redact_name(entry.id or "") == entry.id  # or its name would keep a secret
        if linked and entry.moved_to == owner.id and entry.rendered == self._paths[owner.id]:
            return
        raw = self._folder.read(path) or b""
        former = parse(decode(raw)[0])
        self._notes.keep_hand_edits(former, path, owner)
        if entry.id != owner.id:
            former.remember_id()
        self._notes.write(owner, former)
        if former.human:
            self._notes.messages.append(
                f"Your text in {VAULT}/notes/{redact(path)} is now in {VAULT}/notes/{self._paths[owner.id]}."
            )
        if not linked:
            if self._folder.remove(path, raw):
                del self._entries[path]
            return

        def redirect(note: Note) -> str:
            self._notes.keep_hand_edits(note, path, owner)
            if note.human == former.human:
                note.outside = ""
            head = _kept_head(note, front_matter.line("moved_to", owner.id))
            auto = f"Moved to {link(self._paths[owner.id][:-3], owner.title)}."
            return compose(head, with_checksums(head, auto), note, owner.kind)

        note, stamp = self._folder.update(path, redirect)
        done = "" if note.human else self._paths[owner.id]
        self._entries[path] = NoteInfo.of(note, stamp, done)._replace(moved_to=owner.id)

    def _is_linked(self, path: str) -> bool:
        """A person's link to this note would die with it."""
        name = re.escape(path.rpartition("/")[2][:-3])
        return re.search(rf"[\[/(]{name}(\.md)?[\]|#)\\]", self._all_human_text, re.IGNORECASE) is not None

    @cached_property
    def _all_human_text(self) -> str:
        return "\n".join(entry.human for entry in self._entries.values())

    def _mark_stale(self, path: str) -> None:
        def stale(note: Note) -> str:
            self._notes.keep_hand_edits(note, path, None)
            if note.scalar("path") in self._untracked and note.scalar("kind") in PROSE_KINDS:
                note.fields.pop("title", None)
            node_id = redact_name(note.scalar("id") or "")
            auto = (
                f"# {prose(redact_name(note.scalar('title') or node_id))}\n\n> [!warning] Stale\n"
                f"> The project no longer has {code(node_id)}. This note is kept for what people wrote in it."
            )
            head = _kept_head(note, "stale: true", *filter(None, [note.fields.get("stale_since")]))
            return compose(head, with_checksums(head, auto), note, node_id.partition(":")[0])

        note, stamp = self._folder.update(path, stale)
        self._entries[path] = NoteInfo.of(note, stamp, "stale")._replace(stale=True, moved_to=None)


def _names_secret(entry: NoteInfo) -> bool:
    """An older release wrote it, which took ids and titles from the source as it stood."""
    return any(redact(text) != text for text in (entry.id, entry.title, entry.source) if text)


def _kept_head(note: Note, *lines: str) -> str:
    for key in ("id", "title", "path"):
        if (value := note.scalar(key)) and (redacted := redact_name(value)) != value:
            note.fields[key] = front_matter.line(key, redacted)
    return "\n".join([*(note.fields[key] for key in ("id", "kind", "title", "path") if key in note.fields), *lines])
