"""Changes to the tracked list of deployments."""

import os

from ...scanner.chain.deployments import contract_named, is_contract_id
from ...scanner.chain.networks import Networks, network_name
from ...scanner.chain.places import setting
from ...scanner.chain.versions import own_contracts
from ...scanner.chain.wasm import BadWasm, load_wasm
from ...scanner.model import Json, without_none
from ...store.errors import Failure, Misuse, NotFound, Refused
from ...store.lock import locked
from ..pipeline.chain.inventory import Inventory


def add(inventory: Inventory, contract_id: str, network: str, contract: str | None, wasm: str | None) -> Json:
    """Lists a deployment, or gives a listed one another contract or build."""
    if not is_contract_id(contract_id):  # it is not echoed: it might be a secret key
        raise Misuse("That is not a contract id: one is 56 characters, starts with C, and ends in a checksum.")
    networks = Networks(inventory.places, inventory.problems)
    passphrase = networks.passphrase(network) or (None if setting("NETWORK") else setting("NETWORK_PASSPHRASE"))
    if passphrase is None:
        known = ", ".join(networks.names())
        raise Misuse(f"No network is called `{network}`. Use one of {known}, or run `stellar network add`.")
    named = without_none(
        {"contract": contract and _contract(inventory, contract), "wasm": wasm and _wasm(inventory, wasm)}
    )
    with locked(inventory.project):
        same_contract = (
            each for each in inventory.deployments if (each.passphrase, each.contract_id) == (passphrase, contract_id)
        )
        listed = next(same_contract, None)
        entry: Json = {"network": network, "passphrase": passphrase, "contractId": contract_id}
        if listed:
            earlier = without_none({"alias": listed.alias, "contract": listed.contract, "wasm": listed.wasm})
            if listed.origin == "list" and earlier | named == earlier:
                raise Refused(f"{contract_id} on {listed.network} is listed already, in {listed.file}.")
            if listed.origin == "list" or network_name(passphrase) != passphrase:
                entry["network"] = listed.network  # its node keeps its id
            entry |= earlier
        elif not named and len(own := _contract_names(inventory)) == 1:
            named = {"contract": own[0]}
        inventory.stored.add(entry | named)
    return entry | named


def remove(inventory: Inventory, name: str, network: str | None) -> Json:
    """`name` is a contract id, an alias or a node id."""
    matches = [each for each in inventory.deployments if name in (each.contract_id, each.alias, each.id)]
    matches = [each for each in matches if network in (None, each.network)]
    if not matches:
        raise NotFound("No such deployment is known. `stellar-memory deployment list` shows those that are.")
    if len(matches) > 1:
        raise Misuse(f"That names {', '.join(each.id for each in matches)}. Give one of these, or --network.")
    found = matches[0]
    if found.origin != "list":
        place = found.file or f"your Stellar CLI alias `{found.alias}`"
        raise Refused(f"{found.title} comes from {place}, which stellar-memory does not edit. Remove it there.")
    entry = {"network": found.network, "contractId": found.contract_id}
    inventory.stored.remove(entry | {"file": found.file})
    return entry


def _contract_names(inventory: Inventory) -> list[str]:
    return sorted(each.removeprefix("contract:") for each in own_contracts(inventory.graph))


def _contract(inventory: Inventory, name: str) -> str:
    if contract := contract_named(inventory.graph, name):
        return contract.id.removeprefix("contract:")
    raise NotFound(
        f"No one contract is called `{name}`. The project has: {', '.join(_contract_names(inventory)) or 'none'}."
    )


def _wasm(inventory: Inventory, given: str) -> str:
    """From the project's root, or else from the current folder."""
    root = inventory.project.root
    path = root / given if os.path.exists(root / given) else root / os.path.abspath(given)
    if not os.path.exists(path):
        raise NotFound(f"{given} does not exist. Build it first, or leave --wasm out.")
    path = path.resolve()  # only now: a loop of links would raise
    if not inventory.places.holds(path):
        raise Misuse(f"{given} lies outside the project, and the list is shared with every clone. Copy it inside.")
    try:
        load_wasm(path, inventory.cache)
    except BadWasm as error:
        raise Failure(f"{given} {error}.") from error
    return inventory.places.name(path)
