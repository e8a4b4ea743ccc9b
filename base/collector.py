"""Python's garbage collector, held off during bulk work."""

import gc
from collections.abc import Generator
from contextlib import contextmanager

_left: list[object] = []


@contextmanager
def collector_paused() -> Generator[None]:
    """Where millions of objects are made and few form cycles, collecting only walks them over and over."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def end_collecting() -> None:
    """For a process that ends soon after making a great many objects."""
    gc.disable()
    _left.append(_left)  # a cycle, so that not even the end of this module frees it


def leave_to_the_exit(*objects: object) -> None:
    """After `end_collecting` they are never freed: one by one, that takes a twentieth of a large rescan."""
    if _left:
        _left.extend(objects)
