"""What is wrong with the scan, what behaves differently, what an upgrade would break, and what else is new."""

from collections.abc import Iterable

from ....scanner.model import DefinesEdge, Edge, Finding
from ....store.history.ledger import Change
from ....store.queries.findings import ranked
from ....store.queries.wording import place
from ....widgets.panes import Row
from ....widgets.text import ACCENT, BAD, GOOD, MUTED, PLAIN, WARN, Span
from ...services.lineage.bases import HEAD
from ..delta import edge_id
from ..model import Model
from .findings import place_name
from .review import count_unread, progress, review_rows
from .view import View, before_first_scan

REASONS: dict[str, tuple[Span, str]] = {
    "first-seen": (("added", GOOD), "It is new."),
    "content-changed": (("changed", WARN), "It changed."),
    "body-changed": (("edited", WARN), "Its body changed."),
    "helper-changed": (("helper", WARN), "A helper that it runs changed."),
    "renamed": (("renamed", WARN), "It was renamed."),
    "removed": (("removed", BAD), "It was removed."),
}
_SINCE = Row("since:look", (("Since you last looked", MUTED),))


def _rows(model: Model) -> list[Row]:
    review, news = review_rows(model), _news(model)
    if review and news:
        news = [_SINCE, *(row._replace(parent=_SINCE.id) for row in news)]
    return _troubles(model) + review + _breaking(model) + news


def _troubles(model: Model) -> list[Row]:
    rows = [Row("failure:scan", (("FAILED", BAD), (model.failure, PLAIN)))] if model.failure else []
    for at, problem in enumerate(model.snapshot.problems):
        cells = ("PROBLEM", BAD), (place(problem.path, problem.line), PLAIN)
        rows.append(Row(f"problem:{at}", cells, ((problem.kind, MUTED),)))
    return rows


def _breaking(model: Model) -> list[Row]:
    return _findings(model, "finding", ("BREAKS", BAD), (each for each in model.settled.upgrades if not each.accepted))


def _news(model: Model) -> list[Row]:
    session, listed = model.session, {each.id for each in model.settled.upgrades if not each.accepted}
    rows = _findings(model, "finding", ("NEW", BAD), (each for each in session.new if each.id not in listed))
    rows += _findings(model, "fixed", ("FIXED", GOOD), session.fixed)
    rows += _findings(model, "finding", ("accepted", GOOD), session.accepted)
    rows += _edge_news(model)
    changes = [_change(model, change) for change in model.changes if not _is_in_review(model, change)]
    return list({row.id: row for row in rows}.values()) + changes


def _is_in_review(model: Model, change: Change) -> bool:
    """Against an earlier base, the review may tell of another edit to the same entry point."""
    return change.reason != "content-changed" and model.review.base == HEAD and bool(model.review.reaching(change.id))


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


def _edge_news(model: Model) -> list[Row]:
    """An edge that went and came with other details, such as another method, has only changed."""
    linked, unlinked = model.session.linked, model.session.unlinked
    both = set(map(edge_id, linked)) & set(map(edge_id, unlinked))
    return [
        *_edges(model, ("+ edge", GOOD), [each for each in linked if edge_id(each) not in both]),
        *_edges(model, ("~ edge", WARN), [each for each in linked if edge_id(each) in both]),
        *_edges(model, ("- edge", BAD), [each for each in unlinked if edge_id(each) not in both]),
    ]


def _edges(model: Model, what: Span, edges: list[Edge]) -> list[Row]:
    distinct = {edge_id(edge): edge for edge in edges if not isinstance(edge, DefinesEdge)}
    return [Row(id, (what, (edge_text(model, edge), PLAIN))) for id, edge in distinct.items()]


def _change(model: Model, change: Change) -> Row:
    name = model.names.of_id(change.id) if change.kind in ("function", "storage") else change.title
    what = REASONS[change.reason][0] if change.reason in REASONS else (change.reason, WARN)
    return Row(f"change:{change.id}", (what, (name, PLAIN)), ((change.kind, MUTED),), words=change.id)


def _count(model: Model) -> int:
    return len(_troubles(model) + _breaking(model) + _news(model)) + count_unread(model) + bool(model.review.caveat)


def _empty(model: Model) -> str:
    review = model.review
    if review.compared is None and model.can_trace:
        return f"Comparing with {review.since}…"
    return before_first_scan(model) or (
        f"Nothing behaves differently since {review.since}.\n\nSave a source file: what that changes in behaviour, "
        "new and fixed findings, and anything that an upgrade would break appear here.\n\n"
        f"{model.key('review.base')} reviews a branch, or everything since a commit or a deployment."
    )


VIEW = View("changes", "Changes", _rows, _count, _empty, folded=lambda _: (), heading=progress)
