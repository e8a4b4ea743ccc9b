"""Find memories, in plain words or by identifier."""

from argparse import ArgumentParser, Namespace

from ..memory_options import add_as_of, add_kind
from ..output import show, show_json
from ..parser import add_json_flag, count
from ..remembering import opened, tell_problems

GROUP = "Remember"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORDS", help="any text; after `--` if it starts with a dash")
    parser.add_argument("--limit", type=count, default=10, metavar="N", help="at most this many (default: 10)")
    parser.add_argument("--strict", action="store_true", help="nothing rather than something irrelevant")
    add_kind(parser)
    add_as_of(parser)
    add_json_flag(parser)


def run(args: Namespace) -> None:
    from ....store.memory import present, recall

    memories = opened(args)
    with memories.reading():
        hits = recall.search(memories, " ".join(args.words), args.limit, args.strict, as_of=args.as_of, kind=args.kind)
        results, problems = present.results(memories, hits), tell_problems(args, memories)
    if args.json:
        show_json({"results": results} | ({"problems": problems} if problems else {}))
        return
    for each in results:
        warning = [f"warning: {each['warning']}"] if "warning" in each else []
        lines = [f"{each['id']}  {each['title']}", each["excerpt"], f"{each['kind']}; {each['origin']}", *warning]
        show("\n  ".join(lines))
    if not results:
        show("No memory matches.")
