"""When each note was first committed. Every clone agrees on that, and no tracked file has to say it."""

from datetime import UTC, datetime

from ...base import git
from .. import cached
from ..project import VAULT, Project

_CACHE = "note-dates"


def first_committed(project: Project) -> dict[str, str]:
    """By the note's path from the project's root. Empty without git."""
    head = git.head(project.root)
    if head is None:
        return {}
    cached_at, dates = cached.load(project, _CACHE) or (None, dict[str, str]())
    if cached_at != head:
        try:
            dates = _from_log(project, head)
        except git.GitError:
            return {}
        cached.save(project, _CACHE, (head, dates))
    return dates


def _from_log(project: Project, head: str) -> dict[str, str]:
    added = "--diff-filter=A", "--no-renames", "--root", "--name-only", "--relative"
    log = git.run(project.root, "log", "--no-show-signature", "--format=%x00%ct", *added, head, "--", f"{VAULT}/notes")
    dates: dict[str, str] = {}
    for commit in log.decode(errors="replace").split("\0")[1:]:  # newest first, so the oldest stays
        seconds, *paths = commit.split("\n")
        if seconds.isdecimal() and len(seconds) < 11:
            date = f"{datetime.fromtimestamp(int(seconds), UTC):%Y-%m-%dT%H:%M:%S}.000Z"
            dates |= dict.fromkeys(filter(None, paths), date)
    return dates
