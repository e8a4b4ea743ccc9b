"""The graph's ids for the keys that a slot may have."""

from ..behaviour import Behaviour
from ..flow.normal import cases
from ..flow.terms import Const, Items, Record, Slot, Tagged, Term
from ..rust.items import Struct, Variant


def key_ids(contract: str, slot: Slot, entry: Behaviour) -> tuple[str, ...]:
    return tuple(f"storage:{contract}.{slot.tier}.{_name(key, entry)}" for key in cases(slot.key))


def _name(key: Term, entry: Behaviour) -> str:
    if isinstance(key, Tagged) and isinstance(key.tag, Variant):
        return f"{key.tag.enum.name}::{key.tag.name}"
    if isinstance(key, Const):
        return key.name or key.value if isinstance(key.value, str) else str(key.value)
    if (kind := entry.type_of(key)) and isinstance(kind.head, Struct):
        return kind.name
    if isinstance(key, Items) or (isinstance(key, Record) and not key.base):
        parts = ["_" if (name := _name(part, entry)).startswith("<") else name for part in key.parts()]
        if set(parts) - {"_"}:
            return f"({', '.join(parts)})"
    return f"<{kind or 'unknown'}>"
