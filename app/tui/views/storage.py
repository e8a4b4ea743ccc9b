"""Each contract's storage keys, with their tiers."""

from ....scanner.model import StorageNode
from ....store.queries.lookup import find_contracts
from ....store.queries.wording import key_name
from ....store.text import plural
from ....widgets.panes import Row
from ....widgets.text import GOOD, MUTED, PLAIN, STRONG, WARN, Span
from ..model import Model
from .view import View, before_first_scan, marks, warnings_by_node


def keys_by_contract(model: Model) -> dict[str, list[StorageNode]]:
    groups: dict[str, list[StorageNode]] = {contract.id: [] for contract in find_contracts(model.snapshot, None)}
    for key in sorted(model.snapshot.of_kind(StorageNode), key=lambda key: key.id):
        groups.setdefault(key.contract, []).append(key)
    return {owner: keys for owner, keys in groups.items() if keys}


def tier(key: StorageNode) -> Span:
    """Only a temporary key can be lost."""
    name = key.durability
    return name, WARN if name == "temporary" else MUTED


def _rows(model: Model) -> list[Row]:
    warnings, rows = warnings_by_node(model), list[Row]()
    held = {each.node_id for each in model.snapshot.invariants if each.state == "holds"}
    for owner, keys in keys_by_contract(model).items():
        group, warned = f"keys:{owner}", sum(warnings[key.id] for key in keys)
        rows.append(
            Row(group, ((model.names.of_id(owner), STRONG),), (*marks(warned), (plural(len(keys), "key"), MUTED)))
        )
        for key in keys:
            aside = *marks(warnings[key.id], key), *[("invariant", GOOD)] * (key.id in held), tier(key)
            rows.append(Row(key.id, ((model.names.of(key, key), PLAIN),), aside, group, key_name(key)))
    return rows


def _empty(model: Model) -> str:
    return before_first_scan(model) or (
        "No entry point was seen to use storage.\n\nWrite to env.storage() and save: the key appears here."
    )


VIEW = View("storage", "Storage", _rows, lambda model: len(model.snapshot.of_kind(StorageNode)), _empty)
