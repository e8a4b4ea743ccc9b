"""Git's state, added when read."""

from functools import cached_property
from typing import Any, NamedTuple

from ...base import git
from .. import cached
from ..project import Project

COMMITS = 15


class Commit(NamedTuple):
    hash: str
    date: str
    author: str
    subject: str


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
            from ...base.secrets.redact import redact

            words = "log", "--no-show-signature", f"-{COMMITS}", "--format=%H%x00%cI%x00%an%x00%s", self.head, "--"
            try:
                log = git.run(self._project.root, *words).decode(errors="replace")
            except git.GitError:
                return []
            rows = [line.split("\0", 3) for line in log.split("\n") if line.count("\0") >= 3]
            rows = [[*row[:3], redact(row[3])] for row in rows]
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
