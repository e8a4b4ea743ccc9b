"""A person's word on memories that may conflict."""

import click

from ....store.errors import Misuse
from ....store.memory import lifecycle, neighbours, present, settling
from ....store.memory.model import Memory
from ....store.memory.store import Memories
from ..command import Command
from ..memories import current_user, memories_in, memory_ids, show_change
from ..options import json_option
from ..output import show_result


@click.command(cls=Command)
@click.argument("id", required=False, shell_complete=memory_ids(), help="the memory that holds")
@click.argument("other", required=False, shell_complete=memory_ids(), help="the one to retire, if several may conflict")
@click.option("--both", is_flag=True, help="both hold: stop flagging them, or showing them as one")
@json_option
def settle(cwd: str | None, id: str | None, other: str | None, both: bool, as_json: bool) -> None:
    """Keep one of two memories that conflict, or let a waiting one into recall. With no ID, list them."""
    memories = memories_in(cwd)
    if id is None:
        if both:
            raise Misuse("Name the memories that both hold: `settle ID OTHER --both`.")
        return _list(memories, as_json)
    memory, person = memories.get(id), current_user(memories)
    if memory.waiting and not (other or both):
        released = settling.release(memories, memory.id, person)
        return show_change(released, "released", f"{memory.id} is recalled from now on.", as_json)
    rival = memories.get(other) if other else settling.only_rival(memories, memory)
    if both:
        memory = settling.keep_both(memories, memory.id, rival.id, person)
        return show_change(memory, "reconciled", f"{memory.id} and {rival.id} both hold.", as_json, other=rival.id)
    rival = settling.keep(memories, memory.id, rival.id, person)
    whom = " for you alone, as the one that you kept is personal" if rival.shared and not memory.shared else ""
    sentence = f"Kept {memory.id}, and retired {rival.id}{whom}. `{lifecycle.undo_command(rival)}` undoes it."
    return show_change(memories.get(memory.id), "settled", sentence, as_json, retired=rival.id)


def _list(memories: Memories, as_json: bool) -> None:
    def line(memory: Memory) -> str:
        return f"{memory.id}  {neighbours.written(memory)[0][:10]}  {memory.title}"

    found = settling.unsettled(memories)
    blocks = [f"May conflict:\n  {line(newer)}\n  {line(older)}" for newer, older in found.pairs]
    blocks += [f"Waits, as it resembles the forgotten {each.waiting}:\n  {line(each)}" for each in found.waiting]
    advice = "`settle ID` keeps that memory. With --both, both hold." if blocks else "Nothing to settle."
    pairs = [{"newer": present.summary(newer), "older": present.summary(older)} for newer, older in found.pairs]
    fields = {"conflicts": pairs, "waiting": [present.summary(each) for each in found.waiting]}
    show_result(fields, "\n".join([*blocks, advice]), as_json)
