"""A change in behaviour: the steps before and after, and the hunk that causes it."""

from ....scanner.model import FunctionNode
from ....scanner.model.changes import BehaviourChange, Cause
from ....store.queries.wording import place
from ....store.text import plural
from ....widgets.blocks import Block, Heading, Paragraph, Sentence
from ....widgets.panes import Row
from ....widgets.patch import BeforeAfter, Patch
from ....widgets.text import MUTED, PLAIN, STRONG, WARN, prose
from ..model import Model
from ..names import short_place
from ..review import Item
from ..views.review import gist, reach, verdict
from .memory import MAX_MEMORIES, memories_on
from .page import Page, link_to, source, source_around

MOST_TOLD = 12  # changes on one page
_PREVIEW_LENGTH = 240  # four lines of a narrow screen
_GAP = Paragraph("")


def review_page(model: Model, row_id: str) -> Page | None:
    """Of one change, or of all those under a row."""
    items = model.review.at(row_id)
    if not items:
        return None
    functions, nodes = items[0].functions, model.snapshot.nodes
    memory_blocks, memory_links = memories_on(model, functions[0])
    links = [link_to(model, "reaches", nodes[id]) for id in functions if id in nodes]
    links += [row for each in items[:1] if each.cause for row in _calls(each.cause.changes[0])]
    blocks = told(model, items) + memory_blocks
    node = nodes.get(functions[0])
    where = items[0].cause.edit if items[0].cause else (node.path, node.line) if node else (None, None)
    links += memory_links[:MAX_MEMORIES]
    return Page(reach(model, functions), blocks, links, *where, node and node.id, _preview(blocks))


def _preview(blocks: list[Block]) -> list[Block]:
    """Long steps would push the hunk out of sight."""

    def is_long(block: Block) -> bool:
        return isinstance(block, BeforeAfter) and len(f"{block.before}{block.after}") > _PREVIEW_LENGTH

    return [each.closer() if isinstance(each, Patch) else each for each in blocks if not is_long(each)]


def told(model: Model, items: list[Item]) -> list[Block]:
    blocks = [block for each in items[:MOST_TOLD] for block in (_GAP, *_item(model, each))][1:]
    return blocks + ([_GAP, Paragraph(f"… and {len(items) - MOST_TOLD} more", MUTED)] if items[MOST_TOLD:] else [])


def _item(model: Model, item: Item) -> list[Block]:
    word, style = verdict(model, item)
    if item.cause:
        first = item.cause.changes[0]
        title = Sentence(prose(_reason(first), STRONG), (f"{word}  ", style))
        return [title, *_steps(model, item.cause), *_hunks(model, item.cause), *_gate(model, item)]
    blocks: list[Block] = [Paragraph(gist(item), STRONG, (f"{word}  ", style))]
    node = model.snapshot.nodes.get(item.functions[0])
    if isinstance(node, FunctionNode) and node.path and node.line:
        blocks += [Sentence(prose(node.auth_summary or "")), Heading("Source", place(node.path, node.line))]
        blocks += source(model, node.path, node.line, node.end_line or node.line)
    breaking = (each for each in model.settled.upgrades if each.node_id == item.functions[0])
    blocks += [Sentence(prose(f"{each.message} {each.fix}")) for each in breaking]
    return blocks


def _reason(change: BehaviourChange) -> str:
    return f"{change.heading}: {change.detail}" if change.detail else change.heading


def _steps(model: Model, cause: Cause) -> list[Block]:
    first, blocks = cause.changes[0], list[Block]()
    for change in cause.told:
        elsewhere = "" if change.function == first.function else f", in {model.names.of_id(change.function)}"
        if elsewhere or _reason(change) != _reason(first):
            blocks.append(Sentence(prose(_reason(change) + elsewhere, STRONG)))
        blocks.append(BeforeAfter(change.kind, change.before, change.after))
    return blocks + ([Paragraph(f"{plural(first.follows, 'more step')} changed with it.", MUTED)] * bool(first.follows))


def _hunks(model: Model, cause: Cause) -> list[Block]:
    compared, blocks = model.review.compared, list[Block]()
    for each in compared.hunks.get(cause.changes[0].id, ()) if compared else ():
        blocks += [Heading("Edit", place(each.path, each.line)), Patch(each.lines)]
        blocks += [Paragraph(f"This edit has {each.left_out} more lines.", MUTED)] if each.left_out else []
    return blocks or [Heading("Source", place(*cause.edit)), *source_around(model, *cause.edit, 3)]


def _gate(model: Model, item: Item) -> list[Block]:
    blocks = list[Block]()
    for finding in model.review.findings_of(item):
        if finding.accepted:
            blocks += [Heading("Accepted", finding.accepted.path or ""), Paragraph(finding.accepted.reason)]
        else:
            way_out = f"If it is meant, press `{model.key('finding.accept')}` to accept it."
            blocks += [_GAP, Sentence(((f"Fails check: {finding.id}. ", WARN), *prose(way_out)))]
    return blocks


def _calls(change: BehaviourChange) -> list[Row]:
    """From the step up to the entry point. The lines of a step that is gone are another version's."""
    return [
        Row(f"site:{place(*site)}", (("← called at" if at else "→ the step", MUTED), (short_place(*site), PLAIN)))
        for at, site in enumerate(reversed(change.sites_after))
    ]


def review_failure_page(model: Model) -> Page:
    advice = f"{model.key('review.base')} picks another base, and {model.key('scan.again')} tries again."
    lead = "Not all behaviour was compared, so the list keeps what it last showed."
    return Page("Not compared", [Paragraph(model.review.caveat, STRONG), _GAP, Paragraph(f"{lead} {advice}")])
