"""The commands that judge a memory, take it out of recall and bring it back."""

import click

from ....store.errors import Misuse
from ....store.memory import lifecycle, permissions, present
from ....store.memory.model import RECALLED
from ....store.text import plural
from ..command import Command
from ..memories import current_user, id_argument, memories_in, show_change
from ..options import json_option
from ..output import show, show_json


@click.command(cls=Command)
@id_argument(RECALLED)
@json_option
@click.option("--unhelpful", is_flag=True, help="it did not help")
@click.option("--untrue", is_flag=True, help="it is wrong")
@click.option("--note", default="", help="your evidence")
@click.option("--agent", metavar="NAME", help="cite as this agent, not as a person")
def cite(cwd: str | None, id: str, as_json: bool, unhelpful: bool, untrue: bool, note: str, agent: str | None) -> None:
    """Record that a memory was useful, unhelpful or untrue."""
    if unhelpful and untrue:
        raise Misuse("Give either --unhelpful or --untrue.")
    memories = memories_in(cwd)
    verdict = "untrue" if untrue else "unhelpful" if unhelpful else "useful"
    actor = current_user(memories) if agent is None else permissions.agent(agent)
    memory = lifecycle.cite(memories, id, actor, verdict, note)
    streak = f"{plural(memory.streak, 'good citation')} in a row"
    if memory.promotable:
        streak += "; it can be promoted"
    show_change(memory, "cited", f"Cited {memory.id} as {verdict}: {streak}.", as_json)


@click.command(cls=Command)
@id_argument(RECALLED)
@json_option
@click.option("--undo", is_flag=True, help="withdraw your word")
def confirm(cwd: str | None, id: str, as_json: bool, undo: bool) -> None:
    """Vouch for a memory: it holds for the code as it is now, and cannot be retired."""
    memories = memories_in(cwd)
    memory = lifecycle.confirm(memories, id, current_user(memories), undo)
    status = "unconfirmed" if undo else "confirmed"
    show_change(memory, status, f"{memory.id} is {status}.", as_json)


@click.command(cls=Command)
@id_argument(RECALLED)
@json_option
@click.option("--reason", required=True, metavar="WHY", help="why it no longer holds")
@click.option("--evidence", default="", help="a commit, a test or a link that shows it")
def retire(cwd: str | None, id: str, as_json: bool, reason: str, evidence: str) -> None:
    """Take a memory out of recall. It stays readable by its id."""
    memories = memories_in(cwd)
    memory = lifecycle.retire(memories, id, current_user(memories), reason, evidence)
    sentence = f"Retired {memory.id}. `{lifecycle.undo_command(memory)}` undoes it."
    show_change(memory, "retired", sentence, as_json)


@click.command(cls=Command)
@id_argument(["retired"])
@json_option
def reaffirm(cwd: str | None, id: str, as_json: bool) -> None:
    """Bring a retired memory back into recall."""
    memories = memories_in(cwd)
    memory = lifecycle.reaffirm(memories, id, current_user(memories))
    show_change(memory, "reaffirmed", f"Reaffirmed {memory.id}. It is {memory.state}.", as_json)


@click.command(cls=Command)
@id_argument()
@json_option
@click.option("--reason", default="", metavar="WHY", help="told to whoever tries to save it again")
def forget(cwd: str | None, id: str, as_json: bool, reason: str) -> None:
    """Take a memory out of recall, and refuse a restatement of it. A correction can still be saved."""
    memories = memories_in(cwd)
    before = memories.get(id)
    memory = lifecycle.forget(memories, before.id, current_user(memories), reason)
    sentences = [f"Forgot {memory.id}."]
    if before.shared and not memory.shared:
        sentences.append("It was never committed, so it left the vault and is personal now.")
    sentences += [f"`{lifecycle.undo_command(memory)}` undoes it.", lifecycle.STAYS_ON_DISK]
    show_change(memory, "forgotten", " ".join(sentences), as_json)


@click.command(cls=Command)
@id_argument(["forgotten"])
@json_option
def restore(cwd: str | None, id: str, as_json: bool) -> None:
    """Bring back a forgotten memory, or one whose file was deleted."""
    memories = memories_in(cwd)
    memory = lifecycle.restore(memories, id, current_user(memories))
    show_change(memory, "restored", f"Restored {memory.id}. It is {memory.state}.", as_json)


@click.command(cls=Command)
@json_option
def retired(cwd: str | None, as_json: bool) -> None:
    """List retired memories, with the reason and the command that undoes it."""
    _list(cwd, "retired", as_json)


@click.command(cls=Command)
@json_option
def forgotten(cwd: str | None, as_json: bool) -> None:
    """List forgotten memories, with the reason and the command that undoes it."""
    _list(cwd, "forgotten", as_json)


def _list(cwd: str | None, state: str, as_json: bool) -> None:
    rows = [present.summary(memory) for memory in memories_in(cwd).listed([state], newest=True)]
    if as_json:
        show_json({"schema_version": present.SCHEMA_VERSION, "memories": rows})
        return
    for row in rows:
        lines = [f"{row['id']}  {row['title']}", f"{state} {row['at'][:10]} by {row['by']}"]
        show("\n  ".join(lines + [f"{name}: {row[name]}" for name in ("reason", "evidence", "undo") if row[name]]))
    if not rows:
        show(f"No memory is {state}.")
