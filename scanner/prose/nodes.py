"""Doc, decision, script and task nodes, each linked to the contracts that it is about."""

import posixpath
from collections.abc import Iterable

from ..model import DeploysEdge, Edge, Graph, Node, ScriptNode, TaskNode, source
from ..workspace.cargo import Crate
from ..workspace.crates import WasmFiles
from .model import Piece, Prose
from .subjects import Subjects


def add_prose(graph: Graph, project: Node, prose: Prose, crates: dict[str, Crate]) -> None:
    subjects, wasm_files = Subjects(graph, crates), WasmFiles(graph, crates)
    graph.problems += prose.problems
    for piece in prose.pieces:
        node = graph.add(piece.node)
        if isinstance(node, ScriptNode):
            graph.edges += _deploys(piece, wasm_files)
        elif isinstance(node, TaskNode):
            graph.edges += subjects.of_task(piece)
        else:
            graph.edges += subjects.of_page(piece)
            if node.path and node.path.lower().rpartition(".")[0] == "readme" and node.summary:
                project.summary, project.provenance = node.summary, [source(node.path)]


def _deploys(script: Piece, wasm_files: WasmFiles) -> Iterable[Edge]:
    path = script.node.path or ""
    edges: dict[str, DeploysEdge] = {}
    for deploy in script.deploys:
        for contract in wasm_files.contracts(deploy.wasm, posixpath.dirname(path)):
            edge = edges.setdefault(contract.id, DeploysEdge(script.node.id, contract.id))
            edge.provenance.append(source(path, deploy.line))
            if deploy.network:
                edge.networks = sorted({deploy.network, *edge.networks})
    return edges.values()
