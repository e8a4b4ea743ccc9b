import click

from ....store.memory import context
from ..command import Command
from ..memories import memories_in, tell_problems
from ..options import COUNT, PATH, from_root, json_option
from ..output import show_result


@click.command(cls=Command)
@click.argument("task", nargs=-1, help="what you are about to do")
@click.option("--file", type=PATH, multiple=True, help="a file at hand; repeatable")
@click.option("--task-type", default="", metavar="X", help="the kind of work")
@click.option("--budget", type=COUNT, metavar="N", help="in characters (default: 6000)")
@json_option
def context_command(
    cwd: str | None, task: tuple[str, ...], file: tuple[str, ...], task_type: str, budget: int | None, as_json: bool
) -> None:
    """The rules, the last summary, and the memories for a task, within a budget."""
    memories = memories_in(cwd)
    paths = [from_root(cwd, each) for each in file]
    bundle = context.bundle(memories, " ".join(task), paths, budget or context.DEFAULT_BUDGET, task_type)
    tell_problems(memories, as_json)
    show_result(bundle.to_json(), bundle.text, as_json)
