"""The options of `scan` and `resume`. Their work is in quick.py, which runs without click."""

import click

from ....store.errors import Misuse
from .. import quick
from ..command import Command
from ..options import SeveralValues, json_option


@click.command(cls=Command)
@click.option("--offline", is_flag=True, help="do not read the chain")
@click.option("-n", "--network", cls=SeveralValues, multiple=True, metavar="NAME...", help="read only these networks")
@click.option("-q", "--quiet", is_flag=True, help="show no progress")
@click.option("--expand", is_flag=True, help="build and run the project's procedural macros, to see through them")
@click.option("--remember", is_flag=True, help="with --expand: keep doing so in this folder, on this machine")
@click.option("--no-expand", is_flag=True, help="forget that choice, and all that was expanded")
@json_option
def scan(
    cwd: str | None,
    offline: bool,
    network: tuple[str, ...],
    quiet: bool,
    expand: bool,
    remember: bool,
    no_expand: bool,
    as_json: bool,
) -> None:
    """Read the project and bring its vault up to date.

    Without --offline it also reads the chain, for the deployments that it knows of. Findings never make it fail.
    --expand runs the project's code, as `cargo build` does, so use it only on code that you trust.
    """
    if (expand and no_expand) or (remember and not expand):
        raise Misuse("Give one of `--expand`, `--expand --remember` and `--no-expand`.")
    choice = expand if expand or no_expand else None
    quick.scan(cwd, offline=offline, quiet=quiet, as_json=as_json, networks=network, expand=choice, remember=remember)


@click.command(cls=Command)
@json_option
def resume(cwd: str | None, as_json: bool) -> None:
    """Catch up: purpose, contracts, deployments, warnings, tasks, and what changed since you last looked."""
    quick.resume(cwd, as_json)
