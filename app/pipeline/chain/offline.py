"""Adds imported Wasm, builds and deployments to a graph, offline."""

from msgspec import structs

from ....scanner.chain.builds import fill_external
from ....scanner.model import ContractNode, DeployedAsEdge, DeploymentNode, Edge
from .inventory import Inventory, record_builds


def add_shared(inventory: Inventory) -> None:
    """What is the same in every clone."""
    _fill_imports(inventory, tracked=True)
    for deployment in inventory.deployments:
        if deployment.shared:
            from ....scanner.chain.nodes import listed_node

            contract = inventory.named_contract(deployment)
            observed = inventory.stored.shared_observation(deployment.network, deployment.contract_id)
            node = inventory.graph.add(listed_node(deployment, contract, observed))
            inventory.graph.edges += _links(node)


def add_local(inventory: Inventory) -> None:
    """What depends on this machine: its builds, its user's aliases, and so every verdict."""
    graph = inventory.graph
    _fill_imports(inventory, tracked=False)
    inventory.builds.add_to_nodes()
    if any(contract.build for contract in graph.of_kind(ContractNode)):
        record_builds(inventory)
    if inventory.deployments:
        from .drift import judge_deployments

        judge_deployments(inventory)
        graph.edges[:] = [edge for edge in graph.edges if not isinstance(edge, DeployedAsEdge)]
        graph.edges += [edge for node in graph.of_kind(DeploymentNode) for edge in _links(node)]
    graph.problems += [problem for problem in inventory.problems if problem not in graph.problems]


def _fill_imports(inventory: Inventory, *, tracked: bool) -> None:
    for contract in inventory.graph.of_kind(ContractNode):
        path = contract.wasm_path
        if contract.external and path and (path in inventory.places.files) == tracked:
            if builds := inventory.builds.of(contract):
                fill_external(inventory.graph, contract, builds[0])
            elif not contract.summary:
                summary = f"An external contract. Its functions are not known, since {path} could not be read."
                inventory.graph.nodes[contract.id] = structs.replace(contract, summary=summary)


def _links(deployment: DeploymentNode) -> list[Edge]:
    contract = deployment.contract
    return [DeployedAsEdge(contract, deployment.id, provenance=deployment.provenance[:1])] if contract else []
