"""Results kept between scans. Losing any of them costs time and nothing else."""

import hashlib
import os
import pickle
import zlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any


class Cache:
    """Pickles by name. Loading a pickle runs code, so `folder` must never lie inside a repository."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self.in_memory = _in_memory(folder) if folder else {}

    def get(self, name: str) -> Any:
        if self._folder is None:
            return None
        try:
            with open(_file(self._folder, name), "rb", buffering=0) as file:
                raw = memoryview(file.readall())
            return pickle.loads(raw[4:]) if bytes(raw[:4]) == _checksum(raw[4:]) else None
        except Exception:  # a pickle of another release can raise anything
            return None

    def put(self, name: str, value: object) -> None:
        if self._folder is None:
            return
        target, raw = _file(self._folder, name), pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        with suppress(OSError):
            if not os.path.isdir(self._folder):
                self._folder.mkdir(parents=True, exist_ok=True)
            with open(draft := f"{target}.{os.getpid()}", "wb") as file:
                file.write(_checksum(raw) + raw)
            os.replace(draft, target)


@lru_cache(maxsize=2)
def _in_memory(_folder: Path) -> dict[str, Any]:
    """What is not worth pickling lasts as long as the process, which for the watcher and the MCP server is long."""
    return {}


def _checksum(raw: bytes | memoryview) -> bytes:
    return zlib.crc32(raw).to_bytes(4)


def _file(folder: Path, name: str) -> str:
    return os.path.join(folder, hashlib.sha256(name.encode()).hexdigest()[:24])
