"""Exchange chosen memories, rules and runs with a pool: a git repository that several projects use."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from ....store.errors import Failure, Misuse
from ....store.text import plural
from ..consent import add_yes, require_consent, should_ask
from ..output import report_failure, show, show_json, tell
from ..parser import add_json_flag
from ..remembering import opened, tell_problems, you

if TYPE_CHECKING:
    from ....store.memory.store import Memories
    from ....store.team.exchange import Summary
    from ....store.team.pools import Pool
    from ....store.team.sending import Choice

GROUP = "Curate"
_MOST_LINES = 20


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="a shared memory, rule or run to publish")
    parser.add_argument("--pool", metavar="URL_OR_NAME", help="the pool; it is remembered (default: all joined)")
    parser.add_argument("--name", help="what to call a new pool (default: the end of its URL)")
    parser.add_argument("--rules", action="store_true", help="publish every rule of this project")
    parser.add_argument("--shared", action="store_true", help="publish every shared memory and rule")
    parser.add_argument("--runs", action="store_true", help="publish every run recorded here")
    parser.add_argument("--leave", metavar="NAME", help="stop using a pool; what arrived stays")
    parser.add_argument("--dry-run", action="store_true", help="show what would be sent and received")
    add_yes(parser)
    add_json_flag(parser)


def run(args: Namespace) -> int:
    from ....store.team import adoption, pools, sending, sync

    memories = opened(args)
    if args.leave is not None:
        return _leave(args, memories)
    namespace = pools.namespace(memories.project)
    choice = sending.choose(memories, namespace, args.ids, rules=args.rules, shared=args.shared, runs=args.runs)
    wanted = _pools(args, memories, choice)
    if not args.dry_run and should_ask(args):
        _ask(choice, wanted[0])
    summaries: list[Summary] = []
    for pool in wanted:
        try:
            summaries.append(sync.sync(memories, pool, you(memories), choice, dry_run=args.dry_run))
        except Failure as failure:  # the other pools may still answer
            if len(wanted) == 1:
                raise
            report_failure(failure, as_json=args.json)
    waiting, problems = adoption.offers(memories), tell_problems(args, memories)
    conflicts = [memory.id for memory in memories.in_conflict()]
    if args.json:
        told = {"pools": [each.to_json() for each in summaries], "offers": [each.to_json() for each in waiting]}
        show_json({**told, "conflicts": conflicts, "problems": problems, "dry_run": args.dry_run})
    else:
        for summary in summaries:
            _show(summary, args.dry_run)
        for each in conflicts:
            show(f"{each} has competing versions: `get {each}` shows them, and `edit {each} --keep N` settles it.")
        if waiting:
            show(f"{plural(len(waiting), 'offer waits', 'offers wait')} for a person: `stellar-memory adopt`.")
    return int(len(summaries) < len(wanted))


def _leave(args: Namespace, memories: "Memories") -> int:
    from ....store.team import pools

    if args.dry_run or args.pool or args.ids or args.rules or args.shared or args.runs:
        raise Misuse("--leave takes a pool's name and nothing else.")
    pools.leave(memories.project, args.leave)
    show_json({"left": args.leave}) if args.json else show(f"Left {args.leave}. What came from it stays.")
    return 0


def _pools(args: Namespace, memories: "Memories", choice: "Choice") -> list["Pool"]:
    from ....store.team import pools

    if args.pool is not None:
        return [pools.named(memories.project, args.pool, args.name)]
    joined = pools.joined(memories.project)
    if not joined or args.name:
        raise Misuse("Name the pool once, with `sync --pool URL`. Any git repository that you can push to will do.")
    if len(joined) > 1 and (choice.memories or choice.runs):
        raise Misuse(f"Say which pool to publish to, with --pool: {', '.join(pool.name for pool in joined)}.")
    return joined


def _ask(choice: "Choice", pool: "Pool") -> None:
    from ....store.team.pools import without_credentials

    if new := [*(memory for memory in choice.memories if pool.name not in memory.published), *choice.runs]:
        tell("\n".join(f"{each.id}  {each.title}" for each in new))
        question = f"Publish to {without_credentials(pool.url)}? Others will read it, and it cannot be recalled."
        require_consent(question, "Nothing was published.")


def _show(summary: "Summary", dry_run: bool) -> None:
    verbs = ("would send", "would receive") if dry_run else ("sent", "received")
    show(f"{summary.pool}, as {summary.project}: {verbs[0]} {len(summary.sent)}, {verbs[1]} {len(summary.received)}.")
    for verb, moved in zip(verbs, (summary.sent, summary.received), strict=True):
        origins = (f" (from {each.origin})" if each.origin else "" for each in moved)
        for line in _few(
            [f"{verb} {each.what} {each.id}  {each.title}{end}" for each, end in zip(moved, origins, strict=True)]
        ):
            show(f"  {line}")
    for line in _few([f"{each}  {why}" for each, why in summary.held_back.items()]):
        show(f"  {line}")
    for line in _few(summary.problems):
        tell(f"warning: {line}")


def _few(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LINES
    return lines[:_MOST_LINES] + [f"and {more} more, which --json lists."] * (more > 0)
