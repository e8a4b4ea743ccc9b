import click

from ....store.errors import Failure, Misuse
from ....store.memory.store import Memories
from ....store.team import adoption, pools, sending, sync
from ....store.team.exchange import Summary
from ....store.team.pools import Pool, without_credentials
from ....store.team.sending import Choice
from ....store.text import plural
from ..command import Command
from ..memories import current_user, memories_in, memory_ids, tell_problems
from ..options import PATH, json_option, yes_option
from ..output import report_failure, require_consent, should_ask, show, show_json, show_result, tell

_MOST_LINES = 20


@click.command(cls=Command)
@click.argument(
    "ids", nargs=-1, metavar="[ID]...", shell_complete=memory_ids(), help="a shared memory, rule or run to publish"
)
@click.option("--pool", type=PATH, metavar="URL_OR_NAME", help="the pool; it is remembered (default: all joined)")
@click.option("--name", metavar="NAME", help="what to call a new pool (default: the end of its URL)")
@click.option("--rules", is_flag=True, help="publish every rule of this project")
@click.option("--shared", is_flag=True, help="publish every shared memory and rule")
@click.option("--runs", is_flag=True, help="publish every run recorded here")
@click.option("--leave", metavar="NAME", help="stop using a pool; what arrived stays")
@click.option("--dry-run", is_flag=True, help="show what would be sent and received")
@yes_option
@json_option
def sync_command(
    cwd: str | None,
    ids: tuple[str, ...],
    pool: str | None,
    name: str | None,
    rules: bool,
    shared: bool,
    runs: bool,
    leave: str | None,
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> int:
    """Exchange chosen memories, rules and runs with a pool: a git repository that several projects use."""
    memories = memories_in(cwd)
    if leave is not None:
        if dry_run or pool or ids or rules or shared or runs:
            raise Misuse("--leave takes a pool's name and nothing else.")
        pools.leave(memories.project, leave)
        show_result({"left": leave}, f"Left {leave}. What came from it stays.", as_json)
        return 0
    namespace = pools.namespace(memories.project)
    choice = sending.choose(memories, namespace, list(ids), rules=rules, shared=shared, runs=runs)
    wanted = _pools(memories, pool, name, choice)
    if not dry_run and should_ask(yes):
        _ask(choice, wanted[0])
    summaries: list[Summary] = []
    for each in wanted:
        try:
            summaries.append(sync.sync(memories, each, current_user(memories), choice, dry_run=dry_run))
        except Failure as failure:  # the other pools may still answer
            if len(wanted) == 1:
                raise
            report_failure(failure, as_json=as_json)
    _report(memories, summaries, dry_run, as_json)
    return 1 if len(summaries) < len(wanted) else 0


def _pools(memories: Memories, pool: str | None, name: str | None, choice: Choice) -> list[Pool]:
    if pool is not None:
        return [pools.named(memories.project, pool, name)]
    joined = pools.joined(memories.project)
    if not joined or name:
        raise Misuse("Name the pool once, with `sync --pool URL`. Any git repository that you can push to will do.")
    if len(joined) > 1 and (choice.memories or choice.runs):
        raise Misuse(f"Say which pool to publish to, with --pool: {', '.join(each.name for each in joined)}.")
    return joined


def _ask(choice: Choice, pool: Pool) -> None:
    if new := [*(memory for memory in choice.memories if pool.name not in memory.published), *choice.runs]:
        tell("\n".join(f"{each.id}  {each.title}" for each in new))
        question = f"Publish to {without_credentials(pool.url)}? Others will read it, and it cannot be recalled."
        require_consent(question, "Nothing was published.")


def _report(memories: Memories, summaries: list[Summary], dry_run: bool, as_json: bool) -> None:
    waiting, problems = adoption.offers(memories), tell_problems(memories, as_json)
    conflicts = [memory.id for memory in memories.in_conflict()]
    if as_json:
        found = {"pools": [each.to_json() for each in summaries], "offers": [each.to_json() for each in waiting]}
        show_json({**found, "conflicts": conflicts, "problems": problems, "dry_run": dry_run})
        return
    for summary in summaries:
        _show(summary, dry_run)
    for each in conflicts:
        show(f"{each} has competing versions: `get {each}` shows them, and `edit {each} --keep N` settles it.")
    if waiting:
        show(f"{plural(len(waiting), 'offer waits', 'offers wait')} for a person: `stellar-memory adopt`.")


def _show(summary: Summary, dry_run: bool) -> None:
    sent, received = ("would send", "would receive") if dry_run else ("sent", "received")
    show(f"{summary.pool}, as {summary.project}: {sent} {len(summary.sent)}, {received} {len(summary.received)}.")
    for verb, moved in ((sent, summary.sent), (received, summary.received)):
        lines = [f"{verb} {m.what} {m.id}  {m.title}" + (f" (from {m.origin})" if m.origin else "") for m in moved]
        for line in _first_few(lines):
            show(f"  {line}")
    for line in _first_few([f"{each}  {why}" for each, why in summary.held_back.items()]):
        show(f"  {line}")
    for line in _first_few(summary.problems):
        tell(f"warning: {line}")


def _first_few(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LINES
    return [*lines[:_MOST_LINES], f"and {more} more, which --json lists."] if more > 0 else lines
