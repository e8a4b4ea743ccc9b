import click

from ....store.locate import find_project
from ....store.project import VAULT, Project
from ....store.text import plural
from ...pipeline.rescan import rescan
from ..command import Command
from ..options import SeveralValues, json_option
from ..output import ProgressLine, show, show_json, tell

MAX_PROBLEMS = 10


@click.command(cls=Command)
@click.option("--offline", is_flag=True, help="do not read the chain")
@click.option("-n", "--network", cls=SeveralValues, multiple=True, metavar="NAME...", help="read only these networks")
@click.option("-q", "--quiet", is_flag=True, help="show no progress")
@json_option
def scan(cwd: str | None, offline: bool, network: tuple[str, ...], quiet: bool, as_json: bool) -> None:
    """Read the project and bring its vault up to date.

    Without --offline it also reads the chain, for the deployments that it knows of. Findings never make it fail.
    """
    project = find_project(cwd)
    with ProgressLine() as line:
        outcome = rescan(project, online=not offline, networks=list(network) or None, progress=None if quiet else line)
    totals, messages = outcome.totals, list(outcome.messages)
    if not totals["contracts"]:
        messages.append(_no_contract(project, totals["crates"], bool(outcome.problems)))
    if as_json:
        show_json({**totals, "filesWritten": outcome.written, "problems": outcome.problems, "messages": messages})
        return
    for problem in outcome.problems[:MAX_PROBLEMS]:
        tell(f"warning: {problem['message']}")
    if len(outcome.problems) > MAX_PROBLEMS:
        tell(f"warning: {len(outcome.problems) - MAX_PROBLEMS} more; `stellar-memory status` lists them all.")
    for message in messages:
        tell(message)
    nouns = {"contracts": "contract", "functions": "function", "storageKeys": "storage key", "warnings": "warning"}
    found = ", ".join(plural(totals[key], noun) for key, noun in nouns.items())
    idle = "Nothing was written." if outcome.problems else "The vault was up to date."
    wrote = f"Wrote {plural(outcome.written, 'file')} in {VAULT}/." if outcome.written else idle
    show(f"{found}. {wrote}")


def _no_contract(project: Project, crates: int, has_problems: bool) -> str:
    if has_problems:
        cause = "Mend the files that could not be read, and scan again."
    elif crates:
        cause = f"It has {plural(crates, 'crate')}, and none declares a #[contract] outside its tests."
    else:
        cause = (
            "It has no Cargo.toml that git does not ignore. If the contracts are elsewhere, give --cwd their folder."
        )
    return f"No Soroban contract was found in {project.root}. {cause} Notes and memories work without one."
