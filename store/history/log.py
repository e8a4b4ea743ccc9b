"""The scans that found a change, in the personal store."""

import hashlib
import re
import zlib
from contextlib import suppress

from msgspec import Struct, json

from ...scanner.model import FunctionNode, Graph, Json, Node, without_none
from ..by_file import ByFile
from ..encoding import compact
from ..lock import locked
from ..project import Project
from ..text import now
from . import ledger
from .git import GitState
from .ledger import Ledger, Mark
from .renames import find_renames

KEPT = 100
LISTED = 500  # ids in one entry

_OF_CODE = ("contract", "function", "storage", "type", "error", "event", "asset", "test")
_NOT_CONTENT = re.compile(rb'[,{]"(?:line|endLine|stale|summaryFrom|bodyHash|reachHash)":(?:\d+|true|"\w*")|[{}]')


class _Marks(Struct):
    version: int
    redacted: bool
    at: str
    marks: dict[str, Mark]
    renamed: dict[str, str]
    files: dict[str, str]  # while a file's digest holds, so do the marks of its nodes


def scans(project: Project) -> list[Json]:
    """Oldest first. `changed` holds ids, and `removed:<id>` for vanished nodes."""
    return ledger.read(project, "scans").get("scans", [])


def record(project: Project, by_file: ByFile, scanner: str = "") -> str | None:
    """Note what differs from the last graph recorded, if anything does. Gives the time if this is the first scan.

    `scanner` tells one release's from another's.
    """
    at, graph = now(), by_file.graph
    with locked(project):
        old, digests = _load(project)
        edited = (path for path, digest in by_file.nodes.digests.items() if digests.get(path) != digest)
        fresh = {node.id: _mark(node, at, old.marks.get(node.id)) for path in edited for node in by_file.nodes.of(path)}
        marks = {
            node_id: fresh.get(node_id) or old.marks.get(node_id) or _mark(node, at, None)
            for node_id, node in graph.nodes.items()
        }
        if ledger.read(project, "scanner").get("stamp") != scanner:
            old = _after_an_upgrade(project, old, marks)
            ledger.write(project, {"stamp": scanner}, "scanner")
        renamed = _follow_renames(old, graph)
        changes = ledger.compare(old.marks, marks, renamed)
        if old.at and not changes:
            return None
        changed = {change.id: change for change in changes}
        for node_id, mark in fresh.items():
            change = changed.get(node_id)
            known = old.marks.get(change.was if change and change.was else node_id)
            if known and known is not mark:
                last_changed = at if change else known.last_changed
                marks[node_id] = mark._replace(first_seen=known.first_seen, last_changed=last_changed)
        ids = [f"removed:{change.id}" if change.reason == "removed" else change.id for change in changes]
        sizes = {"nodeCount": len(graph.nodes), "edgeCount": len(graph.edges)}
        entry = without_none({"at": at, "commit": GitState(project).head, **sizes, "changed": ids[:LISTED]})
        ledger.write(project, {"scans": [*scans(project), entry][-KEPT:]}, "scans")
        stored = Ledger(at, marks, renamed)._asdict() | {"files": by_file.nodes.digests}
        # The first scan stands in for a look, so that the first `resume` has something to compare with.
        ledger.write(project, stored, *(("marks",) if old.at else ("looked", "marks")), encode=compact)
    return None if old.at else at


def _load(project: Project) -> tuple[Ledger, dict[str, str]]:
    """With the digest of each file's nodes. A scan has msgspec at hand, which is faster; `resume` has not."""
    with suppress(OSError, ValueError, RecursionError):
        found = json.decode((ledger.folder(project) / "marks.json").read_bytes(), type=_Marks)
        if found.version == ledger.VERSION and found.redacted:
            return Ledger(found.at, found.marks, found.renamed), found.files
    return Ledger.load(project), {}


def _after_an_upgrade(project: Project, old: Ledger, marks: dict[str, Mark]) -> Ledger:
    """Another scanner tells other facts of the same code, and that is no change. An edit still shows by its hashes."""
    retold = {
        node_id: (mark.content, marks[node_id].content)
        for node_id, mark in old.marks.items()
        if mark.kind in _OF_CODE and node_id in marks and mark.content != marks[node_id].content
    }
    for name in ("looked", "marks") if retold else ():
        kept = old if name == "marks" else Ledger.load(project, name)
        for node_id, (before, after) in retold.items():
            if node_id in kept.marks and kept.marks[node_id].content == before:
                kept.marks[node_id] = kept.marks[node_id]._replace(content=after, checksum=None)
        kept.save(project, name)
    return old


def _mark(node: Node, at: str, known: Mark | None) -> Mark:
    data = node.data_json()
    data.pop("lines", None)
    facts = compact([node.title, node.path, node.summary, data])
    checksum = zlib.crc32(facts)
    if known and known.checksum == checksum:
        return known
    content = hashlib.sha256(_NOT_CONTENT.sub(b"", facts)).hexdigest()[:10]
    hashes = (node.body_hash, node.reach_hash) if isinstance(node, FunctionNode) else (None, None)
    return Mark(content, *hashes, node.kind, node.title, node.path, at, None, checksum)


def _follow_renames(old: Ledger, graph: Graph) -> dict[str, str]:
    fresh: dict[str, str] = {}
    if not old.marks.keys() <= graph.nodes.keys():
        fresh = find_renames(old.as_nodes(), graph.nodes)
    latest = {first: fresh.get(last, last) for first, last in old.renamed.items()} | fresh
    return {first: last for first, last in latest.items() if first not in graph.nodes}
