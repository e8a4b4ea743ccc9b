"""Chart a folder or file: symbols, signatures, imports and callers."""

import os
from argparse import ArgumentParser, Namespace

from ....store.locate import find_project
from ..output import show, show_json
from ..parser import add_json_flag
from ..paths import from_root

GROUP = "Look"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", default=".", metavar="PATH", help="from the project's root (default: all)")
    parser.add_argument("--page", type=int, default=1, metavar="N", help="which page of a long chart")
    add_json_flag(parser)


def run(args: Namespace) -> None:
    from ...services.chart.charts import chart
    from ...services.chart.codemap import CodeMap
    from ...services.chart.pages import page_of

    project = find_project(args.cwd)
    path = args.path if args.path == "." else from_root(args, args.path)  # "." is the whole project
    if not args.cwd and not os.path.exists(project.root / path) and os.path.exists(path):  # a bare folder's name
        path = os.path.abspath(path)
    drawn = chart(CodeMap(project), path)
    if args.json:
        show_json(drawn.to_json())
    else:
        show(page_of(drawn.text(), args.page))
