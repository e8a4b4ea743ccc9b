"""The storage layout: each key, who touches it, and what becomes of it when its time runs out."""

from ...base.dates import ledgers_as_time
from ...scanner.model import ContractNode, Extension, Json, ReadsEdge, StorageNode, TypeNode, WritesEdge, without_none
from ..snapshot import Snapshot
from .links import ends, links_to, touched
from .wording import key_name, place

TIERS = ("instance", "persistent", "temporary")
_EXTENDED = {
    True: "Its TTL is extended",
    False: "No TTL extension was seen",
    None: "No TTL extension was seen, but some code was not seen through",
}


def keys_of(snapshot: Snapshot, contracts: list[ContractNode]) -> list[StorageNode]:
    keys = (key for contract in contracts for key in sorted(touched(snapshot, [contract], StorageNode), key=_by_tier))
    return list({key.id: key for key in keys}.values())


def _by_tier(key: StorageNode) -> tuple[str, str]:
    return key.durability, key.title


def type_held(snapshot: Snapshot, key: StorageNode) -> TypeNode | None:
    """That of its value, where it is one of the project's."""
    return snapshot.get(key.types.get(key.value_type or ""), TypeNode)


def is_extended(snapshot: Snapshot, key: StorageNode) -> bool | None:
    """None if unseen code may extend it. Instance keys share one entry, which lives as long as the contract's."""
    contract = snapshot.get(key.contract, ContractNode)
    with_instance = key.durability == "instance" and contract and contract.extends_instance
    return True if with_instance else key.has_ttl_extension


def extensions(snapshot: Snapshot, key: StorageNode) -> list[Extension]:
    contract = snapshot.get(key.contract, ContractNode)
    return contract.extensions if contract and key.durability == "instance" else key.extensions


def ttl_text(extension: Extension) -> str:
    return "an unknown TTL" if extension.to is None else ledgers_as_time(extension.to)


def extension_text(extension: Extension) -> str:
    """Such as "31 days, once down to 30 days"."""
    to, below = extension.to, extension.below
    when = "" if below is None or below == to else f", once down to {ledgers_as_time(below)}"
    return ttl_text(extension) + (", in limited steps" if extension.limited else when)


def lifetime(snapshot: Snapshot, key: StorageNode) -> str:
    tier = key.durability
    seen = _EXTENDED[is_extended(snapshot, key)]
    if found := extensions(snapshot, key):
        seen += f" to {'; or to '.join(map(extension_text, found))}"
    if tier == "temporary":
        return f"{seen}. Once it expires it is gone, and reads as absent"
    archived = "The instance is archived" if tier == "instance" else "It is archived"
    return f"{seen}. {archived} when that runs out: a restore costs a fee, and nothing is lost"


def key_row(snapshot: Snapshot, key: StorageNode) -> Json:
    extended, tier = is_extended(snapshot, key), key.durability
    row = without_none(
        {
            "id": key.id,
            "key": key_name(key),
            "durability": tier,
            "value_type": key.value_type,
            "extended_to": [*map(extension_text, extensions(snapshot, key))] or None,
            "can_be_lost": tier == "temporary",
            "source": place(key.path, key.line),
            "read_by": [function.title for function in ends(links_to(snapshot, key.id, ReadsEdge))],
            "written_by": [function.title for function in ends(links_to(snapshot, key.id, WritesEdge))],
            "complete": None if key.complete else False,
        }
    )
    # A released meaning: "is left to be archived".
    can_expire = tier == "persistent" and (None if extended is None else not extended)
    return {**row, "ttl_extended": extended, "can_expire": can_expire}
