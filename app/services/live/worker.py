"""The child process: waits for saves, scans one at a time, and reports on stdout. It ends when its stdin does."""

import gc
import json
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

from ....scanner.model import ContractNode
from ....scanner.model.traces import Trace
from ....store.history.changes import since_last_look
from ....store.locate import open_project
from ....store.project import Project
from ....store.queries.traces.turned import functions_behind, turned_round
from ....store.snapshot import Snapshot
from ....store.vault import layout
from ....store.vault.config import Config
from ...pipeline.rescan import current, rescan
from ...pipeline.scanning import warm_up
from ...pipeline.tracing import traces
from ..upgrades import upgrade_risks
from .file_watch import Concern, FileWatch
from .job_queue import JobQueue
from .memory_feed import MemoryFeed
from .updates import ChainRead, Failed, Note, Scanned, Scanning, Settled, Traced, Update, reporting

PROGRESS_EVERY = 0.25
TRACES_AT_ONCE = 8
_LOOKS = {"look", "seen"}


class Worker:
    def __init__(self, project: Project, send: Callable[[Update], None], *, picture_only: bool) -> None:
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
        job, _, node_id = line.strip().partition(" ")
        if node_id:
            self._to_trace.append(json.loads(node_id))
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
        if not layout.exists(self._project):  # outside git, changes are counted only once there is a vault
            self._write_vault(snapshot)
        if self.jobs.pending:
            self.jobs.defer(jobs & _LOOKS)
            return
        self._send(self._settled(snapshot, jobs))
        if not self.jobs.pending:
            self._write_vault(snapshot)

    def _settled(self, snapshot: Snapshot, jobs: set[str]) -> Settled:
        baseline, risks = upgrade_risks(snapshot)
        notes = [
            Note(each.node_id or f"note:{each.path}", each.title, each.path, each.text) for each in snapshot.writings()
        ]
        window = since_last_look(self._project, mark=bool(jobs & _LOOKS) and self._is_wanted(snapshot))
        changes = [] if "seen" in jobs or (window.repeated and "look" not in jobs) else window.changes
        return Settled(changes, "look" in jobs, risks, baseline or "what is deployed", notes)

    def _write_vault(self, snapshot: Snapshot) -> None:
        if self._is_wanted(snapshot) and Config.load(self._project).get("tui.write_vault", True):
            rescan(self._project)

    def _is_wanted(self, snapshot: Snapshot) -> bool:
        """Nothing is written in a folder that was opened by mistake."""
        return layout.exists(self._project) or bool(snapshot.of_kind(ContractNode))

    def _progress(self, what: str, done: int, total: int) -> None:
        if time.monotonic() - self._told_at > PROGRESS_EVERY:
            self._told_at = time.monotonic()
            self._send(Scanning(f"{what} {done} of {total}"))


def main(root: str, *flags: str) -> None:
    pipe, sending = os.fdopen(os.dup(sys.stdout.fileno()), "wb"), threading.Lock()
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a stray print must not enter the pipe
    requests = os.fdopen(os.dup(sys.stdin.fileno()))
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())

    def send(update: Update) -> None:
        message = pickle.dumps(update)
        with sending:
            pipe.write(len(message).to_bytes(8, "big") + message)
            pipe.flush()

    def listen() -> None:
        for line in requests:
            worker.ask(line)
        os._exit(0)  # every write is atomic, so there is nothing to wait for

    worker = Worker(open_project(Path(root)), send, picture_only="--picture-only" in flags)
    threading.Thread(target=listen, daemon=True).start()
    worker.run()


if __name__ == "__main__":
    main(*sys.argv[1:])
