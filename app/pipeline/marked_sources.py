"""The sources as they were when an anchor was marked: kept in the user's cache, or else found in git."""

from collections.abc import Iterator

from ...base import git
from ...scanner.workspace.disk import DiskTree
from ...scanner.workspace.tree import SourceTree
from ...store import cached
from ...store.memory.code import Marked
from ...store.project import Project
from .kept_sources import forget_sources, keep_sources, kept_sources

_FILE, _MOST_VERSIONS = "anchor-sources", 16
_LATER_COMMITS = 2


def keep_marked(project: Project, sources: str, does: str) -> None:
    """`sources` names the present state of the code, and `does` is what a mark has of it."""
    kept: dict[str, list[str]] = cached.load(project, _FILE) or {}
    if any(does in each for each in kept.values()):
        return
    if sources not in kept:
        keep_sources(project, _name(sources))
    kept.setdefault(sources, []).append(does)
    for oldest in list(kept)[:-_MOST_VERSIONS]:
        forget_sources(project, _name(oldest))
        del kept[oldest]
    cached.save(project, _FILE, kept)


def marked_versions(project: Project, disk: DiskTree, marked: Marked) -> Iterator[tuple[str, SourceTree]]:
    """Those that may be the one, by name, the likeliest first. The caller holds each against the mark."""
    from ...scanner.workspace.commit import UnknownRef
    from ...scanner.workspace.versions import as_committed
    from .baseline import tree_at

    kept: dict[str, list[str]] = cached.load(project, _FILE) or {}
    for sources, marks in kept.items():
        if marked.mark.get("does") in marks and (version := kept_sources(project, _name(sources), disk)):
            yield sources, version
    for commit in dict.fromkeys(_commits(project, marked)) if project.git_root else ():
        try:
            yield commit, as_committed(disk, tree_at(project, commit))
        except UnknownRef:
            continue


def _commits(project: Project, marked: Marked) -> list[str]:
    """The one that brought a shared event, and those around the time, since the code may not have been committed."""

    def listed(*words: str) -> list[str]:
        return git.run(project.root, "rev-list", *words).decode().split()

    if not (event := marked.event()):
        return []
    brought = listed("HEAD", "--", f"{project.vault.name}/*{event.id}*")[-1:] if event.shared else []
    before = listed("-1", f"--before={event.at}", "HEAD")
    after = listed("--reverse", f"--since={event.at}", "HEAD", "--", "*.rs")[:_LATER_COMMITS]
    return [*brought, *before, *after]


def _name(sources: str) -> str:
    return f"anchors {sources}"
