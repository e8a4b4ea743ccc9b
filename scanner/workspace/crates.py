"""Crate nodes, and every edge that starts at a crate or at the project."""

import posixpath

from ..model import (
    ContractNode,
    CrateNode,
    DefinesEdge,
    DependsOnEdge,
    ErrorNode,
    EventNode,
    Graph,
    ModuleNode,
    Node,
    Provenance,
    TypeNode,
    source,
)
from .cargo import Crate, crate_of

_DEFINED = ContractNode | TypeNode | ErrorNode | EventNode | ModuleNode


def add_crates(graph: Graph, project: Node, crates: dict[str, Crate]) -> None:
    ids = _ids(crates)
    for folder, crate in crates.items():
        origin = graph.add(_crate_node(ids[folder], crate)).provenance
        needed = {each.folder for each in crate.dependencies}
        for target in sorted(ids.keys() & needed.union(each.folder for each in crate.dev_dependencies) - {folder}):
            note = None if target in needed else "for tests only"
            graph.edges.append(DependsOnEdge(ids[folder], ids[target], note, origin, dev=target not in needed))
    for node in graph.nodes.values():
        if not isinstance(node, _DEFINED) or not node.path or node.is_external:
            continue
        origin = [source(node.path, node.line)]
        if isinstance(node, ContractNode):
            graph.edges.append(DefinesEdge(project.id, node.id, provenance=origin))
        if crate := owner(node, crates):
            graph.edges.append(DefinesEdge(ids[crate.folder], node.id, provenance=origin))


def owner(node: Node, crates: dict[str, Crate]) -> Crate | None:
    """By its file, unless the node names another crate, as one made by that crate's macro or `#[path]` does."""
    around, name = crate_of(node.path or "", crates), node.crate_name
    if not name or (around and around.name == name):
        return around
    named = [crate for crate in crates.values() if crate.name == name]
    return named[0] if len(named) == 1 else around


class WasmFiles:
    """The contracts that a Wasm file is built from, told by the name that Cargo gives a crate's output."""

    def __init__(self, graph: Graph, crates: dict[str, Crate]) -> None:
        self._contracts: dict[str, dict[str, list[ContractNode]]] = {}
        for node in graph.of_kind(ContractNode):
            if not node.external and (crate := owner(node, crates)):
                self._contracts.setdefault(crate.library_name, {}).setdefault(crate.folder, []).append(node)

    def contracts(self, wasm: str, folder: str) -> list[ContractNode]:
        """`wasm` is written from `folder`. Of crates that share a name it means the nearest, if one is."""
        builders = self._contracts.get(posixpath.basename(wasm).split(".")[0].replace("-", "_"), {})
        steps = posixpath.normpath(posixpath.join(folder, wasm)).split("/")
        nearness = {each: _shared_steps(steps, each.split("/")) for each in builders}
        nearest = [each for each in builders if nearness[each] == max(nearness.values())]
        return builders[nearest[0]] if len(nearest) == 1 else []


def _ids(crates: dict[str, Crate]) -> dict[str, str]:
    """Of crates that share a name, the outermost keeps the plain id and the others add their folder."""
    ids: dict[str, str] = {}
    taken: set[str] = set()
    for folder in sorted(crates, key=lambda each: (each.count("/"), each)):
        name = crates[folder].name
        ids[folder] = f"crate:{name}@{folder}" if name in taken else f"crate:{name}"
        taken.add(name)
    return ids


def _crate_node(node_id: str, crate: Crate) -> CrateNode:
    packages = sorted({each.package for each in crate.dependencies})
    return CrateNode(
        node_id,
        crate.name,
        crate.manifest,
        summary=crate.description,
        provenance=[Provenance("config", crate.manifest)],
        version=crate.version,
        is_contract=crate.is_cdylib and "soroban-sdk" in packages,
        soroban_sdk_version=crate.sdk_version,
        dependencies=packages,
    )


def _shared_steps(one: list[str], other: list[str]) -> int:
    parting = (at for at, (step, its) in enumerate(zip(one, other, strict=False)) if step != its)
    return next(parting, min(len(one), len(other)))
