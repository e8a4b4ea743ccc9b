"""Judges every deployment's last observation against the current builds and source."""

from dataclasses import replace

from msgspec import structs

from ....scanner.chain.nodes import add_addresses, confirm_calls, judged_node
from ....scanner.chain.projection import as_deployed
from ....scanner.chain.subjects import Compared, Deployed
from ....scanner.chain.verdict import judge
from ....scanner.chain.versions import Index, Version
from ....scanner.model import ContractNode, DeploymentNode, ErrorNode, Graph, Json
from ....scanner.rules.abi import deployed_errors
from ....scanner.rules.catalog import run
from ..baseline import add_baseline_findings
from .inventory import Inventory


def judge_deployments(inventory: Inventory) -> None:
    graph = inventory.graph
    built_commits = inventory.stored.built_commits()
    judged: list[tuple[DeploymentNode, Json]] = []
    for deployment in inventory.deployments:
        seen = inventory.observation(deployment)
        contract = inventory.contract(deployment, seen)
        if inventory.is_foreign(deployment, contract, seen):
            continue
        judgement = judge(seen, inventory.builds_of(deployment, contract))
        node = graph.nodes[deployment.id] = judged_node(deployment, contract, seen, judgement)
        if commit := seen.get("commit") or built_commits.get(seen.get("wasmHash", "")):
            node.baseline = commit
        path, line = (contract.path, contract.line) if contract else (None, None)  # a deployment has no place itself
        findings = run(Compared(node, judgement), "drift")
        graph.findings += [replace(finding, path=path, line=line) for finding in findings]
        judged.append((node, seen))
    index = Index(graph)
    neighbours: dict[str, dict[str, DeploymentNode]] = {}
    for node, _ in judged:
        neighbours.setdefault(node.network, {})[node.contract_id] = node
    for node, seen in judged:
        contract = graph.get(node.contract, ContractNode)
        source = Version(index, contract) if contract and not contract.external else None
        add_addresses(node, source, seen.get("addresses", []), neighbours[node.network])
        if source and "interface" in seen:
            source = as_deployed(source, seen["interface"])
            _mark_errors(graph, source, node, seen["interface"])
            graph.findings += run(Deployed(source, node, seen["interface"]), "abi")
    nodes = [node for node, _ in judged]
    confirm_calls(graph, nodes)
    add_baseline_findings(inventory.project, graph, nodes)


def _mark_errors(graph: Graph, source: Version, deployment: DeploymentNode, interface: Json) -> None:
    for built, told in deployed_errors.mismatches(source, interface):
        if (error := graph.get(built.id, ErrorNode)) and error.deployed_check != "differs":
            check, mismatch = ("differs", f"{deployment.title}: {told}") if told else ("matches", None)
            graph.nodes[error.id] = structs.replace(error, deployed_check=check, deployed_mismatch=mismatch)
