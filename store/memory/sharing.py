"""From the personal store into the tracked vault."""

from collections import Counter
from pathlib import Path

from ..errors import Refused
from ..scrub import scrub_for_sharing
from .events import Event
from .markdown import render
from .model import Actor, Json, Memory
from .permissions import require
from .store import Memories
from .validation import E, scrub_all, scrubbed
from .withheld import first_version

WARNING = "This goes into the tracked vault. Once it is pushed, it cannot be recalled."


def public_copy(memories: Memories, entry: E) -> E:
    """Without local paths and conversation ids."""
    copy = scrubbed(entry, lambda text: scrub_for_sharing(text, memories.project.root))[0]
    if scrub_for_sharing(copy.run, memories.project.root).counts:
        copy.run = ""
    return copy


def scrubbed_texts(memories: Memories, shared: bool, **texts: str) -> Json:
    """A reason or a note, scrubbed for where it is going."""
    if not shared:
        return scrub_all(texts, Counter())
    return scrub_all(texts, Counter(), lambda text: scrub_for_sharing(text, memories.project.root))


def preview(memories: Memories, memory_id: str) -> str:
    return render(public_copy(memories, memories.get(memory_id)))


def require_shareable(memory: Memory) -> None:
    if memory.shared:
        raise Refused(f"{memory.id} is shared already, in {memory.vault_path}.")
    require_settled(memory)


def require_settled(memory: Memory) -> None:
    if memory.state in ("retired", "forgotten"):
        undo = "reaffirm" if memory.state == "retired" else "restore"
        raise Refused(f"{memory.id} is {memory.state}. Bring it back first: `stellar-memory {undo} {memory.id}`.")
    require_one_version(memory)


def require_one_version(memory: Memory) -> None:
    if memory.conflict:
        raise Refused(f"{memory.id} has competing versions. Settle it first: `edit {memory.id} --keep N`.")


def share(memories: Memories, memory_id: str, actor: Actor) -> Memory:
    """Earlier versions and citations stay personal, and so does the original file."""
    require(actor, "share")
    with memories.changing(memory_id) as memory:
        require_shareable(memory)
        memories.commit(*tracked_copy(memories, memory, actor))
        return memories.get(memory.id)


def tracked_copy(memories: Memories, memory: Memory, actor: Actor) -> tuple[dict[Path, str | None], list[Event]]:
    copy = public_copy(memories, memory)
    copy.anchors = memory.live_anchors
    marks = {target: mark for target, mark in memory.marks.items() if target in copy.anchors}
    events = first_version(memories.new_event(memory.id, "saved", actor, True, words=copy.words, marks=marks))
    if memory.confirmed:
        events.append(memories.new_event(memory.id, "confirmed", actor, True))
    return {memories.places.vacant_file("shared", memory.id): render(copy)}, events
