"""A person's word on memories that may disagree, and on one that waits because it resembles a forgotten one."""

from typing import NamedTuple

from ..errors import Misuse, Refused
from . import lifecycle, neighbours
from .model import Actor, Memory
from .permissions import require
from .store import Memories
from .tables import WAITING


class Unsettled(NamedTuple):
    pairs: list[tuple[Memory, Memory]]  # the newer first
    waiting: list[Memory]


def unsettled(memories: Memories, newest: int | None = None) -> Unsettled:
    """`newest` bounds the work in a large store: only so many memories are held against the rest."""
    with memories.reading():
        pairs = {
            frozenset((memory.id, rival.id)): (memory, rival) if neighbours.is_newer(memory, rival) else (rival, memory)
            for memory in memories.listed(newest=True, limit=newest)
            for rival in neighbours.of(memories, memory).rivals
        }
        return Unsettled([*pairs.values()], [each for each in memories.keyed([WAITING]) if each.recalled])


def only_rival(memories: Memories, memory: Memory) -> Memory:
    rivals = neighbours.of(memories, memory).rivals
    if not rivals:
        hint = f" `edit {memory.id} --keep N` settles its competing versions." if memory.conflict else ""
        raise Refused(f"No memory is known to disagree with {memory.id}.{hint} `settle` lists those that may.")
    if len(rivals) > 1:
        raise Misuse(f"{memory.id} may disagree with {', '.join(each.id for each in rivals)}. Name one after it.")
    return rivals[0]


def keep(memories: Memories, memory_id: str, other_id: str, actor: Actor) -> Memory:
    """Retires the other in its favour, and returns that one."""
    require(actor, "retire")
    with memories.changing(other_id) as other:
        memory = _one_of_two(memories, memory_id, other)
        retired = lifecycle.supersede(memories, other.id, memory, actor)
        if memory.waiting:
            release(memories, memory.id, actor)
        return retired


def keep_both(memories: Memories, memory_id: str, other_id: str, actor: Actor, undo: bool = False) -> Memory:
    """They are then neither flagged nor shown as one, until the words of either change."""
    require(actor, "settle")
    with memories.changing(other_id) as other:
        memory = _one_of_two(memories, memory_id, other)
        texts = "" if undo else neighbours.pair_digest(memory, other)
        memories.record(memory.id, "reconciled", actor, memory.shared and other.shared, other=other.id, texts=texts)
        return memories.get(memory.id)


def release(memories: Memories, memory_id: str, actor: Actor) -> Memory:
    require(actor, "settle")
    with memories.changing(memory_id) as memory:
        if not memory.waiting:
            raise Refused(f"{memory.id} does not wait for a person.")
        memories.record(memory.id, "released", actor)
        return memories.get(memory.id)


def hold_again(memories: Memories, before: Memory, actor: Actor) -> Memory:
    """Undoes `release`."""
    require(actor, "settle")
    memories.record(before.id, "held", actor, resembles=before.waiting)
    return memories.get(before.id)


def _one_of_two(memories: Memories, memory_id: str, other: Memory) -> Memory:
    memory = memories.get(memory_id)
    if memory.id == other.id:
        raise Misuse("Name two different memories.")
    if memory.state in ("retired", "forgotten"):
        raise Refused(f"{memory.id} is {memory.state}. `{lifecycle.undo_command(memory)}` undoes that.")
    return memory
