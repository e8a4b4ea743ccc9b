"""The recorded reasons that `history` shows, and the past of an item that the graph does not hold."""

import re
from typing import NamedTuple

from ....base.progress import Progress
from ....scanner.model.reasons import Item
from ....store.errors import NotFound
from ....store.lineage.subject import Subject
from ....store.queries.reasons.answer import reasons_of
from ....store.queries.reasons.written import Quote
from ....store.queries.wording import some
from ....store.snapshot import Snapshot
from ...pipeline.symbols import code_of
from ..reasons.gathering import gather


class Past(NamedTuple):
    id: str  # a symbol's, or the names of what is gone
    commits: list[str]
    reasons: list[Quote]
    notes: list[str]


def reasons_behind(snapshot: Snapshot, subject: Subject, progress: Progress | None) -> tuple[list[Quote], list[str]]:
    """With a note if some commits were not read. A file or a feature has none of its own."""
    if subject.paths or subject.globs:
        return [], []
    code = code_of(snapshot)
    found = [code.of_node(subject.node)] if subject.node else [code.at(r.path, r.line) for r in subject.routines]
    if not (symbols := list(filter(None, found))):
        return [], []
    written = gather(snapshot, progress)
    return reasons_of(code, written, symbols), [note for note in written.notes if "newest" in note]


def past_of_item(snapshot: Snapshot, name: str, progress: Progress | None) -> Past | None:
    """None if nothing was ever called so."""
    if not re.fullmatch(r"(\w+:)?\w+((::|\.)\w+)*", name):
        return None
    code, written = code_of(snapshot), gather(snapshot, progress)
    symbols = [each for each in code.named(name) if each.has_body]
    if len(symbols) > 1:
        names = [each.qualified for each in symbols]
        raise NotFound(f"{len(names)} things are called {name}. Did you mean {some(names, 5)}?", suggestions=names[:5])
    items = [Item(each.path, each.owner, each.name) for each in symbols] or written.items_named(name)
    commits = written.commits_to(items)
    if not (symbols or commits):
        return None
    reasons = reasons_of(code, written, symbols, () if symbols else items)
    return Past(symbols[0].id if symbols else some((item.label for item in items), 3), commits, reasons, written.notes)
