"""Keys with their lifetimes in days."""

from functools import partial

from ...scanner.model import ContractNode, StorageNode
from ..queries.authority import setters
from ..queries.statements import Fact
from ..queries.storage import TIERS, extension_text, extensions, is_extended, keys_of, ttl_text
from ..queries.wording import key_name, labelled, some
from ..snapshot import Snapshot
from .table import Cell, Column, Entry, Table, distinct, named


def _entries(snapshot: Snapshot, contract: ContractNode) -> list[Entry]:
    entries: list[Entry] = []
    for key in sorted(keys_of(snapshot, [contract]), key=lambda key: TIERS.index(key.durability)):
        name = Fact(labelled(f"`{key_name(key)}`", key), key.id, key.path, key.line)
        gist = some(map(ttl_text, extensions(snapshot, key)), 2) or _unextended(snapshot, key)
        entries.append(Entry(key.id, name, f"{key.durability}, {gist}", partial(_cells, snapshot, key)))
    return entries


def _unextended(snapshot: Snapshot, key: StorageNode) -> str:
    return "never extended" if is_extended(snapshot, key) is False else "not known"


def _cells(snapshot: Snapshot, key: StorageNode) -> list[Cell]:
    found = extensions(snapshot, key)
    lives = [Fact(extension_text(each)) for each in found] or [Fact(_unextended(snapshot, key))]
    extenders = (snapshot.nodes.get(id) for each in found for id in each.by)
    return [
        [Fact(key.durability)],
        [Fact(f"`{key.value_type}`")] if key.value_type else [],
        lives,
        distinct(named(each) for each in extenders if each),
        [named(each) for each in setters(snapshot, key)],
    ]


TABLE = Table(
    "lifetimes",
    "Lifetimes",
    "Key",
    (
        Column("Tier"),
        Column("Holds"),
        Column("Extended to"),
        Column("Extended by", inline=True, most=3),
        Column("Set by", inline=True),
    ),
    "Days count 5 seconds a ledger. The network sets a new entry's TTL, and the longest. When it runs out a temporary "
    "entry is gone, and any other is archived until restored. Instance keys live as long as their contract.",
    _entries,
)
