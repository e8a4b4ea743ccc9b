"""What is learned from each file alone, kept between scans until the file changes."""

from collections.abc import Callable
from typing import Generic, TypeVar

from ...base.secrets.redact import redact_file
from ...base.text import decode
from ..cache import Cache
from ..model import Problem
from .tree import MAX_FILE_BYTES, SourceTree

T = TypeVar("T")


class PerFile(Generic[T]):
    """`summarise(path, text)` on demand, of the text without its secrets.

    `names_only` saves looking for them, where a summary holds no comment and no literal that is ever shown.
    """

    def __init__(
        self, tree: SourceTree, cache: Cache, name: str, summarise: Callable[[str, str], T], *, names_only: bool = False
    ) -> None:
        self._tree, self._cache, self._name, self._summarise = tree, cache, name, summarise
        self._names_only = names_only
        self._before: dict[str, tuple[str, T]] = cache.get(name) or {}
        self._now: dict[str, tuple[str, T]] = {}
        self._changed = False

    def __getitem__(self, path: str) -> T:
        if path not in self._now:
            stamp, known = self._tree.stamps[path], self._before.get(path)
            if known is None or known[0] != stamp:
                known, self._changed = (stamp, self._read(path)), True
            self._now[path] = known
        return self._now[path][1]

    def _read(self, path: str) -> T:
        text = read_source(self._tree, path)
        summary = self._summarise(path, text)
        if self._names_only or not summary:  # most files give nothing, and so no secret
            return summary
        redacted = redact_file(path, text)
        return summary if redacted == text else self._summarise(path, redacted)

    @property
    def used(self) -> list[str]:
        return list(self._now)

    def save(self) -> None:
        if self._changed or len(self._now) != len(self._before):
            self._cache.put(self._name, self._now)


def read_source(tree: SourceTree, path: str) -> str:
    """An over-large file reads as empty."""
    return decode(tree.read(path)) if tree.size(path) <= MAX_FILE_BYTES else ""


def too_large(path: str) -> Problem:
    limit = f"{MAX_FILE_BYTES // 2**20} MiB"
    return Problem("limit", path, f"{path} is over {limit} and was not read. Split it, or have git ignore it.")
