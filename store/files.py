"""Paths that stay in their folder, stamps that tell when a file has changed, and file locks."""

import os
from collections.abc import Generator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from .errors import Failure, Refused
from .project import VAULT

LOCK_SECONDS = 60
_GUARDED = (".git", "identity", "identities")


def inside(folder: Path, relative: str | Path) -> Path:
    """`relative` under `folder`. Refused if it leads outside, through a link in the vault, or by a link to secrets."""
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


def is_plain_file(path: Path, max_bytes: int) -> bool:
    """A regular file that is no link, and not too large to read."""
    return not path.is_symlink() and path.is_file() and path.stat().st_size <= max_bytes


def stamp(path: str | Path) -> str:
    """Changes whenever the file does; empty if it is not there."""
    try:
        return stamp_of(os.stat(path))
    except (OSError, ValueError):
        return ""


def stamp_of(found: os.stat_result) -> str:
    return f"{found.st_mtime_ns}-{found.st_ctime_ns}-{found.st_size}"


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
