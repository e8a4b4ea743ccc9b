from pathlib import Path

import click

from ....scanner.model import Json
from ....store.memory import backup
from ..command import Command
from ..memories import current_user, memories_in
from ..options import PATH, json_option
from ..output import show_result, tell


@click.command(cls=Command)
@click.argument("file", type=PATH, help="where to write; inside this repository, git is told to ignore it")
@click.option("--force", is_flag=True, help="replace FILE whatever it holds")
@json_option
def backup_command(cwd: str | None, file: str, force: bool, as_json: bool) -> None:
    """Write all that is personal (memories, events, agents' runs, pools, history) to one file, for `import`.

    An earlier backup is replaced only if this clone has all that it holds.
    """
    done = backup.write_backup(memories_in(cwd), Path(file).absolute(), force=force)
    _show(done, f"Wrote {backup.in_words(done)} to {file}.", as_json)


@click.command(cls=Command)
@click.argument("file", type=PATH, help="a file that `backup` wrote")
@json_option
def import_command(cwd: str | None, file: str, as_json: bool) -> None:
    """Add all that a backup holds. Twice is harmless."""
    memories = memories_in(cwd)
    done = backup.import_backup(memories, Path(file), current_user(memories))
    _show(done, f"Imported {backup.in_words(done)}. Memories that were here already: {done['unchanged']}.", as_json)


def _show(done: Json, sentence: str, as_json: bool) -> None:
    show_result(done, sentence, as_json)
    if not as_json:
        for problem in done["problems"]:
            tell(f"warning: {problem}.")
