"""Spares deep recursion a cost of CPython's.

It keeps frames in chunks of 16 KiB, asks the system for a new one whenever a call crosses the end of the last, and
gives it back on return. Following helpers crosses thousands of times. One huge frame gets a chunk twice its size,
and the calls below it then live in the other half. That saves about a tenth of a first scan.
"""

from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


def with_room(work: Callable[[], Result]) -> Result:
    return work()


with_room.__code__ = with_room.__code__.replace(co_stacksize=1 << 16)
