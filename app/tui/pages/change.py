"""An edge with its evidence, a change to a node, and whatever went wrong in a scan."""

from dataclasses import replace

from ....scanner.model import CallsEdge, Edge, FunctionNode, Node, Problem, ReadsEdge, WritesEdge
from ....store.history.ledger import Change
from ....store.queries.links import site, trail
from ....store.queries.wording import place, some
from ....widgets.blocks import Block, Heading, Paragraph
from ....widgets.patch import BeforeAfter
from ....widgets.text import MUTED, PLAIN, STRONG, WARN
from ..model import Model
from ..views.changes import REASONS, edge_text
from .node import node_page
from .page import Page, link_to, source_around
from .review import told


def edge_page(model: Model, source: str, kind: str, target: str) -> Page | None:
    """Several edges can join two nodes, one for each verb."""
    edges = [edge for edge in model.snapshot.outgoing(source) if (edge.kind, edge.target) == (kind, target)]
    gone = [edge for edge in model.session.unlinked if (edge.source, edge.kind, edge.target) == (source, kind, target)]
    if not edges and not gone:
        return None
    first = (edges or gone)[0]
    methods = first.methods if isinstance(first, CallsEdge) else []
    blocks: list[Block] = [Paragraph(f"Methods: {some(methods, 20)}")] if methods else []
    blocks += [block for edge in edges for block in _evidence(model, edge)]
    if not edges:
        blocks.append(Paragraph("The latest scan no longer finds this.", MUTED))
    ends = (("to", model.snapshot.nodes.get(target)), ("from", model.snapshot.nodes.get(source)))
    links = [link_to(model, relation, node) for relation, node in ends if node]
    return Page(
        edge_text(model, first), blocks, links, *site(first), source if source in model.snapshot.nodes else None
    )


def _evidence(model: Model, edge: Edge) -> list[Block]:
    """From the entry point down to the line that acts."""
    steps, blocks = trail(edge), list[Block]()
    for number, (path, line) in enumerate(steps, 1):
        acts = number == len(steps)
        verb = (edge.note or edge.kind).replace("`", "") if isinstance(edge, ReadsEdge | WritesEdge) else edge.kind
        blocks.append(Heading(verb.replace("_", " ").capitalize() if acts else "Through", place(path, line)))
        blocks += source_around(model, path, line, 3 if acts else 0) if line else []
    return blocks


def change_page(model: Model, change: Change) -> Page:
    reason = REASONS[change.reason][1] if change.reason in REASONS else change.reason
    lead: list[Block] = [Paragraph(reason + (f" It was {change.was}." if change.was else ""), WARN)]
    node = model.snapshot.nodes.get(change.id)
    if node is None:
        return Page(change.title, [*lead, Paragraph(change.id), Paragraph(change.path or "", MUTED)])
    page = node_page(model, node)
    if change.reason in ("content-changed", "body-changed", "helper-changed"):
        lead += _what_differs(model, change, node)
    return replace(page, blocks=[*lead, *page.blocks], links=[link_to(model, node.kind, node), *page.links])


def _what_differs(model: Model, change: Change, node: Node) -> list[Block]:
    review, facts = model.review, model.changed_facts(node)
    blocks: list[Block] = [BeforeAfter(*each) for each in facts]
    earlier = f"{model.key('review.base')} picks an earlier base."
    if items := review.reaching(node.id):
        blocks += [Heading("Behaviour", f"since {review.since}"), *told(model, items)]
    elif isinstance(node, FunctionNode) and review.is_complete:
        blocks.append(Paragraph(f"No change in its behaviour was found since {review.since}. {earlier}"))
    elif change.reason == "content-changed" and not facts:
        blocks.append(Paragraph(f"That was before this sitting, and the base does not show it. {earlier}"))
    return [*blocks, Heading("Now")]


def since_page(model: Model) -> Page:
    about = "Findings and edges that came or went in this sitting, and the nodes that changed since you last looked."
    return Page("Since you last looked", [Paragraph(f"{about} {model.key('scan.baseline')} clears them.")])


def problem_page(model: Model, problem: Problem) -> Page:
    blocks: list[Block] = [Paragraph(problem.message, STRONG)]
    if problem.line:
        blocks += [
            Heading("Source", place(problem.path, problem.line)),
            *source_around(model, problem.path, problem.line, 5),
        ]
    return Page(problem.path, blocks, (), problem.path, problem.line)


def failure_page(model: Model) -> Page:
    advice = f"The views show the last good scan. Save a file, or press {model.key('scan.again')}, to try again."
    return Page("The scan failed", [Paragraph(model.failure or "", STRONG), Paragraph("", PLAIN), Paragraph(advice)])
