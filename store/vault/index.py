"""index.json: the graph with one node or edge a line, so that diffs are small. A scan can always write it again."""

import io
import json
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, repeat
from typing import NamedTuple, TypeVar, cast

import msgspec

from ...base.atomic import write_atomically
from ...base.text import read_text
from ...scanner.model import NODE_KINDS, Edge, Graph, Json, Node, without_none
from ..encoding import compact, parsed
from ..files import inside
from ..project import Project
from ..version import INDEX, VERSION, stored_version

_NODES, _EDGES, _END = b'\n"nodes": [', b'\n],\n"edges": [', b"\n]}\n"
_Key = TypeVar("_Key", str, bytes)


class _Placed(msgspec.Struct):
    kind: str
    path: str | None = None


class _Paths(msgspec.Struct):
    nodes: list[_Placed]


class Lines(NamedTuple):
    nodes: dict[str, bytes]  # by id
    edges: dict[str, list[bytes]]  # by source, in the graph's order

    def add(self, nodes: Iterable[Node], by_source: dict[str, list[Edge]]) -> None:
        self.nodes.update({node.id: compact(node.to_json()) for node in nodes})
        self.edges.update({source: [compact(e.to_json()) for e in edges] for source, edges in by_source.items()})


class Outcome(NamedTuple):
    is_new: bool  # False if the file said this already
    checksum: int


def head_of(name: str, purpose: str | None, networks: list[str]) -> bytes:
    about = without_none({"name": name, "purpose": purpose, "networks": networks})
    return b'{"version": %d,\n"project": %b,' % (VERSION, compact(about))


def write_empty(project: Project, name: str, networks: list[str]) -> None:
    write(project, head_of(name, None, networks), Lines({}, {}))


def write(project: Project, head: bytes, lines: Lines) -> Outcome:
    path = inside(project.root, INDEX)
    parts = head, [lines.nodes[node_id] for node_id in sorted(lines.nodes)], sorted(chain(*lines.edges.values()))
    checksum = _checksum(_text(*parts))
    if path.is_file():
        if _reads_as(path.read_bytes().replace(b"\r\n", b"\n"), _text(*parts)):
            return Outcome(False, checksum)
        if stored_version(project) in (None, 1):
            # It may hold what exists nowhere else: the TypeScript tool kept deployments only here.
            write_atomically(project.personal / "replaced-index.json", path.read_bytes())
    write_atomically(path, _text(*parts), durable=False)
    return Outcome(True, checksum)


def update(project: Project, head: bytes, changes: Lines, checksum: int | None) -> Outcome | None:
    """Replaces only these lines, and removes the empty ones. None unless the file is the one with that checksum."""
    path = inside(project.root, INDEX)
    if checksum is None or not path.is_file() or _checksum([old := path.read_bytes()]) != checksum:
        return None
    if old.startswith(head + _NODES) and not changes.nodes and not changes.edges:
        return Outcome(False, checksum)
    new_nodes = {node_id: [line] if line else [] for node_id, line in changes.nodes.items()}
    new_edges = {b'{"from":%b' % compact(source): sorted(lines) for source, lines in changes.edges.items()}
    middle = old.index(_EDGES)
    nodes = _spliced(old, range(old.index(_NODES) + len(_NODES), middle), _id_in, new_nodes)
    edges = _spliced(old, range(middle + len(_EDGES), len(old) - len(_END)), _source_in, new_edges)
    write_atomically(path, _text(head, nodes, edges), durable=False)
    return Outcome(True, _checksum(_text(head, nodes, edges)))


def _spliced(
    text: bytes, span: range, key_of: Callable[[bytes, int], _Key], changes: dict[_Key, list[bytes]]
) -> list[bytes]:
    """The runs of lines that stay, and the new lines between them. `span` holds lines in the order of their keys."""

    def key_at(offset: int) -> _Key:
        return key_of(text, text.rindex(b"\n", 0, offset + 1) + 1)

    def run(start: int, end: int) -> list[bytes]:
        kept = memoryview(text)[start + 1 : end - text.endswith(b",", 0, end)]
        return [cast(bytes, kept)] if start < end else []

    items, at = list[bytes](), span.start
    for key in sorted(changes):
        first = bisect_left(range(span.stop), key, at, key=key_at)
        items += run(at, first) + changes[key]
        at = bisect_right(range(span.stop), key, first, key=key_at)
    return items + run(at, span.stop)


def _id_in(text: bytes, line: int) -> str:
    return parsed(text[line + len(b'{"id":') : text.index(b',"kind":', line)])


def _source_in(text: bytes, line: int) -> bytes:
    return text[line : text.index(b',"to":', line)]


def _text(head: bytes, nodes: list[bytes], edges: list[bytes]) -> Iterator[bytes]:
    """In pieces: a large index is too much to hold twice."""
    yield head
    for opening, items in ((_NODES, nodes), (_EDGES, edges)):
        yield opening
        yield from chain.from_iterable(zip(chain([b"\n"], repeat(b",\n")), items, strict=False))
    yield _END


def _checksum(pieces: Iterable[bytes]) -> int:
    checksum = 0
    for piece in pieces:
        checksum = zlib.crc32(piece, checksum)
    return checksum


def _reads_as(text: bytes, pieces: Iterable[bytes]) -> bool:
    rest = io.BytesIO(text)
    return all(rest.read(len(piece)) == piece for piece in pieces) and not rest.read(1)


def read(project: Project) -> Json | None:
    """None if it is missing or damaged."""
    try:
        raw = json.loads(read_text(inside(project.root, INDEX)))
    except (OSError, ValueError, RecursionError):
        return None
    if not isinstance(raw, dict):
        return None
    found = cast(Json, raw)
    shapes = {"project": dict, "nodes": list, "edges": list}
    return found if all(isinstance(found.get(key), shape) for key, shape in shapes.items()) else None


def legacy(project: Project) -> Json | None:
    """The TypeScript tool's index, until a scan replaces it."""
    return read(project) if stored_version(project) == 1 else None


def stored_paths(project: Project) -> set[tuple[str, str]] | None:
    """The kind and file of each node, in a tenth of the time of `stored_graph`. None if it takes that to tell."""
    try:
        found = msgspec.json.decode(inside(project.root, INDEX).read_bytes(), type=_Paths)
    except (OSError, ValueError, RecursionError):
        return None
    return {(node.kind, node.path) for node in found.nodes if node.path}


def stored_graph(project: Project) -> Graph:
    """The nodes and edges of the last written scan; empty if they cannot be read."""
    raw = read(project) or {"nodes": [], "edges": []}
    try:
        if raw.get("version") == 1:  # the TypeScript tool's data has other shapes, and no reader needs it
            raw = {"nodes": [each | {"data": {}} for each in raw["nodes"] if each["kind"] in NODE_KINDS], "edges": []}
        nodes, edges = list(map(Node.from_json, raw["nodes"])), list(map(Edge.from_json, raw["edges"]))
    except (KeyError, TypeError, ValueError, AttributeError):
        return Graph()
    return Graph({node.id: node for node in nodes}, edges)
