"""The commands that put a memory in the tracked vault, as it is or as a rule."""

from typing import Unpack

import click

from ....store.lineage.runs import Runs
from ....store.memory import rules, sharing
from ....store.memory.model import RECALLED
from ....store.memory.store import Memories
from ..command import Command
from ..memories import (
    GuardOptions,
    consent_to_share,
    current_user,
    given_guard,
    guard_options,
    id_argument,
    memories_in,
    show_change,
)
from ..options import json_option, yes_option
from ..output import show_result


@click.command(cls=Command)
@id_argument(RECALLED)
@json_option
@yes_option
def share(cwd: str | None, id: str, as_json: bool, yes: bool) -> None:
    """Copy a personal memory, or a run's record, into the tracked vault."""
    memories = memories_in(cwd)
    if id.startswith("run"):
        _share_run(memories, id, yes, as_json)
        return
    memory = memories.get(id)
    sharing.require_shareable(memory)
    consent_to_share(sharing.preview(memories, memory.id), yes, as_json)
    memory = sharing.share(memories, memory.id, current_user(memories))
    copy = {"path": memory.path, "copy": sharing.preview(memories, memory.id), "warning": sharing.WARNING}
    sentence = f"Wrote {memory.vault_path}. Commit the vault to pass it on."
    show_change(memory, "shared", sentence, as_json, **copy)


def _share_run(memories: Memories, id: str, yes: bool, as_json: bool) -> None:
    runs = Runs(memories.project)
    copy = runs.public_text(runs.get(id))
    consent_to_share(copy, yes, as_json)
    run = runs.share(id, current_user(memories))
    sentence = f"Wrote runs/{run.file_name}. Commit the vault to pass it on."
    outcome = {"id": run.id, "status": "shared", "message": sentence, "copy": copy, "warning": sharing.WARNING}
    show_result(outcome, sentence, as_json)


@click.command(cls=Command)
@id_argument(RECALLED)
@json_option
@guard_options
@yes_option
def promote(cwd: str | None, id: str, as_json: bool, yes: bool, **guard: Unpack[GuardOptions]) -> None:
    """Make a well-cited memory a rule, which every agent is always given."""
    memories = memories_in(cwd)
    memory = memories.get(id)
    rules.require_promotable(memory)
    if not memory.shared:
        consent_to_share(sharing.preview(memories, memory.id), yes, as_json)
    rule = rules.promote(memories, memory.id, current_user(memories), given_guard(cwd, guard))
    sentence = f"Wrote {rule.vault_path}. `rule unpin {rule.id}` undoes it."
    show_change(rule, "promoted", sentence, as_json, path=rule.path)
