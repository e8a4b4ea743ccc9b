"""The rows of a review: each change once, under the entry points that it reaches."""

from ....base.data import grouped
from ....widgets.panes import Row
from ....widgets.text import BAD, GOOD, MUTED, PLAIN, STRONG, WARN, Span
from ..model import Model
from ..review import Item


def review_rows(model: Model) -> list[Row]:
    review = model.review
    rows = [Row("failure:review", (("SKIPPED", BAD), (review.caveat, PLAIN)))] if review.caveat else []
    for id, items in grouped((each.group, each) for each in review.items.values()).items():
        read = [review.is_read(each, model.snapshot) for each in items]
        functions = items[0].functions
        name = (reach(model, functions), MUTED if all(read) else STRONG)
        rows.append(Row(id, (name,), words=" ".join(functions)))
        rows += [_row(model, each, is_read=is_read) for each, is_read in zip(items, read, strict=True)]
    return rows


def _row(model: Model, item: Item, *, is_read: bool) -> Row:
    texts = [each.summary for each in item.cause.told] if item.cause else []
    tick = "✓ " if is_read and not model.review.is_accepted(item) else ""
    cells = verdict(model, item), (tick + gist(item).replace("`", ""), MUTED if is_read else PLAIN)
    words = " ".join([*item.functions, *texts, "" if is_read else "unread"])
    return Row(item.id, cells, parent=item.group, words=words)


def reach(model: Model, functions: tuple[str, ...]) -> str:
    """`Pool.borrow, repay and 3 more`."""
    first = model.snapshot.nodes.get(functions[0])
    names = [model.names.of_id(functions[0]), *(model.names.of_id(id, first) for id in functions[1:2])]
    return ", ".join(names) + (f" and {len(functions) - 2} more" if functions[2:] else "")


def verdict(model: Model, item: Item) -> Span:
    if not item.cause:
        return ("added", WARN) if item.is_added else ("removed", BAD)
    if model.review.is_accepted(item):
        return "accepted", GOOD
    return ("LOST", BAD) if item.cause.lost else ("EVENT", BAD) if item.cause.is_harmful else ("changed", WARN)


def gist(item: Item) -> str:
    if not item.cause:
        return "a new entry point" if item.is_added else "the entry point is gone"
    first = item.cause.changes[0]
    return f"{first.reason}: {first.detail or first.after or first.before}"


def progress(model: Model) -> str:
    """For the list's title."""
    review = model.review
    if review.compared is None:
        return f"Changes since {review.since}: comparing…" if model.can_trace else "Changes"
    unread = count_unread(model)
    return f"Changes since {review.since}" + (f": {unread} unread" if unread else ": all read" * bool(review.items))


def count_unread(model: Model) -> int:
    return sum(not model.review.is_read(each, model.snapshot) for each in model.review.items.values())
