"""Rows that have parents: filtering them, and drawing them as a tree. A parent comes before its children."""

from collections.abc import Collection, Sequence

from ...widgets.panes import Row
from ...widgets.text import PLAIN

OPEN, FOLDED = "▾ ", "▸ "


def ancestors(rows: Sequence[Row], row_id: str) -> list[str]:
    parents, found = {row.id: row.parent for row in rows if row.parent}, [row_id]
    while parent := parents.get(found[-1]):
        found.append(parent)
    return found[1:]


def matching(rows: Sequence[Row], query: str) -> list[Row]:
    """Every word must be in the row or its parent, and no `!word`. The parents of a match are kept too."""
    words = query.casefold().split()
    wanted = [word for word in words if not word.startswith("!")]
    unwanted = [word[1:] for word in words if word.startswith("!") and word[1:]]
    parents = {row.parent for row in rows}
    parent_text: dict[str | None, str] = {}
    kept = set[str | None]()
    for row in rows:
        text = " ".join([text for text, _ in row.lead + row.cells + row.aside if text] + [row.words]).casefold()
        if row.id in parents:
            parent_text[row.id] = row.cells[-1][0].casefold()
        elif row.parent:
            text = f"{parent_text.get(row.parent, '')}.{text.strip()}"
        if all(word in text for word in wanted) and not any(word in text for word in unwanted):
            kept.add(row.id)
    for row in reversed(rows):
        if row.id in kept:
            kept.add(row.parent)
    return [row for row in rows if row.id in kept]


def as_tree(rows: Sequence[Row], folded: Collection[str]) -> Sequence[Row]:
    """Parents get a mark and children an indent; a flat list stays as it is."""
    parents = {row.parent for row in rows if row.parent}
    if not parents:
        return rows
    shown, depths = list[Row](), dict[str | None, int]({None: 0})  # of the children of each open row
    for row in rows:
        if (depth := depths.get(row.parent)) is None:
            continue
        if row.id in parents and row.id not in folded:
            depths[row.id] = depth + 1
        mark = "  " * depth + (FOLDED if row.id in folded else OPEN if row.id in parents else "  ")
        if row.lead:  # a step, whose aside sums up what is folded
            shown.append(row._replace(lead=((mark, PLAIN), *row.lead), aside=row.aside if row.id in folded else ()))
        else:
            (text, style), *rest = row.cells
            shown.append(row._replace(cells=((mark + text, style), *rest)))
    return shown
