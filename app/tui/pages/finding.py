"""A finding: what is wrong, how to fix it, and each step of its evidence in the source."""

from ....scanner.model import CallsEdge, Finding, FunctionNode, ReadsEdge, WritesEdge
from ....store.queries.links import links as links_of
from ....store.queries.wording import place
from ....widgets.blocks import Block, Heading, Paragraph, Sentence
from ....widgets.text import ACCENT, GOOD, MUTED, STRONG, prose
from ..model import Model
from ..views.findings import place_name
from ..views.view import severity
from .memory import memories_on
from .node import link_rows
from .page import Page, link_to, source_around

MAX_STEPS = 12


def finding_page(model: Model, finding: Finding, *, fixed: bool = False) -> Page:
    status = ("FIXED", GOOD) if fixed else severity(finding)
    blocks: list[Block] = [Sentence((status, (f"  {finding.category}  ", ACCENT), (finding.id, MUTED)))]
    blocks += [Sentence(prose(finding.message, STRONG))]
    if any(finding is each for each in model.settled.upgrades):
        blocks.append(Paragraph(f"Compared with {model.settled.baseline}.", MUTED))
    if finding.accepted:
        where = place(finding.accepted.path, finding.accepted.line)
        blocks += [Heading("Accepted", where), Paragraph(finding.accepted.reason)]
    memory_blocks, links = memories_on(model, finding.node_id or "")
    if fixed:
        blocks.append(Paragraph("The latest scan no longer finds it.", MUTED))
    else:
        blocks += [Heading("Fix"), Sentence(prose(finding.fix)), *memory_blocks, *_evidence(model, finding)]
    paths = {(step.path, step.line) for step in finding.evidence}
    on_path = [
        node
        for node in model.snapshot.of_kind(FunctionNode)
        if node.id != finding.node_id and any(path == node.path and node.spans(line) for path, line in paths)
    ]
    node = model.snapshot.nodes.get(finding.node_id or "")
    links = [link_to(model, "through", each) for each in on_path] + links
    if node:
        effects = [
            link
            for link in links_of(model.snapshot, node.id)
            if isinstance(link.edge, ReadsEdge | WritesEdge | CallsEdge)
        ]
        links = [link_to(model, "found on", node), *links, *link_rows(model, node, effects)]
    return Page(place_name(model, finding), blocks, links, finding.path, finding.line, node and node.id)


def _evidence(model: Model, finding: Finding) -> list[Block]:
    if not finding.evidence and finding.path and finding.line:
        return [
            Heading("Source", place(finding.path, finding.line)),
            *source_around(model, finding.path, finding.line, 4),
        ]
    blocks = list[Block]()
    for number, step in enumerate(finding.evidence, 1):
        blocks += [
            Heading(f"Step {number}" if len(finding.evidence) > 1 else "Evidence", place(step.path, step.line)),
            Sentence(prose(step.text)),
        ]
        if number <= MAX_STEPS:
            blocks += source_around(model, step.path, step.line, 1)
    return blocks
