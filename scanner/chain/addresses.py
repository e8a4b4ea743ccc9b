"""What the addresses in a deployment's instance storage say: who its admin is, and whom it really calls."""

from msgspec.structs import replace

from ..model import CallsEdge, DeploymentNode, Edge, Graph, Json, StorageNode, StoredAddress
from .versions import Version


def show_addresses(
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
    for key in source.keys:
        if (key.durability, key.encoding, key.ledger_name) == wanted:
            return key
    return None


def _admins(source: Version, addresses: list[StoredAddress]) -> list[StoredAddress]:
    """Addresses under a key whose holder must sign for some function. A key's name is no evidence."""
    needed = [each for function in source.functions.values() for each in function.authority]
    needed = [each for each in needed if each.kind in ("stored", "role") and each.key]

    def signs(stored: StoredAddress) -> bool:
        field = stored.key.rpartition(".")[2] if "." in stored.key else ""
        return any(each.key == stored.node and field in each.who for each in needed)

    return [StoredAddress(each.key, each.address) for each in addresses if signs(each)]
