import click

from ....store.locate import find_project
from ...doctor.examine import examine, mend
from ..command import Command
from ..memories import progress_line
from ..options import json_option
from ..output import show_result


@click.command(cls=Command)
@click.option("--rebuild", is_flag=True, help="make the memory indexes again from files and events")
@click.option("--rescrub", is_flag=True, help="apply today's detectors to all stored text")
@json_option
def doctor(cwd: str | None, rebuild: bool, rescrub: bool, as_json: bool) -> int:
    """Check the memories, the indexes and the agents' wiring, and rebuild what is damaged."""
    project = find_project(cwd)
    results = [*mend(project, rebuild=rebuild, rescrub=rescrub, progress=progress_line()), *examine(project)]
    healthy = all(each.status != "fail" for each in results)
    text = "\n".join(f"{each.status:<5}{each.name:<12} {each.message}" for each in results)
    show_result({"ok": healthy, "checks": [each.to_json() for each in results]}, text, as_json)
    return 0 if healthy else 1
