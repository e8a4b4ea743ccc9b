import os
import shutil
import sys
from textwrap import wrap

import click

from ....scanner.model.traces import SCREEN, Trace, TraceStep
from ....store.errors import Misuse
from ....store.locate import find_project
from ....store.queries.lookup import find_function
from ....store.queries.traces.story import trace_caveats
from ....store.queries.traces.text import MOST_TERMS, Listing, Row, find_step, listing, term_listing, title, trace_json
from ....store.queries.wording import place
from ....store.text import plural, printable
from ...pipeline.rescan import scanned
from ...pipeline.tracing import trace_of
from .. import completers
from ..command import Command
from ..options import json_option
from ..output import show, show_json, tell

_WIDEST = 140
_FRAME = 3  # lines: the title, the hints and the prompt
_SIZES = ((SCREEN, MOST_TERMS), (SCREEN, 6), (32, 4), (26, 2))  # steps and terms
_COLOURS = {"signs": "magenta", "requires": "yellow", "fails": "yellow", "unseen": "red"} | dict.fromkeys(
    ("writes", "moves", "upgrades", "deploys"), "cyan"
)


@click.command(cls=Command)
@click.argument("function", shell_complete=completers.functions, help="an entry point: pay, Payroll.pay or its id")
@click.option("--step", "number", metavar="N", help="open one step, such as 4 or 4.2")
@click.option("--term", metavar="NAME", help="open a long term that the trace calls by a name")
@click.option("--all", "everything", is_flag=True, help="fold nothing: also show reads and TTL extensions")
@json_option
def trace(
    cwd: str | None, function: str, number: str | None, term: str | None, everything: bool, as_json: bool
) -> None:
    """Show what an entry point does, step by step, with its conditions and amounts.

    Follows helpers, macros and calls to the project's other contracts. A long trace opens as an outline.
    """
    if number and term:
        raise Misuse("Give --step or --term, not both.")
    project = find_project(cwd)
    snapshot = scanned(project)
    node = find_function(snapshot, function)
    found = trace_of(snapshot, node)
    for caveat in trace_caveats(node):
        tell(caveat)
    step = find_step(found, number) if number else None
    listed = term_listing(found, term, everything=everything) if term else None
    if as_json:
        show_json(trace_json(found, [] if term else step and [step]))
        return
    if listed is None and sys.stdout.isatty() and not everything:
        listed = fitted(found, step, _width(), shutil.get_terminal_size().lines)
    listed = listed or listing(found, step, everything=everything)
    rows = [Row("", title(found), "", place=place(*found.site))]
    rows += [Row("", "", "from " + " > ".join(place(*site) for site in step.sites))] if step and step.sites[1:] else []
    rows += listed.rows or [Row("", "", "It does nothing that can be seen from outside.")]
    _show_rows(rows + [Row("", "", "", hint) for hint in _hints(listed)])


def fitted(trace: Trace, step: TraceStep | None, width: int, height: int) -> Listing:
    """Wrapped lines take room too, so it folds more until it fits. A short window scrolls instead."""
    for room, terms in _SIZES:
        listed = listing(trace, step, room=room, terms=terms)
        if sum(for_terminal(row, width).count("\n") + 1 for row in listed.rows) <= max(height - _FRAME, SCREEN):
            return listed
    room, terms = _SIZES[-1]
    return listing(trace, step, room=room, terms=terms)


def _width() -> int:
    return min(max(shutil.get_terminal_size().columns, 40), _WIDEST)


def _hints(listed: Listing) -> list[str]:
    hints = ["--step N opens a step"] if listed.has_folded_steps else []
    hints += ["--term NAME opens a term"] if listed.has_more_terms else []
    hints += [f"--all adds {plural(listed.folded_plumbing, 'step')} of plumbing"] if listed.folded_plumbing else []
    return ["; ".join(hints)] if hints else []


def _show_rows(rows: list[Row]) -> None:
    """A pipe gets each step on one line, for grep."""
    if not sys.stdout.isatty():
        show("\n".join(str(row) if row.verb or row.text else f"({row.gist})" for row in rows))
        return
    colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    click.echo("\n".join(for_terminal(Row(*map(printable, row)), _width()) for row in rows), color=colour)


def for_terminal(row: Row, width: int) -> str:
    """Text wraps under its own start, and the place stands at the right edge of the last line."""
    margin = min(len(row.lead + row.verb), width // 2)
    gist = f"[{row.gist}]" if row.gist else ""
    lines = wrap(
        f"{row.text}  {gist}".strip(),
        width,
        initial_indent=" " * len(row.lead + row.verb),
        subsequent_indent=" " * margin,
        break_on_hyphens=False,
    ) or [" " * len(row.lead + row.verb)]
    if row.place and len(lines[-1]) + len(row.place) + 2 > width:
        lines.append("")
    right = click.style(row.place.rjust(width - len(lines[-1])), dim=True) if row.place else ""
    verb = click.style(row.verb, fg=_COLOURS.get(row.verb.strip()), bold=True)
    text = "\n".join(lines)[len(row.lead + row.verb) :]
    if gist and (at := _start_of_last(text, len("".join(gist.split())))) is not None:
        text = text[:at] + click.style(text[at:], dim=True)
    return click.style(row.lead, dim=bool(row.verb)) + verb + text + right


def _start_of_last(text: str, letters: int) -> int | None:
    """Where its last `letters` characters start, not counting the spaces that wrapping changes."""
    places = [at for at, each in enumerate(text) if not each.isspace()]
    return places[-letters] if len(places) >= letters else None
