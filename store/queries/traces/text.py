"""A trace as lines of text, and as JSON."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from ....scanner.model import Json
from ....scanner.model.traces import SCREEN, Trace, TraceStep, all_steps
from ...errors import NotFound
from ...text import plural, shortened
from ..wording import place, short_id, some
from .outline import Line, Places, gist, opened_to_fit, outline, plumbing_count, terms_behind, visible

MOST_CHARACTERS = 12_000  # of an outline's steps and terms, which leaves an agent's reply room for the rest
MOST_TERMS = 12
_LONGEST_TEXT = 400
_LONGEST_REASON = 160
_VERB_WIDTH = len("requires")


class Row(NamedTuple):
    """One line, in the parts that a terminal lays out and styles."""

    lead: str  # the indent and the number
    verb: str
    text: str
    gist: str = ""
    place: str = ""

    def __str__(self) -> str:
        told = f"{self.lead}{self.verb}{self.text}" + (f"  [{self.gist}]" if self.gist else "")
        return f"{told}  {self.place}".rstrip()


class Listing(NamedTuple):
    rows: list[Row]
    has_folded_steps: bool = False
    folded_plumbing: int = 0
    has_more_terms: bool = False


def title(trace: Trace) -> str:
    return f"{short_id(trace.function)}({', '.join(trace.parameters)})"


def listing(
    trace: Trace,
    step: TraceStep | None = None,
    *,
    everything: bool = False,
    room: int = SCREEN,
    terms: int = MOST_TERMS,
    most: int = MOST_CHARACTERS,
) -> Listing:
    """The whole trace or one `step` of it: an outline that fits a screen, or `everything`."""
    steps = [step] if step else trace.steps
    plumbing = everything or bool(step and not visible(step.steps))
    opened = {step.number, *opened_to_fit(step.steps, room, plumbing)} if step else opened_to_fit(steps, room)
    lines = list(outline(steps, None if everything else opened, plumbing))
    rows = step_rows(trace, lines, whole=everything)
    if not everything:
        rows = _within(rows, most * 3 // 4, "steps")
    used = [name for line in lines[: len(rows)] for name in line.step.terms]
    names = terms_behind(trace, used, len(trace.terms) if everything else terms)
    defined = term_rows(trace, names, whole=everything)
    rows += defined if everything else _within(defined, most // 4, "terms")
    return Listing(
        rows + [Row("", "", each) for each in sketched(steps)],
        any(line.is_folded for line in lines),
        0 if plumbing else plumbing_count(steps),
        len(terms_behind(trace, used, len(names) + 1)) > len(names),
    )


def sketched(steps: Sequence[TraceStep]) -> list[str]:
    """A caution, if some of the steps rest on no source."""
    names = some(step.library for step in all_steps(steps) if step.library)
    return (
        [f"Steps inside {names} come from a built-in sketch, which leaves some conditions and amounts out."]
        if names
        else []
    )


def step_rows(trace: Trace, lines: Sequence[Line], *, whole: bool = False) -> list[Row]:
    places, widths = Places(trace), dict[str, int]()
    for step, _, _ in lines:
        outer = step.number.rpartition(".")[0]
        widths[outer] = max(widths.get(outer, 0), len(step.number))
    return [
        Row(
            f"{'  ' * depth}{step.number:<{widths[step.number.rpartition('.')[0]]}}  ",
            f"{step.word:<{_VERB_WIDTH}}  ",
            (step.text if whole else shortened(step.text, _LONGEST_TEXT)) + invariant_remark(step, is_folded),
            gist(step) if is_folded else "",
            places.of(step),
        )
        for step, depth, is_folded in lines
    ]


def invariant_remark(step: TraceStep, is_folded: bool) -> str:
    """A folded step speaks for those within it."""
    reasons = dict.fromkeys(shortened(each.brief_why, _LONGEST_REASON) for each in step.invariants)
    inner = {each.id for within in all_steps(step.steps if is_folded else ()) for each in within.invariants}
    told = "".join(f"  [invariant: {reason}]" for reason in reasons)
    return told + (f"  [{plural(len(inner), 'invariant')} within]" if inner else "")


def term_rows(trace: Trace, names: Iterable[str], *, whole: bool = False) -> list[Row]:
    texts = {name: trace.terms[name].text for name in names}
    rows = [Row(f"  {name} = ", "", text if whole else shortened(text, _LONGEST_TEXT)) for name, text in texts.items()]
    return [Row("", "", "where"), *rows] if rows else []


def term_listing(trace: Trace, name: str, *, everything: bool = False) -> Listing:
    """A named term in full, and then the terms that it is made of."""
    if name not in trace.terms:
        close = get_close_matches(name, trace.terms, 5) or list(trace.terms)[:5]
        known = f"Did you mean {some(close, 5)}?" if close else "All its terms are short enough to stand in its steps."
        raise NotFound(f"The trace of {short_id(trace.function)} names no term {name}. {known}", suggestions=close)
    first, *others = terms_behind(trace, [name], len(trace.terms) if everything else SCREEN // 2)
    rows = [Row(f"{first} = ", "", trace.terms[first].text), *term_rows(trace, others, whole=everything)]
    return Listing(rows, has_more_terms=len(terms_behind(trace, [name], len(others) + 2)) > len(others) + 1)


def find_step(trace: Trace, number: str) -> TraceStep:
    if step := trace.step(number.strip().removesuffix(".")):
        return step
    known = [each.number for each in visible(trace.steps)]
    told = f"Its steps go from {known[0]} to {known[-1]}." if known else "It has none."
    raise NotFound(f"The trace of {short_id(trace.function)} has no step {number}. {told}")


def _within(rows: list[Row], most: int, noun: str) -> list[Row]:
    for at, row in enumerate(rows):
        if (most := most - len(str(row)) - 1) < 0:
            return [*rows[:at], Row("", "", f"… and {len(rows) - at} more {noun}")]
    return rows


def trace_json(trace: Trace, steps: Sequence[TraceStep] | None = None) -> Json:
    return {
        "function": trace.function,
        "parameters": trace.parameters,
        "site": place(*trace.site),
        "steps": [_step_json(step) for step in (trace.steps if steps is None else steps)],
        "terms": {name: term.text for name, term in trace.terms.items()},
    }


def _step_json(step: TraceStep) -> Json:
    told: Json = {"number": step.number, "kind": step.kind, "text": step.text}
    told["sites"] = [place(*site) for site in step.sites]
    if step.kind == "requires":
        told |= {"error": step.raises and step.raises.variant, "errorCode": step.raises and step.raises.code}
    optional = {
        "verb": step.verb,
        "plumbing": step.is_plumbing,
        "library": step.library,
        "via": step.via,
        "nodes": list(step.node_ids),
        "terms": list(step.terms),
        "invariants": [{"id": each.id, "why": each.why} for each in step.invariants],
    }
    told |= {name: value for name, value in optional.items() if value}
    return told | ({"steps": [_step_json(each) for each in step.steps]} if step.steps else {})
