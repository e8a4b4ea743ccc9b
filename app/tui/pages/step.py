"""The page of one step of a trace, and the outline of a whole trace for its entry point's page."""

from ....scanner.model.traces import Trace, TraceStep
from ....store.queries.traces.outline import gist, opened_to_fit, outline, terms_behind, visible
from ....store.queries.traces.text import sketched
from ....store.queries.wording import place
from ....store.text import shortened
from ....widgets.blocks import Block, Fields, Heading, Paragraph, Sentence
from ....widgets.panes import Row
from ....widgets.text import ACCENT, GOOD, MUTED, PLAIN
from ..model import Model
from ..names import short_place
from ..views.steps import verb
from .page import Page, link_to, source

OUTLINE_LINES = 20
MOST_LINES = 60
MOST_TERMS = 16
_PREVIEW_LENGTH = 130  # two lines of a narrow screen
_BEFORE, _AFTER = 2, 6  # lines of source


def outline_blocks(model: Model, function_id: str) -> list[Block]:
    trace = model.trace(function_id)
    if not (trace and trace.steps):
        is_awaited = model.can_trace and function_id not in model.traced
        return [Heading("Steps"), Paragraph("Following them…", MUTED)] if is_awaited else []
    lines = list(outline(trace.steps, opened_to_fit(trace.steps, OUTLINE_LINES)))
    blocks: list[Block] = [Heading("Steps", f"{model.key('link.follow')} opens them beside the source")]
    for step, depth, is_folded in lines[:MOST_LINES]:
        word, style = verb(step)
        text = (step.text, PLAIN), (f"  [{gist(step)}]" if is_folded else "", MUTED)
        text += (("  [invariant]", GOOD),) if step.invariants else ()
        blocks.append(Sentence(text, ("  " * depth + word, style)))
    return blocks + ([Paragraph(f"… and {len(lines) - MOST_LINES} more", MUTED)] if lines[MOST_LINES:] else [])


def step_page(model: Model, function_id: str, number: str) -> Page | None:
    trace = model.trace(function_id)
    if not (trace and (step := trace.step(number))):
        return None
    path, line = step.sites[-1] if step.sites else trace.site
    within = ((f"  [{gist(step)}]", MUTED),) if visible(step.steps) else ()
    word = f"{step.word} ", verb(step)[1]
    blocks: list[Block] = [Sentence((word, (step.text, PLAIN), *within))]
    for each in step.invariants:
        blocks += [Heading("Invariant", each.id), Paragraph(each.why)]
    blocks += [Heading("Source", place(path, line)), *source(model, path, line - _BEFORE, line + _AFTER, [line])]
    blocks += [Paragraph(text, MUTED) for text in sketched([step])]
    brief = Sentence((word, (shortened(step.text, _PREVIEW_LENGTH), PLAIN)))
    reasons = [Paragraph(shortened(f"Invariant: {each.brief_why}", _PREVIEW_LENGTH), GOOD) for each in step.invariants]
    preview = [brief, *reasons[:1], *source(model, path, line - 1, line + _AFTER, [line])]
    name = f"Step {number}, {short_place(path, line)}"
    return Page(name, blocks + _terms(trace, step), _links(model, step), path, line, function_id, preview)


def _terms(trace: Trace, step: TraceStep) -> list[Block]:
    names = terms_behind(trace, step.terms, MOST_TERMS)
    entries = tuple(((name, ACCENT), (((trace.terms[name].text, PLAIN),),)) for name in names)
    return [Heading("Where"), Fields(entries)] if entries else []


def _links(model: Model, step: TraceStep) -> list[Row]:
    """What it touches, and then the calls that lead to it, the nearest first."""
    nodes, raised = model.snapshot.nodes, step.raises and step.raises.node_id
    rows = [link_to(model, step.kind, nodes[id]) for id in step.node_ids if id in nodes]
    rows += [link_to(model, "raises", nodes[raised])] if raised and raised in nodes else []
    return rows + [
        Row(f"site:{place(*site)}", (("← called at", MUTED), (short_place(*site), PLAIN)))
        for site in reversed(step.sites[:-1])
    ]
