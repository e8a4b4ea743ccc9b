"""Where a file is now: under a new name, or in another worktree of the repository."""

import os
from pathlib import Path

from .layout import common_dir
from .program import run, top_level

_RENAMES = ("-z", "--name-status", "--find-renames", "--diff-filter=R", "--relative", "--no-ext-diff", "--no-textconv")


def renames(folder: Path, since: str) -> list[tuple[str, str]]:
    """Old and new paths under `folder`, newest first: those that are staged, then those committed from that time on."""
    output = run(folder, "diff-index", "--cached", *_RENAMES, "HEAD", "--")
    # A merge counts as one change, made when it was merged.
    commits = "--first-parent", "-m", f"--since={since}"
    output += run(folder, "log", "--no-show-signature", "--format=", *commits, *_RENAMES, "HEAD", "--")
    fields = [each for each in os.fsdecode(output).split("\0") if each.strip()]
    return list(zip(fields[1::3], fields[2::3], strict=True))


def from_other_worktree(folder: Path, path: Path) -> str | None:
    """If `path` is inside `folder` as another worktree has it, its path from there. It need not exist."""
    top, path = top_level(folder), Path(os.path.realpath(path))
    for other in path.parents:
        if top is None or other == top:
            break
        if os.path.exists(other / ".git") and (common := common_dir(other)) and common == common_dir(top):
            there = other / folder.relative_to(top)
            return path.relative_to(there).as_posix() if there in path.parents else None
    return None
