"""Compares two source trees. Only the entry points that an edit can reach are followed."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from ..analysis.refresh import holds
from ..behaviour import Behaviours
from ..cache import Cache
from ..model import Routine
from ..model.changes import NEW, OLD, BehaviourChange, Comparison
from ..parallel import map_in_parallel
from ..soroban.results import Facts, Listed
from ..stack import with_room
from ..workspace.tree import SourceTree
from .edits import Edits, Hunk
from .entry import changes_between

_WORTH_WORKERS = 3  # entry points
_ONE_BATCH = 8  # entry points of a crate; a second worker has to read it again

Reach = tuple[int, Iterable[Routine]]  # a side, and the functions of that version's graph


def compare_trees(
    old: SourceTree,
    new: SourceTree,
    cache: Cache | None = None,
    *,
    only: Collection[str] | None = None,
    reach: Reach | None = None,
) -> Comparison:
    """A file must have the same stamp in both trees if it is the same. `reach` saves following all of a crate."""
    if not _edited_files(old, new):
        return Comparison()
    cache = cache or Cache()
    return with_room(lambda: _Versions(Behaviours(old, cache), Behaviours(new, cache)).compared(only, reach))


def compare_if_few(old: SourceTree, new: SourceTree, cache: Cache, most: int) -> Comparison | None:
    """On one core. None if more than `most` entry points would have to be followed."""

    def compare() -> Comparison | None:
        versions = _Versions(Behaviours(old, cache), Behaviours(new, cache))
        due = [pair for each in versions.due(None, None) for pair in each]
        return versions.comparison(versions.changes(due)) if len(due) <= most else None

    return with_room(compare)


def compare_with_additions(
    old: Behaviours, new: Behaviours, only: Collection[str] | None, reach: Reach | None
) -> Comparison | None:
    """None if a procedural macro gave no code on either side, where its steps would seem to come or go."""
    if not (old.is_expanded and new.is_expanded):
        return None
    comparison = _Versions(old, new).compared(only, reach)
    return comparison if old.is_expanded and new.is_expanded else None


def _edited_files(old: SourceTree, new: SourceTree) -> list[str]:
    files = (path for path in {**old.stamps, **new.stamps} if old.stamps.get(path) != new.stamps.get(path))
    return [path for path in files if path.endswith((".rs", ".toml"))]


def _likeness(change: BehaviourChange) -> object:
    return change.reason, change.lost, change.sites_before, change.sites_after


class _Versions:
    def __init__(self, old: Behaviours, new: Behaviours) -> None:
        self._versions, trees = (old, new), (old.sources.tree, new.sources.tree)
        self._files = _edited_files(*trees)
        self._edits = Edits(*trees, self._files)
        self._unread: set[str] = set()

    def compared(self, only: Collection[str] | None, reach: Reach | None) -> Comparison:
        jobs = self.due(only, reach)
        followed = [pair for each in jobs for pair in each]
        # A worker could not tell that a macro in a body gave no code.
        if len(followed) < _WORTH_WORKERS or self._versions[NEW].sources.additions.macro_crates:
            return self.comparison(self.changes(followed))
        batches = [batch for each in jobs for batch in ([each[::2], each[1::2]] if each[_ONE_BATCH:] else [each])]
        return self.comparison(each for _, some in map_in_parallel(self.changes, batches) for each in some)

    def comparison(self, changes: Iterable[BehaviourChange]) -> Comparison:
        return Comparison(sorted(changes, key=lambda each: each.function), sorted(self._unread))

    def due(self, only: Collection[str] | None, reach: Reach | None) -> list[list[tuple[str, str]]]:
        """The entry points to follow, crate by crate."""
        reached = None if reach is None else self._reached(*reach)
        pairs = [pair for pair in self._pairs() if only is None or pair[NEW] in only]
        jobs: list[list[tuple[str, str]]] = []
        for folders, same in self._by_crate(pairs).items():
            edited = self._edited_for(folders)
            if edited is None:
                continue
            is_all = self._is_built_differently(folders) or any(map(self._declares_differently, edited))
            if is_all or (edited and (reached is not None or not self._ran_none_of_it(folders))):
                jobs.append([each for each in same if is_all or self._may_differ(each, reached)])
        return jobs

    def _ran_none_of_it(self, folders: tuple[str, str]) -> bool:
        """The last scan's facts of the crate rest on no file that differs, as is usual after an edit to a library."""
        facts: Facts | None = self._versions[NEW].sources.cache.get(f"facts {folders[NEW]}")
        if facts is None or folders[OLD] != folders[NEW]:
            return False
        return all(holds(each.sources, facts, each.context) for each in self._versions)

    def _may_differ(self, pair: tuple[str, str], reached: set[str] | None) -> bool:
        """Without a graph to say what the edits reach, what the last scan has kept may show that they do not."""
        if reached is not None:
            return not reached.isdisjoint(pair)
        old, new = self._versions
        builds = {*old.builds(pair[OLD]), *new.builds(pair[NEW])}
        bases = ((old.basis(pair[OLD], each), new.basis(pair[NEW], each)) for each in builds)
        return any(one is None or one != other for one, other in bases)

    def _pairs(self) -> Iterator[tuple[str, str]]:
        """The ids of each entry point that both have. The only contract of a crate may have been renamed."""
        old, new = self._versions
        gone = {(each.folder, id.rpartition(".")[2]): id for id, each in old.contracts.items() if id not in new}
        for id, contract in new.contracts.items():
            earlier = id if id in old else gone.get((contract.folder, id.rpartition(".")[2]))
            if earlier and not contract.test_only and (earlier == id or self._is_renamed(old.contracts[earlier])):
                yield earlier, id

    def _is_renamed(self, contract: Listed) -> bool:
        return all(each.name != contract.name for each in self._versions[NEW].surveys[contract.folder].contracts)

    def _by_crate(self, pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, str], list[tuple[str, str]]]:
        old, new = self._versions
        crates: dict[tuple[str, str], list[tuple[str, str]]] = {}
        for pair in pairs:
            crates.setdefault((old.contracts[pair[OLD]].folder, new.contracts[pair[NEW]].folder), []).append(pair)
        return crates

    def _edited_for(self, folders: tuple[str, str]) -> list[str] | None:
        """The files whose code differs, of those that a crate is built from. None if one does not parse."""
        built_from = [version.surveys[folder].files for version, folder in zip(self._versions, folders, strict=True)]
        files = [path for path in self._files if any(path in each for each in built_from)]
        summaries = {
            path: [each.sources.summary(path) for each in self._versions if path in each.sources.tree.stamps]
            for path in files
        }
        if unread := {path for path, both in summaries.items() if any(each.problem for each in both)}:
            self._unread |= unread
            return None
        return [path for path, both in summaries.items() if len(both) < 2 or both[OLD].content != both[NEW].content]

    def _is_built_differently(self, folders: tuple[str, str]) -> bool:
        """Its manifest or that of a dependency says something else, other than a version or a description."""

        def manifests(version: Behaviours, folder: str) -> list[object]:
            folders = [folder]
            for each in folders:
                local = (one.folder for one in version.crates[each].dependencies if one.folder in version.crates)
                folders += [one for one in local if one not in folders]
            return [
                replace(version.crates[each], version=None, description=None, dev_dependencies=[]) for each in folders
            ]

        old, new = self._versions
        has_other_additions = old.sources.additions.stamp != new.sources.additions.stamp
        return has_other_additions or manifests(old, folders[OLD]) != manifests(new, folders[NEW])

    def _declares_differently(self, path: str) -> bool:
        """Then any function may mean something else. A constant may call a `const fn`."""
        if not all(path in each.sources.tree.stamps for each in self._versions):
            return True
        old, new = (each.sources for each in self._versions)
        return old.summary(path).shape != new.summary(path).shape or b"const fn" in new.tree.read(path)

    def _reached(self, side: int, routines: Iterable[Routine]) -> set[str]:
        edited = (each for each in routines if self._edits.hunks_within(side, each.path, each.line - 1, each.end_line))
        return {entry for each in edited for entry in each.reached_by}

    def changes(self, pairs: Iterable[tuple[str, str]]) -> list[BehaviourChange]:
        return [change for earlier, id in pairs for change in self._in_each_build(earlier, id)]

    def _in_each_build(self, earlier: str, id: str) -> Iterator[BehaviourChange]:
        """Also in those that only one version has code for. A change is told in the simplest build that has it."""
        old, new = self._versions
        builds = {*old.builds(earlier), *new.builds(id)}
        declarations, told = self._declarations(new.contracts[id]), set[object]()
        is_first = True
        for build in sorted(builds, key=lambda each: (len(each.names), each.names)):
            if (before := old.in_build(earlier, build)) and (after := new.in_build(id, build)):
                found = changes_between(before, after, self._edits, declarations)
                features = () if is_first else tuple(build.names)
                yield from (replace(each, features=features) for each in found if _likeness(each) not in told)
                told.update(map(_likeness, found))
                is_first = False

    def _declarations(self, contract: Listed) -> list[Hunk]:
        files = [path for path in self._files if path in self._versions[NEW].surveys[contract.folder].files]
        return [hunk for path in files if self._declares_differently(path) for hunk in self._edits.hunks_in(path)]
