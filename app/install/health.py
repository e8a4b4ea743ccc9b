"""Whether the wiring works."""

import json
import shutil
import subprocess
import time
from contextlib import suppress
from dataclasses import replace

from ...store.conversations import presence
from ...store.project import Project
from ..hooks.main import PROBE
from .hosts import HOSTS, PROGRAM, Host
from .plan import Plan
from .settings import Settings
from .wiring import has_global_hooks, install_plan, is_installed

_OFF_SWITCHES = {("disableAllHooks",): True, ("hooks", "enabled"): False, ("hooksConfig", "enabled"): False}
_PROBE = {"session_id": PROBE, "tool_name": "Bash", "tool_input": {"command": f"{PROGRAM} forget nod_probe"}}


def missing_program() -> list[str]:
    if shutil.which(PROGRAM):
        return []
    return [f"`{PROGRAM}` is not on PATH, so agents cannot start it. Add its folder to PATH, or install it with pipx."]


def faults_by_host(project: Project) -> dict[str, list[str]]:
    """Each host that is wired in, or whose settings cannot be read, and what is wrong with it."""
    faults: dict[str, list[str]] = {}
    for host in HOSTS.values():
        if is_installed(project, host):
            faults[host.name] = _faults(project, host)
        elif host.is_used_in(project.root) and (problems := Plan(project, host.hooks).problems):
            faults[host.name] = _unreadable(problems)
    return faults


def activity(project: Project, name: str) -> str:
    """When the host last ran a hook, and where it would run none."""
    ran, host = presence.last_runs(project).get(name), HOSTS[name]
    said = [f"Its hooks last ran on {time.strftime('%Y-%m-%d at %H:%M', time.localtime(ran))}."] if ran else []
    if host.fallback and is_installed(project, host) and not has_global_hooks(project, host):
        said.append(f"Started in a subfolder, it runs none until you run `{PROGRAM} install --host {name}`.")
    return " ".join(said)


def unanswered(project: Project) -> list[str]:
    """Runs the program that a host would find, as a host would, with a call that the hook must object to."""
    program = shutil.which(PROGRAM)
    if program is None:
        return missing_program()
    payload = json.dumps({**_PROBE, "cwd": str(project.root)}).encode()
    with suppress(OSError, subprocess.TimeoutExpired):
        ran = subprocess.run([program, "hook", "claude", "before-tool"], input=payload, capture_output=True, timeout=20)
        if b"permissionDecision" in ran.stdout:
            return []
    return [f"{program} did not answer a hook. Check that it is this tool and no namesake, and run `{PROGRAM} scan`."]


def _faults(project: Project, host: Host) -> list[str]:
    plan = install_plan(project, [replace(host, fallback=())])
    faults = _unreadable(plan.problems)
    if outdated := ", ".join(draft.name for draft in plan.changes):
        faults.append(f"Entries are missing or out of date in {outdated}. Run `{PROGRAM} install --host {host.name}`.")
    for draft in (draft for draft in plan.drafts if draft.name.endswith(".json")):
        settings = Settings(draft.name, draft.text)
        for keys, off in _OFF_SWITCHES.items():
            with suppress(ValueError):
                if settings.get(keys) is off:
                    faults.append(f"`{'.'.join(keys)}` in {draft.name} switches its hooks off.")
    if host.name not in presence.last_runs(project):
        faults.append(f"None of its hooks has run here yet, so no guard has held. {host.next_step}".strip())
    return faults


def _unreadable(problems: dict[str, str]) -> list[str]:
    return [problem.replace(" was left alone:", ":", 1) for problem in problems.values()]
