"""The pages of a symbol, of a file's symbols, of one line of source, and of one line of an answer."""

from collections.abc import Iterable, Sequence

from ....scanner.model.symbols import Symbol
from ....store.queries.code import Code, Reference
from ....store.queries.statements import Fact
from ....store.queries.wording import label, one_line, place, some
from ....widgets.blocks import Block, Fields, Heading, Paragraph, Sentence
from ....widgets.panes import Row
from ....widgets.text import ACCENT, HEADING, MUTED, PLAIN, STRONG, prose
from ..model import Model
from ..names import short_place
from ..views.answer import lines_of
from ..views.code import keyword, site_id
from .memory import memories_on
from .page import Page, link_to, source

_BEFORE, _AFTER = 6, 8  # lines of source
_MOST_NAMES = 8


def symbol_page(model: Model, code: Code, symbol: Symbol) -> Page:
    references, uses, nodes = code.references(symbol), code.uses(symbol), code.nodes_of(symbol)
    memory_blocks, memory_links = memories_on(model, symbol.id)
    about = {
        "Called by ": _users(code, (each for each in references if each.how != "mention")),
        "Used by ": _users(code, (each for each in references if each.how == "mention")),
        "Reached from ": some(map(label, code.entry_points(symbol)), _MOST_NAMES),
    }
    blocks: list[Block] = [Paragraph(code.definition(symbol).text, STRONG)]
    blocks += [Sentence(prose(symbol.summary))] if symbol.summary else []
    blocks += [Sentence(((title, MUTED), (names, PLAIN))) for title, names in about.items() if names]
    blocks += [*memory_blocks, Heading("Source", place(symbol.path, symbol.line))]
    lines = source(model, symbol.path, symbol.line, symbol.end_line)

    links = [link_to(model, node.kind, node) for node in nodes] + memory_links + _definitions(code, uses)
    links += [_user(code, each) for each in references]
    links += [_link(code, "member", each) for each in code.members(symbol)]
    node_id = nodes[0].id if len(nodes) == 1 else None
    return Page(symbol.label, blocks + lines, _distinct(links), symbol.path, symbol.line, node_id)


def file_page(code: Code, path: str) -> Page:
    symbols = [each for each in code.in_file(path) if each.kind != "variant"]
    entries = tuple(((each.label, ACCENT), (prose(one_line(each.summary or keyword(each))),)) for each in symbols)
    links = [_link(code, keyword(each), each) for each in symbols]
    return Page(path.rpartition("/")[2], [Paragraph(path, STRONG), Fields(entries)], links, path)


def site_page(model: Model, site: str, said: Sequence[Block] = ()) -> Page:
    """Its links are the definitions of what the line names, and of what it lies in."""
    path, _, number = site.rpartition(":")
    line, links = int(number), list[Row]()
    if (code := model.code) and (around := code.at(path, line)):
        links = [*_definitions(code, (each for each in code.uses(around) if each.line == line))]
        links.append(_link(code, "lies in", around))
    blocks = [*said, Heading("Source", site), *source(model, path, line - _BEFORE, line + _AFTER, [line])]
    preview = [*said, *source(model, path, line if said else line - 1, line + _AFTER, [line])]
    return Page(short_place(path, line), blocks, _distinct(links), path, line, preview=preview)


def answer_page(model: Model, number: str, question: str) -> Page | None:
    """A fact in full over its source. Any other line shows the answer from there on."""
    lines = lines_of(model, question)[int(number) :]
    if not lines:
        return None
    fact = lines[0][0]
    if fact.path and fact.line:
        return site_page(model, fact.place, [Sentence(prose(fact.text))])
    return Page("Answer", [_told(*each) for each in lines], path=fact.path)


def _told(fact: Fact, style: str) -> Block:
    if style == HEADING:
        return Heading(fact.text)
    where = f"  {short_place(fact.path, fact.line)}".rstrip(), ACCENT
    return Sentence((*prose(fact.text, style), where), ("· " if style == PLAIN else "", MUTED))


def _users(code: Code, references: Iterable[Reference]) -> str:
    return some(dict.fromkeys(code.title(each.user) for each in references), _MOST_NAMES)


def _definitions(code: Code, uses: Iterable[Reference]) -> list[Row]:
    """Calls first."""
    ordered = sorted(uses, key=lambda each: each.how == "mention")
    return [_link(code, "uses" if each.how == "mention" else _calls(each), each.target) for each in ordered]


def _calls(call: Reference) -> str:
    return "may call" if call.how == "possible contract call" else "calls"


def _link(code: Code, relation: str, symbol: Symbol) -> Row:
    where = f"= {symbol.value}" if symbol.value is not None else short_place(symbol.path, symbol.line)
    return Row(symbol.id, ((f"→ {relation}", MUTED), (code.title(symbol), PLAIN)), ((where, MUTED),))


def _user(code: Code, use: Reference) -> Row:
    relation = {"mention": "used by", "possible contract call": "maybe called by"}.get(use.how, "called by")
    cells = (f"← {relation}", MUTED), (code.title(use.user), PLAIN)
    return Row(f"{use.user.id}\n{site_id(use.path, use.line)}", cells, ((short_place(use.path, use.line), MUTED),))


def _distinct(rows: Iterable[Row]) -> list[Row]:
    firsts: dict[str, Row] = {}
    for row in rows:
        firsts.setdefault(row.id, row)
    return list(firsts.values())
