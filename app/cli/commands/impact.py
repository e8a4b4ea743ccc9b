import click

from ....store.errors import Misuse
from ....store.lineage.impact_text import markdown
from ....store.locate import find_project
from ....store.text import plural
from ...services.lineage.impact import impact_of, impact_of_editing
from .. import completers
from ..command import Command
from ..options import from_root, json_option
from ..output import show_result, tell


@click.command(cls=Command)
@click.argument(
    "ref", required=False, help="the work tree since it parted from REF (default HEAD), or A..B for two commits"
)
@click.option(
    "--of",
    metavar="NAME",
    shell_complete=completers.functions_or_files,
    help="instead, what an edit to this function, type or file would affect",
)
@click.option("--personal", is_flag=True, help="list your personal memories too")
@json_option
def impact_command(cwd: str | None, ref: str | None, of: str | None, personal: bool, as_json: bool) -> None:
    """Say what a change affects, as Markdown for a pull request.

    What behaves differently, lost protections first; entry points, calling contracts, keys, deployments and features;
    the rules and memories that apply; new findings; and the tests to run first.
    """
    if of is not None and ref:
        raise Misuse("Give either REF or --of NAME.")
    project = find_project(cwd)
    impact = impact_of(project, ref or "HEAD") if of is None else impact_of_editing(project, from_root(cwd, of))
    left_out = [] if personal else [each for each in impact.memories if not each["shared"]]
    impact.memories = [each for each in impact.memories if each not in left_out]  # this gets pasted in public
    show_result(impact.to_json(), markdown(impact), as_json)
    if left_out:
        tell(f"Left out: {plural(len(left_out), 'personal memory', 'personal memories')}. --personal lists them.")
