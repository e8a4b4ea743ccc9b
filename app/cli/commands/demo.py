import shlex
import sys
import tempfile
from pathlib import Path

import click

from ....store.locate import find_project
from ....store.project import Project
from ...pipeline.rescan import rescan
from ...services.demo import copy_demo
from ..command import Command
from ..options import PATH, json_option
from ..output import tell
from ..quick import resume
from .tui import tui


@click.command(cls=Command)
@click.argument("folder", type=PATH, required=False, help="a new folder for the copy (default: a temporary one)")
@json_option
@click.pass_context
def demo(ctx: click.Context, cwd: str | None, folder: str | None, as_json: bool) -> int | None:
    """Open a scratch copy of a payroll workspace that has deliberate defects.

    Opens the TUI, or prints `resume` when there is no terminal. The copy stays, for you to try other commands on.
    """
    if folder:
        copy = find_project(cwd or ".").root / folder
    else:
        copy = Path(tempfile.mkdtemp(prefix="stellar-memory-demo-"), "payroll")
    copy_demo(copy)
    rescan(Project(copy))
    if sys.stdin.isatty() and sys.stdout.isatty() and not as_json:
        code = ctx.invoke(tui, cwd=str(copy))
    else:
        code = resume(str(copy), as_json)
    tell(f"\nThe demo is in {copy}. Try:\n  stellar-memory -C {shlex.quote(str(copy))} explain how does pay work")
    return code
