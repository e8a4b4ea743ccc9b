"""Show a symbol's source, callers, callees and implementers, or a package's surface."""

from argparse import ArgumentParser, Namespace

from ....store.locate import find_project
from ..output import show, show_json
from ..parser import add_json_flag
from ..paths import from_root

GROUP = "Look"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="name, Type.name, crate::module::name, path:name or path:line")
    parser.add_argument("--depth", type=int, default=1, metavar="N", help="how many calls away to look (1 to 6)")
    parser.add_argument("--direction", choices=("both", "callers", "callees"), default="both", help="which calls")
    parser.add_argument("--no-source", action="store_true", help="show the signature in place of the source")
    parser.add_argument("--package", action="store_true", help="NAME is a crate, module or folder: list its surface")
    add_json_flag(parser)


def run(args: Namespace) -> None:
    from ...services.chart.codemap import CodeMap
    from ...services.chart.lookup import find_definitions
    from ...services.chart.packages import surface
    from ...services.chart.symbols import choices, report

    code, name = CodeMap(find_project(args.cwd)), from_root(args, args.name)
    if args.package:
        answer = surface(code, name)
    elif len(found := find_definitions(code, name)) == 1:
        answer = report(code, found[0], args.depth, args.direction, not args.no_source)
    elif args.json:
        return show_json({"candidates": [each.to_json() for each in found]})
    else:
        return show(choices(args.name, found))
    return show_json(answer.to_json()) if args.json else show(answer.text())
