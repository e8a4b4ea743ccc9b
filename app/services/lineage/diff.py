"""What differs between a commit and the work tree, or between two commits, as a REF on the command line names them."""

import hashlib
from dataclasses import replace
from pathlib import Path

from ....base import git
from ....base.text import decode
from ....scanner.model import DeploymentNode, Graph
from ....scanner.workspace.absent import gap_over
from ....scanner.workspace.commit import CommitTree, UnknownRef, commit_of
from ....scanner.workspace.disk import DiskTree
from ....scanner.workspace.tree import SourceTree
from ....scanner.workspace.visibility import is_skipped_file, is_skipped_folder
from ....store.errors import Misuse
from ....store.lineage.change import Change
from ....store.lineage.features import read_features
from ....store.lineage.nodes import feature_graph
from ....store.project import Project
from ....store.snapshot import Snapshot
from ...pipeline.baseline import graphs_to_compare
from ...pipeline.rescan import current


def diff(project: Project, ref: str = "HEAD") -> Change:
    """The change since the merge base, as a pull request shows it."""
    start, end = sides(ref)
    try:
        last = commit_of(project.root, end or "HEAD")
        old = CommitTree(project.root, merge_base(project.root, start, end))
        files = _changed(old, CommitTree(project.root, last)) if end else _changed_on_disk(project, old, last)
    except UnknownRef as error:
        raise Misuse(str(error)) from error
    except git.GitError as error:
        raise _git_failure(error) from error
    now = current(project)
    before, later = graphs_to_compare(project, old.commit, last if end else now.graph)
    after = now if later is now.graph else _snapshot(project, later)
    return Change(old.commit, _snapshot(project, before, _absent_from(old, after.graph)), after, files)


def _snapshot(project: Project, graph: Graph, assumed: Graph | None = None) -> Snapshot:
    """One version's code, with today's features and deployments."""
    graph.merge(assumed or Graph())
    graph.merge(replace(feature_graph(Snapshot(project, graph), read_features(project)[0]), problems=[]))
    graph.merge(Graph({node.id: node for node in current(project).of_kind(DeploymentNode)}))
    return Snapshot(project, graph)


def _absent_from(old: CommitTree, now: Graph) -> Graph:
    """The last good facts of code that neither side shows, which would otherwise seem to be new."""
    stale = (node for node in now.nodes.values() if node.stale)
    nodes = {node.id: node for node in stale if gap_over(old, node.path or "")}
    return Graph(nodes, [edge for edge in now.edges if edge.source in nodes and edge.target in nodes])


def _changed_on_disk(project: Project, old: CommitTree, head: str) -> list[str]:
    """What a sparse checkout leaves out is not deleted: it is as `head` has it."""
    files = set(_changed(old, DiskTree(project.root)))
    if absent := git.left_out(project.root):
        files = (files - absent) | absent.intersection(git.changed_between(project.root, old.commit, head))
    return sorted(files)


def _changed(old: CommitTree, new: SourceTree) -> list[str]:
    """Not `git diff`, which would run the filter programs that a repository names."""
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


def sides(ref: str) -> tuple[str, str | None]:
    """The two commits of `A..B` or `A...B`. A lone ref has no second: that side is the work tree."""
    start, is_range, end = ref.replace("...", "..").partition("..")
    return start or "HEAD", (end or "HEAD") if is_range else None


def merge_base(root: Path, ref: str, end: str | None = None) -> str:
    """Of `ref` and `end` (or the work tree). It is `ref` itself if that is an ancestor, or they share no history."""
    try:
        if not (git.top_level(root) and (tip := git.resolve(root, ref))):
            return ref
        # During a merge, the work tree already holds the other branch.
        heads = [git.resolve(root, name) for name in ([end] if end else ["HEAD", "MERGE_HEAD"])]
        base = git.merge_base(root, tip, *filter(None, heads)) if any(heads) else None
        if heads[0] and not base and _needs_more_history(root, ref, tip, heads[0]):
            way_out = "Run `git fetch --unshallow`; in GitHub Actions, give the checkout `fetch-depth: 0`."
            raise Misuse(f"This clone is too shallow to tell where this branch left `{ref}`. {way_out}")
    except git.GitError as error:
        raise _git_failure(error) from error
    return base if base and base != tip else ref


def _needs_more_history(root: Path, ref: str, tip: str, head: str) -> bool:
    """Whether a shallow clone hides the merge base.

    A tag or a commit id needs none. Nor does a pull request's merge commit, which has `tip` as a parent.
    """
    if not git.is_shallow(root):
        return False
    is_branch = git.run(root, "rev-parse", "--symbolic-full-name", ref).startswith((b"refs/heads/", b"refs/remotes/"))
    headers = git.run(root, "cat-file", "commit", head).partition(b"\n\n")[0]
    return is_branch and f"parent {tip}".encode() not in headers.split(b"\n")


def upgrade_base(root: Path, ref: str) -> str:
    """The merge base, except for a tag: an upgrade starts from the whole release, with any fix never merged."""
    base = merge_base(root, ref)
    tag = f"refs/tags/{ref.removeprefix('refs/').removeprefix('tags/')}"
    return ref if base != ref and git.resolve(root, tag) else base


def _git_failure(error: git.GitError) -> Misuse:
    return Misuse(f"Git could not say what changed: {error}. See whether `git status` works.")


def diff_with_unscanned(project: Project, ref: str) -> tuple[Change, dict[str, bool]]:
    """`diff`, with the changed files that a scan never sees, such as `.env` and the vault: a rule may deny them.

    Those are also returned by themselves, each with whether the base had it. Files that git ignores are in no diff.
    """
    change, (_, end) = diff(project, ref), sides(ref)
    try:
        changed = git.changed_between(project.root, change.base, end or "HEAD")
        if not end:
            changed = git.uncommitted(project.root) | changed
    except git.GitError as error:
        raise _git_failure(error) from error
    unscanned = {path: was_there for path, was_there in sorted(changed.items()) if _is_unscanned(project, path)}
    return replace(change, files=sorted({*change.files, *unscanned})), unscanned


def _is_unscanned(project: Project, path: str) -> bool:
    parts = path.split("/")
    folders = ("/".join(parts[:depth]) for depth in range(1, len(parts)))
    skipped = any(is_skipped_folder(folder, lambda name: (project.root / name).exists()) for folder in folders)
    return skipped or is_skipped_file(path) or (project.root / path).is_symlink()
