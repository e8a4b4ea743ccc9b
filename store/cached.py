"""Plain values in the user's cache directory. One that is missing or damaged reads as None."""

import marshal
import sys
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from .errors import Failure
from .files import write_atomically
from .project import Project

FORMAT = 1


def load(project: Project, name: str) -> Any:
    try:
        raw = memoryview(_file(project, name).read_bytes())
    except OSError:
        return None
    return marshal.loads(raw[4:]) if len(raw) > 4 and bytes(raw[:4]) == _checksum(raw[4:]) else None


def save(project: Project, name: str, value: Any) -> None:
    raw = marshal.dumps(value)
    with suppress(Failure):  # a full or read-only cache costs time and nothing else
        write_atomically(_file(project, name), (_checksum(raw), raw), durable=False)


def _checksum(raw: bytes | memoryview) -> bytes:
    return zlib.crc32(raw).to_bytes(4, "big")


def _file(project: Project, name: str) -> Path:
    return project.cache / f"{name}-{FORMAT}.{sys.implementation.cache_tag}"
