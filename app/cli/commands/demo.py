"""Open a scratch copy of a payroll workspace that has deliberate defects.

Opens the TUI, or prints `resume` when there is no terminal. The copy stays, for you to try other commands on.
"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..output import tell
from ..parser import add_json_flag

GROUP = "Look"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", help="a new folder for the copy (default: a temporary one)")
    add_json_flag(parser)


def run(args: Namespace) -> int | None:
    import shlex
    import tempfile

    from ....store.locate import find_project
    from ....store.project import Project
    from ...pipeline.rescan import rescan
    from ...services.demo import copy_demo
    from ..main import run_command

    if args.folder:
        folder = find_project(args.cwd or ".").root / args.folder
    else:
        folder = Path(tempfile.mkdtemp(prefix="stellar-memory-demo-"), "payroll")
    copy_demo(folder)
    rescan(Project(folder))
    name = "tui" if sys.stdin.isatty() and sys.stdout.isatty() and not args.json else "resume"
    words = ["--cwd", str(folder), *(["--json"] if args.json else [])]
    code = run_command(name, words)
    tell(f"\nThe demo is in {folder}. Try:\n  stellar-memory -C {shlex.quote(str(folder))} explain how does pay work")
    return code
