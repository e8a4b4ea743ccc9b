"""Follows anchored code, and compares it with the version that a memory was written about.

Marks may be tracked, so nothing here uses what only this machine can see (local.py).
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from ...base import git
from ...base.collector import collector_paused
from ...scanner.model import FunctionNode
from ...scanner.stack import with_room
from ...scanner.workspace.disk import DiskTree
from ...store import cached
from ...store.errors import Failure
from ...store.memory.code import CONSTANT, HELPER, Marked, Verdict
from ...store.memory.model import Json
from ...store.scrub import scrub
from ...store.snapshot import Snapshot
from ...store.text import plural, printable, shortened
from .code_digests import CodeDigests
from .following import followed
from .marked_sources import keep_marked, marked_versions
from .scanning import sources_key
from .stamps import code_stamp, digest
from .turns import building

if TYPE_CHECKING:
    from ...scanner.behaviour import Behaviours
    from ...scanner.diff.subjects import Subject

Result = TypeVar("Result")
_FILE, _MOST_KEPT = "anchor-verdicts", 5000
_MOST_LOADED = 2
_LONGEST_CHANGE = 240
_LEAST_LIKENESS, _CLEAR_LEAD, _MOST_CANDIDATES = 0.6, 0.05, 30


class Verdicts:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self._project = snapshot, snapshot.project
        self._tree = DiskTree(self._project.root)
        self._digests, self._sources = CodeDigests(snapshot, self._tree), sources_key(self._tree)
        self._kept: dict[str, Any] = cached.load(self._project, _FILE) or {}
        self._versions: dict[str, Behaviours] = {}  # earlier ones, which many anchors share

    def reading(self, target: str) -> Json:
        """For a new mark. The sources are kept, to say later what changed."""
        if found := self._reading(target):
            keep_marked(self._project, self._sources, found["does"])
        return found

    def of(self, marked: Marked, place: str) -> Verdict:
        if self._reading(place).get("does") == marked.mark["does"]:
            return Verdict("current")
        asked = "verdict", place, marked.mark["does"], self._code(place)
        return Verdict(*self._once(asked, lambda: tuple(self._compared(marked, place)), ("changed", "")))

    def of_gone(self, marked: Marked) -> Verdict:
        """With what may be the same code, renamed and edited."""
        own = marked.mark.get("does") or marked.mark.get("hash", "")
        asked = "gone", *marked.names, own, *marked.candidates
        return Verdict("gone", self._once(asked, lambda: self._successor(marked), "") if marked.candidates else "")

    def _reading(self, target: str) -> Json:
        def read() -> Json:
            found = self._subject(target)
            return {"does": found.does, "text": found.text, "by": _release()} if found else {}

        return self._once(("reading", target, self._code(target)), read, {})

    def _compared(self, marked: Marked, place: str) -> Verdict:
        now = self._subject(place)
        old = now and self._as_marked(marked)
        if not (now and old):
            return Verdict("changed")
        if now.is_unparsed and not old.is_unparsed:
            return Verdict("changed", "a source file does not parse, so what it does cannot be told")
        first, *others = now.changes_from(old) or [""]
        if not first:
            return Verdict("current")
        told = shortened(" ".join(printable(scrub(first).text).split()), _LONGEST_CHANGE)
        return Verdict("changed", told + (f" (and {plural(len(others), 'more change')})" if others else ""))

    def _successor(self, marked: Marked) -> str:
        from ...scanner.diff.subjects import subject

        if not (old := self._as_marked(marked)):
            return ""
        is_entry = old.id in old.version
        new = [id for id in marked.candidates if not (id in old.version if is_entry else subject(old.version, id))]
        found = filter(None, map(self._subject, new[:_MOST_CANDIDATES]))
        best, second, *_ = *sorted(((old.likeness(each), each.id) for each in found), reverse=True), (0, ""), (0, "")
        return best[1] if best[0] >= max(_LEAST_LIKENESS, second[0] + _CLEAR_LEAD) else ""

    def _as_marked(self, marked: Marked) -> "Subject | None":
        """Another release may make another `does` of the same code. A mark from before those has only a hash."""
        mark = marked.mark
        with suppress(Failure, git.GitError):
            for each in self._earlier(marked):
                if each.does == mark.get("does") or (each.text == mark.get("text") and mark.get("by") != _release()):
                    return each
                if "does" not in mark and each.own_hash == mark.get("hash"):
                    return each
        return None

    def _earlier(self, marked: Marked) -> "Iterator[Subject]":
        from ...scanner.behaviour import Behaviours
        from ...scanner.cache import Borrowed
        from ...scanner.diff.subjects import subject
        from .scanning import scanner_cache

        for name, tree in marked_versions(self._project, self._tree, marked):
            if name not in self._versions:
                self._versions = dict(list(self._versions.items())[-_MOST_LOADED:])
                self._versions[name] = Behaviours(tree, Borrowed(scanner_cache(self._project)))
            version = self._versions[name]
            yield from filter(None, (subject(version, id) for id in marked.names))

    def _subject(self, target: str) -> "Subject | None":
        from ...scanner.diff.subjects import subject

        return subject(followed(self._project, self._tree), target)

    def _code(self, target: str) -> str:
        """It differs whenever the target may do something else. While a file does not parse, the graph is old."""
        if any(each.is_unparsed for each in self.snapshot.problems):
            return self._sources
        if function := self.snapshot.get(target, FunctionNode):
            return self._digests.of(function)
        if target.startswith(HELPER):
            return self._digests.of_helper(target.removeprefix(HELPER))
        if target.startswith(CONSTANT):
            return self._digests.of_constant(target.removeprefix(CONSTANT))
        return self._sources

    def _once(self, question: tuple[str, ...], work: Callable[[], Result], otherwise: Result) -> Result:
        """Each answer is saved at once, so that a hook which runs out of time leaves less for the next."""
        self._digests.keep()
        if (key := digest([code_stamp("scanner"), *question])) not in self._kept:
            answer = otherwise
            with building, collector_paused(), suppress(RecursionError):
                answer = with_room(work)
            if sources_key(DiskTree(self._project.root)) != self._sources:  # edited meanwhile
                return answer
            self._kept = (cached.load(self._project, _FILE) or {}) | {key: answer}
            cached.save(self._project, _FILE, dict(list(self._kept.items())[-_MOST_KEPT:]))
        return self._kept[key]


def _release() -> str:
    from .invariants import release

    return release()
