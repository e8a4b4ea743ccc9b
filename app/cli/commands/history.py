import click

from ....store.errors import Misuse
from ....store.locate import find_project
from ...services.lineage.history import history
from .. import completers
from ..command import Command
from ..options import from_root, json_option
from ..output import ProgressLine, show_result


@click.command(cls=Command)
@click.argument(
    "name",
    metavar="NODE_FILE_OR_FEATURE",
    shell_complete=completers.functions_or_files,
    help="an id, a name such as Payroll.pay, or a path",
)
@click.option("--limit", default=20, metavar="N", help="of commits, and of runs (default 20)")
@json_option
def history_command(cwd: str | None, name: str, limit: int, as_json: bool) -> None:
    """List the commits, agents' runs and lessons behind a function, a key, a file or a feature.

    For a function, each commit that changed its behaviour comes with the change.
    """
    if not 0 < limit <= 100_000:
        raise Misuse("--limit takes a number from 1 to 100000.")
    with ProgressLine() as progress:
        found = history(find_project(cwd), from_root(cwd, name), limit, progress)
    show_result(found.to_json(), found.text(), as_json)
