"""The second child process: after each save, tells what behaves differently from the base.

It needs no scan, so neither of the two waits for the other.
"""

import gc
import json
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ....base import git
from ....scanner.model.changes import Comparison
from ....scanner.workspace.commit import UnknownRef
from ....scanner.workspace.disk import DiskTree
from ....store.errors import Misuse
from ....store.locate import open_project
from ....store.project import Project
from ...pipeline.comparer import Comparer
from ..lineage.bases import HEAD, Base, commit_for
from ..lineage.behaviour import judged
from ..lineage.excerpts import Excerpts
from .file_watch import Concern, FileWatch
from .job_queue import JobQueue
from .pipe import serve
from .updates import Compared, Comparing, Failed, Update, reporting


class Reviewer:
    def __init__(self, project: Project, send: Callable[[Update], None], base: Base) -> None:
        self._project, self._send, self._base = project, send, base
        self._jobs = JobQueue()
        self._files = FileWatch(project, self._changed, lambda message: send(Failed(message)))
        self._comparer: Comparer | None = None
        self._last: Compared | None = None

    def run(self) -> None:
        self._files.follow()
        self._jobs.add("scan")
        while True:
            is_head_start, base = "prepare" in self._jobs.take(), self._base
            self._send(Comparing())
            gc.disable()  # until the screen has the result
            if is_head_start:
                with suppress(Exception):  # half a save may raise anything, and the next pass reports what stays
                    self._compare(base)
                continue
            with reporting(lambda failed, base=base: self._send(Compared(base, failure=failed.message))):
                self._last = self._compare(base)
                self._send(self._last)
            gc.enable()
            if self._files.follow():
                self._jobs.add("scan")

    def ask(self, line: str) -> None:
        job, _, base = line.strip().partition(" ")
        if job == "base":
            self._base = Base(*json.loads(base))
        self._jobs.add("scan")

    def _changed(self, concern: Concern) -> None:
        if concern == "sources":
            self._jobs.note_save()

    def _compare(self, base: Base) -> Compared:
        project, commit = self._project, self._commit(base)
        try:
            if not self._comparer or self._comparer.commit != commit:
                self._comparer = Comparer(project, commit)
            disk = DiskTree(project.root)
            comparison, added, removed = self._comparer.compare(disk)
            excerpts = Excerpts(self._comparer.old, disk)
            hunks = {cause.changes[0].id: excerpts.of(cause) for cause in comparison.causes}
        except UnknownRef as error:
            raise Misuse(str(error)) from error
        if comparison.unread and self._last and self._last.commit == commit:  # a typo must not mend a lost protection
            found = {each.id for each in comparison.changes}
            earlier = [each for each in self._last.review.comparison.changes if each.id not in found]
            comparison = Comparison(comparison.changes + earlier, comparison.unread)
            hunks, removed = {**self._last.hunks, **hunks}, self._last.removed
        return Compared(base, commit, judged(project, comparison, commit or "HEAD"), hunks, added, removed)

    def _commit(self, base: Base) -> str | None:
        """None without git, and before the first commit."""
        root = self._project.root
        return None if base == HEAD and not (git.top_level(root) and git.head(root)) else commit_for(root, base)


if __name__ == "__main__":
    serve(lambda send: Reviewer(open_project(Path(sys.argv[1])), send, Base(*json.loads(sys.argv[2]))))
