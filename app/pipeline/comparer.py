"""Compares the work tree with one earlier version, save after save. What it followed of that version is kept."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from ...base.collector import collector_paused
from ...scanner.behaviour import Behaviours
from ...scanner.cache import Borrowed
from ...scanner.diff.versions import Reach, compare_with_additions
from ...scanner.model import FunctionNode
from ...scanner.model.changes import OLD, Comparison
from ...scanner.stack import with_room
from ...scanner.workspace.disk import DiskTree
from ...scanner.workspace.tree import Gap
from ...scanner.workspace.versions import CODE, as_committed, code_files
from ...store.errors import Misuse
from ...store.project import Project
from .baseline import graph_at, graphs_to_compare, tree_at
from .behaviour import changes
from .local import local_stamp
from .rescan import current
from .scanning import scanner_cache
from .turns import building


class Difference(NamedTuple):
    comparison: Comparison
    added: list[str]  # entry points
    removed: list[str]


class _Frozen:
    """A version that never reads the work tree, which will change. What was the same there has the same stamp."""

    def __init__(self, stamps: Mapping[str, str], gaps: Mapping[str, Gap], read: Callable[[str], bytes]) -> None:
        self.stamps, self.gaps, self._read = stamps, gaps, read

    def size(self, path: str) -> int:
        return len(self._read(path))

    def read(self, path: str) -> bytes:
        return self._read(path)

    def committed(self, path: str) -> bytes | None:
        return None


class Comparer:
    def __init__(self, project: Project, commit: str | None) -> None:
        """With no commit, the earlier version is the code as it is now."""
        self._project, self.commit = project, commit
        disk = DiskTree(project.root)
        if commit:
            tree = tree_at(project, commit)
            self.old = _Frozen(as_committed(disk, tree).stamps, tree.gaps, tree.read)
        else:
            files = {path: disk.read(path) for path in code_files(disk)}
            self.old = _Frozen(disk.stamps, disk.gaps, lambda path: files.get(path, b""))
        self._latest: tuple[Mapping[str, str], Difference] | None = None

    def compare(self, disk: DiskTree) -> Difference:
        if self.commit and local_stamp(self._project):
            return self._compared_locally(self.commit)
        if not self._latest or self._latest[0] != disk.stamps:
            with building, collector_paused():
                self._latest = disk.stamps, with_room(lambda: self._compared(disk))
        return self._latest[1]

    def _compared(self, disk: DiskTree) -> Difference:
        was, now = self.old.stamps, disk.stamps
        if all(was.get(path) == now.get(path) for path in {**was, **now} if path.endswith(CODE)):
            return Difference(Comparison(), [], [])
        reach, old, new = self._reach, self._followed, Behaviours(disk, Borrowed(scanner_cache(self._project)))
        ids = ({id for id, contract in each.contracts.items() if not contract.test_only} for each in (old, new))
        settled = self._untouched(disk, new)
        fresh = compare_with_additions(old, new, new.contracts.keys() - settled, reach) or Comparison()
        kept = [each for each in self._latest[1].comparison.changes if each.function in settled] if self._latest else []
        return _difference(Comparison(sorted(kept + fresh.changes, key=lambda each: each.function), fresh.unread), *ids)

    def _untouched(self, disk: DiskTree, new: Behaviours) -> set[str]:
        """The entry points whose crates are as at the last comparison. A long branch need not be followed again."""
        if not self._latest or self._latest[1].comparison.unread or self._latest[0].keys() != disk.stamps.keys():
            return set()
        saved = [path for path, stamp in self._latest[0].items() if path.endswith(CODE) and stamp != disk.stamps[path]]
        if not all(path.endswith(".rs") for path in saved):
            return set()
        surveys = (*self._followed.surveys.items(), *new.surveys.items())
        touched = {folder for folder, survey in surveys if any(path in survey.files for path in saved)}
        return {id for id, contract in new.contracts.items() if contract.folder not in touched}

    def _compared_locally(self, commit: str) -> Difference:
        """Through macros and downloaded dependencies."""
        graphs = graphs_to_compare(self._project, commit, current(self._project).graph)
        ids = ({node.id for node in graph.of_kind(FunctionNode)} for graph in graphs)
        return _difference(changes(self._project, commit), *ids)

    @cached_property
    def _followed(self) -> Behaviours:
        return Behaviours(self.old, Borrowed(scanner_cache(self._project)))

    @cached_property
    def _reach(self) -> Reach | None:
        """Of the earlier version, so that no scan has to end first."""
        with suppress(Misuse):  # a file of that commit does not parse
            if self.commit:
                return OLD, graph_at(self._project, self.commit).routines
        return None


def _difference(comparison: Comparison, before: set[str], after: set[str]) -> Difference:
    return Difference(comparison, sorted(after - before), [] if comparison.unread else sorted(before - after))
