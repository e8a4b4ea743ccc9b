"""Brings the vault in line with the graph, touching only the files that change and never losing a person's words."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from msgspec import structs

from ...base.atomic import DRAFTS
from ...base.data import distinct
from ...scanner.model import (
    AuthCheck,
    BuildDifference,
    CallsEdge,
    ContractNode,
    DecisionNode,
    DocNode,
    Edge,
    ErrorNode,
    FunctionNode,
    Graph,
    Node,
    ProjectNode,
    Provenance,
    RaisesEdge,
    ScriptNode,
    StorageNode,
    TestCase,
    TestsEdge,
    TokenFlow,
    UnknownCall,
    only,
)
from ..encoding import compact
from ..project import VAULT, Project
from ..snapshot import Snapshot
from ..text import plural
from ..vault import index
from ..vault.catalog import NoteInfo
from ..vault.config import Config
from ..vault.index import Lines
from .node_notes import NodeNotes
from .orphans import Orphans
from .render import linked_ids

Progress = Callable[[str, int, int], None]
Spread = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[tuple[Any, Any]]]  # each job with its result

BATCH = 100  # new notes in one job
MOST_NAMED = 5
_Placed = TypeVar("_Placed", AuthCheck, UnknownCall, TokenFlow, BuildDifference, TestCase)


class Report(NamedTuple):
    written: int
    stamps: dict[str, str]  # of every note, as last read or written
    messages: list[str]
    skipped: list[str]  # these stand until a person acts


class Options(NamedTuple):
    progress: Progress = lambda _what, _done, _total: None
    release: str = ""  # changes with our own code, and then every note is rendered again
    spread: Spread = lambda work, jobs: ((job, work(job)) for job in jobs)  # over the cores
    untracked: Collection[str] = ()  # files whose words an earlier scan may have left in notes


def write_vault(project: Project, graph: Graph, sections: dict[str, str], options: Options) -> Report:
    """`sections` holds Markdown by node id, for the end of the auto blocks. The caller holds the lock."""
    graph = without_lines(graph)
    snapshot, lines = Snapshot(project, graph), index.Lines.of(graph)
    notes = NodeNotes(snapshot, sections, note_inputs(snapshot, lines, sections, options.release))
    drafts = [notes.folder.top / name for name in notes.catalog.drafts]
    for draft in [*drafts, *project.vault.glob(DRAFTS)]:  # left by a writer that was killed
        draft.unlink(missing_ok=True)
    with notes.folder:
        Orphans(notes, options.untracked).settle()
        created = _create_missing(notes, options)
        due = [node for node in graph.nodes.values() if node.id not in created and notes.is_due(node)]
        for done, node in enumerate(due, 1):
            with notes.skipping(notes.paths[node.id]):
                notes.write(node)
            options.progress("Writing notes", done, len(due))
    notes.catalog.save()
    config = Config.load(project)
    # The index goes last: the old one tells the notes which ids have changed.
    return _report(notes, len(created) + index.write(project, graph, config.name, config.networks, lines))


def _create_missing(notes: NodeNotes, options: Options) -> set[str]:
    """The ids of those that were made. New notes hold nobody's words, so other processes may help."""
    missing = [node for node in notes.snapshot.nodes.values() if notes.paths[node.id] not in notes.entries]
    batches = [missing[start : start + BATCH] for start in range(0, len(missing), BATCH)]
    created: set[str] = set()

    def create(batch: list[Node]) -> dict[str, NoteInfo]:
        return {node.id: entry for node in batch if (entry := notes.create(node))}

    for _, entries in options.spread(create, batches):
        notes.entries.update({notes.paths[node_id]: entry for node_id, entry in entries.items()})
        created.update(entries)
        options.progress("Writing notes", len(created), len(missing))
    return created


def _report(notes: NodeNotes, other_files: int) -> Report:
    folder = f"{VAULT}/notes"
    rescued = [
        f"A save that crossed this scan is in {folder}/{path}. The next scan merges it."
        for path in notes.folder.rescued
    ]
    moved = [
        f"Text was typed in the generated part of {folder}/{path}. It is kept below the auto block."
        for path in notes.rearranged
    ]
    skipped = [f"{folder}/{path} {why}, so it was left as it is." for path, why in notes.skipped.items()]
    if len(skipped) > MOST_NAMED:
        skipped[MOST_NAMED:] = [f"So were {plural(len(skipped) - MOST_NAMED, 'more note')}."]
    undated = [(path, entry.date_fault) for path, entry in notes.entries.items() if entry.date_fault]
    skipped += [f"{folder}/{path}: its `first_seen` was not used: {why}." for path, why in undated[:MOST_NAMED]]
    stamps = {path: entry.stamp for path, entry in notes.entries.items()}
    return Report(notes.folder.written + other_files, stamps, moved + notes.messages + rescued, skipped)


def note_inputs(snapshot: Snapshot, lines: Lines, sections: dict[str, str], release: str) -> dict[str, str]:
    """A digest of all that goes into each note. While it holds, the note need not be rendered again.

    By node id. The project's note draws on everything, and has none.
    """
    paths = snapshot.wikilinks
    links = {node.id: f"{paths[node.id]}|{node.title}".encode(errors="replace") for node in snapshot.nodes.values()}
    parts = {node_id: [release.encode(), line] for node_id, line in lines.nodes.items()}
    for edge, line in zip(snapshot.edges, lines.edges, strict=True):
        if edge.source in parts and edge.target in parts:
            parts[edge.source] += line, links[edge.target]
            # Its files are shown only at its source.
            remark = f"{edge.kind} {edge.note} {edge.builds or edge.features or ''}"
            parts[edge.target] += remark.encode(errors="replace"), links[edge.source]
            if isinstance(edge, TestsEdge) and edge.cases:
                parts[edge.target] += line, lines.nodes[edge.source]
    for finding in snapshot.findings:
        parts.get(finding.node_id or "", []).append(compact(finding.to_json()))
    for node_id, text in sections.items():
        parts.get(node_id, []).append(text.encode(errors="replace"))
    own = {
        node.id: _digest(parts[node.id] + [links.get(each, b"") for each in linked_ids(node)])
        for node in snapshot.nodes.values()
        if not isinstance(node, ProjectNode)
    }
    return own | _of_contracts(snapshot, own)


def _of_contracts(snapshot: Snapshot, own: dict[str, str]) -> dict[str, str]:
    """A contract's note also shows its functions, their keys, and which of the calls that they make move value."""
    calls = only(CallsEdge, snapshot.edges)
    moves = [[edge.source, edge.target, edge.methods, bool(edge.flows)] for edge in calls]
    everywhere = _digest([compact([moves, [node.id for node in snapshot.of_kind(FunctionNode)]])])
    parts = {contract.id: [everywhere, own[contract.id]] for contract in snapshot.of_kind(ContractNode)}
    for node in snapshot.nodes.values():
        if isinstance(node, FunctionNode | StorageNode):
            parts.get(node.contract, []).append(own[node.id])
    return {contract_id: _digest([" ".join(each).encode()]) for contract_id, each in parts.items()}


def _digest(parts: list[bytes]) -> str:
    return hashlib.sha256(b"\n".join(parts)).hexdigest()[:16]


def without_lines(graph: Graph) -> Graph:
    """The graph as tracked files hold it: without what a comment or a blank line would change.

    A copy. Findings stay as they are: only notes show them, and by file alone.
    """
    nodes = {node.id: _node(node) for node in graph.nodes.values()}
    return replace(graph, nodes=nodes, edges=[_edge(edge) for edge in graph.edges])


def _node(node: Node) -> Node:
    node = structs.replace(node, line=None, provenance=_trail(node.provenance))
    node.under_features = _records([structs.replace(each, end_line=None) for each in node.under_features])
    if isinstance(node, FunctionNode):
        node.summary = None if node.summary_from == "comment" else node.summary
        node.summary_from = node.end_line = None
        node.authority, node.unknown_calls = _records(node.authority), _records(node.unknown_calls)
        node.authorized_calls = _records(node.authorized_calls)
    elif isinstance(node, ErrorNode):
        node.lines = {}
    elif isinstance(node, DocNode | DecisionNode | ScriptNode):
        node.content_hash = None
    return node


def _edge(edge: Edge) -> Edge:
    edge = structs.replace(edge, provenance=_trail(edge.provenance))
    if isinstance(edge, CallsEdge):
        edge.sites, edge.flows = None, edge.flows and _records(edge.flows)
    elif isinstance(edge, RaisesEdge):
        edge.sites = None
    elif isinstance(edge, TestsEdge):
        edge.cases = _records(edge.cases)
    return edge


def _records(records: list[_Placed]) -> list[_Placed]:
    """Those that only their lines told apart become one."""
    return distinct([structs.replace(record, line=None) for record in records]) if records else []


def _trail(steps: list[Provenance]) -> list[Provenance]:
    """The files that it passes through."""
    trail: list[Provenance] = []
    for step in steps:
        if (placed := structs.replace(step, line=None)) not in trail[-1:]:
            trail.append(placed)
    return trail
