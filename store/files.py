"""Writes that are atomic, locked, and never leave the folder that they are meant for."""

import os
import threading
from collections.abc import Generator, Iterable
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from .errors import Failure, Refused
from .project import VAULT
from .text import legible

LOCK_SECONDS = 60
DRAFTS = ".[0-9]*-[0-9]*.tmp"  # a glob of the files that `drafted` makes
UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_GUARDED = (".git", "identity", "identities")

Content = str | bytes | Iterable[bytes]


def inside(folder: Path, relative: str | Path) -> Path:
    """`relative` under `folder`, refused if `..` or a link leads it elsewhere, or a link leads it where none should."""
    path = folder / relative
    top, real = os.path.realpath(folder), Path(os.path.realpath(path))
    if not real.is_relative_to(top):
        raise Refused(f"{relative} leads outside {folder}. Remove the link, or name a path inside it.")
    named, reached = Path(os.path.relpath(path, folder)).parts, real.relative_to(top).parts
    if named != reached:
        if VAULT in named:
            raise Refused(f"{relative} is a link, or lies under one, and none is followed in the vault. Remove it.")
        if any(part.lower() in _GUARDED or part.lower().startswith(".env") for part in {*reached} - {*named}):
            raise Refused(f"{relative} is a link to git's own files or to a secret. Remove the link.")
    return path


def stamp(path: str | Path) -> str:
    """Changes whenever the file does; empty if it is not there."""
    try:
        return stamp_of(os.stat(path))
    except (OSError, ValueError):
        return ""


def stamp_of(found: os.stat_result) -> str:
    return f"{found.st_mtime_ns}-{found.st_ctime_ns}-{found.st_size}"


def read_text(path: Path) -> str:
    """Text as people save it (BOM, UTF-16, CRLF, a legacy code page), with plain newlines."""
    raw = path.read_bytes()
    text = (
        raw.decode("utf-16", "replace") if raw.startswith(UTF16_MARKS) else raw.decode("utf-8-sig", "surrogateescape")
    )
    text = legible(text).replace("\r\n", "\n")
    return text if "\n" in text else text.replace("\r", "\n")


def write_atomically(path: Path, content: Content, *, durable: bool = True, mode: int | None = None) -> None:
    """Readers see the old file or the new one. `durable=False` skips the flush, for what a scan can make again.

    A file keeps its permissions; a new one gets `mode`.
    """
    with drafted(path, content, durable=durable, mode=mode) as draft:
        draft.replace(path)


@contextmanager
def drafted(path: Path, content: Content, *, durable: bool = True, mode: int | None = None) -> Generator[Path]:
    """`content` in a file beside `path`, ready to take its place. Removed if it does not."""
    draft = path.with_name(f".{os.getpid()}-{threading.get_ident()}.tmp")
    try:
        try:
            mode = path.stat().st_mode & 0o777
        except FileNotFoundError:
            path.parent.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        with draft.open("xb", buffering=1 << 16) as file:
            if mode is not None:
                draft.chmod(mode)
            content = content.encode() if isinstance(content, str) else content
            file.writelines([content] if isinstance(content, bytes) else content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        yield draft
    except OSError as error:
        raise write_failure(path, error) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_failure(path: str | Path, error: OSError) -> Failure:
    return Failure(f"Could not write {path}: {error.strerror}. Free some space or check its permissions.")


@contextmanager
def exclusive(path: Path) -> Generator[None]:
    """SQLite's lock on an empty file: it works on every platform, dies with its process, and imports quickly."""
    import sqlite3

    with ExitStack() as stack:
        try:
            if path.exists() and path.stat().st_size:
                os.truncate(path, 0)
            lock = stack.enter_context(closing(sqlite3.connect(path, timeout=LOCK_SECONDS, isolation_level=None)))
            lock.execute("PRAGMA journal_mode = MEMORY")
            lock.execute("BEGIN EXCLUSIVE")
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise Failure("Another stellar-memory process is still writing to this project. Try again.") from error
            raise Failure(f"Could not lock {path}: {error}. Free some space or check its permissions.") from error
        yield
