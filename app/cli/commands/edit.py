from typing import Unpack

import click

from ....store.errors import Misuse
from ....store.memory import saving
from ...services.memories import drop_old_title
from ..command import Command
from ..memories import FieldOptions, current_user, field_options, given_fields, id_argument, memories_in, show_change
from ..options import COUNT, json_option


@click.command(cls=Command)
@id_argument()
@json_option
@field_options(required=False)
@click.option("--keep", type=COUNT, metavar="N", help="settle a conflict by keeping this version")
def edit(cwd: str | None, id: str, as_json: bool, keep: int | None, **fields: Unpack[FieldOptions]) -> None:
    """Make a new version of a memory. The old words stay in its history."""
    memories, changes = memories_in(cwd), given_fields(cwd, fields)
    if keep and changes:
        raise Misuse("--keep takes a version as it is. Settle the conflict first, then edit.")
    before = memories.get(id)
    if keep:
        memory = saving.settle(memories, before.id, current_user(memories), keep)
    else:
        memory = saving.edit(memories, before.id, current_user(memories), **changes)
    drop_old_title(memories, before)
    if memory == before:
        show_change(memory, "unchanged", f"{memory.id} says that already.", as_json)
    else:
        show_change(memory, "edited", f"{memory.id} is now version {memory.version}.", as_json)
