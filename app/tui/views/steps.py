"""One entry point's steps, as a tree that folds. It has no tab: a row of Contracts opens it."""

from collections.abc import Iterator, Sequence
from functools import partial

from ....scanner.model.traces import Trace, TraceStep, all_steps
from ....store.queries.traces.outline import gist, opened_to_fit, visible
from ....store.queries.wording import short_id
from ....widgets.panes import Row
from ....widgets.text import ACCENT, BAD, GOOD, MUTED, NOTE, PLAIN, STRONG, WARN, Span
from ..model import Model
from .view import View

PREFIX = "steps:"
_STYLES = {"signs": NOTE, "requires": WARN, "writes": ACCENT, "moves": ACCENT, "unseen": BAD}


def steps_view(function_id: str) -> View:
    return View(
        PREFIX + function_id,
        f"Steps of {short_id(function_id)}",
        partial(_rows, function_id),
        lambda _: None,
        partial(_empty, function_id),
        partial(_folded, function_id),
    )


def step_id(trace: Trace, step: TraceStep) -> str:
    return f"step:{trace.function}\t{step.number}"


def verb(step: TraceStep) -> Span:
    return f"{step.word:<8} ", MUTED if step.is_plumbing else _STYLES.get(step.kind, STRONG)


def _rows(function_id: str, model: Model) -> list[Row]:
    trace = model.trace(function_id)
    return list(_tree(model, trace, trace.steps, None)) if trace else []


def _tree(model: Model, trace: Trace, steps: Sequence[TraceStep], parent: str | None) -> Iterator[Row]:
    for step in visible(steps, model.show_plumbing):
        id, aside = step_id(trace, step), ((gist(step), MUTED),) if visible(step.steps) else ()
        text = step.text, MUTED if step.is_plumbing else PLAIN
        mark = (("[invariant] ", GOOD),) if step.invariants else ()  # before the text, which may be cut short
        yield Row(id, (text,), aside, parent, step.number, lead=(verb(step), *mark))
        yield from _tree(model, trace, step.steps, id)


def _folded(function_id: str, model: Model) -> set[str]:
    if not (trace := model.trace(function_id)):
        return set()
    opened = opened_to_fit(trace.steps)
    return {step_id(trace, step) for step in all_steps(trace.steps) if step.number not in opened}


def _empty(function_id: str, model: Model) -> str:
    if function_id not in model.snapshot.nodes:
        return f"{short_id(function_id)} is no longer there."
    if function_id not in model.traced:
        return "Following its steps…"
    return "It does nothing that can be seen from outside." if model.trace(function_id) else "Its source is not here."
