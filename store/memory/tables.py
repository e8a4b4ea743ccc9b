"""The mirror's tables, and the step from a subject's files and events to its row."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from ...base.data import grouped
from ..encoding import compact
from ..text import printable
from .database import Database
from .event_rows import COLUMNS, events_in
from .events import WORD_EVENTS, Event
from .fold import fold
from .model import Memory, MemoryFields, dump, load
from .places import PRECEDENCE
from .similarity import roots, sketch
from .withheld import with_withheld_parts, withheld_parts

FILE_NAME = "memories-11.sqlite"  # the number changes with the schema, the fold, the keys or the detectors
VECTORS_FILE = "vectors-2.sqlite"
SCHEMA = """
CREATE TABLE IF NOT EXISTS folders (path BLOB PRIMARY KEY, place TEXT, stamp TEXT);
CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, folder BLOB, place TEXT, stamp TEXT, subject TEXT);
CREATE INDEX IF NOT EXISTS files_by_subject ON files (subject);
CREATE INDEX IF NOT EXISTS files_by_folder ON files (folder, path, stamp);
CREATE TABLE IF NOT EXISTS contents (path BLOB PRIMARY KEY, memory TEXT);
CREATE TABLE IF NOT EXISTS problems (path BLOB, line INTEGER, message TEXT, PRIMARY KEY (path, line));
CREATE TABLE IF NOT EXISTS events (
    subject TEXT, source BLOB, id TEXT, type TEXT, lamport INTEGER, at TEXT, by TEXT, data TEXT,
    PRIMARY KEY (subject, source, id)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS events_by_type ON events (type) WHERE type != 'cited';
CREATE TABLE IF NOT EXISTS memories (
    id TEXT PRIMARY KEY, state TEXT, kind TEXT, shared INTEGER, citations INTEGER, created TEXT, conflict INTEGER,
    memory TEXT);
CREATE INDEX IF NOT EXISTS memories_by_state ON memories (state, kind, shared, citations, created, id);
CREATE INDEX IF NOT EXISTS memories_in_conflict ON memories (id) WHERE conflict;
CREATE TABLE IF NOT EXISTS keys (key, id TEXT, PRIMARY KEY (key, id)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS changes (number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE)
"""
LOG = b""  # the source of a personal event
ANCHORED, ANCHORED_SHARED, WAITING = "anchored", "anchored shared", "waiting"
_MOST_ROOTS = 12
_BATCH = 200
_COPIES = "SELECT subject, place, path, memory FROM files JOIN contents USING (path)"

T = TypeVar("T")


def events_where(database: Database, condition: str, *values: object) -> list[Event]:
    """In Lamport order."""
    return _events(database, database.rows(f"SELECT {COLUMNS} FROM events WHERE {condition}", *values))


def event_ids(database: Database) -> set[str]:
    subjects = groupby(database.each(f"SELECT {COLUMNS} FROM events ORDER BY subject"), itemgetter(0))
    return {event.id for _, rows in subjects for event in events_in(rows)}


def _events(database: Database, rows: Iterable[Any]) -> list[Event]:
    return with_withheld_parts(
        events_in(rows), lambda subject: [each.words for each in stored_copies(database, subject)]
    )


def stored_copies(database: Database, subject: str) -> list[Memory]:
    """What each file with this id says, the one that counts first."""
    return _copies(database.rows(f"{_COPIES} WHERE subject = ?", subject))


def _copies(rows: list[Any]) -> list[Memory]:
    return [load(row[3]) for row in sorted(rows, key=lambda row: (PRECEDENCE.index(row[1]), row[2]))]


def refold(database: Database, subjects: Iterable[str]) -> list[str]:
    """Brings their rows and keys up to date, and returns those whose files were changed by hand.

    Such a file holds words that no event has, or lost words that a tracked event has.
    """
    holders: dict[int | str, list[str]] = defaultdict(list)
    by_hand: list[str] = []
    for batch in batches(subjects):
        versions = _folded(database, batch)
        _store(database, versions)
        _rekey(database, versions, holders)
        by_hand += [each.subject for each in versions if _is_changed_by_hand(each)]
    # A key at a time, and in order, which is several times as fast as a row at a time.
    keys = sorted(holders, key=lambda key: (isinstance(key, str), key))
    adding = "INSERT OR IGNORE INTO keys SELECT ?, value FROM json_each(?)"
    database.insert("INSERT OR IGNORE INTO keys", [(key, holders[key][0]) for key in keys if len(holders[key]) == 1])
    database.many(adding, ((key, compact(holders[key]).decode()) for key in keys if len(holders[key]) > 1))
    return by_hand


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    """Each step goes much faster over many memories than in turn with the other steps."""
    rest = iter(items)
    while batch := [*islice(rest, _BATCH)]:
        yield batch


class _Refolded(NamedTuple):
    subject: str
    old: Memory | None
    new: Memory | None
    events: list[Event]


def _folded(database: Database, subjects: list[str]) -> list[_Refolded]:
    def among(query: str, ids: Iterable[str]) -> list[Any]:
        return database.rows(f"{query} IN (SELECT value FROM json_each(?))", compact([*ids]).decode())

    files = grouped((row[0], row) for row in among(f"{_COPIES} WHERE subject", subjects))
    copies = {subject: _copies(rows) for subject, rows in files.items()}
    logged = among(f"SELECT {COLUMNS} FROM events WHERE subject", copies)
    logged.sort(key=itemgetter(0))
    events = {subject: _events(database, rows) for subject, rows in groupby(logged, itemgetter(0))}
    old = {id: load(row) for id, row in among("SELECT id, memory FROM memories WHERE id", subjects)}
    new = {id: fold(first, events.get(id, []), others) for id, (first, *others) in copies.items()}
    return [_Refolded(id, old.get(id), new.get(id), events.get(id, [])) for id in subjects]


def _store(database: Database, versions: list[_Refolded]) -> None:
    rows = [
        (id, new.state, new.kind, new.shared, new.citations, new.created, bool(new.conflict), dump(new))
        for id, old, new, _ in versions
        if new and new != old
    ]
    database.many("DELETE FROM memories WHERE id = ?", [(id,) for id, _, new, _ in versions if new is None])
    database.insert("INSERT OR REPLACE INTO memories", rows)
    changed = [(id,) for id, old, new, _ in versions if _search_inputs(old) != _search_inputs(new)]
    database.insert("INSERT OR REPLACE INTO changes (id)", changed)


def _rekey(database: Database, versions: list[_Refolded], holders: dict[int | str, list[str]]) -> None:
    changed = [each for each in versions if not each.old or _key_inputs(each.old) != _key_inputs(each.new)]
    outdated = [(key, id) for id, old, _, _ in changed for key in _keys(old)]
    database.many("DELETE FROM keys WHERE key = ? AND id = ?", outdated)
    for id, _, new, _ in changed:
        for key in _keys(new):
            holders[key].append(id)


def _is_changed_by_hand(refolded: _Refolded) -> bool:
    _, old, new, events = refolded
    if old and old.shared and not (new and new.shared):
        return True
    tracked = [event.data["words"] for event in events if event.shared and _tracks_words(event)]
    return new is not None and (is_unrecorded(new, events) or any(words != new.words for words in tracked))


def _tracks_words(event: Event) -> bool:
    return event.type in WORD_EVENTS and "words" not in withheld_parts(event)


def is_unrecorded(memory: Memory, events: list[Event]) -> bool:
    """The words of a lesson for all projects are not copied into the log of each."""
    return not (memory.unmerged or memory.everywhere) and all(
        event.data["words"] != memory.words
        for event in events
        if event.type in WORD_EVENTS and not event.words_from_file
    )


def word_keys(entry: MemoryFields) -> tuple[int, list[str], list[str]]:
    """Its fingerprint, the keys of its text, and those of its title. A memory near it has several of either."""
    fingerprint, text, title = sketch(entry, _MOST_ROOTS)
    return fingerprint, ["~" + root for root in text], ["^" + root for root in title]


def tombstone_keys(entry: MemoryFields) -> list[str]:
    """Of every root: however large the store, no forgotten memory may be passed over."""
    return [f"-{root}" for root in roots(entry.text)]


def name_key(name: str) -> str:
    """`function:Vault.withdraw`, `Vault::withdraw` and `withdraw` have one key, and so do `src/a.rs` and `a.rs`."""
    name = name.partition("(")[0].rstrip("/").rpartition("/")[2]
    is_file = ":" not in name and re.fullmatch(r"[a-z0-9_.-]+\.[a-z]{1,4}", name)
    return f"#{printable(name if is_file else re.split('[.:]', name)[-1]).lower()}"


def _search_inputs(memory: Memory | None) -> object:
    return (memory.words, memory.anchors) if memory and memory.recalled else None


def _key_inputs(memory: Memory | None) -> object:
    if memory is None:
        return None
    standing = memory.shared, memory.state == "forgotten", memory.supersedes, memory.waiting
    return memory.title, memory.text, memory.live_anchors, memory.marks, standing


def _keys(memory: Memory | None) -> list[int | str]:
    """What a memory is looked up by: its words, what it supersedes, its anchors, and the hashes of their code."""
    if memory is None:
        return []
    fingerprint, text, title = word_keys(memory)
    keys: list[int | str] = [fingerprint, *text, *title]
    keys += tombstone_keys(memory) if memory.state == "forgotten" else ()
    keys += [f">{printable(memory.supersedes)}"] if memory.supersedes else ()
    keys += [WAITING] if memory.waiting else ()
    for target in memory.live_anchors:
        mark = memory.marks.get(target, {})
        names = target, mark.get("now"), mark.get("path"), mark.get("hash")
        keys += [ANCHORED, name_key(mark.get("now", target)), *(f"@{printable(name)}" for name in names if name)]
        if memory.shared:
            keys.append(ANCHORED_SHARED)
    return keys
