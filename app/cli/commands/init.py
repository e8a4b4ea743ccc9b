"""Make the project's vault."""

from argparse import ArgumentParser, Namespace

from ....store.errors import Misuse
from ....store.locate import find_project
from ....store.project import VAULT
from ..output import show, show_json
from ..parser import add_json_flag

GROUP = "Scan"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--name", help="the project's name (default: its repository's, or its folder's)")
    parser.add_argument("--force", action="store_true", help="empty an existing index; notes and memories stay")
    parser.add_argument("--with-agents", action="store_true", help="add Claude Code subagents and the MCP server")
    parser.add_argument("--with-ci", action="store_true", help="add a GitHub workflow that runs `check`")
    add_json_flag(parser)


def run(args: Namespace) -> None:
    from ....store.vault import layout
    from ....store.version import check_usable

    if args.name is not None and not (args.name.strip() and args.name.isprintable()):
        raise Misuse("--name needs one line of text.")
    project = find_project(args.cwd)
    check_usable(project)
    existed = layout.exists(project)
    if existed and not args.force:
        how = "to rename the project" if args.name else "to empty its index"
        lines = [f"{project.vault} is there already, and was left as it is. Add --force {how}."]
    else:
        layout.create(project, args.name)
        if existed:
            from ...pipeline.build import empty_index

            empty_index(project)
        lines = [f"{'Emptied the index in' if existed else 'Made'} {VAULT}/. Next, run `stellar-memory scan`."]
    if args.with_agents:
        from ...install.subagents import write_subagents

        lines += write_subagents(project)
    if args.with_ci:
        from ...services.ci.workflow import source_advice, write_workflow

        path = write_workflow(project)
        kept = "The GitHub workflow is there already, and was left as it is."
        lines.append(f"Wrote {path}.{source_advice()}" if path else kept)
    if args.json:
        show_json({"vault": str(project.vault), "created": not existed, "messages": lines})
    else:
        show("\n".join(lines))
