"""The commands that read code in any language."""

import os

import click

from ....store.locate import find_project
from ...services.chart.charts import chart
from ...services.chart.codemap import CodeMap
from ...services.chart.packages import surface
from ...services.chart.pages import page_of
from ...services.chart.symbols import Candidates, Direction, describe_symbol
from .. import completers
from ..command import Command
from ..options import files, from_root, json_option
from ..output import show, show_json, show_result


@click.command(cls=Command)
@click.argument("path", default=".", shell_complete=files, help="from the project's root (default: all)")
@click.option("--page", default=1, metavar="N", help="which page of a long chart")
@json_option
def chart_command(cwd: str | None, path: str, page: int, as_json: bool) -> None:
    """Chart a folder or file: symbols, signatures, imports and callers."""
    project = find_project(cwd)
    path = path if path == "." else from_root(cwd, path)  # "." is the whole project
    if not cwd and not os.path.exists(project.root / path) and os.path.exists(path):  # a bare folder's name
        path = os.path.abspath(path)
    drawn = chart(CodeMap(project), path)
    if as_json:
        show_json(drawn.to_json())
    else:
        show(page_of(drawn.text(), page))


@click.command(cls=Command)
@click.argument(
    "name",
    shell_complete=completers.functions_or_files,
    help="name, Type.name, crate::module::name, path:name or path:line",
)
@click.option("--depth", default=1, metavar="N", help="how many calls away to look (1 to 6)")
@click.option("--direction", type=click.Choice(["both", "callers", "callees"]), default="both", help="which calls")
@click.option("--no-source", is_flag=True, help="show the signature in place of the source")
@click.option("--package", is_flag=True, help="NAME is a crate, module or folder: list its surface")
@json_option
def symbol(
    cwd: str | None, name: str, depth: int, direction: Direction, no_source: bool, package: bool, as_json: bool
) -> None:
    """Show a symbol's source, callers, callees and implementers, or a package's surface."""
    code, target = CodeMap(find_project(cwd)), from_root(cwd, name)
    answer = surface(code, target) if package else describe_symbol(code, target, depth, direction, not no_source)
    if isinstance(answer, Candidates):
        answer.query = name  # as it was typed
    show_result(answer.to_json(), answer.text(), as_json)
