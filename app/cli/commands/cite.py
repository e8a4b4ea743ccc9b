"""Record that a memory was useful, unhelpful or untrue."""

from argparse import ArgumentParser, Namespace

from ....store.text import plural
from ..memory_options import add_id
from ..remembering import opened, report, you

GROUP = "Remember"


def configure(parser: ArgumentParser) -> None:
    add_id(parser)
    verdict = parser.add_mutually_exclusive_group()
    verdict.add_argument("--unhelpful", action="store_true", help="it did not help")
    verdict.add_argument("--untrue", action="store_true", help="it is wrong")
    parser.add_argument("--note", default="", metavar="TEXT", help="your evidence")
    parser.add_argument("--agent", metavar="NAME", help="cite as this agent, not as a person")


def run(args: Namespace) -> None:
    from ....store.memory import lifecycle, permissions

    memories = opened(args)
    verdict = "untrue" if args.untrue else "unhelpful" if args.unhelpful else "useful"
    actor = you(memories) if args.agent is None else permissions.agent(args.agent)
    memory = lifecycle.cite(memories, args.id, actor, verdict, args.note)
    streak = f"{plural(memory.streak, 'good citation')} in a row" + ("; it can be promoted" * memory.promotable)
    report(args, memory, "cited", f"Cited {memory.id} as {verdict}: {streak}.")
