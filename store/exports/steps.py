"""Traces as the page and the report hold them."""

from collections.abc import Sequence

from ...scanner.model import Json, Node
from ...scanner.model.traces import Trace, TraceStep
from ..queries.links import functions_of
from ..queries.traces.outline import Places, gist, opened_to_fit, outline, terms_behind, visible
from ..queries.traces.text import listing, sketched, title
from ..queries.traces.turned import Traces, turned_round
from ..queries.wording import place
from ..snapshot import Snapshot
from ..vault.markdown import code

MOST_IN_A_PAGE = 300  # steps of one entry point; what lies deeper is summed up
MOST_TERMS = 60
REPORT_LINES = 120


def for_page(snapshot: Snapshot, node: Node, traces: Traces) -> Json:
    if trace := traces.get(node.id):
        return _tree(trace)
    sections = [
        [section.title, [[fact.text, fact.node_id, fact.place] for fact in section.facts]]
        for section in turned_round(snapshot, node, traces)
    ]
    return {"sections": sections} if sections else {}


def _tree(trace: Trace) -> Json:
    held, opened, places = opened_to_fit(trace.steps, MOST_IN_A_PAGE), opened_to_fit(trace.steps), Places(trace)

    def told(steps: Sequence[TraceStep]) -> list[Json]:
        return [{name: value for name, value in fields(step).items() if value} for step in visible(steps)]

    def fields(step: TraceStep) -> Json:
        return {
            "number": step.number,
            "kind": step.kind,
            "verb": step.word,
            "text": step.text,
            "place": places.of(step),
            "sites": place(*step.sites[-1]) if step.sites else None,
            "link": step.node_ids[0] if len(step.node_ids) == 1 else step.raises and step.raises.node_id,
            "gist": gist(step) if visible(step.steps) else None,
            "invariants": [each.brief_why for each in step.invariants],
            "open": step.number in opened,
            "steps": told(step.steps) if step.number in held else None,
        }

    used = (name for line in outline(trace.steps, held) for name in line.step.terms)
    terms = [[name, trace.terms[name].text] for name in terms_behind(trace, used, MOST_TERMS)]
    return {"steps": told(trace.steps), "terms": terms, "cautions": sketched(trace.steps)}


def for_report(snapshot: Snapshot, contract: Node, traces: Traces) -> list[str]:
    """Indented code, which no text in a step can end."""
    blocks: list[str] = []
    for function in functions_of(snapshot, contract.id):
        if (trace := traces.get(function.id)) and trace.steps:
            rows = listing(trace, room=REPORT_LINES).rows
            blocks.append(f"### Steps of {code(title(trace))}\n\nIn {code(place(*trace.site))}.")
            blocks.append("\n".join(f"    {' '.join(str(row).splitlines())}" for row in rows))
    return blocks
