import click

from ....store.errors import Misuse
from ....store.locate import find_project
from ...hooks.dialects import DIALECTS
from ...install import fallbacks, wiring
from ...install.health import missing_program
from ...install.hosts import Host
from ...install.plan import Plan
from .. import completers
from ..command import Command
from ..options import SeveralValues, json_option
from ..output import show, show_json, tell

_HOSTS = (*DIALECTS, "git")
host_option = click.option(
    "--host",
    cls=SeveralValues,
    multiple=True,
    type=str.lower,
    metavar="NAME...",
    shell_complete=completers.words(*_HOSTS),
    help=", ".join(_HOSTS),
)
dry_run_option = click.option("--dry-run", is_flag=True, help="show the diff and change nothing")


@click.command(cls=Command)
@host_option
@click.option(
    "--all", "every", is_flag=True, help="every host that this project shows signs of; touches no global file"
)
@click.option("--project-only", is_flag=True, help="with --host: touch no file in your home folder")
@dry_run_option
@json_option
def install(
    cwd: str | None, host: tuple[str, ...], every: bool, project_only: bool, dry_run: bool, as_json: bool
) -> int:
    """Wire coding agents to this project: the MCP server, hooks and a few lines of instructions."""
    _require_one(host, every)
    project = find_project(cwd)
    hosts = wiring.found(project) if every else wiring.named(project, list(host))
    hosts = [wiring.local(each) for each in hosts] if project_only else hosts
    plan = wiring.install_plan(project, hosts)
    steps = [f"{each.name}: {each.next_step}" for each in hosts if each.next_step and plan.changes]
    return _carry_out(plan, hosts, [*steps, *plan.remarks, *missing_program()], dry_run, as_json)


@click.command(cls=Command)
@host_option
@click.option("--all", "every", is_flag=True, help="every host; touches no global file")
@dry_run_option
@json_option
def uninstall(cwd: str | None, host: tuple[str, ...], every: bool, dry_run: bool, as_json: bool) -> int:
    """Take out what `install` added. The vault and every memory stay."""
    _require_one(host, every)
    project = find_project(cwd)
    hosts = wiring.everything_local(project) if every else wiring.named(project, list(host))
    notes = [
        f"{each.name}: It has hooks in your home folder, which --all leaves alone: run `uninstall --host {each.name}`."
        for each in wiring.HOSTS.values()
        if every and wiring.has_global_hooks(project, each)
    ]
    return _carry_out(wiring.uninstall_plan(project, hosts), hosts, notes, dry_run, as_json)


def _require_one(host: tuple[str, ...], every: bool) -> None:
    if bool(host) == every:
        raise Misuse(f"Give either --all, or --host with some of {', '.join(_HOSTS)}.")


def _carry_out(plan: Plan, hosts: list[Host], notes: list[str], dry_run: bool, as_json: bool) -> int:
    if not dry_run:
        plan.apply()
        for host in (host for host in hosts if host.fallback):
            fallbacks.note_user(plan.project, host.name, removing=plan.removing)
    problems = list(plan.problems.values())
    if as_json:
        changes = [
            {"path": draft.name, "action": draft.action} | ({"diff": draft.diff()} if dry_run else {})
            for draft in plan.changes
        ]
        names = [host.name for host in hosts]
        show_json({"hosts": names, "dryRun": dry_run, "files": changes, "problems": problems, "notes": notes})
    else:
        for draft in plan.changes:
            show(draft.diff() if dry_run else f"{draft.action:<10}{draft.name}")
        if not plan.changes and not problems:
            show("Nothing to change.")
        for line in [*notes, *(f"error: {problem}" for problem in problems)]:
            tell(line)
    return 1 if problems else 0
