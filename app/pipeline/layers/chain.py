"""Imported Wasm, local builds, deployments and what the chain said of them."""

from dataclasses import replace

from ....scanner.chain.places import ENVIRONMENT
from ....scanner.model import Graph
from ....store.vault.config import DEFAULT_NETWORKS
from ..chain.inventory import Inventory
from ..chain.offline import add_local, add_shared
from . import Scan

ORDER = 20


def online(scan: Scan) -> None:
    from ..chain.online import read_chain

    inventory = _inventory(
        scan, replace(scan.graph, problems=[])
    )  # those of this machine's builds stay out of the vault
    chosen = scan.networks_named or sorted(scan.networks) != sorted(DEFAULT_NETWORKS)
    for line in read_chain(inventory, scan.networks if chosen else None):
        scan.tell(line)


def shared(scan: Scan) -> None:
    inventory = _inventory(scan, scan.graph)
    if scan.writing:
        inventory.stored.take_over()
    add_shared(inventory)


def local(scan: Scan) -> None:
    for name in ENVIRONMENT:
        scan.watch_env(name)
    add_local(_inventory(scan, scan.graph))


def _inventory(scan: Scan, graph: Graph) -> Inventory:
    return Inventory(scan.project, graph, scan.tree.stamps, scan.watch, scan.legacy)
