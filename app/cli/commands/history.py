"""List the commits, agents' runs and lessons behind a function, a key, a file or a feature."""

from argparse import ArgumentParser, Namespace

from ....store.errors import Misuse
from ....store.locate import find_project
from ..output import show, show_json
from ..parser import add_json_flag
from ..paths import from_root

GROUP = "Look"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NODE_FILE_OR_FEATURE", help="an id, a name such as Payroll.pay, or a path")
    parser.add_argument("--limit", type=int, default=20, metavar="N", help="of commits, and of runs (default 20)")
    add_json_flag(parser)


def run(args: Namespace) -> None:
    from ...services.lineage.history import history

    if not 0 < args.limit <= 100_000:
        raise Misuse("--limit takes a number from 1 to 100000.")
    found = history(find_project(args.cwd), from_root(args, args.name), args.limit)
    show_json(found.to_json()) if args.json else show(found.text())
