"""Which session summary is the last one. Worktrees share a personal store, and each has its own work in hand."""

from ...base import git
from ..project import Project
from .model import Json, Memory
from .store import Memories

KIND = "session_summary"
_LOOKED_AT = 500


def place(project: Project) -> Json:
    """Front matter for a summary. A worktree goes by git's name for it, which is no local path."""
    if project.git_dir is None:
        return {}
    linked = {"worktree": project.git_dir.name} if project.git_dir != project.git_common_dir else {}
    return {"branch": git.branch(project.root) or "HEAD", **linked}


def last(memories: Memories) -> Memory | None:
    """Of this worktree and branch; else of this branch; else one that does not say where it was written."""
    here = place(memories.project)
    found = memories.listed(["active"], kind=KIND, newest=True, limit=_LOOKED_AT)
    found = [each for each in found if each.recalled and not (each.waiting or each.origin)]
    on_branch = [each for each in found if each.extra.get("branch") == here.get("branch")]
    own = [each for each in on_branch if each.extra.get("worktree") == here.get("worktree")]
    unplaced = [each for each in found if "branch" not in each.extra]
    return next(iter(own or (on_branch if here.get("branch") != "HEAD" else []) or unplaced), None)
