"""Check the memories, the indexes and the agents' wiring, and rebuild what is damaged."""

from argparse import ArgumentParser, Namespace

from ....store.locate import find_project
from ..output import show, show_json
from ..parser import add_json_flag

GROUP = "Upkeep"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--rebuild", action="store_true", help="make the memory indexes again from files and events")
    parser.add_argument("--rescrub", action="store_true", help="apply today's detectors to all stored text")
    add_json_flag(parser)


def run(args: Namespace) -> int:
    from ...doctor.examine import examine, mend

    project = find_project(args.cwd)
    results = [*mend(project, rebuild=args.rebuild, rescrub=args.rescrub), *examine(project)]
    healthy = all(each.status != "fail" for each in results)
    if args.json:
        show_json({"ok": healthy, "checks": [each.to_json() for each in results]})
    else:
        show("\n".join(f"{each.status:<5}{each.name:<12} {each.message}" for each in results))
    return 0 if healthy else 1
