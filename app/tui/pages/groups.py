"""The pages of group rows: a contract's keys, and the nodes of one kind."""

from ....store.queries.authority import setters
from ....store.queries.wording import one_line, some
from ....widgets.blocks import Block, Fields, Paragraph
from ....widgets.panes import Row
from ....widgets.text import ACCENT, MUTED, PLAIN, STRONG, Line, Span
from ..model import Model
from ..views.others import heading, members
from ..views.storage import keys_by_contract, tier
from .page import Page, link_to

MAX_LISTED = 100


def layout_page(model: Model, contract_id: str) -> Page | None:
    contract, keys = model.snapshot.nodes.get(contract_id), keys_by_contract(model).get(contract_id, [])
    if contract is None:
        return None
    entries, links = list[tuple[Span, tuple[Line, ...]]](), list[Row]()
    for key in keys:
        name, held = model.names.of(key, contract), key.value_type
        writers = some((writer.title for writer in setters(model.snapshot, key)), 4)
        lines: tuple[Line, ...] = ((tier(key), (f"  {held}" if held else "", ACCENT)),)
        lines += ((("set by ", MUTED), (writers, PLAIN)),) if writers else ()
        entries.append(((name, STRONG), lines))
        links.append(Row(key.id, (("→ key", MUTED), (name, PLAIN)), (tier(key),)))
    title, links = f"Storage of {model.names.of(contract)}", [*links, link_to(model, "contract", contract)]
    return Page(title, [Fields(tuple(entries))], links, contract.path, contract.line, contract.id)


def kind_page(model: Model, kind: str) -> Page:
    rows, blocks = members(model)[kind], list[Block]()
    for row in rows[:MAX_LISTED]:
        title, node = row.cells[-1][0], model.snapshot.nodes.get(row.id)
        blocks.append(Paragraph(title, PLAIN, ("• ", ACCENT)))
        if node and node.summary and node.summary != title:
            blocks.append(Paragraph(one_line(node.summary), MUTED, ("  ", PLAIN)))
    if len(rows) > MAX_LISTED:
        blocks.append(Paragraph(f"… and {len(rows) - MAX_LISTED} more", MUTED))
    return Page(heading(kind), blocks, rows)
