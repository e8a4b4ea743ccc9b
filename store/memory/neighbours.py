"""The memories that stand next to one: those that may disagree with it, and those that say it again.

Worked out when asked, so they follow edits by hand, merges and pools.
"""

import json
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from .. import cached
from .claims import claim
from .database import Database
from .model import Memory, MemoryFields, digest
from .similarity import Relation, fingerprint, own_words, relation
from .store import Memories
from .tables import FILE_NAME, tombstone_keys, word_keys

_MOST_HOLDERS = 100  # a word that more memories have tells nothing, and reading them all would make a list quadratic
_CANDIDATES = 8
_MOST_RIVALS = 5
_MANY, _SAVED_AFTER = 50, 300


class Neighbours(NamedTuple):
    rivals: list[Memory]  # the newest first
    restatements: list[Memory]


def of(memories: Memories, memory: Memory) -> Neighbours:
    """Among those that are recalled."""
    found = Neighbours([], [])
    if not memory.recalled or memory.kind == "session_summary":
        return found
    for other in sorted(candidates(memories, memory), key=written, reverse=True):
        if side := _standing(memory, other):
            getattr(found, side).append(other)
    return found._replace(rivals=found.rivals[:_MOST_RIVALS])


def newer_rivals(memories: Memories, memory: Memory) -> list[Memory]:
    """Those of its `rivals` that may replace it. A search asks this of each hit, so it compares no others."""
    newer = sorted((each for each in candidates(memories, memory) if is_newer(each, memory)), key=written, reverse=True)
    return [each for each in newer if _standing(memory, each) == "rivals"][:_MOST_RIVALS]


def of_many(memories: Memories, wanted: Sequence[Memory]) -> dict[str, Neighbours]:
    """By id. Most have none, and that is kept in the cache until a memory with one of their keys changes."""
    if len(wanted) < _MANY:
        return {each.id: of(memories, each) for each in wanted}
    name = f"alone-{FILE_NAME}"
    with memories.reading():
        rows = memories.ask(lambda database: database.rows("SELECT id, CAST(memory AS BLOB) FROM memories"))
        marks = {id: zlib.crc32(stored) for id, stored in rows}
        earlier, alone = cached.load(memories.project, name) or (dict[str, int](), set[str]())
        changed = [id for id, mark in marks.items() if earlier.get(id) != mark]
        alone = alone - _sharing_a_key(memories, changed) if len(changed) < len(alone) else set[str]()
        found = {each.id: Neighbours([], []) for each in wanted if each.id in alone}
        due = [each for each in wanted if each.id not in alone]
        for start in range(0, len(due), _SAVED_AFTER):  # a hook may run out of time
            found |= {each.id: of(memories, each) for each in due[start : start + _SAVED_AFTER]}
            cached.save(memories.project, name, (marks, {id for id, near in found.items() if not any(near)}))
    return found


def _sharing_a_key(memories: Memories, ids: list[str]) -> set[str]:
    """They, and all that could have one of them among their `candidates`."""
    changed = memories.with_ids(ids)
    keys: set[int | str] = {key for same, text, title in map(word_keys, changed) for key in (same, *text, *title)}
    keys.update(f">{id}" for id in ids)
    lists = memories.ask(lambda database: _holders(database, keys))
    rare = (each for each in lists if len(each) < _MOST_HOLDERS)
    return {*ids, *(each.supersedes for each in changed)}.union(*rare)


def arranged(found: Sequence[Memory], query: str = "") -> list[Memory]:
    """In the order given, but with one memory for each fact, and the newer of two rivals just before the older."""
    slots: list[list[Memory]] = []
    for memory in found:
        slot = next((slot for slot in slots if _standing(slot[0], memory) == "restatements"), None)
        if slot and not any(_standing(each, memory) == "rivals" for each in slot):
            slot.append(memory)
        else:
            slots.append([memory])
    placed: list[Memory] = []
    for memory in map(_spokesman, slots):
        before = (at for at, other in enumerate(placed) if _outranks(memory, other, query, found))
        placed.insert(next(before, len(placed)), memory)
    return placed


def _standing(memory: Memory, other: Memory) -> Literal["rivals", "restatements"] | None:
    """What happened in one run does not contradict what happened in another."""
    if not other.recalled or "session_summary" in (memory.kind, other.kind) or _are_reconciled(memory, other):
        return None
    if memory.supersedes == other.id or other.supersedes == memory.id:
        return "rivals"
    if memory.waiting or other.waiting or not (how := relation(memory, other)):
        return None
    if how is not Relation.DIFFERS:
        return "restatements"
    return None if memory.kind == other.kind == "episode" else "rivals"


def _spokesman(slot: list[Memory]) -> Memory:
    """A rule, else the newest, unless an older one says all that it does."""
    first, *others = sorted(slot, key=_belief, reverse=True)
    fuller = (each for each in others if not first.pinned and not own_words(first, each) and own_words(each, first))
    return next(fuller, first)


def _outranks(memory: Memory, other: Memory, query: str, found: Sequence[Memory]) -> bool:
    """Of lessons in one pattern, on `deposit` and `withdraw` or on errors 1 to 20, the one asked for stays first."""
    if _belief(memory) < _belief(other) or _standing(memory, other) != "rivals":
        return False
    own = own_words(other, memory)
    asked = claim(query).content.keys()
    theirs, mine = (asked & claim(" ".join(words)).content.keys() for words in (own, own_words(memory, other)))
    if memory.supersedes == other.id or mine or not theirs:
        return True
    is_other_subject = len([word for word in own if not word.isdigit()]) > 1 or "_" in "".join(own)
    is_series = any(each.id not in (memory.id, other.id) and _standing(each, other) == "rivals" for each in found)
    return not (is_other_subject or is_series)


def _belief(memory: Memory) -> tuple[bool, bool, tuple[str, str]]:
    """A rule leads, since a person stands behind it. Then the newest, but never what waits for a person."""
    return memory.state == "promoted", not memory.waiting, written(memory)


def candidates(memories: Memories, memory: Memory) -> list[Memory]:
    """A few, in any state, among which its neighbours are."""

    def ids(database: Database) -> set[str]:
        same, *near = word_keys(memory)
        found = {memory.supersedes, *chain(*_holders(database, [same, f">{memory.id}"]))}
        for keys in near:
            lists = _holders(database, keys)
            rare = [each for each in lists if len(each) < _MOST_HOLDERS]
            shared = Counter(chain.from_iterable(rare))
            del shared[memory.id]
            least = max(2, len(keys) // 3) - (len(lists) - len(rare)) // 2
            found.update(holder for holder, count in shared.most_common(_CANDIDATES) if count >= least)
        return found - {"", memory.id}

    with memories.reading():
        return memories.with_ids(found) if (found := memories.ask(ids)) else []


def with_neighbours(memories: Memories, ids: Collection[str]) -> set[str]:
    """These, and those whose warnings may change with them."""
    with memories.reading():
        return {*ids, *(other.id for memory in memories.with_ids(ids) for other in candidates(memories, memory))}


def forgotten_near(memories: Memories, entry: MemoryFields) -> list[Memory]:
    keys = tombstone_keys(entry)
    found = [*memories.keyed(keys, min(2, len(keys))), *memories.keyed([fingerprint(entry)])]
    return [other for other in found if other.state == "forgotten" and other.id != entry.id and relation(entry, other)]


def is_newer(memory: Memory, other: Memory) -> bool:
    return written(memory) > written(other)


def written(memory: Memory) -> tuple[str, str]:
    """When it was last put into words. Sharing it does not make it newer."""
    return memory.updated if memory.version > 1 else memory.created, memory.id


def pair_digest(one: Memory, other: Memory) -> str:
    """That both hold was said of these words, and lapses when either changes."""
    return digest(sorted((one.text, other.text)))


def _are_reconciled(one: Memory, other: Memory) -> bool:
    said = {one.apart_from.get(other.id), other.apart_from.get(one.id)} - {None}
    return bool(said) and pair_digest(one, other) in said


def _holders(database: Database, keys: Iterable[int | str]) -> list[list[str]]:
    """The ids that have each key, up to `_MOST_HOLDERS`. One query and one row a key: a search asks for hundreds."""
    ids = "SELECT group_concat(id, ' ') FROM (SELECT id FROM keys WHERE key = wanted.value LIMIT ?2)"
    found = database.column(f"SELECT ({ids}) FROM json_each(?1) AS wanted", json.dumps([*keys]), _MOST_HOLDERS)
    return [each.split() if each else [] for each in found]
