"""Cache files, each with a checksum. Losing one costs time and nothing else."""

import zlib
from contextlib import suppress
from pathlib import Path

from .atomic import write_atomically
from .errors import Failure


def read_cache(path: Path) -> memoryview | None:
    """None if the file is missing or damaged."""
    try:
        raw = memoryview(path.read_bytes())
    except OSError:
        return None
    return raw[4:] if len(raw) > 4 and bytes(raw[:4]) == _checksum(raw[4:]) else None


def write_cache(path: Path, content: bytes) -> None:
    with suppress(Failure):  # a full or read-only disk
        write_atomically(path, (_checksum(content), content), durable=False)


def _checksum(content: bytes | memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(4)
