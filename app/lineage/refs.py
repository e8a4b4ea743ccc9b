"""What a REF on the command line compares."""

from pathlib import Path

from ...base import git
from ...store.errors import Misuse


def sides(ref: str) -> tuple[str, str | None]:
    """The two commits of `A..B` or `A...B`. A lone ref has no second: that side is the work tree."""
    start, is_range, end = ref.replace("...", "..").partition("..")
    return start or "HEAD", (end or "HEAD") if is_range else None


def merge_base(root: Path, ref: str, end: str | None = None) -> str:
    """Where `end`, or the work tree, parted from `ref`: what `ref` gained since is no part of a change.

    It is `ref` itself if that is an ancestor, or if this clone has no history that the two share.
    """
    try:
        tip = git.resolve(root, ref) if git.top_level(root) else None
        # During a merge, the work tree already holds the other branch.
        heads = [git.resolve(root, name) for name in ([end] if end else ["HEAD", "MERGE_HEAD"])] if tip else []
        base = git.merge_base(root, tip, *filter(None, heads)) if tip and any(heads) else None
    except git.GitError as error:
        raise git_failure(error) from error
    return base if base and base != tip else ref


def upgrade_base(root: Path, ref: str) -> str:
    """A tag names a release, and an upgrade starts from all of it, a fix that was never merged included."""
    base = merge_base(root, ref)
    return (
        ref
        if base != ref and git.resolve(root, f"refs/tags/{ref.removeprefix('refs/').removeprefix('tags/')}")
        else base
    )


def git_failure(error: git.GitError) -> Misuse:
    return Misuse(f"Git could not say what changed: {error}. See whether `git status` works.")
