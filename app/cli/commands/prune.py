import sys

import click

from ....store.errors import Refused
from ....store.memory import maintenance, present, removal
from ....store.memory.model import STATES
from ....store.memory.store import Memories
from ....store.text import plural
from ...services.memories import drop_old_title
from ..command import Command
from ..memories import current_user, memories_in, memory_ids
from ..options import json_option, yes_option
from ..output import require_consent, show, show_json, show_result


@click.command(cls=Command)
@click.option(
    "--erase",
    metavar="ID",
    shell_complete=memory_ids(STATES),
    help="remove its text from every file, event and index here",
)
@yes_option
@json_option
def prune(cwd: str | None, erase: str | None, yes: bool, as_json: bool) -> None:
    """Find clusters of duplicate memories, or erase one memory for good."""
    memories = memories_in(cwd)
    if erase is not None:
        _erase(memories, erase, yes, as_json)
        return
    clusters = maintenance.duplicate_clusters(memories)
    if as_json:
        show_json({"clusters": [[*map(present.summary, cluster)] for cluster in clusters]})
        return
    for keep, *others in clusters:
        show(f"keep {keep.id}  {keep.title}")
        for other in others:
            show(f"     {other.id}  {other.title}")
            show(f"       stellar-memory retire {other.id} --reason 'same as {keep.id}'")
    show(f"{plural(len(clusters), 'cluster')} of duplicates. Nothing was changed.")


def _erase(memories: Memories, id: str, yes: bool, as_json: bool) -> None:
    memory = None if memories.events(id) and not memories.find(id) else memories.get(id)
    named = f'{memory.id} "{memory.title}"' if memory else id
    if not yes and not sys.stdin.isatty():
        raise Refused(f"Erasing {named} cannot be undone. Confirm it with --yes.")
    if not yes:
        require_consent(f"Erase {named} and all its history? This cannot be undone.", "Nothing was erased.")
    done = removal.erase(memories, memory.id if memory else id, current_user(memories))
    if memory:
        drop_old_title(memories, memory)
    sentence = f"Erased {done['id']}."
    if done["tracked"]:
        sentence += " It was shared. If it was committed, git's history holds it, and notes name it until a `scan`."
    show_result(done, sentence, as_json)
