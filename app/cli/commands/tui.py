"""Browse and curate the project in the terminal (the default command).

Scans when it opens and on every save. With no terminal, prints `resume`.
"""

import sys
from argparse import ArgumentParser, Namespace

from ....store.locate import find_project
from ....store.project import Project

GROUP = "Look"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--theme", choices=("dark", "light", "terminal"), help="instead of the one in tui.toml")
    parser.add_argument("--keys", action="store_true", help="list every action with its keys and id")


def run(args: Namespace) -> int | None:
    project = find_project(args.cwd)
    if not args.keys and not all(stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        return _resume(project)
    from dataclasses import replace

    from ...tui.app import launch
    from ...tui.settings import load_settings

    settings = load_settings()
    if args.keys:
        return print(settings.keymap.markdown_table())
    return launch(project, replace(settings, theme=args.theme or settings.theme))


def _resume(project: Project) -> int | None:
    from ....store.vault import layout
    from ...pipeline.rescan import rescan
    from ..main import run_command

    if not layout.exists(project):
        rescan(project)
    return run_command("resume", ["--cwd", str(project.root)])
