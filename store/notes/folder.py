"""Changes to the files under notes/. A person may save any of them at any moment, and takes no lock."""

import os
import stat
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from ...base.atomic import drafted, write_failure
from ..files import stamp, stamp_of
from ..vault.note import Note, decode, encode, parse

ATTEMPTS = 20
SAVE_SECONDS = 1  # the longest that an editor is taken to need, from emptying a file to filling it
_NEW_FILE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


class Skipped(Exception):
    """This note cannot be written safely. The message ends a sentence that begins with its path."""


class NotesFolder:
    """An editor that has a file open still writes to it once it is replaced or removed.

    So the old file lives on under a spare name until the context ends. If a save has landed in it by then, it becomes
    a note again, beside the first, and the next scan merges the two.
    """

    def __init__(self, top: Path) -> None:
        self.top = top
        self.written = 0
        self.rescued: list[str] = []
        self._checked: set[str] = set()
        self._spares: list[tuple[str, Path, bytes]] = []  # each note with its old file, and what that held

    def __enter__(self) -> "NotesFolder":
        return self

    def __exit__(self, *_: object) -> None:
        for path, spare, held in self._spares:
            with suppress(FileNotFoundError):  # it could not be kept
                if _read_after_save(spare) == held:
                    spare.unlink()
                else:
                    self.rescued.append(f"{path[:-3]}-saved-{os.urandom(4).hex()}.md")
                    spare.rename(self.top / self.rescued[-1])
        self._spares.clear()

    def create(self, path: str, text: str) -> str | None:
        """The new file's stamp, or None if something is in the way. It holds nobody's words, so one write will do."""
        file = f"{self.top}/{path}"
        try:
            self._make_folder(path.rpartition("/")[0])
            with open(os.open(file, _NEW_FILE, 0o666), "wb", buffering=0) as opened:
                content = encode(text)
                try:
                    while content:
                        content = content[opened.write(content) :]
                except OSError:
                    os.unlink(file)
                    raise
                return stamp_of(os.fstat(opened.fileno()))
        except (FileExistsError, Skipped):
            return None
        except OSError as error:
            raise write_failure(file, error) from error

    def read(self, path: str) -> bytes | None:
        self._make_folder(path.rpartition("/")[0])
        file = f"{self.top}/{path}"
        try:
            if not stat.S_ISREG(os.lstat(file).st_mode):
                raise Skipped("is a link or a folder, where a note should be")
            return _read_after_save(file)
        except FileNotFoundError:
            return None

    def update(self, path: str, compose: Callable[[Note], str]) -> tuple[Note, str]:
        """Rewrite a note from what it holds at this moment. Returns that, and the file's stamp."""
        file = self.top / path
        for _ in range(ATTEMPTS):
            before, raw = stamp(file), self.read(path)
            old, line_end = decode(raw or b"")
            note = parse(old)
            text = compose(note)
            if text == old:
                return note, before
            content = encode(text, line_end)
            with drafted(file, content, durable=bool(note.human)) as draft:
                if self.read(path) != raw:
                    continue
                swap(draft, file, self._spare(path, raw or b""))
            self.written += 1
            after = stamp(file)
            # If a person saved right after us, no stamp is kept, so that the next scan reads the note again.
            return note, after if self.read(path) == content else ""
        raise Skipped("is being changed all the time")

    def remove(self, path: str, expected: bytes) -> bool:
        """Only if it still holds `expected`."""
        if self.read(path) != expected:
            return False
        (self.top / path).rename(self._spare(path, expected))
        self.written += 1
        return True

    def rename(self, path: str, new: str) -> None:
        self._make_folder(new.rpartition("/")[0])
        (self.top / path).rename(self.top / new)

    def _spare(self, path: str, held: bytes) -> Path:
        spare = (self.top / path).with_name(f".{os.getpid()}-{len(self._spares)}.tmp")
        self._spares.append((path, spare, held))
        return spare

    def _make_folder(self, folder: str) -> None:
        if folder in self._checked:
            return
        if folder:
            self._make_folder(folder.rpartition("/")[0])
        place = self.top / folder
        if place.is_symlink() or place.is_file():
            raise Skipped(f"lies under {folder or 'notes'}, which is a link or a file")
        try:
            place.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise write_failure(place, error) from error
        self._checked.add(folder)


def _read_after_save(file: str | Path) -> bytes:
    """Waits while a file is newly empty: most editors save by emptying it and then writing it."""
    while True:
        with open(file, "rb", buffering=0) as opened:
            if (content := opened.readall()) or abs(time.time() - os.stat(file).st_mtime) >= SAVE_SECONDS:
                return content
        time.sleep(0.01)


def swap(draft: Path, file: Path, spare: Path) -> None:
    """Replaces a file and keeps the very file that was replaced.

    Linux does it in one step. Elsewhere a file that is renamed into place between the two steps is not kept.
    """
    rename = _renameat2()
    if rename and rename(_AT_FDCWD, bytes(draft), _AT_FDCWD, bytes(file), _RENAME_EXCHANGE) == 0:
        os.replace(draft, spare)
        return
    with suppress(OSError):  # no file yet, or a file system with no hard links
        os.link(file, spare)
    os.replace(draft, file)


@cache
def _renameat2() -> Callable[..., int] | None:
    if sys.platform == "linux":
        with suppress(ImportError, OSError, AttributeError):
            import ctypes

            return ctypes.CDLL(None).renameat2
    return None
