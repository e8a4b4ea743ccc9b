import click

from ....scanner.model import FeatureNode
from ....store.errors import NotFound
from ....store.lineage.features import FOLDER, Feature, write_feature
from ....store.lineage.nodes import entry_points_named
from ....store.locate import find_project
from ....store.text import plural
from ...pipeline.rescan import current
from .. import completers
from ..command import Group
from ..options import files, glob_from_root, json_option
from ..output import show, show_json, show_result, tell


@click.group(cls=Group)
@json_option
def feature(cwd: str | None, as_json: bool) -> None:
    """Name a business process and the code that implements it, or list those that are named."""


@feature.command()
@click.argument("title", metavar="NAME", help='such as "Salary payment"')
@click.option(
    "--entry", multiple=True, metavar="NAME", shell_complete=completers.functions, help="an entry point or a contract"
)
@click.option("--path", multiple=True, metavar="GLOB", shell_complete=files, help="files that belong to it")
@click.option("--what", default="", help="what it does for the business")
@json_option
def add(cwd: str | None, title: str, entry: tuple[str, ...], path: tuple[str, ...], what: str, as_json: bool) -> None:
    """Write a feature's file."""
    project = find_project(cwd)
    for name in entry:
        if complaint := entry_points_named(current(project), name)[1]:
            raise NotFound(complaint)
    added = Feature(title, what, list(entry), [glob_from_root(cwd, each) for each in path])
    file = write_feature(project, added)
    show_result({"id": f"feature:{added.slug}", "path": file}, f"Wrote {file}.", as_json)


@feature.command()
@json_option
def list_command(cwd: str | None, as_json: bool) -> None:
    """List the features."""
    snapshot = current(find_project(cwd))
    features = snapshot.of_kind(FeatureNode)
    problems = [problem.message for problem in snapshot.problems if problem.path.startswith(FOLDER)]
    if as_json:
        show_json({"features": [node.to_json() for node in features], "problems": problems})
        return
    for problem in problems:
        tell(problem)
    for node in features:
        code = [plural(len(node.entry_points), "entry point"), *node.paths]
        show(f"{node.id}  {node.title} ({', '.join(code)})")
    if not features:
        show("No features. `stellar-memory feature add` writes one.")
