"""What differs between a commit and the work tree, or between two commits."""

import hashlib
from dataclasses import replace

from ...base import git
from ...scanner.model import Graph
from ...scanner.workspace.absent import gap_over
from ...scanner.workspace.commit import CommitTree, UnknownRef, commit_of
from ...scanner.workspace.disk import DiskTree
from ...scanner.workspace.tree import SourceTree, decode
from ...store.errors import Misuse
from ...store.lineage.change import Change
from ...store.lineage.features import read_features
from ...store.lineage.nodes import feature_graph
from ...store.project import Project
from ...store.snapshot import Snapshot
from ..chain.baseline import graph_at
from ..rescan import current
from .refs import git_failure, merge_base, sides


def diff(project: Project, ref: str = "HEAD") -> Change:
    """From where the two sides parted, as a pull request is: what `ref` gained since then is not this change."""
    start, end = sides(ref)
    try:
        first, last = (commit_of(project.root, name or "HEAD") for name in (start, end))
        old = CommitTree(project.root, merge_base(project.root, first, end))
        files = _changed(old, CommitTree(project.root, last)) if end else _changed_on_disk(project, old, last)
    except UnknownRef as error:
        raise Misuse(str(error)) from error
    except git.GitError as error:
        raise git_failure(error) from error
    after = _at(project, last) if end else current(project)
    return Change(old.commit, _at(project, old.commit, _absent_from(old, after.graph)), after, files)


def _at(project: Project, commit: str, assumed: Graph | None = None) -> Snapshot:
    """A commit's code, with today's features and deployments."""
    graph = graph_at(project, commit)
    graph.merge(assumed or Graph())
    graph.merge(replace(feature_graph(Snapshot(project, graph), read_features(project)[0]), problems=[]))
    graph.merge(Graph({node.id: node for node in current(project).of_kind("deployment")}))
    return Snapshot(project, graph)


def _absent_from(old: CommitTree, now: Graph) -> Graph:
    """The last good facts of code that neither side shows, which would otherwise seem to be new."""
    stale = (node for node in now.nodes.values() if node.data.get("stale"))
    nodes = {node.id: node for node in stale if gap_over(old, node.path or "")}
    return Graph(nodes, [edge for edge in now.edges if edge.source in nodes and edge.target in nodes])


def _changed_on_disk(project: Project, old: CommitTree, head: str) -> list[str]:
    """What a sparse checkout leaves out is not deleted: it is as `head` has it."""
    files = set(_changed(old, DiskTree(project.root)))
    if absent := git.left_out(project.root):
        files = (files - absent) | absent.intersection(git.changed_between(project.root, old.commit, head))
    return sorted(files)


def _changed(old: CommitTree, new: SourceTree) -> list[str]:
    """`git diff` would run the filters that a repository names."""
    both = old.stamps.keys() & new.stamps.keys()
    edited = (path for path in both if old.stamps[path] != new.stamps[path] and _differs(old, new, path))
    return sorted({*edited, *(old.stamps.keys() ^ new.stamps.keys())})


def _differs(old: CommitTree, new: SourceTree, path: str) -> bool:
    if isinstance(new, CommitTree):
        return True  # the stamps of two commits are their files' ids
    if git.is_blob_of(old.stamps[path], now := new.read(path)):
        return False
    was = old.read(path)
    if was.startswith(b"version https://git-lfs"):
        return hashlib.sha256(now).hexdigest().encode() not in was
    return b"\0" in was or decode(was) != decode(now)  # a checkout may change line ends
