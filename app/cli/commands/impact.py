"""Say what a change affects, as Markdown for a pull request.

Entry points, calling contracts, keys, deployments and features; the rules and memories that apply; new findings;
and the tests to run first.
"""

from argparse import ArgumentParser, Namespace

from ....store.errors import Misuse
from ....store.locate import find_project
from ....store.text import plural
from ..output import show, show_json, tell
from ..parser import add_json_flag
from ..paths import from_root

GROUP = "Look"


def configure(parser: ArgumentParser) -> None:
    meaning = "the work tree since it parted from REF (default HEAD), or A..B for two commits"
    parser.add_argument("ref", nargs="?", metavar="REF", help=meaning)
    parser.add_argument(
        "--of", metavar="NAME", help="instead, what an edit to this function, type or file would affect"
    )
    parser.add_argument("--personal", action="store_true", help="list your personal memories too")
    add_json_flag(parser)


def run(args: Namespace) -> None:
    from ....store.lineage.impact_text import markdown
    from ...services.lineage.impact import impact_of, impact_of_editing

    if args.of is not None and args.ref:
        raise Misuse("Give either REF or --of NAME.")
    project = find_project(args.cwd)
    impact = (
        impact_of(project, args.ref or "HEAD")
        if args.of is None
        else impact_of_editing(project, from_root(args, args.of))
    )
    personal = [] if args.personal else [each for each in impact.memories if not each["shared"]]
    impact.memories = [each for each in impact.memories if each not in personal]  # this gets pasted in public
    show_json(impact.to_json()) if args.json else show(markdown(impact))
    if personal:
        tell(f"Left out: {plural(len(personal), 'personal memory', 'personal memories')}. --personal lists them.")
