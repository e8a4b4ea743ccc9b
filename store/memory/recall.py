"""Finding memories by what they say."""

import time
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from ..search.cached_index import CachedIndex, Update, in_memory
from ..search.fulltext import Document
from ..search.ranking import Match, rank
from . import past
from .model import Memory, timestamp
from .store import Memories
from .tables import VECTORS_FILE

_CANDIDATES = 50  # beyond those asked for: fading and blending reorder them
_DAY = 86_400
_EPISODE_DAYS, _LASTING_EPISODE_DAYS = 30, 90
_MOST_INDEXED_AFRESH = 1000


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
) -> list[Hit]:
    """`strict` gives nothing rather than something irrelevant. `semantic` blends embeddings in, if they were built."""
    with memories.reading():
        if as_of:
            believed = {each.id: each for each in _believed(memories, query, as_of) if each.recalled}
            matches = _best(rank(in_memory(map(document, believed.values())), query), limit, kind)
            return [Hit(believed[each.id], each.score) for each in matches if each.relevant or not strict][:limit]
        if not query.strip() or not memories.position()[1]:
            return []
        if semantic and (memories.project.cache / VECTORS_FILE).exists():
            from .semantic import blended

            matches = word_index(memories).read(lambda index: list(_best(rank(index, query), limit, kind)))
            hits = _hits(memories, blended(memories, query, matches), limit, strict, kind)
        else:  # only as many matches are worked out as it takes
            hits = word_index(memories).read(
                lambda index: _hits(memories, _best(rank(index, query), limit, kind), limit, strict, kind)
            )
        if memories.are_current(hit.memory for hit in hits):
            return hits
        return search(memories, query, limit, strict, semantic, kind=kind)


def word_index(memories: Memories) -> CachedIndex:
    def source(state: Any) -> Update | None:
        now = memories.position()
        if state == now:
            return None
        afresh = not state or state[0] != now[0] or state[1] > now[1]
        since = 0 if afresh else state[1]
        removed = [] if afresh else memories.ids_changed_since(since)
        return Update(now, removed, map(document, memories.changed_since(since)), afresh)

    return CachedIndex(memories.project.cache, "memories", source)


def document(memory: Memory) -> Document:
    labels = " ".join((*memory.tags, memory.task_type))
    names = " ".join(target.partition(":")[2] or target for target in memory.anchors)
    return Document(memory.id, memory.title, labels, f"{memory.what}\n{memory.learned}\n{names}", memory.kind)


def freshness(memory: Memory) -> float:
    """1, but an unused episode fades to 0: in 30 days, or 90 if a person wrote it or it records a failure."""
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


def _hits(memories: Memories, matches: Iterable[Match], limit: int, strict: bool, kind: str | None) -> list[Hit]:
    """A faded episode leaves automatic recall, and comes last in a search that someone asked for."""
    hits: list[Hit] = []
    for match in matches:
        if len(hits) >= limit and match.score < hits[limit - 1].score:
            break
        if strict and not match.relevant:
            continue
        for memory in memories.where("id = ?", match.id):
            if memory.recalled and kind in (None, memory.kind) and ((fresh := freshness(memory)) or not strict):
                hits.append(Hit(memory, match.score * fresh))
                hits.sort(key=lambda hit: (-hit.score, hit.memory.precedence, hit.memory.created, hit.memory.id))
    return hits[:limit]
