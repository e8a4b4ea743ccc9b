"""Memories: those that wait for a decision, then the most cited. Retired and forgotten ones are shown on request."""

from functools import lru_cache
from pathlib import PurePath

from ....widgets.panes import Row
from ....widgets.text import BAD, GOOD, KEY, MUTED, NOTE, PLAIN, WARN, Span
from ...services.live.updates import PROMOTABLE, UNDECIDED, Card
from ..model import INACTIVE, Model
from .view import View

STATES: dict[str, Span] = {
    "active": ("active", MUTED),
    "promoted": ("RULE", NOTE),
    "retired": ("retired", WARN),
    "forgotten": ("forgotten", WARN),
}
PROPOSED: Span = "PROPOSED", KEY


@lru_cache(maxsize=100_000)
def _row(card: Card, outdated: str | None) -> Row:
    id, title, state, kind, useful, place, flag = card
    flag = f"code {outdated}" if outdated and flag not in UNDECIDED else flag
    aside = (flag, GOOD if flag == PROMOTABLE else WARN), (place, MUTED), (f"cited {useful}x" if useful else "", MUTED)
    return Row(id, (STATES[state], (title, MUTED if state in INACTIVE else PLAIN)), aside, None, f"{id} {kind}")


def _rows(model: Model) -> list[Row]:
    rows = [
        Row(f"unread:{path}", (("UNREAD", BAD), (PurePath(path).name, PLAIN))) for path in dict(model.memory_problems)
    ]
    rows += [
        Row(f"proposal:{each.id}", (PROPOSED, (each.entry.title, PLAIN)), ((each.kind, MUTED),))
        for each in model.reviewed.proposals
    ]
    cards = [card for card in (model.cards or {}).values() if model.show_inactive or card.state not in INACTIVE]
    cards.sort(key=lambda card: card.flag not in UNDECIDED)
    return rows + [_row(card, model.reviewed.outdated.get(card.id)) for card in cards]


def _empty(model: Model) -> str:
    if model.cards is None:
        return model.failure or "Reading the memories…"
    if model.cards:
        return f"Every memory is retired or forgotten.\n\n{model.key('memory.show_inactive')} shows them."
    return (
        f"No memories yet.\n\nPress {model.key('memory.new')} on a contract, function or key to write down what the "
        "code cannot say.\n\n`stellar-memory install` lets your agents save theirs, which appear here."
    )


VIEW = View("memories", "Memories", _rows, lambda model: model.recalled, _empty)
