"""The pages of a table: all of it, one contract's part, and one row."""

from ....scanner.model import ContractNode
from ....store.queries.statements import Fact
from ....store.queries.wording import one_line
from ....store.tables.catalog import OVERVIEW, TABLES
from ....store.tables.table import PARTIAL, Cell, Column, Entry, Table
from ....widgets.blocks import Block, Fields, Heading, Paragraph, Sentence
from ....widgets.grid import Grid
from ....widgets.panes import Row
from ....widgets.text import MUTED, PLAIN, STRONG, WARN, Line, prose
from ..model import Model
from ..names import short_place
from ..views.overview import plain_name
from .page import Page, link_to

MAX_ENTRIES = 120  # on the page of a whole table
# The columns that fit side by side in a pane. The other tables hold sentences, and are shown row by row.
_GRIDS = {"events": ("Topics", "Payload"), "errors": ("Code", "Raised by"), "lifetimes": ("Key", "Tier", "Extended to")}


def table_page(model: Model, table_id: str, contract_id: str | None = None, key: str | None = None) -> Page | None:
    table = TABLES[table_id]
    if contract_id is None:
        return _whole(model, table)
    if (contract := model.snapshot.get(contract_id, ContractNode)) is None:
        return None
    entries = table.entries(model.snapshot, contract)
    if key is not None or table is OVERVIEW:
        entry = next((each for each in entries if key in (None, each.key)), None)
        return entry and _one(model, table, contract, entry)
    links = [link_to(model, "contract", contract)]
    links += [row for each in entries for row in _link(model, table.subject, each.name, plain_name(each))]
    blocks = [*_part(table, contract, entries), *_note(table)]
    return Page(
        f"{table.title} of {model.names.of(contract)}", blocks, links, contract.path, contract.line, contract.id
    )


def _whole(model: Model, table: Table) -> Page:
    groups, blocks, shown = table.by_contract(model.snapshot), list[Block](), 0
    for at, (contract, entries) in enumerate(groups):
        if shown > MAX_ENTRIES:
            blocks.append(Paragraph(f"\n… and {len(groups) - at} more contracts in the list", MUTED))
            break
        about = "test only" if contract.test_only else ""
        blocks += [Heading(model.names.of(contract), about), *_part(table, contract, entries)]
        shown += len(entries) * (5 if table is OVERVIEW else 1)
    lead = model.snapshot.purpose if table is OVERVIEW else None
    blocks = [*([Paragraph(one_line(lead, 110))] if lead else []), *blocks, *_note(table)]
    links = [link_to(model, "contract", contract) for contract, _ in groups]
    return Page(table.title, blocks, links, preview=[Paragraph(one_line(lead or table.note, 300))])


def _part(table: Table, contract: ContractNode, entries: list[Entry]) -> list[Block]:
    if table is OVERVIEW:
        return [_fields(table, entries[0].cells(), placed=False)]
    blocks: list[Block] = [] if contract.complete else [Paragraph(PARTIAL, WARN)]
    if titles := _GRIDS.get(table.id):
        rows = tuple(_grid_row(table, entry, titles) for entry in entries)
        return [*blocks, Grid(titles, rows)]
    for at, entry in enumerate(entries):
        blocks += [Paragraph("")] * bool(at)
        blocks += [Sentence(prose(entry.name.text, STRONG)), _fields(table, entry.cells(), placed=False)]
    return blocks


def _grid_row(table: Table, entry: Entry, titles: tuple[str, ...]) -> tuple[tuple[Line, ...], ...]:
    cells = zip(table.columns, entry.cells(), strict=True)
    lines = {column.title: _lines(column, cell, placed=False) for column, cell in cells}
    lines[table.subject] = (((plain_name(entry), STRONG),),)
    return tuple(lines[title] for title in titles)


def _one(model: Model, table: Table, contract: ContractNode, entry: Entry) -> Page:
    cells, name = entry.cells(), entry.name
    fields = _fields(table, cells, placed=True)
    about = one_line(contract.summary or "") if table is OVERVIEW else f"in {model.names.of(contract)}"
    blocks = [Sentence(prose(name.text, STRONG)), Paragraph(about, MUTED), Paragraph(""), fields, *_note(table)]
    links = _link(model, table.subject, name)
    links += [row for column, cell in zip(table.columns, cells, strict=True) for row in _links(model, column, cell)]
    title = model.names.of(contract) if table is OVERVIEW else plain_name(entry)
    return Page(title, blocks, links, name.path, name.line, name.node_id or contract.id, [fields])


def _fields(table: Table, cells: list[Cell], *, placed: bool) -> Fields:
    filled = ((column, cell) for column, cell in zip(table.columns, cells, strict=True) if cell)
    return Fields(tuple(((column.title, MUTED), _lines(column, cell, placed=placed)) for column, cell in filled))


def _lines(column: Column, cell: Cell, *, placed: bool) -> tuple[Line, ...]:
    if column.inline:
        return (prose(column.joined(fact.text for fact in cell)),)
    places = (short_place(fact.path, fact.line) if placed or column.placed else "" for fact in cell)
    bullet = "· " if cell[1:] else "", MUTED
    return tuple(
        (bullet, *prose(fact.text), (f"  {at}".rstrip(), MUTED)) for fact, at in zip(cell, places, strict=True)
    )


def _note(table: Table) -> list[Block]:
    return [Paragraph(f"\n{table.note}", MUTED)]


def _links(model: Model, column: Column, cell: Cell) -> list[Row]:
    return list({row.id: row for fact in cell for row in _link(model, column.title, fact)}.values())


def _link(model: Model, relation: str, fact: Fact, name: str = "") -> list[Row]:
    if (node := model.snapshot.nodes.get(fact.node_id or "")) is None:
        return []
    cells = (f"→ {relation.lower()}", MUTED), (name or model.names.of(node, node), PLAIN)
    elsewhere = fact.path and fact.line and (fact.path, fact.line) != (node.path, node.line)
    id = f"{node.id}\nsite:{fact.path}:{fact.line}" if elsewhere else node.id
    return [Row(id, cells, ((short_place(fact.path, fact.line), MUTED),))]
