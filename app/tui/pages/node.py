"""The page of a node: its facts, who may call it, its findings, memories and links, and its source."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import cast

from ....scanner.model import (
    AssetNode,
    ContractNode,
    DecisionNode,
    DefinesEdge,
    DocNode,
    Edge,
    FeatureNode,
    Finding,
    FunctionNode,
    Node,
    ScriptNode,
)
from ....store.queries.authority import (
    AuthorityRow,
    asks_no_signature,
    authority_row,
    authority_table,
    calls_made,
    in_one_wasm,
    in_other_builds,
    setters,
    signer_keys,
)
from ....store.queries.builds import may_upgrade
from ....store.queries.findings import is_open_warning, ranked
from ....store.queries.invariants import INVARIANTS
from ....store.queries.links import Link, calls_to, functions_of, links, links_from, site
from ....store.queries.statements import Fact, Section
from ....store.queries.story import findings_on, story
from ....store.queries.wording import place, some
from ....widgets.blocks import Block, Fields, Heading, Neighbourhood, Paragraph, Sentence, Spoke
from ....widgets.panes import Row
from ....widgets.text import ACCENT, MUTED, NOTE, PLAIN, STRONG, WARN, Line, Span, prose
from ...services.live.updates import Card
from ..delta import edge_id
from ..model import Model
from ..names import short_place
from ..review import Item
from ..views.review import gist, verdict
from ..views.view import severity
from .memory import MAX_MEMORIES, memories_on
from .page import Page, source
from .step import outline_blocks

MAX_FACTS = 40

_TITLED_BY_FACT = ("contract", "function", "storage", "asset", "error")  # their first fact serves as the title
_DESCRIBED = (*_TITLED_BY_FACT, "type", "deployment", "event", "feature", "run")  # their facts cover all their data
_TOP_SECTIONS = ("Who may call it", INVARIANTS, "Lifetime")
_SOURCE_LAST = ("contract", "storage", "feature")  # their source says little, so it goes last
_MINOR_EDGES = ("defines", "documents", "mentions", "tests")  # listed last, in this order, and not drawn
_SPOKES = ("calls", "token", "writes", "reads", "extends", "emits", "raises")


def node_page(model: Model, node: Node) -> Page:
    sections = {section.title: section for section in story(model.snapshot, node)}
    findings, linked = ranked(findings_on(model.snapshot, node)), links(model.snapshot, node.id)
    memory_blocks, memory_links = memories_on(model, node.id)
    warnings = [each for each in findings if is_open_warning(each)]
    others = [each for each in findings if not is_open_warning(each)]
    changed = model.review.reaching(node.id)
    rows = [_change_row(model, each) for each in changed]
    rows += [_finding_row(model, node, each) for each in warnings] + memory_links[:MAX_MEMORIES]
    rows += _memories_named(model, sections.values()) + link_rows(model, node, linked)
    rows += [_finding_row(model, node, each) for each in others] + memory_links[MAX_MEMORIES:]

    about = [fact.text for fact in sections.pop("About").facts] if "About" in sections else []
    if not (about and node.kind in _TITLED_BY_FACT):
        about = list(dict.fromkeys([node.title, *about]))
    title, *about = about
    blocks: list[Block] = [Paragraph(title, STRONG), *(Sentence(prose(text)) for text in about)]
    if node.kind not in _DESCRIBED:
        blocks.append(_data_fields(node))
    blocks += _section_blocks(model, [sections.pop(title) for title in _TOP_SECTIONS if title in sections])
    blocks += _who_can_upgrade(model, node)
    blocks += _findings("Warnings", warnings) + _changes(model, changed)
    blocks += outline_blocks(model, node.id) if isinstance(node, FunctionNode) else []
    blocks += _section_blocks(model, model.traced[node.id].sections if node.id in model.traced else [], None)
    blocks += memory_blocks + _notes(model, node) + _neighbourhood(model, node, linked) + _authority(model, node)

    shown_otherwise = ("Findings", "Entry points") if isinstance(node, ContractNode) else ("Findings",)
    rest = _findings("Other findings", others)
    rest += _section_blocks(model, [section for title, section in sections.items() if title not in shown_otherwise])
    code = _source(model, node, linked, findings)
    blocks += rest + code if node.kind in _SOURCE_LAST else code + rest
    return Page(model.names.of(node), blocks, rows, node.path, node.line, node.id)


def _finding_row(model: Model, node: Node, finding: Finding) -> Row:
    elsewhere = "" if finding.node_id == node.id else f"{model.names.of_id(finding.node_id or '', node)}: "
    word, style = severity(finding)
    return Row(f"finding:{finding.id}", ((f"  {word}", style), (elsewhere + finding.rule, PLAIN)))


def _change_row(model: Model, item: Item) -> Row:
    word, style = verdict(model, item)
    return Row(item.id, ((f"  {word}", style), (gist(item).replace("`", ""), PLAIN)))


def _changes(model: Model, items: list[Item]) -> list[Block]:
    entries = tuple((verdict(model, each), (prose(gist(each)),)) for each in items)
    return [Heading("Changed", f"since {model.review.since}"), Fields(entries)] if items else []


def _findings(title: str, findings: list[Finding]) -> list[Block]:
    entries = tuple((severity(finding), (prose(finding.message),)) for finding in findings)
    return [Heading(title), Fields(entries)] if findings else []


def _notes(model: Model, node: Node) -> list[Block]:
    texts = [Paragraph(note.text.strip()) for note in model.settled.notes if note.id == node.id]
    return [Heading("Written in its note"), *texts] if texts else []


def _source(model: Model, node: Node, linked: list[Link[Edge]], findings: list[Finding]) -> list[Block]:
    """With a mark on each line that is evidence for something."""
    if not node.path or not (node.line or isinstance(node, DocNode | DecisionNode | ScriptNode | FeatureNode)):
        return []
    line = node.line or 1
    steps = [step for link in linked if link.outgoing for step in link.edge.provenance]
    marked = {step.line or 0 for step in steps if step.file == node.path}
    marked |= {step.line for finding in findings for step in finding.evidence if step.path == node.path}
    if isinstance(node, FunctionNode) and node.end_line:
        code = source(model, node.path, line, node.end_line, marked - {line})
    else:
        code = source(model, node.path, line - 2, line + (8 if node.line else 60), [node.line or 0])
    return [Heading("Source", place(node.path, node.line)), *code]


def _section_blocks(model: Model, sections: Iterable[Section], most: int | None = MAX_FACTS) -> list[Block]:
    blocks = list[Block]()
    for section in sections:
        blocks += [Heading(section.title), *(_sentence(model, fact) for fact in section.facts[:most])]
        if most and len(section.facts) > most:
            blocks.append(Paragraph(f"… and {len(section.facts) - most} more among the links", MUTED))
    return blocks


def _memories_named(model: Model, sections: Iterable[Section]) -> list[Row]:
    """Links to the memories that the facts name, such as a run's lessons and the rules that it broke."""
    cards = {card.id: card for section in sections for fact in section.facts if (card := _card(model, fact))}
    return [Row(card.id, (("→ memory", MUTED), (card.title, PLAIN))) for card in cards.values()]


def _data_fields(node: Node) -> Fields:
    data = {name: value for name, value in node.data_json().items() if name != "body" and not name.endswith("Hash")}
    named = {re.sub("(?=[A-Z])", " ", name).lower(): _as_text(value) for name, value in data.items()}
    return Fields.plain({name: [text] for name, text in ({"kind": node.kind} | named).items()})


def _sentence(model: Model, fact: Fact) -> Sentence:
    text = fact.text.replace(card.id, f'"{card.title}"') if (card := _card(model, fact)) else fact.text
    return Sentence((*prose(text), (f"  {short_place(fact.path, fact.line)}".rstrip(), MUTED)), ("· ", MUTED))


def _card(model: Model, fact: Fact) -> Card | None:
    return (model.cards or {}).get(fact.node_id or "")


def _as_text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case list():
            return some(map(_as_text, cast(list[object], value)), MAX_FACTS)
        case dict():
            return "; ".join(f"{name}: {_as_text(part)}" for name, part in cast(dict[str, object], value).items())
        case _:
            return str(value)


def _who_can_upgrade(model: Model, node: Node) -> list[Block]:
    contracts = in_one_wasm(model.snapshot, [node]) if isinstance(node, ContractNode) else []
    upgrading = [
        each for contract in contracts for each in functions_of(model.snapshot, contract.id) if may_upgrade(each)
    ]
    entries = tuple(_upgrade_entry(model, authority_row(model.snapshot, function)) for function in upgrading)
    return [Heading("Who can upgrade it"), Fields(entries)] if entries else []


def _authority(model: Model, node: Node) -> list[Block]:
    """Who signs for each entry point. Those that need no signature and change nothing share one line."""
    table = authority_table(model.snapshot, node.id) if isinstance(node, ContractNode) else []
    getters = [row.function.title for row in table if _is_open_getter(model, row)]
    acting = sorted((row for row in table if row.function.title not in getters), key=lambda row: not row.changes)
    blocks: list[Block] = [Heading("Authority", "who signs, what is written and moved")] if table else []
    if acting:
        blocks.append(Fields(tuple(_authority_entry(model, row) for row in acting)))
    return blocks + ([Paragraph(f"No signature, write or call seen in {some(getters, 200)}", MUTED)] if getters else [])


def _upgrade_entry(model: Model, row: AuthorityRow) -> tuple[Span, tuple[Line, ...]]:
    """Whoever can set the signer's key can upgrade too."""
    name, entry = _authority_entry(model, row)
    unseen = row.function.not_seen_through
    lines = list(entry)
    if not row.writes:
        lines.append((("no write was seen", MUTED),))
    if unseen:
        lines.append(((f"not seen through: {some(unseen, 3)}", WARN),))
    for key in signer_keys(model.snapshot, row.function):
        if writers := some(writer.title for writer in setters(model.snapshot, key)):
            lines.append(((model.names.of(key, key), ACCENT), (" is set by ", MUTED), (writers, PLAIN)))
    return name, tuple(lines)


def _is_open_getter(model: Model, row: AuthorityRow) -> bool:
    acts = row.changes or row.function.deploys or calls_made(model.snapshot, row.function)
    depends_on_the_build = row.function.features or row.function.under_features
    return asks_no_signature(row.function) and not acts and not depends_on_the_build


def _authority_entry(model: Model, row: AuthorityRow) -> tuple[Span, tuple[Line, ...]]:
    written = some(model.names.of(key, row.function) for key in row.writes)
    called = some(calls_made(model.snapshot, row.function), 4)
    lines: list[Line] = [prose(row.who)]
    lines += [(("replaces the code", NOTE),)] if row.upgrades else []
    lines += [(("writes ", MUTED), (written, ACCENT))] if written else []
    lines += [(("calls ", MUTED), (called, PLAIN))] if called else []
    lines += [(("moves ", WARN), *prose(move)) for move in row.value]
    lines += map(prose, in_other_builds(model.snapshot, row.function))
    return (row.function.title, STRONG), tuple(lines)


def link_rows(model: Model, node: Node, linked: list[Link[Edge]]) -> list[Row]:
    rows: dict[str, Row] = {}
    for link in sorted(linked, key=lambda link: _rank(link.edge.kind)):
        id, where = f"{link.node.id}\n{edge_id(link.edge)}", short_place(*site(link.edge))
        if isinstance(link.edge, DefinesEdge) or not where:
            id, where = link.node.id, short_place(link.node.path, link.node.line)
        cells = (f"{'→' if link.outgoing else '←'} {link.label}", MUTED), (model.names.of(link.node, node), PLAIN)
        rows.setdefault(id, Row(id, cells, (("inferred" if link.is_inferred else where, MUTED),)))
    return list(rows.values())


def _neighbourhood(model: Model, node: Node, linked: list[Link[Edge]]) -> list[Block]:
    """A contract stands for its entry points; a function is called by whatever calls that method of its contract."""
    if isinstance(node, ContractNode):
        own = (link for part in functions_of(model.snapshot, node.id) for link in links_from(model.snapshot, part.id))
        linked = [link for link in linked if not isinstance(link.node, FunctionNode)] + list(own)
    elif isinstance(node, FunctionNode):
        linked = linked + calls_to(model.snapshot, node)
    ends: dict[bool, dict[str, dict[str, Node]]] = {True: defaultdict(dict), False: defaultdict(dict)}
    for link in linked:
        if link.edge.kind not in _MINOR_EDGES:
            ends[link.outgoing][_relation(link)][link.node.id] = link.node

    def spokes(outgoing: bool) -> tuple[Spoke, ...]:
        found = sorted(ends[outgoing].items(), key=lambda spoke: (*_SPOKES, spoke[0]).index(spoke[0]))
        return tuple((word, tuple(model.names.of(end, node) for end in far.values())) for word, far in found)

    drawing = Neighbourhood(model.names.of(node), spokes(False), spokes(True))
    return [Heading("Neighbourhood"), drawing] if drawing.incoming or drawing.outgoing else []


def _relation(link: Link[Edge]) -> str:
    if link.is_inferred:
        return "reaches" if link.outgoing else "reached by"
    return "token" if isinstance(link.node, AssetNode) and link.outgoing else link.label


def _rank(kind: str) -> int:
    return _MINOR_EDGES.index(kind) if kind in _MINOR_EDGES else -1
