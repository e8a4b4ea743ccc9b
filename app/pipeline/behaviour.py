"""How behaviour differs between two versions of a project, and what can be kept of it for later."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

from ...base import git
from ...base.collector import collector_paused
from ...scanner.cache import Borrowed
from ...scanner.model import Routine
from ...scanner.model.changes import Comparison, Pin, Standing
from ...scanner.model.traces import TraceStep
from ...scanner.workspace.commit import CommitTree, UnknownRef
from ...scanner.workspace.disk import DiskTree
from ...scanner.workspace.tree import MAX_FILE_BYTES, SourceTree
from ...store import cached
from ...store.errors import Misuse
from ...store.project import Project
from .baseline import tree_at
from .local import are_alike, local_for, local_stamp
from .rescan import building, current
from .scanning import scanner_cache, sources_key
from .tracing import followed

if TYPE_CHECKING:
    from ...scanner.behaviour import Behaviour
    from ...scanner.diff.versions import Reach

Result = TypeVar("Result")
_CODE = (".rs", ".toml", "Cargo.lock")


def changes(project: Project, old: str, new: str | None = None, *, only: Collection[str] | None = None) -> Comparison:
    """From the commit `old` to the commit `new`, or to the work tree. `only` names the entry points to look at."""
    disk = DiskTree(project.root)
    try:
        before = _commit(project, old, disk)
        if new:
            return _compared(project, before, _commit(project, new, disk), only, None)
        return _compared(project, before, disk, only, lambda: current(project).routines)
    except UnknownRef as error:
        raise Misuse(str(error)) from error


def keep_sources(project: Project, name: str) -> None:
    """Keeps the code as it is now in the user's cache, in place of what that name held. It needs no scan."""
    disk = DiskTree(project.root)
    cached.save(project, _kept(name), {path: disk.read(path) for path in _code_files(disk)})


def changes_since_kept(project: Project, name: str) -> Comparison | None:
    """From what `keep_sources` kept to the work tree. None if nothing is kept under that name."""
    files: dict[str, bytes] | None = cached.load(project, _kept(name))
    if files is None:
        return None
    disk = DiskTree(project.root)
    added = _code_files(disk) - files.keys()
    stamps = {path: stamp for path, stamp in disk.stamps.items() if path not in added}
    stamps |= {path: "kept" for path, was in files.items() if path not in stamps or disk.read(path) != was}
    before = _Version(disk, stamps, files.__getitem__)
    return _compared(project, before, disk, None, lambda: current(project).routines)


def forget_sources(project: Project, name: str) -> None:
    cached.remove(project, _kept(name))


def fingerprints(project: Project, ids: Sequence[str]) -> dict[str, str]:
    """A digest of what each entry point does now. One whose source is not here has none."""

    def compute(behaviour: "Behaviour") -> str:
        from ...scanner.diff.pins import fingerprint

        return fingerprint(behaviour)

    key = sources_key(DiskTree(project.root))
    kept = cached.load(project, "fingerprints")
    found: dict[str, str | None] = kept[1] if kept and kept[0] == key else {}
    if missing := [id for id in ids if id not in found]:
        found |= dict.fromkeys(missing) | _of_each(project, missing, compute)
        cached.save(project, "fingerprints", (key, found))
    return {id: digest for id in ids if (digest := found[id])}


def pin(project: Project, function_id: str, step: TraceStep) -> list[Pin]:
    """Empty for a step that does nothing by itself, such as a read or a branch, and for one of another contract."""
    from ...scanner.diff.pins import pins

    return _of_each(project, [function_id], lambda each: pins(each, step.kind, step.sites)).get(function_id, [])


def standings(project: Project, pinned: Mapping[str, Sequence[Pin]]) -> dict[str, list[Standing]]:
    """By entry point, what became of each of its pins. One that is no longer there is left out."""
    from ...scanner.diff import pins

    return _of_each(project, pinned, lambda each: pins.standings(each, pinned[each.id]))


def _of_each(project: Project, ids: Iterable[str], work: Callable[["Behaviour"], Result]) -> dict[str, Result]:
    from ...scanner.stack import with_room

    with building, collector_paused():
        known = followed(project, DiskTree(project.root))
        return with_room(lambda: {id: work(known[id]) for id in ids if id in known})


def _compared(
    project: Project,
    old: SourceTree,
    new: SourceTree,
    only: Collection[str] | None,
    routines: Callable[[], Iterable[Routine]] | None,
) -> Comparison:
    """`routines` are those of the new version."""
    if all(
        old.stamps.get(path) == new.stamps.get(path) for path in {**old.stamps, **new.stamps} if path.endswith(_CODE)
    ):
        return Comparison()
    from ...scanner.diff.edits import NEW
    from ...scanner.diff.versions import compare_trees

    with building, collector_paused():
        reach = (NEW, routines()) if routines and only is None else None
        if local_stamp(project):
            if comparison := _compared_locally(project, old, new, only, reach):
                return comparison
            reach = None
        return compare_trees(old, new, Borrowed(scanner_cache(project)), only=only, reach=reach)


def _compared_locally(
    project: Project, old: SourceTree, new: SourceTree, only: Collection[str] | None, reach: "Reach | None"
) -> Comparison | None:
    """Through macros and downloaded dependencies. None unless this machine sees both versions equally well."""
    from ...scanner.behaviour import Behaviours
    from ...scanner.diff.versions import compare_with_additions
    from ...scanner.stack import with_room

    sides = [(tree, local_for(project, tree)) for tree in (old, new)]
    if not are_alike(sides[0][1], sides[1][1]):
        return None

    def compare() -> Comparison | None:
        before, after = (Behaviours(tree, Borrowed(local.cache(project)), local.additions) for tree, local in sides)
        return compare_with_additions(before, after, only, reach)

    return with_room(compare)


class _Version:
    """Another version of the work tree. A file that is the same keeps its stamp, so the cache serves it."""

    def __init__(self, disk: DiskTree, stamps: Mapping[str, str], read: Callable[[str], bytes]) -> None:
        self._disk, self._read = disk, read
        self.stamps, self.gaps = dict(sorted(stamps.items())), disk.gaps

    def size(self, path: str) -> int:
        return self._disk.size(path) if self._is_on_disk(path) else len(self._read(path))

    def read(self, path: str) -> bytes:
        return self._disk.read(path) if self._is_on_disk(path) else self._read(path)

    def committed(self, path: str) -> bytes | None:
        return None

    def _is_on_disk(self, path: str) -> bool:
        return self.stamps.get(path) == self._disk.stamps.get(path)


def _commit(project: Project, ref: str, disk: DiskTree) -> SourceTree:
    tree: CommitTree = tree_at(project, ref)
    same = (
        path for path in _code_files(disk) if path in tree.stamps and git.is_blob_of(tree.stamps[path], disk.read(path))
    )
    return _Version(disk, tree.stamps | {path: disk.stamps[path] for path in same}, tree.read)


def _code_files(disk: DiskTree) -> set[str]:
    return {path for path in disk.stamps if path.endswith(_CODE) and disk.size(path) <= MAX_FILE_BYTES}


def _kept(name: str) -> str:
    return f"sources-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:16]}"
