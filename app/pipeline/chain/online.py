"""Reads the chain, and keeps what it saw."""

from collections.abc import Collection, Iterator

from ....scanner.chain.deployments import Deployment
from ....scanner.chain.networks import Networks
from ....scanner.model import without_none
from ....store.text import now, plural
from .inventory import Inventory, record_builds


def read_chain(inventory: Inventory, only: Collection[str] | None = None) -> Iterator[str]:
    """Yields a line about each network. `only` names networks; with no deployment there, nothing is contacted."""
    networks = Networks(inventory.places, inventory.problems)
    passphrases = {networks.passphrase(name) for name in only or ()}
    by_network: dict[tuple[str, str], list[Deployment]] = {}
    for each in inventory.deployments:
        if not only or each.network in only or each.passphrase in passphrases:
            by_network.setdefault((each.network, each.passphrase), []).append(each)
    if skipped := {each.network for each in inventory.deployments} - {name for name, _ in by_network}:
        yield f"Not read: {', '.join(sorted(skipped))}. Name a network with --network, or in config.toml."
    if not by_network:
        return

    from ....scanner.chain.observe import observe
    from ....scanner.chain.rpc import ChainError, Timeouts

    record_builds(inventory)
    commits = inventory.stored.built_commits()
    for (name, passphrase), deployments in by_network.items():
        try:
            found = observe(networks.server(name, passphrase), [each.contract_id for each in deployments], Timeouts())
        except ChainError as error:
            for each in deployments:
                failed = inventory.observation(each) | {"failure": {"at": now(), "reason": str(error)}}
                inventory.stored.record(name, each.contract_id, failed, shared=False)
            yield f"{name} was not checked: {error}."
            continue
        for each in deployments:
            observed, before = found[each.contract_id], inventory.stored.shared_observation(name, each.contract_id)
            known = before.get("commit") if before.get("wasmHash") == observed.get("wasmHash") else None
            observed |= without_none({"at": now(), "commit": known or commits.get(observed.get("wasmHash", ""))})
            inventory.stored.record(name, each.contract_id, observed, shared=each.shared)
        yield f"Read {plural(len(deployments), 'deployment')} on {name}."
