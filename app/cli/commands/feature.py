"""Name a business process and the code that implements it, or list those that are named."""

from argparse import ArgumentParser, Namespace

from ....store.errors import NotFound
from ....store.locate import find_project
from ....store.text import plural
from ..output import show, show_json, tell
from ..parser import add_cwd, add_json_flag
from ..paths import glob_from_root

GROUP = "Curate"


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    add = actions.add_parser("add", help="write a feature's file", description="write a feature's file")
    add.add_argument("title", metavar="NAME", help='such as "Salary payment"')
    add.add_argument("--entry", action="append", default=[], metavar="NAME", help="an entry point or a contract")
    add.add_argument("--path", action="append", default=[], metavar="GLOB", help="files that belong to it")
    add.add_argument("--what", default="", metavar="TEXT", help="what it does for the business")
    listing = actions.add_parser("list", help="list the features", description="list the features")
    for own, handler in ((add, _add), (listing, _list)):
        add_cwd(own, inherited=True)
        own.set_defaults(handler=handler)
        add_json_flag(own)


def run(args: Namespace) -> None:
    args.handler(args)


def _add(args: Namespace) -> None:
    from ....store.lineage.features import Feature, write_feature
    from ....store.lineage.nodes import entry_points_named
    from ...pipeline.rescan import current

    project = find_project(args.cwd)
    for name in args.entry:
        if complaint := entry_points_named(current(project), name)[1]:
            raise NotFound(complaint)
    feature = Feature(args.title, args.what, args.entry, [glob_from_root(args, each) for each in args.path])
    file = write_feature(project, feature)
    show_json({"id": f"feature:{feature.slug}", "path": file}) if args.json else show(f"Wrote {file}.")


def _list(args: Namespace) -> None:
    from ....store.lineage.features import FOLDER
    from ...pipeline.rescan import current

    snapshot = current(find_project(args.cwd))
    features = snapshot.of_kind("feature")
    problems = [problem.message for problem in snapshot.problems if problem.path.startswith(FOLDER)]
    if args.json:
        show_json({"features": [node.to_json() for node in features], "problems": problems})
        return
    for problem in problems:
        tell(problem)
    for node in features:
        code = [plural(len(node.data["entryPoints"]), "entry point"), *node.data["paths"]]
        show(f"{node.id}  {node.title} ({', '.join(code)})")
    if not features:
        show("No features. `stellar-memory feature add` writes one.")
