"""The options of `scan` and `resume`. Their work is in quick.py, which runs without click."""

import click

from .. import quick
from ..command import Command
from ..options import SeveralValues, json_option


@click.command(cls=Command)
@click.option("--offline", is_flag=True, help="do not read the chain")
@click.option("-n", "--network", cls=SeveralValues, multiple=True, metavar="NAME...", help="read only these networks")
@click.option("-q", "--quiet", is_flag=True, help="show no progress")
@json_option
def scan(cwd: str | None, offline: bool, network: tuple[str, ...], quiet: bool, as_json: bool) -> None:
    """Read the project and bring its vault up to date.

    Without --offline it also reads the chain, for the deployments that it knows of. Findings never make it fail.
    """
    quick.scan(cwd, offline=offline, quiet=quiet, as_json=as_json, networks=network)


@click.command(cls=Command)
@json_option
def resume(cwd: str | None, as_json: bool) -> None:
    """Catch up: purpose, contracts, deployments, warnings, tasks, and what changed since you last looked."""
    quick.resume(cwd, as_json)
