"""Doc, decision, script and task nodes, each linked to the contracts that it is about."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..model import (
    ContractNode,
    DeploysEdge,
    DocumentsEdge,
    Edge,
    FunctionNode,
    Graph,
    MentionsEdge,
    Node,
    ScriptNode,
    TaskNode,
    source,
)
from ..workspace.cargo import Crate, crate_of
from ..workspace.crates import WasmFiles, owner
from .markdown import Mention
from .reading import Piece, Prose


def add_prose(graph: Graph, project: Node, prose: Prose, crates: dict[str, Crate]) -> None:
    subjects, wasm_files = _Subjects(graph, crates), WasmFiles(graph, crates)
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


class _Subjects:
    """The contracts and functions that a page or a task is about: by where it is, or by what it names as code."""

    def __init__(self, graph: Graph, crates: dict[str, Crate]) -> None:
        self._nodes, self._crates = graph.nodes, crates
        self._by_title = defaultdict[str, list[Node]](list)
        self._by_folder = defaultdict[str, list[Node]](list)
        self._by_file = defaultdict[str, list[Node]](list)
        for node in graph.nodes.values():
            if isinstance(node, ContractNode | FunctionNode) and node.path and not node.external:
                self._by_file[node.path].append(node)
                if isinstance(node, ContractNode) and (crate := owner(node, crates)):
                    self._by_title[node.title].append(node)
                    self._by_folder[crate.folder].append(node)

    def of_page(self, page: Piece) -> Iterator[Edge]:
        node, path = page.node, page.node.path or ""
        lines: dict[str, int | None] = {}
        for mention in page.mentions:
            for target in self._named(mention, path):
                lines.setdefault(target, mention.line)
        for file, line in page.links:
            for contract in self._by_file.get(file, ()):
                if isinstance(contract, ContractNode):
                    lines.setdefault(contract.id, line)
        if node.title.lower().startswith("readme."):
            for contract in self._by_folder.get(posixpath.dirname(path), ()):
                lines.setdefault(contract.id, None)
        return (DocumentsEdge(node.id, target, provenance=[source(path, line)]) for target, line in lines.items())

    def of_task(self, task: Piece) -> Iterator[Edge]:
        node, path, line = task.node, task.node.path or "", task.node.line or 0
        targets = [target for mention in task.mentions for target in self._named(mention, path)]
        for function in self._by_file.get(path, ()):
            if isinstance(function, FunctionNode) and function.spans(line):
                targets += [function.id, function.contract]
        crate = crate_of(path, self._crates) if path.endswith(".rs") else None
        if crate and len(own := self._by_folder.get(crate.folder, [])) == 1:
            targets.append(own[0].id)
        return (MentionsEdge(node.id, target, provenance=node.provenance) for target in dict.fromkeys(targets))

    def _named(self, mention: Mention, path: str) -> list[str]:
        """A name that several contracts share counts only inside the crate of one."""
        named = self._by_title.get(mention.name) or self._by_title.get(mention.name.removesuffix("Client"), [])
        if len(named) > 1:
            named = [each for each in named if owner(each, self._crates) is crate_of(path, self._crates)]
        if len(named) != 1:
            return []
        function = f"function:{named[0].id.removeprefix('contract:')}.{mention.member}"
        return [named[0].id, function] if function in self._nodes else [named[0].id]
