"""Results kept between scans. Losing any of them costs time and nothing else."""

import hashlib
import pickle
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..base.cache import read_cache, write_cache


class Cache:
    """Pickles by name. Loading a pickle runs code, so `folder` must never lie inside a repository."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder, self.is_kept = folder, folder is not None
        self.in_memory = _in_memory(folder) if folder else {}

    def get(self, name: str) -> Any:
        raw = self._folder and read_cache(_file(self._folder, name))
        try:
            return pickle.loads(raw) if raw else None
        except Exception:  # a pickle of another release can raise anything
            return None

    def put(self, name: str, value: object) -> None:
        if self._folder:
            write_cache(_file(self._folder, name), pickle.dumps(value, pickle.HIGHEST_PROTOCOL))


class Borrowed(Cache):
    """For other versions of the sources: it uses what still holds of a cache, and keeps what is new in memory."""

    def __init__(self, lender: Cache) -> None:
        super().__init__()
        self.is_kept = lender.is_kept
        self._lender, self._own = lender, dict[str, object]()

    def get(self, name: str) -> Any:
        return self._own[name] if name in self._own else self._lender.get(name)

    def put(self, name: str, value: object) -> None:
        self._own[name] = value


@lru_cache(maxsize=2)
def _in_memory(_folder: Path) -> dict[str, Any]:
    """Values that are not worth pickling. They help long-running processes: the watcher and the MCP server."""
    return {}


def _file(folder: Path, name: str) -> Path:
    return folder / hashlib.sha256(name.encode()).hexdigest()[:24]
