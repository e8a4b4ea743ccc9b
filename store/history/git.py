"""What git knows, added when read: the branch, the latest commits, and when each note was first committed."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, NamedTuple

from ...base import git
from .. import cached
from ..project import VAULT, Project
from ..text import shortened

COMMITS = 15
LONGEST_TITLE = 500  # characters
_CACHE = "note-dates"


class Commit(NamedTuple):
    hash: str
    date: str
    author: str
    subject: str


def short_title(title: str, clean: Callable[[str], str]) -> str:
    """Git's is a message's first paragraph, however long. It is cut after `clean`, which must see whole secrets."""
    return shortened(clean(title[: 20 * LONGEST_TITLE]), LONGEST_TITLE)


class GitState:
    """Everything is None or empty without git, and before the first commit."""

    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def branch(self) -> str | None:
        """None when detached."""
        return git.branch(self._project.root)

    @cached_property
    def head(self) -> str | None:
        return git.head(self._project.root)

    @cached_property
    def commits(self) -> list[Commit]:
        """The latest, newest first."""
        if self.head is None:
            return []
        key, rows = cached.load(self._project, "commits") or (None, ())
        if key != f"redacted {self.head}":
            from ...base.secrets.redact import redact  # not at the top: `resume` mostly finds the commits cached

            words = "log", "--no-show-signature", f"-{COMMITS}", "--format=%H%x00%cI%x00%an%x00%s", self.head, "--"
            try:
                log = git.run(self._project.root, *words).decode(errors="replace")
            except git.GitError:
                return []
            rows = [line.split("\0", 3) for line in log.split("\n") if line.count("\0") >= 3]
            rows = [[*row[:3], short_title(row[3], redact)] for row in rows]
            if rows:
                cached.save(self._project, "commits", (f"redacted {self.head}", rows))
        return [Commit(*row) for row in rows]

    @cached_property
    def dirty_files(self) -> int | None:
        """None when git cannot say."""
        try:
            return len(git.uncommitted(self._project.root))
        except git.GitError:
            return None

    def to_json(self) -> dict[str, Any]:
        date = self.commits[0].date if self.commits else None
        state = {"branch": self.branch, "head": self.head, "lastCommitDate": date, "dirtyFiles": self.dirty_files}
        return {name: value for name, value in state.items() if value is not None}


def first_committed(project: Project) -> dict[str, str]:
    """When each note was first committed. Every clone agrees on that, so no tracked file has to say it.

    By the note's path from the project's root. Empty without git.
    """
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
