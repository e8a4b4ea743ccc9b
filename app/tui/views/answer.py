"""The answer to a question, each line a link. It has no tab: the palette opens it."""

from collections.abc import Iterator
from functools import partial

from ....store.queries.statements import Fact
from ....widgets.panes import Row
from ....widgets.text import ACCENT, HEADING, MUTED, PLAIN, STRONG
from ..model import Model
from ..names import short_place
from .code import not_ready
from .view import View

KIND = "answer"


def answer_view(question: str) -> View:
    rows, empty = partial(_rows, question), partial(_empty, question)
    return View(f"{KIND}:{question}", question, rows, lambda _: None, empty, lambda _: (), is_of_links=True)


def lines_of(model: Model, question: str) -> list[tuple[Fact, str]]:
    """Each with its style: facts are plain, and headings are not."""
    if not (reply := model.replies.get(question)):
        return []

    def lines() -> Iterator[tuple[Fact, str]]:
        passages = reply.answer.passages
        yield Fact(reply.read_as), MUTED
        for passage in passages:
            yield Fact(passage.title, passage.subject_id), STRONG
            for section in passage.sections:
                yield Fact(section.title), HEADING
                yield from ((fact, PLAIN) for fact in section.facts)
        if passages and reply.see_also:
            yield Fact("See also"), HEADING
        for match in reply.see_also if passages else reply.matches:
            yield Fact(f"{match.kind} {match.title}", match.id, match.path, match.line), PLAIN

    return list(lines()) if reply.answer.reading or reply.matches else []


def _rows(question: str, model: Model) -> list[Row]:
    rows = list[Row]()
    for number, (fact, style) in enumerate(lines_of(model, question)):
        around = model.code.at(fact.path, fact.line) if model.code else None
        target = fact.node_id or (around.id if around else "")
        text = ("  " if style == PLAIN else "") + fact.text.replace("`", "")
        aside = ((short_place(fact.path, fact.line), ACCENT),)
        rows.append(Row(f"{target}\n{KIND}:{number}\t{question}", ((text, style),), aside))
    return rows


def _empty(question: str, model: Model) -> str:
    if question not in model.replies:
        return not_ready(model) or "Looking for the answer…"
    return 'Nothing matches. Try a name, or ask "who can upgrade this?" or "why would NAME revert?".'
