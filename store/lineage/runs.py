"""Where runs are kept: in the personal store, and in the vault once a person shares one."""

import re
import stat
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from msgspec import structs

from ...base.atomic import write_atomically
from ...base.data import grouped
from ...base.merge_copies import is_merge_copy
from ...base.text import read_text
from ...scanner.model import Run
from ..errors import Misuse, NotFound
from ..files import inside, is_plain_file
from ..lock import locked
from ..memory.model import Actor, Memory
from ..memory.permissions import require
from ..project import VAULT, Project
from ..scrub import scrub_for_sharing
from .run import parse_run, render_run

MAX_FILE_BYTES = 1024 * 1024


class Runs:
    """The runs as they were when first asked for. Of one run's revisions, the highest counts."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.personal, self.tracked = project.personal / "runs", project.vault / "runs"
        self._read: dict[str, Run | None] = {}
        self.unread: list[tuple[str, str]] = []  # the problems met so far

    def all(self, limit: int | None = None) -> list[Run]:
        """Newest first."""
        ids = list(self._files)
        if limit and len(ids) > limit:  # checking and scrubbing a record costs ten times a glance at its date
            ids = sorted(ids, key=lambda each: max(map(_ended, self._files[each])))[-limit:]
        found = filter(None, map(self.find, ids))
        return sorted(found, key=lambda run: (run.ended, run.id), reverse=True)

    @property
    def problems(self) -> list[tuple[str, str]]:
        """The files that could not be read, each with the cause."""
        self.all()
        return sorted(self.unread)

    def find(self, run_id: str) -> Run | None:
        if run_id not in self._read:
            copies = [run for path in self._files.get(run_id, ()) if (run := self._load(path, run_id))]
            # Where revisions tie, the personal copy still has the local paths that sharing takes out.
            latest = max(copies, key=lambda run: (run.revision, not run.shared), default=None)
            shared = any(copy.shared and latest and copy.revision == latest.revision for copy in copies)
            self._read[run_id] = latest and structs.replace(latest, shared=shared)
        return self._read[run_id]

    def get(self, run_id: str) -> Run:
        """By its id, or by a start of it that no other shares."""
        start = run_id.removeprefix("run:")
        found = [run for each in self._files if len(start) >= 8 and each.startswith(start) and (run := self.find(each))]
        if len(found) > 1:
            raise Misuse(f"Several ids start with {start}. Give more of it.")
        if not found:
            raise NotFound(f"There is no run {run_id}. `stellar-memory report` and `history` show ids.", id=run_id)
        return found[0]

    def of(self, memory: Memory) -> Run | None:
        """The run that saved this memory."""
        return self.find(memory.run) or self._by_lesson.get(memory.id)

    def save(self, run: Run) -> bool:
        """Into the personal store. False if this revision or a later one is here already."""
        with locked(self.project):
            self._invalidate(run.id)
            if (known := self.find(run.id)) and known.revision >= run.revision:
                return False
            path = inside(self.project.personal, f"runs/{run.file_name}")
            write_atomically(path, render_run(run))
            for earlier in self._files.get(run.id, ()):
                if earlier.parent == self.personal and earlier.name != path.name:
                    earlier.unlink(missing_ok=True)
            self._invalidate(run.id)
        return True

    def public_text(self, run: Run) -> str:
        """Without local paths and conversation ids."""
        return render_run(run, lambda text: scrub_for_sharing(text, self.project.root))

    def share(self, run_id: str, actor: Actor) -> Run:
        """Harmless to repeat. A run that went on since is shared again, as a new file."""
        require(actor, "share")
        run = self.get(run_id)
        if not run.shared:
            with locked(self.project):
                write_atomically(inside(self.project.root, f"{VAULT}/runs/{run.file_name}"), self.public_text(run))
            self._invalidate(run.id)
        return self.get(run.id)

    @cached_property
    def _files(self) -> dict[str, list[Path]]:
        folders = [folder for folder in (self.personal, self.tracked) if folder.is_dir() and not folder.is_symlink()]
        paths = (path for folder in folders for path in folder.iterdir() if _is_record(path.name))
        return grouped((path.name.partition(".")[0], path) for path in paths)

    @cached_property
    def _by_lesson(self) -> dict[str, Run]:
        return {lesson: run for run in self.all() for lesson in run.lessons}

    def _invalidate(self, run_id: str) -> None:
        self._read.pop(run_id, None)
        for name in ("_files", "_by_lesson"):
            vars(self).pop(name, None)

    def _load(self, path: Path, run_id: str) -> Run | None:
        try:
            if not is_plain_file(path, MAX_FILE_BYTES):
                raise ValueError("it is a link, not a file, or over 1 MiB")
            run = parse_run(read_text(path))
            if run.id != run_id:
                raise ValueError("its name and its id differ")
        except (OSError, ValueError) as error:
            self.unread.append((str(path), f"it was not read: {error}. Restore it from git, or delete it"))
            return None
        run.shared = path.parent == self.tracked
        return run


def _is_record(name: str) -> bool:
    return name.startswith("run_") and name.endswith(".json") and not is_merge_copy(name)


def _ended(path: Path) -> bytes:
    """A file that gives no date counts as the newest, so that it is read and its fault is told."""
    with suppress(OSError):
        if stat.S_ISREG(path.lstat().st_mode):
            with path.open("rb") as file:
                if found := re.search(rb'"ended": *"([^"]*)"', file.read(4096)):
                    return found[1]
    return b"~"
