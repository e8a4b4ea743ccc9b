"""Memories as hooks show them: quoted, with their origin, and short."""

from dataclasses import replace

from ...app.hooks.hook import Answer, Hook
from ...app.services.memories import open_memories
from ..memory import present
from ..memory.model import Memory
from ..memory.store import Memories
from ..text import shortened

CUT_SHORT = "\n(cut short: `mem_get` has the rest)"
LONGEST_RECALL = 900


def quoted(memories: Memories, memory: Memory, limit: int) -> str:
    """The words are cut before they are quoted, so that the origin and any warning always show."""
    whole = present.quoted(memories, memory)
    if len(whole) <= limit:
        return whole
    room = max(limit - len(CUT_SHORT) - len(present.quoted(memories, replace(memory, what="…", learned=""))) - 30, 80)
    learned = shortened(" ".join(memory.learned.split()), max(room // 2, room - len(memory.what)))
    what = shortened(" ".join(memory.what.split()), room - len(learned))
    return present.quoted(memories, replace(memory, what=what, learned=learned)) + CUT_SHORT


def recalled(hook: Hook, heading: str, found: list[Memory]) -> Answer | None:
    def answer(memories: Memories) -> Answer:
        lines = [quoted(memories, memory, LONGEST_RECALL) for memory in found]
        return Answer("\n\n".join([heading, *lines]), memories=[memory.id for memory in found])

    if not found:
        return None
    # Telling whether a memory's code has changed may take a scan.
    hook.at_deadline = hook.at_deadline or answer(Memories(hook.project))
    return answer(open_memories(hook.project))
