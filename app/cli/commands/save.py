"""The commands that write a memory."""

import re
from typing import Unpack

import click

from ....store.errors import Misuse, Refused
from ....store.memory import everywhere, saving, sharing
from ....store.memory.model import MemoryFields
from ....store.text import listed_counts
from ..command import Command
from ..memories import (
    FieldOptions,
    current_user,
    field_options,
    given_fields,
    id_argument,
    memories_in,
    memory_ids,
    show_change,
)
from ..options import COUNT, json_option
from ..output import show, show_json, tell


@click.command(cls=Command)
@field_options(required=True)
@click.option("--shared", is_flag=True, help="write it to the tracked vault")
@click.option("--everywhere", "for_all", is_flag=True, help="have it recalled in all your projects")
@click.option(
    "--supersedes", metavar="ID", shell_complete=memory_ids(), help="retire this memory in favour of the new one"
)
@click.option("--anyway", is_flag=True, help="save it even if it is a duplicate")
@click.option("--run", default="", metavar="NAME", help="the run that an episode came from, for `distill`")
@json_option
def save(
    cwd: str | None,
    shared: bool,
    for_all: bool,
    supersedes: str | None,
    anyway: bool,
    run: str,
    as_json: bool,
    **fields: Unpack[FieldOptions],
) -> None:
    """Save a memory: personal, unless --shared."""
    if not re.fullmatch(r"[\w.-]{0,40}", run):
        raise Misuse("--run takes a run's id, or a name of at most 40 letters and digits.")
    if for_all and fields["kind"] == "session_summary":
        raise Misuse("A session summary is about the work here, so it cannot be kept --everywhere.")
    memories = memories_in(cwd)
    draft = MemoryFields(**given_fields(cwd, fields), run=run)
    saved = saving.save(memories, draft, current_user(memories), shared, supersedes, anyway)
    if for_all and saved.status == "saved":
        everywhere.keep(memories, saved.id, current_user(memories))
    elif for_all and not memories.get(saved.id).everywhere:
        saved.message += f" `everywhere {saved.id}` keeps it for all your projects."
    if as_json:
        show_json(saved.to_json())
    if saved.status == "duplicate":
        raise Refused(saved.message, id=saved.id, status=saved.status)
    if not as_json:
        show(f"Saved {saved.id}" + (f", anchored to {', '.join(saved.anchors)}." if saved.anchors else "."))
        if saved.message:
            show(saved.message)
        if saved.scrubbed:
            tell(f"Scrubbed: {listed_counts(saved.scrubbed)}.")
        if shared:
            tell(sharing.WARNING)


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
    if memory == before:
        show_change(memory, "unchanged", f"{memory.id} says that already.", as_json)
    else:
        show_change(memory, "edited", f"{memory.id} is now version {memory.version}.", as_json)
