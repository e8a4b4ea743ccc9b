"""Finds the hunks behind a change in behaviour."""

from collections.abc import Iterator

from ....base.secrets.redact import redact_file
from ....base.text import decode
from ....scanner.diff.edits import Edits, Hunk
from ....scanner.model.changes import NEW, OLD, Cause
from ....scanner.model.traces import Place
from ....scanner.workspace.tree import SourceTree
from ....store.lineage.patch import Excerpt, PatchLine

CONTEXT = 3
MOST_LINES, LEAD_IN = 50, 10
MOST_EXCERPTS = 4


class Excerpts:
    def __init__(self, old: SourceTree, new: SourceTree) -> None:
        self._trees = old, new
        differing = [path for path in {**old.stamps, **new.stamps} if old.stamps.get(path) != new.stamps.get(path)]
        self._edits = Edits(old, new, differing)
        self._texts: dict[str, list[list[str]]] = {}

    def of(self, cause: Cause) -> list[Excerpt]:
        """That of the edit itself, and then those that its steps pass through."""
        path, line = cause.edit
        ways = [way for each in cause.told for way in ((OLD, each.sites_before), (NEW, each.sites_after))]
        sites = [(side, site) for side, way in ways for site in reversed(way)]
        hunks = [*self._edits.hunks_within(NEW, path, line - 1, line), *(self._edits.hunk_at(*each) for each in sites)]
        if not any(hunks):  # the edit is somewhere in the function that starts there
            hunks = [each for each in self._edits.hunks_in(path) if each.lines[NEW].start >= line][:1]
        runs = dict.fromkeys(self._run_around(each) for each in hunks if each)
        return [self._excerpt(run, [*sites, (NEW, cause.edit)]) for run in list(runs)[:MOST_EXCERPTS]]

    def _run_around(self, hunk: Hunk) -> tuple[Hunk, ...]:
        """With the hunks whose context it shares."""
        hunks = self._edits.hunks_in(hunk.path)
        first = last = hunks.index(hunk)

        def joins_next(at: int) -> bool:
            return hunks[at + 1].lines[NEW].start - hunks[at].lines[NEW].stop <= 2 * CONTEXT

        while first and joins_next(first - 1):
            first -= 1
        while last + 1 < len(hunks) and joins_next(last):
            last += 1
        return tuple(hunks[first : last + 1])

    def _excerpt(self, run: tuple[Hunk, ...], sites: list[tuple[int, Place]]) -> Excerpt:
        """Of a long one, such as a new file, the part around the first of `sites` that it edits."""
        lines, place, start = list(self._lines(run)), run[0].start, 0
        within = next(((side, site) for side, site in sites if self._edits.hunk_at(side, site) in run), None)
        if within and len(lines) > MOST_LINES:
            side, site = within
            at = next((at for at, each in enumerate(lines) if each[:2] == ("-+"[side], site[1])), 0)
            place, start = self._edits.now(side, site), max(at - LEAD_IN, 0)
        shown = tuple(lines[start : start + MOST_LINES])
        return Excerpt(*place, shown, len(lines) - len(shown))

    def _lines(self, run: tuple[Hunk, ...]) -> Iterator[PatchLine]:
        texts, at = self._both(run[0].path), max(run[0].lines[NEW].start - CONTEXT, 1)

        def signed(sign: str, side: int, numbers: range) -> list[PatchLine]:
            return [PatchLine(sign, each, texts[side][each - 1]) for each in numbers if each <= len(texts[side])]

        for hunk in run:
            was, now = hunk.lines
            yield from signed(" ", NEW, range(at, now.start)) + signed("-", OLD, was) + signed("+", NEW, now)
            at = now.stop
        yield from signed(" ", NEW, range(at, at + CONTEXT))

    def _both(self, path: str) -> list[list[str]]:
        if path not in self._texts:
            texts = (redact_file(path, decode(tree.read(path))) if path in tree.stamps else "" for tree in self._trees)
            self._texts[path] = [text.removesuffix("\n").split("\n") if text else [] for text in texts]
        return self._texts[path]
