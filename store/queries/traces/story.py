"""What traces add to a node's story: an entry point's steps, an error's conditions, a key's writes."""

from collections.abc import Sequence

from ....scanner.model import ErrorNode, FunctionNode, Node, StorageNode
from ....scanner.model.traces import Trace
from ...snapshot import Snapshot
from ..builds import differences, only_built
from ..invariants import INVARIANTS
from ..statements import Fact, Section
from ..wording import label
from .outline import opened_to_fit, outline, terms_behind
from .text import MOST_TERMS, sketched, step_rows, term_rows
from .turned import Tracer, functions_behind, turned_round

TRACED_KINDS = FunctionNode, StorageNode, ErrorNode
STEPS = "Steps, in running order"
_OPENING = ("Not an exact answer", "About", INVARIANTS, "Who may call it", "Lifetime", "Variants")


def traced_sections(snapshot: Snapshot, node: Node, tracer: Tracer, variants: Sequence[str] = ()) -> list[Section]:
    traces = tracer(functions_behind(snapshot, node, variants))
    if trace := traces.get(node.id):
        return _steps(node, trace) if trace.steps else []
    return turned_round(snapshot, node, traces, variants)


def woven(story: list[Section], traced: list[Section]) -> list[Section]:
    """The traces' sections come after those that say what a node is, and before its lists of links."""
    at = next((at for at, each in enumerate(story) if each.title not in _OPENING), len(story))
    return story[:at] + traced + story[at:]


def trace_caveats(function: FunctionNode) -> list[str]:
    """Why the steps may not be those of the code that the reader has in mind."""
    told = [f"{text}." for text in [only_built(function)] if text]
    told += [f"The steps are those of one build. {text}." for text in differences(function)]
    if function.stale:
        told.append("A file that it runs is absent or does not parse: these are its last good steps.")
    return told


def _steps(function: Node, trace: Trace) -> list[Section]:
    lines = list(outline(trace.steps, opened_to_fit(trace.steps)))
    facts = [
        Fact(str(row._replace(place="")), None, *(line.step.sites[-1] if line.step.sites else trace.site))
        for line, row in zip(lines, step_rows(trace, lines), strict=True)
    ]
    if any(line.is_folded for line in lines):
        facts.append(Fact(f"`stellar-memory trace {label(function)} --step N` opens a step."))
    facts += map(Fact, sketched(trace.steps))
    names = terms_behind(trace, (name for line in lines for name in line.step.terms), MOST_TERMS)
    terms = [Fact(str(row).strip()) for row in term_rows(trace, names)[1:]]
    return [Section(STEPS, facts), *([Section("Terms in those steps", terms)] if terms else [])]
