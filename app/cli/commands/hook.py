"""For help, `schema` and completion. A host's call goes from `main` straight to the hook."""

import click

from ...hooks.dialects import DEADLINES, DIALECTS
from ...hooks.main import main
from .. import completers
from ..command import Command


@click.command(cls=Command)
@click.argument("host", shell_complete=completers.words(*DIALECTS), help=", ".join(DIALECTS))
@click.argument(
    "event", shell_complete=completers.words(*DEADLINES), help=f"{', '.join(DEADLINES)}, or the host's own name for one"
)
def hook(cwd: str | None, host: str, event: str) -> int:
    """Answer one step of an agent's conversation. The host's JSON comes on stdin; the exit code is always 0."""
    return main([host, event, *(["--cwd", cwd] if cwd else [])])
