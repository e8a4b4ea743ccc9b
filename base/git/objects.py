"""Reads trees and files out of a repository, through one `git cat-file` that stays open."""

import os
import stat
import threading
from contextlib import suppress
from pathlib import Path

from .program import LOCAL_ONLY, GitError, confined, environment, not_started

TYPE_CHECKING = False  # hooks import this package, and have no time for `typing`
if TYPE_CHECKING:
    from subprocess import Popen


class Entry:
    """An entry of a tree: a file, a link, a folder, or else a submodule."""

    def __init__(self, name: str, mode: int, id: str) -> None:
        self.name, self.mode, self.id = name, mode, id

    @property
    def is_file(self) -> bool:
        return stat.S_ISREG(self.mode)

    @property
    def is_link(self) -> bool:
        return stat.S_ISLNK(self.mode)

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.mode)


class Objects:
    """Objects are named by id. The process ends with this object, or at `close`."""

    def __init__(self, folder: Path, *, bare: bool = False) -> None:
        self._options, self._variables = ([f"--git-dir={folder}"], LOCAL_ONLY) if bare else confined(folder)
        self._process: Popen[bytes] | None = None
        self._owner = os.getpid()
        self._lock = threading.RLock()

    def entries(self, tree: str) -> list[Entry]:
        """Of a tree, or of a commit's top folder."""
        content, width, at = self.read(f"{tree}^{{tree}}"), len(tree) // 2, 0
        entries: list[Entry] = []
        try:
            while at < len(content):
                end = content.index(b"\0", at)
                mode, _, name = content[at:end].partition(b" ")
                at = end + 1 + width
                object_id = content[end + 1 : at].hex()
                entries.append(Entry(name.decode("utf-8", "surrogateescape"), int(mode, 8), object_id))
        except ValueError as error:
            raise GitError(f"the tree {tree} is damaged") from error
        return entries

    def read(self, name: str, limit: int | None = None) -> bytes:
        """Its content, or the first `limit` bytes of it."""
        with self._lock:
            if self._process is None or self._owner != os.getpid():  # a forked worker must not share the pipes
                self._process, self._owner = self._start(), os.getpid()
            process = self._process
            assert process.stdin and process.stdout
            is_whole = False
            try:
                process.stdin.write(f"{name}\n".encode())
                process.stdin.flush()
                _, _, size = process.stdout.readline().split()
                if limit is not None and limit < int(size):
                    return process.stdout.read(limit)
                content = process.stdout.read(int(size))
                if is_whole := process.stdout.read(1) == b"\n":
                    return content
            except (OSError, ValueError):
                pass
            finally:
                if not is_whole:  # or the next answer would begin with the rest of this one
                    self.close()
        raise GitError(f"the object {name} is missing or damaged")

    def close(self) -> None:
        with self._lock:
            if self._process:
                self._process = None
                self._stop()

    def _start(self) -> "Popen[bytes]":
        import weakref
        from subprocess import DEVNULL, PIPE, Popen

        command = ["git", "--no-pager", *self._options, "cat-file", "--batch"]
        try:
            process = Popen(command, env=environment(self._variables), stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        except OSError as error:
            raise not_started(error) from error
        self._stop = weakref.finalize(self, _stop, process, os.getpid())
        return process


def is_blob_of(blob: str, content: bytes) -> bool:
    """Whether `blob` is the id of a file with this content."""
    import hashlib

    algorithm = "sha1" if len(blob) == 40 else "sha256"
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest() == blob


def _stop(process: "Popen[bytes]", owner: int) -> None:
    if os.getpid() == owner:  # a forked worker must leave it running
        with suppress(OSError), process:
            process.kill()
