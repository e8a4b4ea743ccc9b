"""Citing, vouching, retiring and forgetting. Each adds one event, and none loses a word."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ...base.text import read_text
from ..errors import Misuse, NotFound, Refused
from . import anchors
from .events import WORD_EVENTS
from .markdown import parse, render
from .model import VERDICTS, Actor, Memory, MemoryFields
from .permissions import require
from .sharing import require_settled, scrubbed_texts
from .store import Memories
from .uncommitted import make_personal, take_back

MAX_REASON = 2000
STAYS_ON_DISK = (
    "Its text stays on disk, and in git's history if it was committed. `prune --erase ID` removes it from disk."
)


def cite(memories: Memories, memory_id: str, actor: Actor, verdict: str = "useful", note: str = "") -> Memory:
    """Citations are personal, and change no memory's state whoever makes them."""
    if verdict not in VERDICTS:
        raise Misuse(f"A citation is one of {', '.join(VERDICTS)}.")
    with memories.changing(memory_id) as memory:
        if memory.state == "forgotten":
            raise Refused(f"{memory.id} is forgotten, so it takes no citation.")
        texts = scrubbed_texts(memories, False, **_checked_texts(note=note))
        memories.record(memory.id, "cited", actor, verdict=verdict, **texts)
        return memories.get(memory.id)


def confirm(memories: Memories, memory_id: str, actor: Actor, undo: bool = False) -> Memory:
    """A person vouches for it against the code as it is now, so a changed anchor is current again."""
    require(actor, "confirm")
    with memories.changing(memory_id) as memory:
        found = [] if undo else anchors.states(memories, memory)
        changed = [each for each in found if each.state == "changed" and memories.view.mark(each.target)]
        changed += [each for each in found if each.maybe]
        if memory.confirmed != undo and not changed:
            raise Refused(f"{memory.id} is {'not confirmed' if undo else 'confirmed already'}.")
        if not undo:
            require_settled(memory)
        marks = {each.written: anchors.renewed(memories, memory, each) for each in changed}
        memories.record(memory.id, "unconfirmed" if undo else "confirmed", actor, memory.shared, marks=marks)
        return memories.get(memory.id)


def retire(memories: Memories, memory_id: str, actor: Actor, reason: str, evidence: str = "") -> Memory:
    if not reason.strip():
        raise Misuse("Say why it is retired, with --reason: whoever finds it later will want to know.")
    return _decide(memories, memory_id, actor, "retire", "retired", require_retirable, reason=reason, evidence=evidence)


def supersede(memories: Memories, memory_id: str, successor: Memory, actor: Actor) -> Memory:
    """A personal memory replaces a shared one for its owner alone."""
    require(actor, "retire")
    with memories.changing(memory_id) as memory:
        require_retirable(memory)
        _write_id(memories, memory)
        why = {"reason": f"superseded by {successor.id}", "successor": successor.id}
        memories.record(memory.id, "retired", actor, memory.shared and successor.shared, **why)
        return memories.get(memory.id)


def reaffirm(memories: Memories, memory_id: str, actor: Actor) -> Memory:
    def check(memory: Memory) -> None:
        if not memory.retirement:
            hint = f" It is forgotten: `{undo_command(memory)}` undoes that." if memory.tombstone else ""
            raise Refused(f"{memory.id} is not retired, so there is nothing to reaffirm.{hint}")

    return _decide(memories, memory_id, actor, "reaffirm", "reaffirmed", check)


def forget(memories: Memories, memory_id: str, actor: Actor, reason: str = "") -> Memory:
    def check(memory: Memory) -> None:
        if memory.tombstone:
            raise Refused(f"{memory.id} is forgotten already. `{undo_command(memory)}` undoes that.")
        _require_not_blocking(memory)

    return _decide(memories, memory_id, actor, "forget", "forgotten", check, reason=reason)


def restore(memories: Memories, memory_id: str, actor: Actor) -> Memory:
    """Lifts a tombstone, or writes again a personal memory whose file was deleted."""

    def check(memory: Memory) -> None:
        if not memory.tombstone:
            hint = f" It is retired: `{undo_command(memory)}` undoes that." if memory.retirement else ""
            raise Refused(f"{memory.id} is not forgotten, so there is nothing to restore.{hint}")

    require(actor, "restore")
    try:
        return _decide(memories, memory_id, actor, "restore", "restored", check)
    except NotFound:
        events = memories.events(memory_id)
        versions = [event for event in events if event.type in WORD_EVENTS]
        if not versions or any(event.type == "erased" for event in events):
            raise
    first, last = versions[0], versions[-1].data
    entry = MemoryFields(
        **last["words"], id=memory_id, author=first.by, created=first.at, anchors=list(last.get("marks", ()))
    )
    with memories.writing():
        memories.commit({memories.places.vacant_file("personal", memory_id): render(entry)})
        return memories.get(memory_id)


def require_retirable(memory: Memory) -> None:
    if memory.state in ("retired", "forgotten"):
        raise Refused(f"{memory.id} is {memory.state} already. `{undo_command(memory)}` undoes that.")
    _require_not_blocking(memory)
    if memory.confirmed:
        raise Refused(f"A person vouched for {memory.id}. Withdraw that first: `confirm {memory.id} --undo`.")
    if memory.published:
        raise Refused(
            f"{memory.id} was published to a pool ({', '.join(memory.published)}), where others rely on it. "
            f"Correct it with `edit {memory.id}`, or `forget {memory.id}`: `sync` carries both."
        )


def undo_command(memory: Memory) -> str:
    return f"stellar-memory {'restore' if memory.tombstone else 'reaffirm'} {memory.id}"


def _require_not_blocking(memory: Memory) -> None:
    if memory.state == "promoted" and memory.guard.blocks:
        raise Refused(f"{memory.id} is a rule that blocks agents. Lift it first: `rule unpin {memory.id}`.")


def _decide(
    memories: Memories,
    memory_id: str,
    actor: Actor,
    action: str,
    event: str,
    check: Callable[[Memory], None],
    **texts: str,
) -> Memory:
    require(actor, action)
    with memories.changing(memory_id) as memory:
        check(memory)
        checked = _checked_texts(**texts)
        memory = make_personal(memories, memory) if event == "forgotten" else memory
        if event in ("retired", "forgotten"):
            _write_id(memories, memory)
        memories.record(memory.id, event, actor, memory.shared, **scrubbed_texts(memories, memory.shared, **checked))
        if event in ("reaffirmed", "restored"):
            take_back(memories, memory.id)
        return memories.get(memory.id)


def _write_id(memories: Memories, memory: Memory) -> None:
    """A file with no `id` line takes its id from its path, so renaming it would bring it back into recall."""
    text = read_text(path := Path(memory.path))
    if (entry := parse(text).entry).id:
        return
    line = f"id: {memory.id}\n"
    for named in (text.replace("---\n", f"---\n{line}", 1), f"---\n{line}---\n{text}"):
        if parse(named).entry == replace(entry, id=memory.id):
            memories.commit({path: named})
            return


def _checked_texts(**texts: str) -> dict[str, str]:
    for name, text in texts.items():
        if len(text) > MAX_REASON:
            raise Refused(f"The {name} has {len(text):,} characters and the limit is {MAX_REASON:,}. Shorten it.")
    return {name: text.strip() for name, text in texts.items() if text.strip()}
