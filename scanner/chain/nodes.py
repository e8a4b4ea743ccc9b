"""A deployment as a node of the graph: its verdict, its admin, and the contracts that its stored addresses lead to."""

from msgspec import convert
from msgspec.structs import replace

from ..model import (
    CallsEdge,
    ContractNode,
    DeployedInterface,
    DeploymentNode,
    Edge,
    ExternalRef,
    Graph,
    Json,
    Provenance,
    StorageNode,
    StoredAddress,
)
from .deployments import Deployment
from .verdict import Judgement
from .versions import Version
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


def add_addresses(
    deployment: DeploymentNode, source: Version | None, stored: list[Json], neighbours: dict[str, DeploymentNode]
) -> None:
    """`neighbours` holds the known deployments of the same network, by contract id."""
    for each in stored:
        key = source and _storage_node(source, each)
        address = StoredAddress(each["key"], each["address"], key.id if key else None)
        if other := neighbours.get(address.address):
            address.deployment, address.name = other.id, other.title
        deployment.addresses.append(address)
    if source and (admins := _admins(source, deployment.addresses)):
        deployment.admins = admins
        deployment.summary = f"{deployment.summary} {admins[0].key} was {admins[0].address} when read."


def confirm_calls(graph: Graph, deployments: list[DeploymentNode]) -> None:
    """A call is confirmed when the key that its address comes from holds a deployment of the contract it names."""
    holders: dict[tuple[str, str, str], set[str]] = {}
    for deployment in deployments:
        for each in deployment.addresses:
            if (key := graph.get(each.node, StorageNode)) and each.deployment and "." not in each.key:
                callee = graph.nodes[each.deployment].owner
                for spelling in (key.id, key.key):
                    holders.setdefault((deployment.owner, spelling, callee), set()).add(deployment.id)

    def confirmed(edge: Edge) -> Edge:
        if not isinstance(edge, CallsEdge) or edge.source not in graph.nodes:
            return edge
        caller = graph.nodes[edge.source].owner or edge.source
        where = holders.get((caller, edge.address_key or "", edge.target))
        return replace(edge, confirmed_on=sorted(where)) if where else edge

    if holders:
        graph.edges[:] = map(confirmed, graph.edges)


def _storage_node(source: Version, stored: Json) -> StorageNode | None:
    wanted = "instance", stored["encoding"], stored["ledgerName"]
    return next((key for key in source.keys if (key.durability, key.encoding, key.ledger_name) == wanted), None)


def _admins(source: Version, addresses: list[StoredAddress]) -> list[StoredAddress]:
    """Addresses under a key whose holder must sign for some function. A key's name is no evidence."""
    needed = [each for function in source.functions.values() for each in function.authority]
    needed = [each for each in needed if each.kind in ("stored", "role") and each.key]

    def signs(stored: StoredAddress) -> bool:
        field = stored.key.rpartition(".")[2] if "." in stored.key else ""
        return any(each.key == stored.node and field in each.who for each in needed)

    return [StoredAddress(each.key, each.address) for each in addresses if signs(each)]
