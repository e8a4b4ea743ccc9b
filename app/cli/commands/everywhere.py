import click

from ....store.errors import Misuse
from ....store.memory import everywhere, present
from ..command import Command
from ..memories import current_user, memories_in, memory_ids, show_change
from ..options import json_option
from ..output import show_result


@click.command(cls=Command)
@click.argument("id", required=False, shell_complete=memory_ids(), help="the memory's id, or the start of it")
@click.option("--undo", is_flag=True, help="keep it in this project alone")
@json_option
def everywhere_command(cwd: str | None, id: str | None, undo: bool, as_json: bool) -> None:
    """Have a lesson recalled in all your projects on this machine. With no ID, list those that are."""
    memories = memories_in(cwd)
    if id is None and undo:
        raise Misuse("Name the memory: `everywhere ID --undo`.")
    if id is None:
        found, folder = everywhere.kept(memories), memories.places.folders["everywhere"]
        lines = [f"{each.id}  {each.title}" for each in found]
        lines.append(f"Their files are in {folder}." if found else "None yet. `everywhere ID` keeps one.")
        show_result({"memories": [*map(present.summary, found)], "folder": str(folder)}, "\n".join(lines), as_json)
    elif undo:
        memory = everywhere.keep_here(memories, id, current_user(memories))
        show_change(memory, "here", f"{memory.id} is recalled in this project alone.", as_json)
    else:
        memory = everywhere.keep(memories, id, current_user(memories))
        show_change(memory, "everywhere", f"{memory.id} is recalled in all your projects.", as_json)
