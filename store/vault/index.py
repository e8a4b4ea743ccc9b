"""index.json: the graph with one node or edge a line, so that diffs are small. A scan can always write it again."""

import json
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple, cast

import msgspec

from ...base.atomic import write_atomically
from ...base.text import read_text
from ...scanner.model import NODE_KINDS, Edge, Graph, Json, Node, ProjectNode, without_none
from ..encoding import compact
from ..files import inside
from ..project import Project
from ..version import INDEX, VERSION, stored_version


class _Placed(msgspec.Struct):
    kind: str
    path: str | None = None


class _Paths(msgspec.Struct):
    nodes: list[_Placed]


class Lines(NamedTuple):
    nodes: dict[str, bytes]
    edges: list[bytes]  # in the graph's order

    @staticmethod
    def of(graph: Graph) -> "Lines":
        nodes = {node_id: compact(node.to_json()) for node_id, node in graph.nodes.items()}
        return Lines(nodes, [compact(edge.to_json()) for edge in graph.edges])


def write(project: Project, graph: Graph, name: str, networks: list[str], lines: Lines | None = None) -> bool:
    """False if the file says this already."""
    path, lines = inside(project.root, INDEX), lines or Lines.of(graph)
    purpose = next((node.summary for node in graph.of_kind(ProjectNode)), None)
    about = without_none({"name": name, "purpose": purpose, "networks": networks})
    parts = about, [lines.nodes[node_id] for node_id in sorted(lines.nodes)], sorted(lines.edges)
    if path.is_file():
        with path.open("rb") as old:
            if all(was.replace(b"\r\n", b"\n") == line for was, line in zip_longest(old, _text(*parts), fillvalue=b"")):
                return False
        if stored_version(project) in (None, 1):
            # It may hold what exists nowhere else: the TypeScript tool kept deployments only here.
            write_atomically(project.personal / "replaced-index.json", path.read_bytes())
    write_atomically(path, _text(*parts), durable=False)
    return True


def _text(about: Json, nodes: list[bytes], edges: list[bytes]) -> Iterator[bytes]:
    """Line by line: a large index is too much to hold twice."""
    yield from (b'{"version": %d,\n' % VERSION, b'"project": %b,\n' % compact(about))
    for opening, items, closing in ((b'"nodes": [\n', nodes, b"],\n"), (b'"edges": [\n', edges, b"]}\n")):
        yield opening
        yield from (item + b",\n" for item in items[:-1])
        yield from (item + b"\n" for item in items[-1:])
        yield closing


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
