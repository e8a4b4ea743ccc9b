"""List memories, the most cited first."""

from argparse import ArgumentParser, Namespace

from ..memory_options import add_as_of, add_kind
from ..output import show, show_json, tell
from ..parser import add_json_flag, count
from ..remembering import opened, tell_problems

GROUP = "Remember"
_SCREENFUL = 50


def configure(parser: ArgumentParser) -> None:
    add_kind(parser)
    parser.add_argument("--all", action="store_true", help="the retired and the forgotten too")
    parser.add_argument("--newest", action="store_true", help="the newest first")
    parser.add_argument("--limit", type=count, metavar="N", help=f"at most this many (text: {_SCREENFUL}; JSON: all)")
    add_as_of(parser)
    parser.add_argument("--format", choices=("text", "json"), default="text", help="how to print it")
    add_json_flag(parser)


def run(args: Namespace) -> None:
    from ....store.memory import past, present
    from ....store.memory.model import RECALLED, STATES

    args.json = args.json or args.format == "json"
    memories, states = opened(args), STATES if args.all else RECALLED
    limit = args.limit or (None if args.json else _SCREENFUL)
    with memories.reading():
        if args.as_of:
            then = [
                each
                for each in past.everything(memories, args.as_of)
                if each.state in states and args.kind in (None, each.kind)
            ]
            total, found = len(then), [past.one(memories, each.id, args.as_of) for each in then[:limit]]
        else:
            total, found = (
                memories.count(states, args.kind),
                memories.listed(states, args.kind, None, args.newest, limit),
            )
        problems = tell_problems(args, memories)
    if args.json:
        rows = [present.summary(each) for each in found]
        show_json({"schema_version": present.SCHEMA_VERSION, "total": total, "memories": rows, "problems": problems})
        return
    show(f"{'ID':<21} CITED USEFUL TRUE  {'KIND':<17}TITLE" if found else "No memories. `save` writes one.")
    for each in found:
        flags = {each.state: each.state != "active", "shared": each.shared, "promotable": each.promotable}
        notes = ", ".join(name for name, holds in (flags | {"conflict": each.conflict}).items() if holds)
        scores = f"{each.citations:>5} {_percent(each.usefulness):>6} {_percent(each.truthfulness):>4}"
        show(f"{each.id:<21} {scores}  {each.kind:<17}{each.title}" + (f" [{notes}]" if notes else ""))
    if total > len(found):
        tell(f"{len(found)} of {total}. --limit shows more.")


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"
