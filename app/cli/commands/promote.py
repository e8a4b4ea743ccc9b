from typing import Unpack

import click

from ....store.memory import rules, sharing
from ....store.memory.model import RECALLED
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
