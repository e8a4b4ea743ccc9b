"""`scan` and `resume`, kept free of click: importing it adds a quarter to the time of a scan that finds no change."""

from collections.abc import Sequence

from ...store.locate import find_project
from ...store.project import VAULT, Project
from ...store.text import plural
from ...store.vault import layout
from ..pipeline.expanding import allowed
from ..pipeline.rescan import about_the_graph, rescan, scanned
from .output import ProgressLine, show, show_json, show_outline, tell

MAX_PROBLEMS = 10


def resume(cwd: str | None, as_json: bool = False) -> None:
    from ...store.history.git import GitState
    from ...store.queries.briefing_text import briefing_text
    from ..pipeline.looks import look

    project = find_project(cwd)
    about, key = about_the_graph(project)
    window = look(project, mark=True, key=key)
    for caveat in about["caveats"]:
        tell(caveat)
    if as_json:
        from ...store.queries.briefing import briefing_json

        show_json(briefing_json(scanned(project), window))
    else:
        show_outline(briefing_text(about, GitState(project), window, layout.notice(project)))


def scan(
    cwd: str | None,
    *,
    offline: bool,
    quiet: bool,
    as_json: bool,
    networks: Sequence[str] = (),
    expand: bool | None = None,
    remember: bool = False,
) -> None:
    project = find_project(cwd)
    with ProgressLine() as line, allowed(project, expand=expand, remember=remember):
        chosen, progress = list(networks) or None, None if quiet else line
        outcome = rescan(project, online=not offline, networks=chosen, progress=progress, looks_ahead=True)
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
