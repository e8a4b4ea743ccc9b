import os

import click

from ....store.locate import find_project
from ...services.chart.charts import chart
from ...services.chart.codemap import CodeMap
from ...services.chart.pages import page_of
from ..command import Command
from ..options import files, from_root, json_option
from ..output import show, show_json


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
