"""Each contract's local builds, whether the source has changed since, and what an imported Wasm file declares."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msgspec import convert, structs
from msgspec.structs import replace

from ...base.data import grouped, reached
from ..cache import Cache
from ..model import (
    AuthCheck,
    ContractNode,
    DefinesEdge,
    DependsOnEdge,
    ErrorNode,
    FunctionNode,
    Graph,
    ImportsEdge,
    Json,
    LocalBuild,
    ModuleNode,
    NamedType,
    Problem,
    Provenance,
    TestNode,
    TypeNode,
)
from ..workspace.toml import table
from .places import Places, ancestors, read_toml
from .wasm import BadWasm, Wasm, load_wasm, toolchain

ONE_BUILD_SECONDS = 120  # a file and its optimised copy are written this close together


@dataclass(frozen=True, slots=True)
class Build:
    path: str
    wasm: Wasm
    older_than_source: bool

    def record(self) -> LocalBuild:
        signatures = [function["signature"] for function in self.wasm.interface["functions"]]
        return LocalBuild(self.path, self.wasm.hash, self.older_than_source, toolchain(self.wasm.meta), signatures)


class Builds:
    """Reads on demand; a file that cannot be used becomes one of the graph's problems."""

    def __init__(self, places: Places, graph: Graph, cache: Cache) -> None:
        self._places, self._graph, self._cache = places, graph, cache
        self._by_contract: dict[str, list[Build]] = {}
        self._loaded: dict[Path, Wasm] = {}

    def of(self, contract: ContractNode) -> list[Build]:
        """The current builds, best first. Leftovers of earlier builds are not among them."""
        if contract.id not in self._by_contract:
            self._by_contract[contract.id] = self._find(contract)
        return self._by_contract[contract.id]

    def imported(self, contract: ContractNode) -> list[Build]:
        """Copies of its Wasm that the project keeps for `contractimport!`."""
        return [build for path in sorted(self._imports[contract.id]) for build in self.named(path, contract)]

    def named(self, path: str, contract: ContractNode | None) -> list[Build]:
        """The build at a path that the repository gave, if it is there."""
        file = self._places.root / path
        if not self._places.holds(file):
            return []
        self._places.watch(file)
        if not os.path.exists(file):
            return []
        is_tracked = path in self._places.files  # then its date is that of the checkout, not of the build
        return self._read([file], self._last_edit(contract) if contract and not is_tracked else 0)

    def add_to_nodes(self) -> None:
        """Put each contract's build in its node."""
        for contract in self._graph.of_kind(ContractNode):
            if not contract.external and (builds := self.of(contract)):
                best = builds[0]
                self._graph.nodes[contract.id] = structs.replace(
                    contract, wasm_path=best.path, local_wasm_hash=best.wasm.hash, build=best.record()
                )

    def sources(self, contract: ContractNode) -> list[str]:
        """The files that go into a contract: its crate's and its dependencies', less tests."""
        own_crate = f"crate:{contract.crate}"
        crates = [own_crate, *reached([own_crate], self._dependencies.get)]
        manifests = [path for crate in crates if (path := self._manifest(crate))]
        above = ancestors(manifests[0]) if manifests else []
        shared = [posixpath.join(folder, name) for folder in above for name in ("Cargo.toml", "Cargo.lock")]
        own = [path for manifest in manifests for path in self._rust_files[manifest]]
        return sorted({*manifests, *own, *(path for path in shared if path in self._places.files)})

    def _find(self, contract: ContractNode) -> list[Build]:
        if contract.external:
            return self.named(path, None) if (path := contract.wasm_path) else []
        manifest = self._manifest(f"crate:{contract.crate}")
        candidates = [path for folder in ancestors(manifest or "") for path in self._places.builds.get(folder, ())]
        if not manifest or not candidates:
            return []
        library = table(read_toml(self._places.root / manifest), "lib")
        stem = library.get("name") or contract.crate.replace("-", "_")
        built_at = {path: _modified(path) for path in candidates if path.name.partition(".")[0] == stem}
        if not built_at:
            return []
        edited = self._last_edit(contract)
        newest = max(built_at.values())
        since = edited if newest >= edited else newest - ONE_BUILD_SECONDS
        current = [path for path in built_at if built_at[path] >= since]
        return self._read(sorted(current, key=lambda path: (path.parent.name == "debug", -built_at[path])), edited)

    def _read(self, paths: Iterable[Path], edited: float) -> list[Build]:
        builds: list[Build] = []
        for path in paths:
            name = self._places.name(path)
            try:
                if path not in self._loaded:
                    self._loaded[path] = load_wasm(path, self._cache)
                builds.append(Build(name, self._loaded[path], _modified(path) < edited))
            except BadWasm as error:
                if (problem := Problem("wasm", name, f"{name} {error}.")) not in self._graph.problems:
                    self._graph.problems.append(problem)
        return builds

    def _last_edit(self, contract: ContractNode) -> float:
        return max((_modified(os.path.join(self._places.root, path)) for path in self.sources(contract)), default=0)

    def _manifest(self, crate_id: str) -> str | None:
        crate = self._graph.nodes.get(crate_id)
        if crate is None or crate.path is None:
            return None
        return crate.path if crate.path.endswith("Cargo.toml") else posixpath.join(crate.path, "Cargo.toml")

    @cached_property
    def _imports(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = defaultdict(set)
        for edge in self._graph.edges:
            if isinstance(edge, ImportsEdge) and edge.file:
                found[edge.target].add(edge.file)
        return found

    @cached_property
    def _dependencies(self) -> dict[str, list[str]]:
        edges = (edge for edge in self._graph.edges if isinstance(edge, DependsOnEdge) and not edge.dev)
        return grouped((edge.source, edge.target) for edge in edges)

    @cached_property
    def _rust_files(self) -> dict[str, list[str]]:
        """By the manifest of the crate that holds them."""
        nodes = self._graph.nodes.values()
        tests = {node.path for node in nodes if isinstance(node, TestNode)}
        tests -= {
            node.path
            for node in nodes
            if isinstance(node, ContractNode | FunctionNode | TypeNode | ErrorNode | ModuleNode)
        }
        tests -= {routine.path for routine in self._graph.routines}
        found: dict[str, list[str]] = defaultdict(list)
        for path in self._places.files:
            if path.endswith(".rs") and path not in tests:
                manifests = (posixpath.join(folder, "Cargo.toml") for folder in ancestors(path))
                found[next((each for each in manifests if each in self._places.files), "")].append(path)
        return found


def _modified(path: str | Path) -> float:
    try:
        return os.stat(path).st_mtime
    except OSError:
        return 0


def fill_external(graph: Graph, contract: ContractNode, build: Build) -> None:
    """Gives a contract that is known only from `contractimport!` the functions in its Wasm."""
    wasm = build.wasm
    functions = wasm.interface["functions"]
    graph.nodes[contract.id] = replace(
        contract,
        summary=contract.summary or f"An external contract, known from {build.path} alone.",
        functions=[function["name"] for function in functions],
        interface=[function["signature"] for function in functions],
        wasm_hash=wasm.hash,
        toolchain=toolchain(wasm.meta),
    )
    for function in functions:
        node = graph.add(_function_node(contract, function, build.path))
        graph.edges.append(DefinesEdge(contract.id, node.id, provenance=node.provenance))


def _function_node(contract: ContractNode, function: Json, path: str) -> FunctionNode:
    return FunctionNode(
        f"function:{contract.id.removeprefix('contract:')}.{function['name']}",
        function["name"],
        summary=function.get("doc"),
        provenance=[Provenance("wasm", path)],
        contract=contract.id,
        params=convert(function["params"], list[NamedType]),
        returns=function.get("returns"),
        external=True,
        complete=False,
        upgrades=None,
        deploys=None,
        # An empty list would say that anyone may call it.
        authority=[AuthCheck(kind="unknown", who="not known", always=False, path=path, line=1)],
        auth_summary="Its Wasm does not say who must sign.",
    )
