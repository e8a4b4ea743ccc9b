"""The child process that waits for saves, and scans one at a time."""

import gc
import json
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ....scanner.model import Node
from ....scanner.model.traces import Trace
from ....store.errors import Misuse
from ....store.history.changes import Window, since_last_look
from ....store.locate import open_project
from ....store.project import Project
from ....store.queries.traces.turned import functions_behind, turned_round
from ....store.snapshot import Snapshot
from ....store.vault import layout
from ....store.vault.config import Config
from ...pipeline.baseline import graph_at
from ...pipeline.looks import look
from ...pipeline.rescan import current, rescan
from ...pipeline.scanning import warm_up
from ...pipeline.tracing import traces
from ..lineage.bases import HEAD, Base, commit_for
from ..upgrades import upgrade_risks
from .file_watch import Concern, FileWatch
from .job_queue import JobQueue
from .memory_feed import MemoryFeed
from .pipe import serve
from .updates import ChainRead, Failed, Note, Scanned, Scanning, Settled, Traced, Update, reporting

PROGRESS_EVERY = 0.25
TRACES_AT_ONCE = 8
_LOOKS = {"look", "seen"}


class Worker:
    def __init__(self, project: Project, send: Callable[[Update], None], base: Base, *, picture_only: bool) -> None:
        self._base = base
        self._project, self._send, self._picture_only = project, send, picture_only
        self.jobs = JobQueue()
        self._memories = MemoryFeed(project, send)
        self._files = FileWatch(project, self._changed, lambda message: send(Failed(message)))
        self._sent_version: str | None = None
        self._told_at = self._head_start = 0.0
        self._to_trace: list[str] = []  # as they were asked for; only the last one is still wanted

    def run(self) -> None:
        self._files.follow()
        self._memories.start()
        self.jobs.add("scan")
        while True:
            jobs = self.jobs.take()
            gc.disable()  # until the screen has the result
            with reporting(self._send):
                if "prepare" in jobs:
                    self._prepare()
                    continue
                if jobs - {"trace"}:
                    self._scan(jobs - {"trace"})
                self._trace()
            gc.enable()
            if self._files.follow():
                self._changed("memories")

    def ask(self, line: str) -> None:
        job, _, argument = line.strip().partition(" ")
        if job == "trace":
            self._to_trace.append(json.loads(argument))
        elif job == "base":
            self._base, job = Base(*json.loads(argument)), "check"
        self.jobs.add(job)

    def _changed(self, concern: Concern) -> None:
        if concern == "sources":
            self.jobs.note_save()
        else:
            self._memories.memories_changed()
            self.jobs.add("check")  # runs are nodes, and notes list the shared memories

    def _prepare(self) -> None:
        """A head start. Neither the screen nor the history may see half a save."""
        self._send(Scanning())
        started = self._told_at = time.monotonic()
        warm_up(self._project, self._progress)
        self._head_start = time.monotonic() - started

    def _scan(self, jobs: set[str]) -> None:
        """A `check` alone is not announced: it most often finds nothing."""
        project, self._told_at = self._project, time.monotonic()
        started, self._head_start = self._told_at - self._head_start, 0.0
        announced = bool(jobs - {"check", *_LOOKS})
        if announced:
            self._send(Scanning("reading the chain" if "chain" in jobs else ""))
        if "vault" in jobs:
            rescan(project)
        if "chain" in jobs:
            self._send(ChainRead(rescan(project, online=True).messages))
        snapshot = current(project, self._progress if announced else None)
        changed, self._sent_version = snapshot.version != self._sent_version, snapshot.version
        if changed or announced:
            seconds, git = time.monotonic() - started, snapshot.git
            commit = "@".join(filter(None, (git.branch, (git.head or "")[:7])))
            self._send(Scanned(snapshot if changed else None, time.strftime("%H:%M:%S"), seconds, commit))
        if not self._picture_only:
            if changed:
                self._memories.code_changed(snapshot)
            self._settle(snapshot, jobs)

    def _trace(self) -> None:
        """An error may need the traces of a hundred entry points, so this gives way to a save or another node."""
        asked, found = len(self._to_trace), dict[str, Trace]()
        if not asked or self.jobs.pending:
            return
        node_id = self._to_trace[asked - 1]
        snapshot = current(self._project)
        node = snapshot.nodes.get(node_id)
        ids = functions_behind(snapshot, node) if node else []
        for at in range(0, len(ids), TRACES_AT_ONCE):
            if self.jobs.pending or len(self._to_trace) > asked:
                return
            found |= traces(self._project, ids[at : at + TRACES_AT_ONCE])
        sections = turned_round(snapshot, node, found) if node else []
        self._send(Traced(node_id, found.get(node_id), sections))
        del self._to_trace[:asked]

    def _settle(self, snapshot: Snapshot, jobs: set[str]) -> None:
        """The next save matters more than any of this, so each step gives way to it."""
        if self.jobs.pending:
            self.jobs.defer(jobs & _LOOKS)
            return
        self._send(self._settled(snapshot, jobs))
        if not self.jobs.pending:
            self._write_vault()

    def _settled(self, snapshot: Snapshot, jobs: set[str]) -> Settled:
        base = self._base
        with suppress(Misuse):  # the other child tells why
            base = base if base == HEAD else base._replace(ref=commit_for(self._project.root, base))
        baseline, risks = upgrade_risks(snapshot, base.ref, base.name)
        notes = [
            Note(each.node_id or f"note:{each.path}", each.title, each.path, each.text) for each in snapshot.writings()
        ]
        window = look(self._project, mark=True) if jobs & _LOOKS else since_last_look(self._project)
        changes = [] if "seen" in jobs or (window.repeated and "look" not in jobs) else window.changes
        at_base = self._nodes_at(base.ref, window)
        return Settled(changes, "look" in jobs, risks, baseline or "what is deployed", notes, at_base)

    def _nodes_at(self, ref: str, window: Window) -> dict[str, Node]:
        ids = [each.id for each in window.changes if each.reason == "content-changed"]
        try:
            nodes = graph_at(self._project, ref).nodes if ids else {}
        except Misuse:
            return {}
        return {id: nodes[id] for id in ids if id in nodes}

    def _write_vault(self) -> None:
        if layout.is_wanted(self._project) and Config.load(self._project).get("tui.write_vault", True):
            rescan(self._project)

    def _progress(self, what: str, done: int, total: int) -> None:
        if time.monotonic() - self._told_at > PROGRESS_EVERY:
            self._told_at = time.monotonic()
            self._send(Scanning(f"{what} {done} of {total}"))


def main(root: str, base: str, *flags: str) -> None:
    picture_only = "--picture-only" in flags
    serve(lambda send: Worker(open_project(Path(root)), send, Base(*json.loads(base)), picture_only=picture_only))


if __name__ == "__main__":
    main(*sys.argv[1:])
