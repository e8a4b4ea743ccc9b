import click

from ....store.memory import present, recall
from ..command import Command
from ..memories import as_of_option, kind_option, memories_in, tell_problems
from ..options import COUNT, json_option
from ..output import show, show_json


@click.command(cls=Command)
@click.argument("words", nargs=-1, required=True, help="any text; after `--` if it starts with a dash")
@click.option("--limit", type=COUNT, default=10, metavar="N", help="at most this many (default: 10)")
@click.option("--strict", is_flag=True, help="nothing rather than something irrelevant")
@kind_option
@as_of_option
@json_option
def search(
    cwd: str | None,
    words: tuple[str, ...],
    limit: int,
    strict: bool,
    kind: str | None,
    as_of: str | None,
    as_json: bool,
) -> None:
    """Find memories, in plain words or by identifier."""
    memories = memories_in(cwd)
    with memories.reading():
        hits = recall.search(memories, " ".join(words), limit, strict, as_of=as_of, kind=kind)
        results, problems = present.results(memories, hits), tell_problems(memories, as_json)
    if as_json:
        show_json({"results": results} | ({"problems": problems} if problems else {}))
        return
    for each in results:
        warning = [f"warning: {each['warning']}"] if "warning" in each else []
        lines = [f"{each['id']}  {each['title']}", each["excerpt"], f"{each['kind']}; {each['origin']}", *warning]
        show("\n  ".join(lines))
    if not results:
        show("No memory matches.")
