"""What the last scan worked out for the vault, file by file, so that the next redoes only what an edit touches.

It rests on the graph alone, never on what the notes hold: losing it, or finding an older one, costs only time.
"""

import hashlib
import marshal
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ...base.data import grouped, reached
from ...scanner.model import CallsEdge, DefinesEdge, Edge, FunctionNode, ProjectNode, StorageNode, TestsEdge, only
from .. import cached
from ..by_file import ByFile
from ..encoding import compact
from ..queries.wording import short_id
from ..snapshot import Snapshot
from ..vault import index
from ..vault.paths import note_paths
from .lineless import Lineless
from .render import linked_ids

_CACHE = "vault"


class _Told(NamedTuple):
    """What the nodes of one file, and the edges from them, put into the vault. Each holds digests by node id."""

    nodes: dict[str, bytes]  # of its line in the index
    edges: dict[str, bytes]  # of the lines of those that start at it
    remarks: dict[str, bytes]  # of what its note shows of those that end at it
    titles: dict[str, bytes]  # other notes show it in their links
    calls: dict[str, bytes]  # of what a function calls, and whether that moves value


class _Kept(NamedTuple):
    release: str
    files: dict[str, tuple[str, bytes]]  # each one's digest, and its `_Told` as bytes
    beside: dict[str, bytes]
    paths: dict[str, str]  # of the notes, by node id
    rendered: dict[str, str]  # by node id, a digest of what its note's generated parts must be
    checksum: int | None  # of the index


class Memo:
    """Made for each new graph, when it forgets all that this no longer bears out."""

    def __init__(self, snapshot: Snapshot, by_file: ByFile, sections: dict[str, str], release: str) -> None:
        self._snapshot, self._by_file, self._release = snapshot, by_file, release
        stored = cached.load(snapshot.project, _CACHE)
        kept = _Kept(*stored) if stored and stored[0] == release else _Kept(release, {}, {}, {}, {}, None)
        self._files, self.rendered, self._checksum = kept.files, kept.rendered, kept.checksum
        self._beside = _beside_the_graph(snapshot, sections)
        self.paths = kept.paths if kept.paths.keys() == snapshot.nodes.keys() else note_paths(snapshot.nodes)
        self.lineless = Lineless(snapshot, self.paths)
        self._lines = index.Lines({}, {})
        self._read: set[str] = set()  # the files whose lines those are
        self._changed = nodes, edges, remarks, titles, calls = self._compare()
        if self.rendered:
            shown = nodes | edges | remarks | _differing(kept.beside, self._beside)
            for node_id in _outdated(snapshot, shown, titles | _differing(kept.paths, self.paths), calls):
                self.rendered.pop(node_id, None)

    def write_index(self, head: bytes) -> bool:
        """False if it says this already."""
        project, (nodes, edges, *_) = self._snapshot.project, self._changed
        changes = index.Lines(
            {node_id: self._lines.nodes.get(node_id, b"") for node_id in nodes},
            {source: self._lines.edges.get(source, []) for source in edges},
        )
        if not (outcome := index.update(project, head, changes, self._checksum)):
            for path in self._files.keys() - self._read:
                self._add_lines(path)
            outcome = index.write(project, head, self._lines)
        self._checksum = outcome.checksum
        return outcome.is_new

    def save(self) -> None:
        """Once the index is written."""
        kept = _Kept(self._release, self._files, self._beside, self.paths, self.rendered, self._checksum)
        cached.save(self._snapshot.project, _CACHE, tuple(kept))

    def _compare(self) -> list[set[str]]:
        """For each field of `_Told`, the ids that it now tells otherwise."""
        changed, nodes, edges = [set[str]() for _ in _Told._fields], self._by_file.nodes, self._by_file.edges
        digests = nodes.digests | {path: nodes.digests.get(path, "") + each for path, each in edges.digests.items()}
        for path in _differing({path: digest for path, (digest, _) in self._files.items()}, digests):
            old = _Told(*marshal.loads(self._files.pop(path)[1])) if path in self._files else _Told({}, {}, {}, {}, {})
            new = self._tell(path)
            for ids, was, now in zip(changed, old, new, strict=True):
                ids |= _differing(was, now)
            if path in digests:
                self._files[path] = digests[path], marshal.dumps(tuple(new))
        return changed

    def _tell(self, path: str) -> _Told:
        told, remarks = _Told({}, {}, {}, {}, {}), list[tuple[str, bytes]]()
        by_source = self._add_lines(path)
        for node in self._by_file.nodes.of(path):
            told.nodes[node.id] = _digest([self._lines.nodes[node.id]])
            told.titles[node.id] = node.title.encode(errors="surrogatepass")
            if isinstance(node, FunctionNode):
                calls = only(CallsEdge, by_source.get(node.id, ()))
                told.calls[node.id] = _digest([compact([(e.target, e.methods, bool(e.flows)) for e in calls])])
        for source, edges in by_source.items():
            told.edges[source] = _digest(lines := self._lines.edges[source])
            for edge, line in zip(edges, lines, strict=True):
                if isinstance(edge, TestsEdge) and edge.cases:
                    remarks.append((edge.target, line + told.nodes.get(source, b"")))
                else:  # its files are shown only at its source
                    remarks.append((edge.target, compact((source, edge.kind, edge.note, edge.builds, edge.features))))
        told.remarks.update({target: _digest(parts) for target, parts in grouped(remarks).items()})
        return told

    def _add_lines(self, path: str) -> dict[str, list[Edge]]:
        """Gives the file's edges by their source."""
        self._read.add(path)
        nodes = [self.lineless.nodes[node.id] for node in self._by_file.nodes.of(path)]
        by_source = grouped((edge.source, self.lineless.edge(edge)) for edge in self._by_file.edges.of(path))
        self._lines.add(nodes, by_source)
        return by_source


def _beside_the_graph(snapshot: Snapshot, sections: dict[str, str]) -> dict[str, bytes]:
    """By node id, a digest of the findings and memories that its note shows."""
    findings = [(finding.node_id or "", compact(finding.to_json())) for finding in snapshot.findings]
    memories = [(node_id, compact(text)) for node_id, text in sections.items()]
    return {node_id: _digest(parts) for node_id, parts in grouped(findings + memories).items()}


def _outdated(snapshot: Snapshot, shown: set[str], relinked: set[str], calling: set[str]) -> set[str]:
    """The notes that may read differently, given the nodes whose own facts, links and calls have changed."""
    found = shown | relinked
    if relinked:
        found |= {edge.source for edge in snapshot.edges if edge.target in relinked}
        found |= {edge.target for edge in snapshot.edges if edge.source in relinked}
        found |= {node.id for node in snapshot.nodes.values() if not relinked.isdisjoint(linked_ids(node))}
    # A contract's note also shows its functions, their keys, and which of the calls that they make move value.
    keys = only(StorageNode, map(snapshot.nodes.get, found))
    users = {edge.source for key in keys for edge in snapshot.incoming(key.id)}
    functions = only(FunctionNode, map(snapshot.nodes.get, found.union(users, _callers(snapshot, calling))))
    found |= {edge.source for function in functions for edge in snapshot.incoming(function.id, DefinesEdge)}
    return found | {node.id for node in snapshot.of_kind(ProjectNode)}  # its note draws on everything


def _callers(snapshot: Snapshot, functions: set[str]) -> Iterable[str]:
    """Those that call one of them, however indirectly."""
    calls = only(CallsEdge, snapshot.edges) if functions else []
    callers = grouped((f"function:{short_id(e.target)}.{method}", e.source) for e in calls for method in e.methods)
    return reached(functions, callers.get)


def _differing(old: Mapping[str, object], new: Mapping[str, object]) -> set[str]:
    return set() if old is new else {key for key, _ in old.items() ^ new.items()}


def _digest(parts: list[bytes]) -> bytes:
    return hashlib.sha256(b"\n".join(parts)).digest()[:8]
