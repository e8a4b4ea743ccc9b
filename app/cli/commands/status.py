from typing import Any

import click

from ....store.locate import find_project
from ....store.queries.status import status
from ....store.text import plural
from ...pipeline.rescan import current, vault_is_current
from ..command import Command
from ..options import json_option
from ..output import ProgressLine, show_result


@click.command(cls=Command)
@json_option
def status_command(cwd: str | None, as_json: bool) -> None:
    """Show what is known, how much of the code was resolved, and whether the vault is up to date."""
    project = find_project(cwd)
    with ProgressLine() as progress:
        report = status(current(project, progress))
    report["vault"]["current"] = vault_is_current(project)
    show_result(report, "\n".join(f"{label:<10}{text}" for label, text in _rows(report)), as_json)


def _rows(report: dict[str, Any]) -> list[tuple[str, str]]:
    totals, notes, resolved, git = report["totals"], report["notes"], report["resolved"], report["git"]
    nouns = {"crates": "crate", "contracts": "contract", "functions": "function", "storageKeys": "storage key"}
    nouns |= {"deployments": "deployment", "tasks": "task"}
    rows = [
        ("Project", f"{report['project']} ({report['root']})"),
        ("Git", f"{git.get('branch', 'detached')}, {git.get('head', '')[:8] or 'no commit yet'}" if git else "none"),
        ("Vault", _vault(report["vault"])),
        ("Found", ", ".join(plural(totals[key], noun) for key, noun in nouns.items())),
        ("Findings", f"{plural(totals['warnings'], 'warning')}, {plural(totals['notices'], 'notice')}"),
        (
            "Notes",
            f"{notes['total']}: {notes['withHumanText']} with human text, "
            f"{notes['handWritten']} written by hand, {notes['stale']} stale",
        ),
    ]
    if resolved["functions"]:
        rows += [
            ("Resolved", f"{_share(resolved['callsResolved'], resolved['calls'])} calls"),
            ("", f"{_share(resolved['functionsSeenThrough'], resolved['functions'])} functions seen through in full"),
        ]
    for each in resolved["notSeenThrough"][:5]:
        rows.append(("", f"not seen through: {each['name']} (in {plural(each['functions'], 'function')})"))
    if count := resolved["callsToUnknownContracts"]:
        rows.append(("", f"{plural(count, 'call')} to a contract that the source does not identify"))
    if count := resolved["dynamicKeys"]:
        rows.append(("", f"{plural(count, 'key')} chosen at run time"))
    if "stale" in report:
        rows.append(("Stale", report["stale"]))
    rows += [("Problem", problem["message"]) for problem in report["problems"]]
    return [*rows, ("Personal", report["personal"]), ("Cache", report["cache"])]


def _vault(vault: dict[str, Any]) -> str:
    if not vault["exists"]:
        return "none yet; `stellar-memory scan` makes it"
    if vault["format"] == 1:
        return "written by the TypeScript tool; `stellar-memory scan` carries it over"
    return "up to date" if vault["current"] else "may be behind the sources; `stellar-memory scan` brings it up to date"


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({100 * part // whole if whole else 100}%)"
