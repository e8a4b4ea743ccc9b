"""Long work, counted for whoever waits."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

T = TypeVar("T")
Progress = Callable[[str, int, int], None]  # what is being done, and how many of how many
_STEP = 50


def counted(progress: Progress | None, what: str, items: Collection[T]) -> Iterator[T]:
    """The items. If there are many, `progress` hears of them as they go, and last that all are done."""
    if progress is None or len(items) <= _STEP:
        yield from items
        return
    for done, item in enumerate(items):
        if not done % _STEP:
            progress(what, done, len(items))
        yield item
    progress(what, len(items), len(items))
