"""Events as rows of the mirror.

Most events are citations in the personal log, and nothing looks one up alone. So those of one memory that were read
together share a row, a *bundle*. It has their highest counter, and no time or author.
"""

import hashlib
from collections.abc import Iterable
from operator import attrgetter
from typing import Any

from ..encoding import compact, parsed
from .events import Event

ADD = "INSERT OR IGNORE INTO events"
COLUMNS = "subject, source, id, type, lamport, at, by, data"
CITED = "cited"
_LAMPORT_ORDER = attrgetter("lamport", "id", "shared")

Row = tuple[Any, ...]


def row(event: Event, source: bytes) -> Row:
    """`source` is the path of its file, and empty for the log."""
    return event.subject, source, event.id, event.type, event.lamport, event.at, event.by, compact(event.data).decode()


class Bundle:
    __slots__ = ("_citations", "_lamport")

    def __init__(self) -> None:
        self._citations, self._lamport = bytearray(), 0

    def add(self, event: Event) -> None:
        self._citations += b"," + compact((event.id, event.lamport, event.at, event.by, event.data))
        if event.lamport > self._lamport:
            self._lamport = event.lamport

    def row(self, subject: str, source: bytes) -> Row:
        name = f"#{hashlib.sha256(self._citations).hexdigest()[:16]}"  # unlike the id of any event, or other bundle
        return subject, source, name, CITED, self._lamport, "", "", f"[{self._citations[1:].decode()}]"


def events_in(rows: Iterable[Row]) -> list[Event]:
    """In Lamport order. An event that is both in the log and in a file counts once, as shared."""
    events: list[Event] = []
    for subject, source, id, type, lamport, at, by, data in sorted(rows):
        if type == CITED and not source:
            events += [Event(id, subject, CITED, lamport, at, by, data) for id, lamport, at, by, data in parsed(data)]
        else:
            events.append(Event(id, subject, type, lamport, at, by, parsed(data), bool(source)))
    events.sort(key=_LAMPORT_ORDER)
    return [*{event.id: event for event in events}.values()]
