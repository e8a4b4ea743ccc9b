import sys
from dataclasses import replace

import click

from ....store.errors import Misuse
from ....store.locate import find_project
from ..command import Command
from ..quick import resume


@click.command(cls=Command)
@click.option("--theme", type=click.Choice(["dark", "light", "terminal"]), help="instead of the one in tui.toml")
@click.option("--against", metavar="REF", help="open on the review of what behaves differently since this git ref")
@click.option("--keys", is_flag=True, help="list every action with its keys and id")
def tui(cwd: str | None, theme: str | None, against: str | None, keys: bool) -> int | None:
    """Browse and curate the project in the terminal (the default command).

    Scans when it opens and on every save. With no terminal, prints `resume`.
    """
    project = find_project(cwd)
    if not keys and not all(stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        if against:
            raise Misuse(f"A review needs a terminal. `stellar-memory impact {against}` prints the same changes.")
        return resume(str(project.root))
    from ...services.lineage.bases import HEAD, named
    from ...tui.app import launch
    from ...tui.settings import load_settings

    settings = load_settings()
    if keys:
        return print(settings.keymap.markdown_table())
    settings = replace(settings, theme=theme or settings.theme, view="changes" if against else settings.view)
    return launch(project, settings, named(project.root, against) if against else HEAD)
