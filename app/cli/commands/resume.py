import click

from .. import quick
from ..command import Command
from ..options import json_option


@click.command(cls=Command)
@json_option
def resume(cwd: str | None, as_json: bool) -> None:
    """Catch up: purpose, contracts, deployments, warnings, tasks, and what changed since you last looked."""
    quick.resume(cwd, as_json)
