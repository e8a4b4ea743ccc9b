"""Writes that a reader sees whole or not at all."""

import os
import threading
from collections.abc import Generator, Iterable
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from .errors import Failure

DRAFTS = ".[0-9]*-[0-9]*.tmp"  # a glob of the files that `drafted` makes

Content = str | bytes | Iterable[bytes]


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
        with open(draft, "xb", 1 << 16, opener=partial(os.open, mode=0o666 if mode is None else mode)) as file:
            if mode is not None:
                draft.chmod(mode)  # whatever the umask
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
