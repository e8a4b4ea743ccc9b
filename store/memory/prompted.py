"""The memories that a person's prompt calls for: by the code that it names, by its words, and by their meaning."""

import re
from collections import Counter
from collections.abc import Collection
from contextlib import suppress

from ..errors import Failure
from ..search.prompts import bearing_on
from ..search.ranking import Match
from ..search.words import terms
from . import anchors, recall
from .code import HELPER, marks_in_text
from .model import Memory
from .store import Memories
from .tables import name_key

_NAME = re.compile(r"`?[\w/-]+(?:(?:::|\.)\w[\w-]*)*\(?")
_AS_CODE = re.compile(r"[`(_./:]|[a-z][A-Z]")
_MOST_NAMES = 200
_MOST_NAMESAKES = 3  # a plain word that more memories are anchored to, such as a contract's name, picks out none
_NAMED = 1.2  # what naming a memory's code adds to its score: enough on its own, and less than most words give
_SHORTEST_MEANING = 3  # terms


def recalled(
    memories: Memories, prompt: str, limit: int, shown: Collection[str], thorough: bool = False
) -> list[Memory]:
    """`thorough` also asks the graph and the embeddings, which takes up to a second. See `has_more`."""

    def is_wanted(memory: Memory) -> bool:
        return memory.kind != "session_summary" and recall.freshness(memory) > 0

    with memories.reading():
        if not memories.position()[1]:
            return []
        by_words = recall.word_index(memories).read(lambda index: bearing_on(index, prompt))
        scores = Counter({match.id: match.score for match in by_words})
        scores.update(
            dict.fromkeys(_named(memories, prompt) | (_reached(memories, prompt) if thorough else set()), _NAMED)
        )
        if thorough and _can_embed(memories, prompt):
            from .semantic import near_prompt

            scores.update(near_prompt(memories, prompt, [*scores]))
        matches = (Match(memory_id, score, 1, True, "") for memory_id, score in scores.most_common() if score > 0)
        found = [hit.memory for hit in recall.slots(memories, matches, limit, prompt, is_wanted)]
        if memories.are_current(found):
            return [memory for memory in found if memory.id not in shown]
        return recalled(memories, prompt, limit, shown, thorough)


def has_more(memories: Memories, prompt: str) -> bool:
    """Whether a thorough recall could find anything else."""
    return _can_embed(memories, prompt) or _may_reach(memories, prompt)


def _named(memories: Memories, prompt: str) -> set[str]:
    """Those anchored to something of a name in the prompt. A plain word that opens a sentence is a verb."""
    found: set[str] = set()
    for name in list(_NAME.finditer(prompt))[:_MOST_NAMES]:
        is_code = bool(_AS_CODE.search(name[0]))
        if is_code or (terms(name[0]) and re.search(r"[\w,] $", prompt[max(name.start() - 2, 0) : name.start()])):
            ids = memories.column("SELECT id FROM keys WHERE key = ? LIMIT 50", name_key(name[0].strip("`")))
            found.update(_of_owner(memories, ids, name[0]) if is_code else ids if len(ids) <= _MOST_NAMESAKES else ())
    return found


def _of_owner(memories: Memories, ids: list[str], name: str) -> list[str]:
    """`Vault::deposit` does not name `Pool::deposit`, nor `a/lib.rs` `b/lib.rs`."""
    parts = re.split(r"::|[./]", name.strip("`(").lower())
    owner = {*parts[:-1]} - {"", "self", "crate"}

    def has_owner(memory: Memory) -> bool:
        targets = (memory.marks.get(each, {}).get("now", each).lower() for each in memory.live_anchors)
        return any(owner <= {*re.split(r"[^\w-]", target)} for target in targets)

    return [each.id for each in memories.with_ids(ids) if has_owner(each)] if ids and re.search("::|/", name) else ids


def _may_reach(memories: Memories, prompt: str) -> bool:
    names_code = re.search(r"`\w|\w(?:_|::)\w|\w\(", prompt)
    return bool(names_code and memories.column("SELECT 1 FROM keys WHERE key GLOB ? LIMIT 1", f"@{HELPER}*"))


def _reached(memories: Memories, prompt: str) -> set[str]:
    """Those about a helper that a named entry point runs."""
    with suppress(Failure):
        names = marks_in_text(memories.view, prompt) if _may_reach(memories, prompt) else {}
        return {memory.id for name in names if name.startswith("function:") for memory in anchors.about(memories, name)}
    return set()


def _can_embed(memories: Memories, prompt: str) -> bool:
    return len(terms(prompt)) >= _SHORTEST_MEANING and recall.has_vectors(memories)
