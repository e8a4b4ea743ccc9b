"""Which hosts a command means and the plan for them, with git's post-commit hook and Claude Code's subagents."""

import os
import shlex
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...base import git
from ...base.atomic import write_atomically
from ...store.errors import Failure, Misuse, NotFound, Refused
from ...store.files import inside
from ...store.project import Project
from . import fallbacks
from .blocks import ScriptBlock
from .drafts import is_global, locate
from .hosts import HOSTS, MCP_JSON, Edit, Host, template
from .plan import Plan, chosen_file

NAMES = (*HOSTS, "git")
# A rescan may change the vault, and a changed file would stop a rebase or a run of cherry-picks.
_POST_COMMIT = """\
(
  state=$(git rev-parse --git-dir)
  [ -d "$state/rebase-merge" ] || [ -d "$state/rebase-apply" ] || [ -d "$state/sequencer" ] ||
    stellar-memory --cwd {folder} scan --offline --quiet
) </dev/null >/dev/null 2>&1 || true
"""
SUBAGENTS = ("resume", "explorer", "debugger", "builder", "archivist")


def named(project: Project, names: list[str]) -> list[Host]:
    names = [name for each in names for name in each.replace(",", " ").split() or [each]]
    if unknown := [name for name in names if name not in NAMES]:
        raise Misuse(f"There is no host `{unknown[0]}`. The hosts are {', '.join(NAMES)}.")
    return [git_host(project) if name == "git" else HOSTS[name] for name in dict.fromkeys(names)]


def found(project: Project) -> list[Host]:
    """The hosts that this project shows signs of, less their files outside it."""
    hosts = [local(host) for host in HOSTS.values() if host.is_used_in(project.root)]
    if not hosts:
        raise NotFound(f"This project shows no sign of a coding agent. Name one with --host: {', '.join(NAMES)}.")
    return hosts


def everything_local(project: Project) -> list[Host]:
    hosts = [local(host) for host in HOSTS.values()]
    with suppress(Failure):
        hosts.append(git_host(project))
    return hosts


def is_installed(project: Project, host: Host) -> bool:
    """A global hook serves every project, so it counts only where the project has its part too."""
    parts = [host.hooks, local(host).edits] if any(is_global(edit.file) for edit in host.hooks) else [host.hooks]
    return all(Plan(project, edits, removing=True).changes for edits in parts)


def has_global_hooks(project: Project, host: Host) -> bool:
    """Whether the user's home folder holds hooks of this host for this project."""
    in_home = [edit for edit in (*host.hooks, *host.fallback) if is_global(edit.file)]
    return is_installed(project, host) and bool(Plan(project, in_home, removing=True).changes)


def install_plan(project: Project, hosts: list[Host]) -> Plan:
    return Plan(project, [edit for host in hosts for edit in host.edits])


def uninstall_plan(project: Project, hosts: list[Host]) -> Plan:
    """Leaves what a host that stays, the subagents or another project still need."""
    leaving = {host.name for host in hosts}
    staying = [host for host in HOSTS.values() if host.name not in leaving and is_installed(project, host)]
    needed = [edit for host in staying for edit in host.others] + ([MCP_JSON] if has_subagents(project) else [])
    for host in hosts:
        if host.fallback and any(is_installed(other, host) for other in fallbacks.other_users(project, host.name)):
            needed += host.fallback
    kept = [_identity(project, edit, chosen_file(project, edit)) for edit in needed]
    edits = [replace(edit, file=file) for host in hosts for edit in host.edits for file in edit.file.split("|")]
    return Plan(project, [edit for edit in edits if _identity(project, edit, edit.file) not in kept], removing=True)


def _identity(project: Project, edit: Edit, file: str) -> Edit:
    with suppress(Failure, OSError, RuntimeError):  # the plan reports it
        file = str(locate(project, file))
    return replace(edit, file=file)


def local(host: Host) -> Host:
    """The host without its files in the user's home folder."""
    if host.fallback:
        step = f"Started in a subfolder, it runs no hook until you run `install --host {host.name}`."
        return replace(host, fallback=(), next_step=f"{host.next_step} {step}")
    hooks, others = (tuple(edit for edit in edits if not is_global(edit.file)) for edits in (host.hooks, host.others))
    if (hooks, others) == (host.hooks, host.others):
        return host
    step = f"Its hooks go in your home folder, which was left alone: run `install --host {host.name}`."
    return replace(host, hooks=hooks, others=others, next_step=step)


def git_host(project: Project) -> Host:
    """Git as a host: an offline rescan after each commit."""
    if project.git_root is None or project.git_common_dir is None:
        raise Failure(f"{project.root} is not in a git repository. Run `git init` first.")
    hooks = _hooks_folder(project.git_root)
    script = (hooks / "post-commit").resolve()
    if not script.is_relative_to(project.git_root) and not script.is_relative_to(project.git_common_dir):
        raise Refused(
            f"This repository's post-commit hook is {script}, which others may share. "
            "Add `stellar-memory scan --offline --quiet` to it yourself."
        )
    folder = shlex.quote(f"./{project.root.relative_to(project.git_root).as_posix()}".removesuffix("/."))
    marker = f"# stellar-memory:{{}} {folder!r}"  # a repository may hold several projects
    return Host("git", (), (ScriptBlock(str(script), _POST_COMMIT.format(folder=folder), marker),))


def _hooks_folder(root: Path) -> Path:
    try:
        asked = git.call(["-C", str(root), "rev-parse", "--git-path", "hooks"])  # `run` would turn them off
    except git.GitError as error:
        raise Failure(f"Git could not say where its hooks are: {error}. Check that `git status` works here.") from error
    return root / os.fsdecode(asked).rstrip("\r\n")


def has_subagents(project: Project) -> bool:
    return any((project.root / _subagent_file(name)).exists() for name in SUBAGENTS)


def write_subagents(project: Project) -> list[str]:
    """Overwrites nothing. Returns a line about each file."""
    lines: list[str] = []
    for name in SUBAGENTS:
        path = inside(project.root, _subagent_file(name))
        kept = os.path.lexists(path)
        if not kept:
            write_atomically(path, template(f"agents/stellar-{name}.md"))
        lines.append(f"{'kept' if kept else 'created':<10}{_subagent_file(name)}")
    plan = Plan(project, [MCP_JSON])
    plan.apply()
    return [
        *lines,
        *(f"{draft.action:<10}{draft.name}" for draft in plan.drafts),
        *plan.remarks,
        *plan.problems.values(),
    ]


def _subagent_file(name: str) -> str:
    return f".claude/agents/stellar-{name}.md"
