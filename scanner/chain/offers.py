"""Contract ids seen in home-made JSON files and in unclaimed global aliases. They are offered, never assumed."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from ..model import ContractNode, Graph, Json, without_none
from ..workspace.toml import table
from .deployments import CONTRACT_ID, contract_named, is_contract_id
from .networks import PASSPHRASES, network_name
from .places import Places, read_config

_SKIPPED_FOLDERS = re.compile(r"(^|/)(test_snapshots|contract-ids|identity|\.stellar-memory)/")
_LABELS = ("name", "alias", "symbol", "code")
_FILLER_KEYS = ("id", "address", "contract", "contractid", "contract_id", "contractaddress")


def find_offers(places: Places, graph: Graph, known_ids: set[str]) -> list[Json]:
    """`{contractId, name, file, network?, contract?}`, those named like one of the project's contracts first."""
    seen: list[tuple[str, list[str], str]] = []
    for path in sorted(places.files, key=lambda path: (path.count("/"), path)):
        if path.endswith(".json") and not _SKIPPED_FOLDERS.search(path) and places.holds(places.root / path):
            seen += [(contract_id, keys, path) for contract_id, keys in _ids(_load(places.root / path), [])]
    for alias in places.user_files("contract-ids", ".json"):
        if contract_named(graph, alias.stem):
            ids = table(_load(alias), "ids").items()
            seen += [(each, [network_name(key), alias.stem], str(alias)) for key, each in ids if is_contract_id(each)]
    offers: dict[str, Json] = {}
    for contract_id, keys, file in seen:
        if contract_id not in known_ids and contract_id not in offers:
            offers[contract_id] = _offer(graph, contract_id, keys, file)
    return sorted(offers.values(), key=lambda offer: "contract" not in offer)


def _offer(graph: Graph, contract_id: str, keys: list[str], file: str) -> Json:
    name = next((key for key in reversed(keys) if key.lower() not in _FILLER_KEYS), Path(file).stem)
    words = re.findall(r"[a-z]+", " ".join([file, *keys]).lower())
    contract = contract_named(graph, name) or _ending_in(graph, name)
    return without_none(
        {
            "contractId": contract_id,
            "name": name,
            "file": file,
            "network": next((word for word in reversed(words) if word in PASSPHRASES), None),
            "contract": contract and contract.id.removeprefix("contract:"),
        }
    )


def _ending_in(graph: Graph, name: str) -> ContractNode | None:
    """`router` for `DexRouter`: a loose match, which the user must confirm."""
    fitting = [node for node in graph.of_kind(ContractNode) if name and node.title.lower().endswith(name.lower())]
    own = [node for node in fitting if node.is_own]
    return own[0] if len(own) == 1 else None


def _load(path: Path) -> object:
    try:
        text = read_config(path)
        return json.loads(text) if CONTRACT_ID.search(text) else None
    except (OSError, ValueError, RecursionError):
        return None


def _ids(value: object, keys: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each contract id, with the keys and labels that lead to it."""
    if len(keys) > 32:
        return
    if isinstance(value, dict):
        entries = cast(Json, value)
        labels = [entries[key] for key in ("network", *_LABELS) if isinstance(entries.get(key), str)]
        for key, inner in entries.items():
            yield from _ids(inner, [*keys, *labels, key])
    elif isinstance(value, list):
        for inner in cast(list[Any], value):
            yield from _ids(inner, [*keys, "id"])
    elif is_contract_id(value):
        yield str(value), keys
