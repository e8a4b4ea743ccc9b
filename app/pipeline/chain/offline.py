"""Adds imported Wasm, builds and deployments to a graph, offline."""

from dataclasses import replace

from ....scanner.chain.imports import fill_external
from ....scanner.model import Edge, Node
from .inventory import Inventory


def add_shared(inventory: Inventory) -> None:
    """What is the same in every clone."""
    _fill_imports(inventory, tracked=True)
    for deployment in inventory.deployments:
        if deployment.shared:
            from ....scanner.chain.nodes import listed_node

            contract = inventory.named_contract(deployment)
            seen = inventory.stored.shared_observation(deployment.network, deployment.contract_id)
            node = inventory.graph.add(listed_node(deployment, contract, seen))
            inventory.graph.edges += _links(node)


def add_local(inventory: Inventory) -> None:
    """What depends on this machine: its builds, its user's aliases, and so every verdict."""
    graph = inventory.graph
    _fill_imports(inventory, tracked=False)
    inventory.builds.show()
    if any("build" in contract.data for contract in graph.of_kind("contract")):
        from .provenance import record_builds

        record_builds(inventory)
    if inventory.deployments:
        from .drift import judge_deployments

        judge_deployments(inventory)
        graph.edges[:] = [edge for edge in graph.edges if edge.kind != "deployed_as"]
        graph.edges += [edge for node in graph.of_kind("deployment") for edge in _links(node)]
    graph.problems += [problem for problem in inventory.problems if problem not in graph.problems]


def _fill_imports(inventory: Inventory, *, tracked: bool) -> None:
    for contract in inventory.graph.of_kind("contract"):
        path = contract.data.get("wasmPath")
        if contract.data.get("external") and path and (path in inventory.places.files) == tracked:
            if builds := inventory.builds.of(contract):
                fill_external(inventory.graph, contract, builds[0])
            elif not contract.summary:
                summary = f"An external contract. Its functions are not known, since {path} could not be read."
                inventory.graph.nodes[contract.id] = replace(contract, summary=summary)


def _links(deployment: Node) -> list[Edge]:
    contract = deployment.data.get("contract")
    return [Edge(contract, deployment.id, "deployed_as", provenance=deployment.provenance[:1])] if contract else []
