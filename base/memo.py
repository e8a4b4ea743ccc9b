"""Remembers a function's results for each word of a large store, where `lru_cache` spends longer keeping its order."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
_MOST = 200_000


class _Results(dict[str, T]):
    def __init__(self, function: Callable[[str], T]) -> None:
        self._function = function

    def __missing__(self, word: str) -> T:
        if len(self) >= _MOST:
            self.clear()
        result = self[word] = self._function(word)
        return result


def memoized(function: Callable[[str], T]) -> Callable[[str], T]:
    return _Results(function).__getitem__
