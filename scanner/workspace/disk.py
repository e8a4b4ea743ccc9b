"""A project's files as they are on disk. A scan that finds no change does nothing but this walk."""

import hashlib
import os
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

from ...base import git
from .gaps import checkout_gaps, folder_gaps, link_gaps
from .listing import list_names
from .nested import own_checkouts
from .tree import MAX_FILE_BYTES, Gap
from .visibility import follow_links, is_skipped_file, is_skipped_folder

_SECOND = 1_000_000_000
_FINE_TICK = _SECOND // 40  # kernels stamp files from a clock that moves every 1 to 16 ms
_COARSE_TICK = 2 * _SECOND  # FAT, and file systems that keep whole seconds
SAVE_SECONDS = 0.5  # the longest that an editor is taken to need between emptying a file and filling it
_EDITED_SUFFIXES = ".rs", ".toml", ".md"
# A file may have become a link or a pipe since the walk.
_READ_FLAGS = sum(getattr(os, name, 0) for name in ("O_RDONLY", "O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


class DiskTree:
    """A snapshot of `root`, taken when first used. Make a new tree to see later edits."""

    def __init__(self, root: Path) -> None:
        self.root = Path(root).resolve()
        self._prefix = os.path.join(self.root, "")
        self._entered = {"": True}
        self._stamps: dict[str, str] | None = None
        self._gaps: dict[str, Gap] | None = None
        self._links: dict[str, str] = {}  # symbolic links, with their targets
        self._missing: set[str] = set()  # listed by git, with no file and no repository there
        self._checkouts: set[str] = set()  # repositories inside the folder that are not entered
        self._git_failure = ""
        self._tracked: frozenset[str] | None = None

    @property
    def stamps(self) -> dict[str, str]:
        if self._stamps is None:
            now = time.time_ns()
            self._stamps = {path: self._stamp(path, self._files[path][1], now) for path in sorted(self._files)}
        return self._stamps

    @property
    def gaps(self) -> dict[str, Gap]:
        if self._gaps is None:
            files = self._files
            beside = dict[str, Gap](folder_gaps(self.root, files))
            hidden = checkout_gaps(self.root, self._missing, files) | link_gaps(self._links, files)
            self._gaps = dict(sorted((beside | hidden).items()))
        return self._gaps

    def size(self, path: str) -> int:
        return self._files[path][1].st_size

    def read(self, path: str) -> bytes:
        try:
            with open(os.open(self._prefix + self._files[path][0], _READ_FLAGS), "rb", buffering=0) as file:
                if (content := file.read()) or not self.size(path):
                    return content or b""
                _wait_for_save(partial(os.fstat, file.fileno()))
                return file.read() or b""
        except (KeyError, OSError):
            return b""

    def unreadable(self) -> list[str]:
        """The files that the user may not read. They read as empty."""
        guarded = (path for path, (_, status) in self._files.items() if not status.st_mode & stat.S_IROTH)
        return sorted(path for path in guarded if not os.access(self._prefix + path, os.R_OK))

    def git_failure(self) -> str:
        """Why git could not list a repository's files; empty if it could."""
        return self._git_failure if self._files else ""

    def tracked(self) -> frozenset[str] | None:
        """All in git's index, on disk or not, if the walk learned that. A submodule is one name."""
        return self._tracked if self._files else None

    def skipped_clones(self) -> list[str]:
        """Other Rust repositories in the folder, which a user may have expected to be scanned."""
        crates = (path for path in sorted(self._checkouts if self._files else ()) if self._exists(f"{path}/Cargo.toml"))
        return [path for path in crates if not git.is_linked_worktree(self.root / path)]

    def committed(self, path: str) -> bytes | None:
        if path not in self._files:
            return None
        file = self.root / self._files[path][0]
        return git.committed(file.parent, file.name)

    @cached_property
    def _files(self) -> dict[str, tuple[str, os.stat_result]]:
        """Each path with the regular file that it stands for."""
        files: dict[str, tuple[str, os.stat_result]] = {}
        links, checkouts = self._links, self._checkouts
        pending = [""]
        while pending:
            folder = pending.pop()
            names, failure, tracked = list_names(self.root, folder, self._may_enter)
            self._tracked = self._tracked if folder else tracked
            self._git_failure = self._git_failure or failure
            for path in names:
                if is_skipped_file(path) or not self._may_enter(path.rpartition("/")[0]):
                    continue
                try:
                    status = os.lstat(self._prefix + path)
                    if not status.st_size and path.endswith(_EDITED_SUFFIXES):
                        status = _wait_for_save(partial(os.lstat, self._prefix + path))
                    if stat.S_ISREG(status.st_mode):
                        files[path] = path, status
                    elif stat.S_ISLNK(status.st_mode):
                        links[path] = os.readlink(self._prefix + path).replace(os.sep, "/")
                    elif f"{path}/" != folder and self._may_enter(path) and self._exists(f"{path}/.git"):
                        checkouts.add(path)
                    else:
                        self._missing.add(path)
                except OSError:
                    self._missing.add(path)
            if not pending:
                pending = [f"{path}/" for path in own_checkouts(self.root, checkouts, files, self._read_regular)]
                checkouts.difference_update(path[:-1] for path in pending)
        return files | {link: files[target] for link, target in follow_links(links, files).items()}

    def _read_regular(self, path: str) -> bytes:
        with suppress(OSError), open(os.open(self._prefix + path, _READ_FLAGS), "rb") as file:
            return file.read(MAX_FILE_BYTES)
        return b""

    def _may_enter(self, folder: str) -> bool:
        """Git's index can name a path whose folder is now a link, or one that climbs out."""
        if (known := self._entered.get(folder)) is None:
            above, _, name = folder.rpartition("/")
            known = self._entered[folder] = (
                name not in ("", ".", "..")
                and self._may_enter(above)
                and not is_skipped_folder(folder, self._exists)
                and not os.path.islink(self._prefix + folder)
            )
        return known

    def _exists(self, path: str) -> bool:
        return os.path.lexists(self._prefix + path)

    def _stamp(self, path: str, status: os.stat_result, now: int) -> str:
        modified, changed = status.st_mtime_ns, status.st_ctime_ns
        stamp = f"{status.st_size}:{modified}:{changed}:{status.st_ino}"
        tick = _FINE_TICK if changed % (_SECOND // 100) else _COARSE_TICK
        if min(abs(now - modified), abs(now - changed)) > tick or status.st_size > MAX_FILE_BYTES:
            return stamp
        # Written within this tick: a second edit could leave size and times as they are.
        return f"{stamp}:{hashlib.sha256(self.read(path)).hexdigest()[:16]}"


def _wait_for_save(get_status: Callable[[], os.stat_result]) -> os.stat_result:
    """A save in place empties the file first. A scan at that moment would take its items for deleted."""
    status = get_status()
    deadline = status.st_mtime + SAVE_SECONDS
    while not status.st_size and status.st_mtime <= time.time() < deadline:
        time.sleep(0.005)
        status = get_status()
    return status
