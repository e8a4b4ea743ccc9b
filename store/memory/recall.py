"""Finding memories by what they say."""

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, islice
from typing import Any, NamedTuple

from ..search.cached_index import CachedIndex, Update, in_memory
from ..search.fulltext import Document
from ..search.ranking import Match, rank
from . import neighbours, past
from .model import Memory, timestamp
from .store import Memories
from .tables import VECTORS_FILE

_CANDIDATES = 50  # beyond those asked for: fading and blending reorder them
_DAY = 86_400
_EPISODE_DAYS, _LASTING_EPISODE_DAYS = 30, 90
_MOST_INDEXED_AFRESH = 1000
_MOST_FILTERED = 2000  # matches that are tried against a tag or a date


class Hit(NamedTuple):
    memory: Memory
    score: float


def search(
    memories: Memories,
    query: str,
    limit: int = 10,
    strict: bool = False,
    semantic: bool = True,
    as_of: str | None = None,
    kind: str | None = None,
    among: Callable[[Memory], bool] | None = None,
) -> list[Hit]:
    """`strict` gives nothing rather than something irrelevant. `semantic` blends embeddings in, if they were built."""
    with memories.reading():
        if as_of:
            believed = {each.id: each for each in _believed(memories, query, as_of) if each.recalled}
            matches = _best(rank(in_memory(map(document, believed.values())), query), limit, kind)
            return [Hit(believed[each.id], each.score) for each in matches if each.relevant or not strict][:limit]
        if not query.strip() or not memories.position()[1]:
            return []

        def is_wanted(memory: Memory) -> bool:
            return (
                kind in (None, memory.kind) and (not among or among(memory)) and (not strict or freshness(memory) > 0)
            )

        def found(matches: Iterable[Match]) -> list[Hit]:
            return slots(memories, (each for each in matches if each.relevant or not strict), limit, query, is_wanted)

        if semantic and has_vectors(memories):
            from .semantic import blended

            matches = word_index(memories).read(lambda index: list(_best(rank(index, query), limit, kind)))
            hits = found(blended(memories, query, matches))
        else:  # only as many matches are worked out as it takes
            most = _MOST_FILTERED if among else limit
            hits = word_index(memories).read(lambda index: found(_best(rank(index, query), most, kind)))
        if memories.are_current(hit.memory for hit in hits):
            return hits
        return search(memories, query, limit, strict, semantic, kind=kind, among=among)


def newest(memories: Memories, limit: int, among: Callable[[Memory], bool] | None = None) -> list[Hit]:
    found = memories.listed(newest=True, limit=None if among else limit)
    return [Hit(each, 0) for each in found if each.recalled and (not among or among(each))][:limit]


def has_vectors(memories: Memories) -> bool:
    return (memories.project.cache / VECTORS_FILE).exists()


def word_index(memories: Memories) -> CachedIndex:
    def source(state: Any) -> Update | None:
        now = memories.position()
        if state == now:
            return None
        afresh = not state or state[0] != now[0] or state[1] > now[1]
        since = 0 if afresh else state[1]
        removed = [] if afresh else memories.ids_changed_since(since)
        added = memories.changed_since(since, "Indexing memories")
        return Update(now, removed, map(document, added), afresh)

    return CachedIndex(memories.project.cache, "memories", source)


def document(memory: Memory) -> Document:
    labels = " ".join((*memory.tags, memory.task_type))
    names = " ".join(target.partition(":")[2] or target for target in memory.anchors)
    return Document(memory.id, memory.title, labels, f"{memory.what}\n{memory.learned}\n{names}", memory.kind)


def freshness(memory: Memory) -> float:
    """1, but an unused episode fades to 0: in 30 days, or 90 if a person wrote it or it records a failure.

    At 0 a memory is out of automatic recall, as is one that waits for a person.
    """
    if memory.waiting:
        return 0
    if memory.kind != "episode" or memory.confirmed or memory.pinned:
        return 1
    lasting = not memory.author.startswith(("agent", "check")) or "failure" in memory.tags
    days = _LASTING_EPISODE_DAYS if lasting else _EPISODE_DAYS
    used, now = max(memory.created, memory.updated, memory.last_used), time.time()
    return sum(used > timestamp(now - day * _DAY) for day in range(1, days + 1)) / days


def _believed(memories: Memories, query: str, when: str) -> list[Memory]:
    """In a large store, today's index picks from the memories that have not changed since."""
    if memories.count() <= _MOST_INDEXED_AFRESH:
        return past.everything(memories, when)
    best = word_index(memories).read(lambda index: list(_best(rank(index, query), _MOST_INDEXED_AFRESH, None)))
    return past.everything(memories, when, [each.id for each in best])


def _best(matches: Iterable[Match], limit: int, kind: str | None) -> Iterator[Match]:
    return islice((each for each in matches if kind in (None, each.kind)), limit + _CANDIDATES)


def slots(
    memories: Memories, matches: Iterable[Match], limit: int, query: str, is_wanted: Callable[[Memory], bool]
) -> list[Hit]:
    """The best matches, with one slot for each fact. A memory that may replace one of them comes with it."""
    hits: dict[str, Hit] = {}
    needed = limit
    for match in matches:
        if len(hits) >= needed and match.score < sorted(hit.score for hit in hits.values())[-needed]:
            if len(best := _arranged(hits, query)) >= limit:
                break
            needed = len(hits) + limit - len(best)
        for memory in memories.where("id = ?", match.id):
            if memory.recalled and is_wanted(memory):  # what has faded comes last in a search that someone asked for
                hits[memory.id] = Hit(memory, match.score * freshness(memory))
    for hit in _arranged(hits, query)[:limit]:
        for rival in neighbours.newer_rivals(memories, hit.memory):
            if rival.id not in hits and is_wanted(rival):
                hits[rival.id] = Hit(rival, 0)
    return _arranged(hits, query)[:limit]


def _arranged(hits: dict[str, Hit], query: str) -> list[Hit]:
    """One that moved up takes the score of its place."""
    ranked = sorted(
        hits.values(), key=lambda hit: (-hit.score, hit.memory.precedence, hit.memory.created, hit.memory.id)
    )
    found = neighbours.arranged([hit.memory for hit in ranked], query)
    scores = list(accumulate((hits[memory.id].score for memory in reversed(found)), max))
    return list(map(Hit, found, reversed(scores)))
