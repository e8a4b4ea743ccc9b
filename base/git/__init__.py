"""All access to git. The `git` program does the work, so every kind of repository that it opens works here.

A repository is untrusted: no command that its configuration names is run. A failure raises `GitError`.
"""

from .exclude import exclude
from .layout import branch, common_dir, git_dir, head, head_files, is_linked_worktree, is_shallow, is_submodule
from .objects import Entry, Objects, is_blob_of
from .program import GitError, call, run, top_level
from .queries import (
    changed_between,
    committed,
    config,
    from_other_worktree,
    is_ignored,
    left_out,
    merge_base,
    only_committed_since,
    renames,
    resolve,
    tracked_files,
    uncommitted,
)

__all__ = [
    "Entry",
    "GitError",
    "Objects",
    "branch",
    "call",
    "changed_between",
    "committed",
    "common_dir",
    "config",
    "exclude",
    "from_other_worktree",
    "git_dir",
    "head",
    "head_files",
    "is_blob_of",
    "is_ignored",
    "is_linked_worktree",
    "is_shallow",
    "is_submodule",
    "left_out",
    "merge_base",
    "only_committed_since",
    "renames",
    "resolve",
    "run",
    "top_level",
    "tracked_files",
    "uncommitted",
]
