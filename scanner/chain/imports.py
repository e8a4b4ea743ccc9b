"""Gives a contract known only from `contractimport!` its true functions."""

from msgspec import convert
from msgspec.structs import replace

from ..model import (
    AuthCheck,
    ContractNode,
    DefinesEdge,
    FunctionNode,
    Graph,
    Json,
    NamedType,
    Provenance,
)
from .builds import Build
from .wasm import toolchain


def fill_external(graph: Graph, contract: ContractNode, build: Build) -> None:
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
        # An empty list would say that anyone may call it.
        authority=[AuthCheck(kind="unknown", who="not known", always=False, path=path, line=1)],
        auth_summary="Its Wasm does not say who must sign.",
    )
