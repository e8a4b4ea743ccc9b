import re
from typing import Unpack

import click

from ....store.errors import Misuse, Refused
from ....store.memory import saving, sharing
from ....store.memory.model import MemoryFields
from ....store.text import listed_counts
from ..command import Command
from ..memories import FieldOptions, current_user, field_options, given_fields, memories_in, memory_ids
from ..options import json_option
from ..output import show, show_json, tell


@click.command(cls=Command)
@field_options(required=True)
@click.option("--shared", is_flag=True, help="write it to the tracked vault")
@click.option(
    "--supersedes", metavar="ID", shell_complete=memory_ids(), help="retire this memory in favour of the new one"
)
@click.option("--anyway", is_flag=True, help="save it even if it is nearly a duplicate")
@click.option("--run", default="", metavar="NAME", help="the run that an episode came from, for `distill`")
@json_option
def save(
    cwd: str | None,
    shared: bool,
    supersedes: str | None,
    anyway: bool,
    run: str,
    as_json: bool,
    **fields: Unpack[FieldOptions],
) -> None:
    """Save a memory: personal, unless --shared."""
    if not re.fullmatch(r"[\w.-]{0,40}", run):
        raise Misuse("--run takes a run's id, or a name of at most 40 letters and digits.")
    memories = memories_in(cwd)
    draft = MemoryFields(**given_fields(cwd, fields), run=run)
    saved = saving.save(memories, draft, current_user(memories), shared, supersedes, anyway)
    if as_json:
        show_json(saved.to_json())
    if saved.status == "duplicate":
        raise Refused(saved.message, id=saved.id, status=saved.status)
    if not as_json:
        show(f"Saved {saved.id}" + (f", anchored to {', '.join(saved.anchors)}." if saved.anchors else "."))
        if saved.scrubbed:
            tell(f"Scrubbed: {listed_counts(saved.scrubbed)}.")
        if shared:
            tell(sharing.WARNING)
