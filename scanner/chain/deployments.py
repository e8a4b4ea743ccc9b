"""Finds a project's deployments, and the contract that each one is of."""

import base64
import binascii
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeGuard

from ..model import ContractNode, Graph, Json, Problem, ProjectNode
from ..workspace.toml import table
from .networks import PASSPHRASES, Networks, network_name
from .places import Places, read_config

CONTRACT_ID = re.compile(r"C[A-D][A-Z2-7]{54}")
GLOBAL_ALIAS = "global-alias"
_NAMES_OF_MANY_PROJECTS = ("token", "contract", "native", "")


@dataclass(frozen=True, slots=True)
class Deployment:
    network: str
    passphrase: str
    contract_id: str
    origin: str  # list, alias, scaffold or global-alias
    file: str | None = None  # where the project names it
    shared: bool = False  # whether every clone knows of it
    alias: str | None = None
    contract: str | None = None
    wasm: str | None = None

    @property
    def id(self) -> str:
        return f"deployment:{self.network}.{self.contract_id}"

    @property
    def title(self) -> str:
        return f"{self.alias or self.contract or self.contract_id[:8]} @ {self.network}"


def is_contract_id(text: object) -> TypeGuard[str]:
    """A strkey: a version byte, 32 bytes, and a CRC-16 of both."""
    if not isinstance(text, str) or not CONTRACT_ID.fullmatch(text):
        return False
    raw = base64.b32decode(text)
    return binascii.crc_hqx(raw[:-2], 0).to_bytes(2, "little") == raw[-2:]


def find_deployments(listed: list[Json], places: Places, graph: Graph, problems: list[Problem]) -> list[Deployment]:
    """Each once. Where two places name one deployment, the tracked one and then the more deliberate one wins."""
    found = list(_from_list(listed, problems))
    for path in places.config_files("contract-ids", ".json"):
        name = places.name(path)
        found += [replace(each, file=name, shared=name in places.files) for each in _aliases(path, name, problems)]
    found += [replace(each, shared=each.file in places.files) for each in _from_scaffold(places, problems)]
    for path in places.user_files("contract-ids", ".json"):
        if _alphanumeric(path.stem) not in _NAMES_OF_MANY_PROJECTS and contract_named(graph, path.stem, external=False):
            newer = [replace(each, origin=GLOBAL_ALIAS) for each in _aliases(path, str(path), problems)]
            problems += _stale_aliases(found, newer)
            found += newer
    unique: dict[tuple[str, str], Deployment] = {}
    for each in sorted(found, key=lambda each: not each.shared):
        first = unique.setdefault((each.passphrase, each.contract_id), each)
        if first.alias is None and first.shared == each.shared:
            unique[each.passphrase, each.contract_id] = replace(first, alias=each.alias)
    return sorted(unique.values(), key=lambda each: each.id)


def _stale_aliases(known: list[Deployment], newer: list[Deployment]) -> Iterator[Problem]:
    """The Stellar CLI no longer keeps a repository's aliases up to date, so one may name a replaced deployment."""
    ids = {(each.alias, each.passphrase): each.contract_id for each in newer}
    for each in known:
        now = ids.get((each.alias, each.passphrase), each.contract_id)
        if each.origin == "alias" and each.file and now != each.contract_id:
            message = (
                f"{each.file} may be stale: the Stellar CLI no longer reads it, and your own alias `{each.alias}` is "
                f"{now} on {each.network}. Delete it once `stellar-memory deployment add` has the right one."
            )
            yield Problem("config", each.file, message)


def contract_named(graph: Graph, name: str, *, external: bool = True) -> ContractNode | None:
    """The one contract that goes by `name`: as its struct or its crate, with or without the usual affixes."""
    if exact := graph.get(f"contract:{name.removeprefix('contract:')}", ContractNode):
        return exact if external or not exact.external else None
    contracts = [node for node in graph.of_kind(ContractNode) if not node.test_only]
    contracts = [node for node in contracts if external or not node.external]
    projects = [_alphanumeric(node.title) for node in graph.of_kind(ProjectNode)]
    wanted = _alphanumeric(name)
    for spell in (_alphanumeric, _without_affixes):
        names = {spell(wanted), *(spell(wanted.removeprefix(project)) for project in projects)} - {""}
        named = [node for node in contracts if names & {spell(node.title), spell(node.crate)}]
        if named:
            return named[0] if len(named) == 1 else None
    return None


def _alphanumeric(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())


def _without_affixes(name: str) -> str:
    return _alphanumeric(name).removeprefix("soroban").removesuffix("contract")


def _from_list(listed: Iterable[Json], problems: list[Problem]) -> Iterator[Deployment]:
    for entry in listed:
        file, network = entry["file"], entry["network"]
        if not is_contract_id(entry["contractId"]):
            problems.append(Problem("config", file, f"{file} holds no valid contract id. Mend or delete it."))
            continue
        passphrase = str(entry.get("passphrase") or PASSPHRASES.get(network, network))
        named = entry.get("alias"), entry.get("contract"), entry.get("wasm")
        yield Deployment(network, passphrase, entry["contractId"], "list", file, True, *named)


def _aliases(path: Path, name: str, problems: list[Problem]) -> list[Deployment]:
    try:
        ids = table(json.loads(read_config(path)), "ids")
    except (OSError, ValueError, RecursionError):
        ids = None
    if ids is None or not all(map(is_contract_id, ids.values())):
        message = f"{name} is not an alias file of valid contract ids. Make it again with `stellar contract alias add`."
        problems.append(Problem("config", name, message))
    return [
        Deployment(network_name(passphrase), passphrase, contract_id, "alias", alias=path.stem)
        for passphrase, contract_id in (ids or {}).items()
        if is_contract_id(contract_id)
    ]


def _from_scaffold(places: Places, problems: list[Problem]) -> Iterator[Deployment]:
    networks = Networks(places, problems, of_user=False)
    for file, name, environment in networks.environments:
        network, contracts = table(environment, "network"), table(environment, "contracts")
        named = str(network.get("name", name))
        passphrase = str(network.get("network-passphrase") or networks.passphrase(named) or named)
        for alias in contracts:
            contract_id = table(contracts, alias).get("id")
            if is_contract_id(contract_id):
                yield Deployment(network_name(passphrase), passphrase, contract_id, "scaffold", file, alias=alias)
            elif contract_id:
                message = f"{file}: the id of {name}.contracts.{alias} is not a valid contract id. Mend it."
                problems.append(Problem("config", file, message))
