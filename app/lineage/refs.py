"""What a REF on the command line compares."""

from ...base.git import GitError
from ...store.errors import Misuse


def sides(ref: str) -> tuple[str, str | None]:
    """The two commits of `A..B` or `A...B`. A lone ref has no second: that side is the work tree."""
    start, is_range, end = ref.replace("...", "..").partition("..")
    return start or "HEAD", (end or "HEAD") if is_range else None


def git_failure(error: GitError) -> Misuse:
    return Misuse(f"Git could not say what changed: {error}. See whether `git status` works.")
