"""Events are never changed. Personal ones are lines of one log; a shared one is a file of its own."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict

from msgspec import Struct, field
from msgspec.json import Decoder

from ...base.atomic import write_failure
from ..encoding import conforms, parse_record
from ..text import printable
from .model import FORMAT, Json

_NAMES = re.compile(" ".join(3 * [r"[0-9A-Za-z][0-9A-Za-z_-]{0,79}"]))
_HEAD = (("id", str), ("subject", str), ("type", str), ("lamport", int), ("at", str), ("by", str))
_LARGEST_COUNTER = 2**53
WORD_EVENTS = ("saved", "edited", "observed")  # these carry `words`; `observed` is a text found in a file


@dataclass(slots=True)
class Event:
    id: str
    subject: str  # a memory's id, or a run's
    type: str
    lamport: int  # one more than the highest among the subject's events that the writer had seen
    at: str  # for people and `--as-of`; never used to order
    by: str
    data: Json
    shared: bool = False  # where it is kept, so not written
    words_from_file: bool = False  # its words were found in the memory's file, and no event here keeps them

    def to_json(self) -> Json:
        head = {"format": FORMAT, "id": self.id, "subject": self.subject, "type": self.type, "lamport": self.lamport}
        return {**head, "at": self.at, "by": self.by, "data": self.data}

    def file_text(self) -> str:
        return json.dumps(self.to_json(), indent=1) + "\n"

    def line(self) -> str:
        return json.dumps(self.to_json(), separators=(",", ":")) + "\n"


class _Words(Struct, forbid_unknown_fields=True):
    title: str
    what: str
    learned: str
    kind: str
    tags: list[str]
    task_type: str


class _Data(TypedDict, total=False):
    """The parts of an event's data that the fold relies on."""

    parents: list[str]
    marks: dict[str, dict[str, str]]
    words: _Words
    replaced: _Words


class _Record(Struct):
    id: str
    subject: str
    type: str
    lamport: int
    at: str
    by: str
    data: Any = field(default_factory=Json)
    format: Any = FORMAT


_DECODER = Decoder(_Record)
_CHECKED = _Data.__optional_keys__


def parse_event(text: str | bytes, shared: bool = False) -> Event:
    """Raises ValueError with the cause."""
    try:
        record = _DECODER.decode(text)
    except (ValueError, RecursionError):
        record = None
    if record is None or record.format != FORMAT:
        record, is_plain = _unusual(parse_record(text, FORMAT)), False
    else:  # most events are citations, whose data has nothing to check
        is_plain = _is_plain(record.data)
    if not _NAMES.fullmatch(f"{record.id} {record.subject} {record.type}"):
        raise ValueError("its id, subject or type is not a plain name")
    if not 0 < record.lamport < _LARGEST_COUNTER:
        raise ValueError("its counter is out of range")
    if not (is_plain or conforms(record.data, _Data)) or (record.type in WORD_EVENTS and "words" not in record.data):
        raise ValueError("its data is damaged")
    at, by = printable(record.at), printable(record.by)
    return Event(record.id, record.subject, record.type, record.lamport, at, by, record.data, shared)


def _is_plain(data: Any) -> bool:
    return data.__class__ is dict and _CHECKED.isdisjoint(data)


def _unusual(fields: Json) -> _Record:
    for name, shape in _HEAD:
        if not isinstance(fields.get(name), shape):
            raise ValueError(f"it has no `{name}`")
    return _Record(**{name: fields[name] for name, _ in _HEAD}, data=fields.get("data", {}))


def append(log: Path, events: list[Event]) -> None:
    """Call with the project's lock held. A line that a crash cut short is closed first, so it spoils no other."""
    try:
        with log.open("a+b", buffering=0) as file:
            size = file.seek(0, os.SEEK_END)
            torn = size > 0 and file.seek(-1, os.SEEK_END) >= 0 and file.read(1) != b"\n"
            rest = (b"\n" if torn else b"") + "".join(event.line() for event in events).encode()
            try:
                while rest:
                    rest = rest[file.write(rest) :]
                os.fsync(file.fileno())
            except OSError:
                file.truncate(size)
                raise
    except OSError as error:
        raise write_failure(log, error) from error
