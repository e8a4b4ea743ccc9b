"""How behaviour differs between two versions of a project, and what can be kept of it for later."""

from collections.abc import Callable, Collection, Generator, Iterable
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

from ...base.collector import collector_paused
from ...scanner.cache import Borrowed
from ...scanner.model.changes import NEW, OLD, Comparison, Pin
from ...scanner.model.traces import TraceStep
from ...scanner.parallel import in_background
from ...scanner.workspace.commit import UnknownRef
from ...scanner.workspace.disk import DiskTree
from ...scanner.workspace.tree import SourceTree
from ...scanner.workspace.versions import CODE, as_committed
from ...store.errors import Misuse
from ...store.project import Project
from .baseline import graph_at, tree_at
from .following import followed
from .kept_sources import kept_sources
from .local import are_alike, local_for, local_stamp, sight_stamp
from .rescan import current
from .scanning import scanner_cache
from .stamps import digest
from .turns import building

if TYPE_CHECKING:
    from ...scanner.behaviour import Behaviour
    from ...scanner.diff.versions import Reach

Result = TypeVar("Result")
_KEPT_COMPARISONS = 64


def changes(project: Project, old: str, new: str | None = None, *, only: Collection[str] | None = None) -> Comparison:
    """From the commit `old` to the commit `new`, or to the work tree. `only` names the entry points to look at."""
    return _between(project, old, new, only, None if new else lambda: (NEW, current(project).routines))


@contextmanager
def meanwhile(project: Project, old: str) -> Generator[Callable[[], Comparison]]:
    """`changes` from a commit to the work tree, on another core while this one scans. Call what it gives once."""
    if local_stamp(project):
        yield lambda: changes(project, old)
        return
    with building, collector_paused():
        routines = graph_at(project, old).routines  # before the scan, while the cache may still be of that commit
    import_module("...scanner.behaviour", __package__)  # both sides of the fork need it, so it is loaded once
    with in_background(lambda: _between(project, old, None, None, lambda: (OLD, routines))) as result:
        yield lambda: changes(project, old) if local_stamp(project) else result()


def _between(
    project: Project, old: str, new: str | None, only: Collection[str] | None, reach: "Callable[[], Reach] | None"
) -> Comparison:
    disk = DiskTree(project.root)
    try:
        commits = [tree_at(project, each) for each in (old, new) if each]
        before, after, *_ = *(as_committed(disk, each) for each in commits), disk
        name = repr([(each.commit, each.gaps) for each in commits]) if new else None
        return _compared(project, before, after, only, reach, name)
    except UnknownRef as error:
        raise Misuse(str(error)) from error


def changes_by(project: Project, commit: str, ids: Collection[str]) -> Comparison | None:
    """What one commit changed in these entry points. None unless it and its parent both have them and parse."""

    def work() -> Comparison | None:
        from ...scanner.behaviour import Behaviours
        from ...scanner.diff.versions import compare_with_additions

        disk, borrowed = DiskTree(project.root), Borrowed(scanner_cache(project))
        trees = [as_committed(disk, tree_at(project, each)) for each in (f"{commit}^", commit)]
        old, new = (Behaviours(tree, borrowed) for tree in trees)
        shared = [id for id in ids if id in old and id in new]
        seen = _compared_locally(project, trees[0], trees[1], shared, None) if shared and local_stamp(project) else None
        found = seen or (compare_with_additions(old, new, shared, None) if shared else None)
        is_whole = all(id in old for id in ids if id in new)
        return found if found and not found.unread and (found.changes or is_whole) else None

    from ...scanner.stack import with_room

    cache, key = scanner_cache(project), f"changes by {commit} {sorted(ids)} {sight_stamp(project)}"
    if (kept := cache.get(key)) is None:
        try:
            with building, collector_paused():
                cache.put(key, kept := [with_room(work)])
        except (UnknownRef, Misuse):  # the first commit, or the oldest of a shallow clone
            return None
    return kept[0]


def changes_since_kept(project: Project, name: str, *, only: Collection[str] | None = None) -> Comparison | None:
    """From what `keep_sources` kept to the work tree. None if nothing is kept under that name."""
    kept = kept_sources(project, name, disk := DiskTree(project.root))
    return kept and _compared(project, kept, disk, only, lambda: (NEW, current(project).routines))


def pin(project: Project, function_id: str, step: TraceStep) -> list[Pin]:
    """Empty for a step that does nothing by itself, such as a read or a branch, and for one of another contract."""
    from ...scanner.diff.pins import pins

    return _of_each(project, [function_id], lambda each: pins(each, step.kind, step.sites)).get(function_id, [])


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
    reach: "Callable[[], Reach] | None",
    name: str | None = None,
) -> Comparison:
    """The result is kept by the `name` of the two versions, or else by their stamps."""
    if all(
        old.stamps.get(path) == new.stamps.get(path) for path in {**old.stamps, **new.stamps} if path.endswith(CODE)
    ):
        return Comparison()
    with building, collector_paused():
        cache, key = (
            scanner_cache(project),
            digest([name or repr([old.stamps, new.stamps]), repr(only and sorted(only)), sight_stamp(project)]),
        )
        kept: dict[str, Comparison] = cache.get("comparisons") or {}
        if key not in kept:
            kept[key] = _compared_afresh(project, old, new, only, reach() if reach and only is None else None)
            cache.put("comparisons", dict(list(kept.items())[-_KEPT_COMPARISONS:]))
        return kept[key]


def _compared_afresh(
    project: Project, old: SourceTree, new: SourceTree, only: Collection[str] | None, reach: "Reach | None"
) -> Comparison:
    from ...scanner.diff.versions import compare_trees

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
