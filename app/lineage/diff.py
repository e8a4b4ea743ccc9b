"""What differs between a commit and the work tree, or between two commits."""

import hashlib
from dataclasses import replace

from ...scanner.model import Graph
from ...scanner.workspace.commit import CommitTree, UnknownRef
from ...scanner.workspace.disk import DiskTree
from ...scanner.workspace.git import run_git
from ...scanner.workspace.tree import SourceTree, decode
from ...store.errors import Misuse
from ...store.lineage.change import Change
from ...store.lineage.features import read_features
from ...store.lineage.nodes import feature_graph
from ...store.project import Project
from ...store.snapshot import Snapshot
from ..chain.baseline import graph_at
from ..rescan import current
from .refs import sides


def diff(project: Project, ref: str = "HEAD") -> Change:
    """From where the two sides parted, as a pull request is: what `ref` gained since then is not this change."""
    start, end = sides(ref)
    try:
        old, new = (CommitTree(project.root, name or "HEAD") for name in (start, end))
        parted = (run_git(project.root, "merge-base", old.commit, new.commit) or b"").decode().strip()
        old = CommitTree(project.root, parted) if parted not in ("", old.commit) else old
        files = _changed(old, new if end else DiskTree(project.root))
    except UnknownRef as error:
        raise Misuse(str(error)) from error
    after = _at(project, new.commit) if end else current(project)
    return Change(old.commit, _at(project, old.commit), after, files)


def _at(project: Project, commit: str) -> Snapshot:
    """A commit's code, with today's features and deployments."""
    graph = graph_at(project, commit)
    graph.merge(replace(feature_graph(Snapshot(project, graph), read_features(project)[0]), problems=[]))
    graph.merge(Graph({node.id: node for node in current(project).of_kind("deployment")}))
    return Snapshot(project, graph)


def _changed(old: CommitTree, new: SourceTree) -> list[str]:
    """`git diff` would run the filters that a repository names."""
    both = old.stamps.keys() & new.stamps.keys()
    edited = (path for path in both if old.stamps[path] != new.stamps[path] and _differs(old, new, path))
    return sorted({*edited, *(old.stamps.keys() ^ new.stamps.keys())})


def _differs(old: CommitTree, new: SourceTree, path: str) -> bool:
    was, now = old.read(path), new.read(path)
    if was == now or isinstance(new, CommitTree):
        return was != now
    if was.startswith(b"version https://git-lfs"):
        return hashlib.sha256(now).hexdigest().encode() not in was
    return b"\0" in was or decode(was) != decode(now)  # a checkout may change line ends
