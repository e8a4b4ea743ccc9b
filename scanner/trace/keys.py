"""The graph's ids for the keys that a slot may have."""

from collections.abc import Iterable

from ..flow.normal import cases
from ..flow.terms import Slot, Term, make
from ..model import StorageNode
from ..soroban.keys import key_of, ledger_parts


class KeyIds:
    """The graph names a string key after a constant, which may be one that only another entry point uses."""

    def __init__(self, nodes: Iterable[StorageNode]) -> None:
        nodes = list(nodes)
        self._shared = {alias: node.id for node in nodes for alias in node.aliases}
        self._named = {
            (node.contract, node.durability, node.ledger_name, *(node.ledger_parts or ())): node.id
            for node in nodes
            if node.encoding in ("symbol", "string", "tuple")
        }

    def of(self, contract: str, slot: Slot) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self._id(contract, slot.tier, key) for key in cases(slot.key)))

    def _id(self, contract: str, tier: str, term: Term) -> str:
        key = key_of(make(Slot, tier, term), {})
        parts = ledger_parts(term, {}) if key.encoding == "tuple" else []
        named = self._named.get((f"contract:{contract}", tier, key.ledger_name, *parts))
        own = f"storage:{contract}.{tier}.{key.name}"
        return named if named and key.encoding != "variant" else self._shared.get(own, own)
