"""The contracts and functions that a page or a task is about: by where it stands, or by what it names as code."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator

from ..model import ContractNode, DocumentsEdge, Edge, FunctionNode, Graph, MentionsEdge, Node, source
from ..workspace.cargo import Crate, crate_of
from ..workspace.crates import owner
from .model import Mention, Piece


class Subjects:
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
