"""What is wrong with the scan, what an upgrade would break, and what changed since you last looked."""

from collections.abc import Iterable

from ....scanner.model import DefinesEdge, Edge, Finding
from ....store.history.ledger import Change
from ....store.queries.findings import ranked
from ....store.queries.wording import place
from ....widgets.panes import Row
from ....widgets.text import ACCENT, BAD, GOOD, MUTED, PLAIN, WARN, Span
from ..delta import edge_id
from ..model import Model
from .findings import place_name
from .view import View, before_first_scan

REASONS: dict[str, tuple[Span, str]] = {
    "first-seen": (("added", GOOD), "It is new."),
    "content-changed": (("changed", WARN), "Its facts changed."),
    "body-changed": (("edited", WARN), "Its body changed."),
    "helper-changed": (("helper", WARN), "A helper that it runs changed."),
    "renamed": (("renamed", WARN), "It was renamed."),
    "removed": (("removed", BAD), "It was removed."),
}


def _rows(model: Model) -> list[Row]:
    rows = [Row("failure:scan", (("FAILED", BAD), (model.failure, PLAIN)))] if model.failure else []
    for at, problem in enumerate(model.snapshot.problems):
        cells = ("PROBLEM", BAD), (place(problem.path, problem.line), PLAIN)
        rows.append(Row(f"problem:{at}", cells, ((problem.kind, MUTED),)))
    breaking = [finding for finding in model.settled.upgrades if not finding.accepted]
    session, listed = model.session, {finding.id for finding in breaking}
    rows += _findings(model, "finding", ("BREAKS", BAD), breaking)
    rows += _findings(model, "finding", ("NEW", BAD), (each for each in session.new if each.id not in listed))
    rows += _findings(model, "fixed", ("FIXED", GOOD), session.fixed)
    rows += _findings(model, "finding", ("accepted", GOOD), session.accepted)
    rows += _edges(model, ("+ edge", GOOD), session.linked) + _edges(model, ("- edge", BAD), session.unlinked)
    return list({row.id: row for row in rows}.values()) + [_change(model, change) for change in model.changes]


def _findings(model: Model, prefix: str, what: Span, findings: Iterable[Finding]) -> list[Row]:
    return [
        Row(
            f"{prefix}:{each.id}",
            (what, (place_name(model, each), PLAIN)),
            ((each.category, ACCENT),),
            words=each.message,
        )
        for each in ranked(findings)
    ]


def edge_text(model: Model, edge: Edge) -> str:
    target = model.names.of_id(edge.target, model.snapshot.nodes.get(edge.source))
    return f"{model.names.of_id(edge.source)} {edge.kind.replace('_', ' ')} {target}"


def _edges(model: Model, what: Span, edges: list[Edge]) -> list[Row]:
    distinct = {edge_id(edge): edge for edge in edges if not isinstance(edge, DefinesEdge)}
    return [Row(id, (what, (edge_text(model, edge), PLAIN))) for id, edge in distinct.items()]


def _change(model: Model, change: Change) -> Row:
    name = model.names.of_id(change.id) if change.kind in ("function", "storage") else change.title
    what = REASONS[change.reason][0] if change.reason in REASONS else (change.reason, WARN)
    return Row(f"change:{change.id}", (what, (name, PLAIN)), ((change.kind, MUTED),), words=change.id)


def _count(model: Model) -> int:
    return len(_rows(model))


def _empty(model: Model) -> str:
    return before_first_scan(model) or (
        "Nothing has changed since you last looked.\n\nSave a source file: new and fixed findings, new edges, "
        "and anything that an upgrade would break appear here."
    )


VIEW = View("changes", "Changes", _rows, _count, _empty)
