import click

from ....store.errors import Misuse
from ....store.locate import find_project
from ....store.project import VAULT
from ....store.vault import layout
from ....store.version import check_usable
from ...install.wiring import write_subagents
from ...services.ci.workflow import source_advice, write_workflow
from ..command import Command
from ..options import json_option
from ..output import show_result


@click.command(cls=Command)
@click.option("--name", metavar="NAME", help="the project's name (default: its repository's, or its folder's)")
@click.option("--force", is_flag=True, help="empty an existing index; notes and memories stay")
@click.option("--with-agents", is_flag=True, help="add Claude Code subagents and the MCP server")
@click.option("--with-ci", is_flag=True, help="add a GitHub workflow that runs `check`")
@json_option
def init(cwd: str | None, name: str | None, force: bool, with_agents: bool, with_ci: bool, as_json: bool) -> None:
    """Make the project's vault."""
    if name is not None and not (name.strip() and name.isprintable()):
        raise Misuse("--name needs one line of text.")
    project = find_project(cwd)
    check_usable(project)
    existed = layout.exists(project)
    if existed and not force:
        how = "to rename the project" if name else "to empty its index"
        lines = [f"{project.vault} is there already, and was left as it is. Add --force {how}."]
    else:
        layout.create(project, name)
        if existed:
            from ...pipeline.build import empty_index

            empty_index(project)
        lines = [f"{'Emptied the index in' if existed else 'Made'} {VAULT}/. Next, run `stellar-memory scan`."]
    if with_agents:
        lines += write_subagents(project)
    if with_ci:
        path = write_workflow(project)
        kept = "The GitHub workflow is there already, and was left as it is."
        lines.append(f"Wrote {path}.{source_advice()}" if path else kept)
    show_result({"vault": str(project.vault), "created": not existed, "messages": lines}, "\n".join(lines), as_json)
