"""A deployment as a node of the graph."""

from msgspec import convert

from ..model import ContractNode, DeployedInterface, DeploymentNode, ExternalRef, Json, Provenance
from .deployments import Deployment
from .verdict import Judgement
from .wasm import toolchain


def listed_node(deployment: Deployment, contract: ContractNode | None, observed: Json) -> DeploymentNode:
    """The facts that do not depend on local builds, and so are the same in every clone."""
    return DeploymentNode(
        deployment.id,
        deployment.title,
        summary=f"{contract.title if contract else 'A contract'} on {deployment.network}, at {deployment.contract_id}.",
        provenance=[Provenance("config", deployment.file)] if deployment.file else [],
        network=deployment.network,
        contract_id=deployment.contract_id,
        alias=deployment.alias,
        contract=contract.id if contract else None,
        origin=deployment.origin,
        on_chain_wasm_hash=observed.get("wasmHash"),
    )


def judged_node(
    deployment: Deployment, contract: ContractNode | None, observed: Json, judgement: Judgement
) -> DeploymentNode:
    """After a read that failed, the verdict is `not-checked`, however the last good read compares."""
    node = listed_node(deployment, contract, observed)
    verdict, drift, text = judgement.verdict, judgement.drift, judgement.text
    if contract is None and verdict == "no-local-build":
        text = "It is tied to no contract. Run `stellar-memory deployment add` with --contract or --wasm."
    if failure := observed.get("failure"):
        verdict, drift, text = "not-checked", "unknown", f"Not checked on {failure['at'][:10]}: {failure['reason']}."
    node.summary = f"{node.summary} Verdict: {verdict}."
    node.drift, node.verdict, node.verdict_text = drift, verdict, text
    node.last_verdict = judgement.verdict if failure and "status" in observed else None
    node.checked_at, node.meta = observed.get("at"), observed.get("meta")
    node.toolchain = toolchain(observed["meta"]) if "meta" in observed else None
    node.local_toolchain = toolchain(judgement.build.wasm.meta) if judgement.build else None
    node.interface_diff = judgement.differences
    node.external_ref = convert(observed["externalRef"], ExternalRef) if "externalRef" in observed else None
    node.interface = convert(observed["interface"], DeployedInterface) if "interface" in observed else None
    if (ledger := observed.get("ledger")) is not None:
        node.ledger = ledger
        node.ttl = {part: max(-1, end - ledger) for part, end in observed.get("liveUntil", {}).items()}
        node.provenance.append(Provenance("rpc", network=deployment.network, ledger=ledger))
    return node
