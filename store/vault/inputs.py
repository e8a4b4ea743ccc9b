"""A digest of all that goes into each note. While it holds, the note need not be rendered again."""

import hashlib

from ...base.features import label_of
from ..encoding import compact
from ..snapshot import Snapshot
from .index import Lines
from .render import linked_ids


def note_inputs(snapshot: Snapshot, lines: Lines, sections: list[dict[str, str]], release: str) -> dict[str, str]:
    """By node id. The project's note draws on everything, and has none."""
    paths = snapshot.wikilinks
    links = {node.id: f"{paths[node.id]}|{node.title}".encode(errors="replace") for node in snapshot.nodes.values()}
    parts = {node_id: [release.encode(), line] for node_id, line in lines.nodes.items()}
    for edge, line in zip(snapshot.edges, lines.edges, strict=True):
        if edge.source in parts and edge.target in parts:
            parts[edge.source] += line, links[edge.target]
            # Its files are shown only at its source.
            remark = f"{edge.kind} {edge.note or edge.data.get('variants')} {label_of(edge.data)}"
            parts[edge.target] += remark.encode(errors="replace"), links[edge.source]
    for finding in snapshot.findings:
        parts.get(finding.node_id or "", []).append(compact(finding.to_json()))
    for node_id, text in (each for section in sections for each in section.items()):
        parts.get(node_id, []).append(text.encode(errors="replace"))
    own = {
        node.id: _digest(parts[node.id] + [links.get(each, b"") for each in linked_ids(node)])
        for node in snapshot.nodes.values()
        if node.kind != "project"
    }
    return own | _of_contracts(snapshot, own)


def _of_contracts(snapshot: Snapshot, own: dict[str, str]) -> dict[str, str]:
    """A contract's note also shows its functions, their keys, and which of the calls that they make move value."""
    calls = (edge for edge in snapshot.edges if edge.kind == "calls")
    moves = [[edge.source, edge.target, edge.data.get("methods"), bool(edge.data.get("flows"))] for edge in calls]
    everywhere = _digest([compact([moves, [node.id for node in snapshot.of_kind("function")]])])
    parts = {contract.id: [everywhere, own[contract.id]] for contract in snapshot.of_kind("contract")}
    for node in snapshot.nodes.values():
        if node.kind in ("function", "storage"):
            parts.get(node.data.get("contract", ""), []).append(own[node.id])
    return {contract_id: _digest([" ".join(each).encode()]) for contract_id, each in parts.items()}


def _digest(parts: list[bytes]) -> str:
    return hashlib.sha256(b"\n".join(parts)).hexdigest()[:16]
