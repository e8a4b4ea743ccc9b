"""Which lines differ between two source trees. That places and groups changes, and never decides on one."""

from collections.abc import Collection
from difflib import SequenceMatcher
from typing import NamedTuple

from ...base.text import decode
from ..model.changes import NEW, OLD
from ..model.traces import Place
from ..workspace.tree import SourceTree


class Hunk(NamedTuple):
    path: str
    lines: tuple[range, range]  # in the old and in the new version

    @property
    def start(self) -> Place:
        return self.path, self.lines[NEW].start


class _File(NamedTuple):
    hunks: list[Hunk]
    edited: tuple[dict[int, Hunk], dict[int, Hunk]]  # by line
    moved: dict[int, int]  # for each old line that is still there, where it is now


class Edits:
    def __init__(self, old: SourceTree, new: SourceTree, files: Collection[str]) -> None:
        """`files` are those that differ."""
        self._trees, self._changed = (old, new), frozenset(files)
        self._files: dict[str, _File] = {}

    def hunk_at(self, side: int, site: Place) -> Hunk | None:
        return self._file(site[0]).edited[side].get(site[1]) if site[0] in self._changed else None

    def hunks_in(self, path: str) -> list[Hunk]:
        return self._file(path).hunks if path in self._changed else []

    def hunks_within(self, side: int, path: str, first: int, last: int) -> list[Hunk]:
        """Also those that only the other version has lines of."""
        return [
            each for each in self.hunks_in(path) if first < each.lines[side].stop and each.lines[side].start <= last
        ]

    def now(self, side: int, site: Place) -> Place:
        """Where a line is in the new version. For one that was edited, the nearest line of its hunk."""
        path, line = site
        if side == NEW or path not in self._changed:
            return site
        if hunk := self.hunk_at(OLD, site):
            was, now = hunk.lines
            return path, now.start + min(line - was.start, max(len(now) - 1, 0))
        return path, self._file(path).moved.get(line, line)

    def place(self, side: int, site: Place) -> Hunk | Place:
        """Equal for a statement of the old version and what became of it."""
        return self.hunk_at(side, site) or self.now(side, site)

    def _file(self, path: str) -> _File:
        if path not in self._files:
            texts = (decode(tree.read(path)) if path in tree.stamps else "" for tree in self._trees)
            old, new = ([line.strip() for line in text.split("\n")] for text in texts)
            self._files[path] = _compared(path, old, new)
        return self._files[path]


def _compared(path: str, old: list[str], new: list[str]) -> _File:
    shortest = min(len(old), len(new))
    head = next((at for at in range(shortest) if old[at] != new[at]), shortest)
    tail = next((at for at in range(shortest - head) if old[-1 - at] != new[-1 - at]), shortest - head)
    found = _File([], ({}, {}), {line: line for line in range(1, head + 1)})
    found.moved.update((len(old) - at, len(new) - at) for at in range(tail))
    matcher = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail])
    for verb, *ends in matcher.get_opcodes():
        was, now = (range(head + start + 1, head + stop + 1) for start, stop in (ends[:2], ends[2:]))
        if verb == "equal":
            found.moved.update(zip(was, now, strict=True))
        else:
            found.hunks.append(hunk := Hunk(path, (was, now)))
            found.edited[OLD].update(dict.fromkeys(was, hunk))
            found.edited[NEW].update(dict.fromkeys(now, hunk))
    return found
