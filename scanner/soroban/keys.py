"""One name for a storage key, however the source spells it."""

from collections.abc import Mapping
from typing import NamedTuple

from ..flow.terms import Const, Items, Load, Record, Reply, Slot, Tagged, Term, is_a, remembered
from ..rust.items import Struct, Variant
from ..rust.types import NUMBERS, Type, member_types


class Key(NamedTuple):
    tier: str
    name: str  # `DataKey::Balance`, a constant's name, or a literal
    ledger_name: str
    encoding: str

    @property
    def short(self) -> str:
        return self.name if self.encoding == "tuple" else self.name.rpartition("::")[2]

    @property
    def is_dynamic(self) -> bool:
        return self.encoding == "dynamic"


def key_of(slot: Slot, constant_names: Mapping[object, str]) -> Key:
    return Key(slot.tier, *_named(slot.key, constant_names))


def _named(key: Term, constant_names: Mapping[object, str]) -> tuple[str, str, str]:
    if isinstance(key, Tagged) and isinstance(key.tag, Variant):
        variant, enum = key.tag, key.tag.enum
        name = f"{enum.name}::{variant.name}"
        if variant.is_a_number:
            return name, str(variant.code if variant.number is None else variant.number), "number"
        return name, variant.name, "variant"
    if isinstance(key, Const):
        if not isinstance(key.value, str):
            return str(key.value), str(key.value), "number"
        name = constant_names.get(key.value, key.value)
        return name, key.value, "symbol" if key.type and key.type.head == "Symbol" else "string"
    if key.type and isinstance(key.type.head, Struct):
        return key.type.name, key.type.name, "struct"
    if (isinstance(key, Record) and not key.base) or isinstance(key, Items):
        parts = [_named(part, constant_names) for part in key.parts()]
        if fixed := [part for part in parts if part[2] != "dynamic"]:
            return f"({', '.join(part[0] if part in fixed else '_' for part in parts)})", fixed[0][1], "tuple"
    return f"<{key.type or 'unknown'}>", f"<{key.type or 'unknown'}>", "dynamic"


def ledger_parts(key: Term, constant_names: Mapping[object, str]) -> list[str]:
    """The members of a tuple key: `encoding:ledger name`, or `_` for one that is chosen at run time."""
    parts = [_named(part, constant_names) for part in key.parts()]
    return ["_" if encoding == "dynamic" else f"{encoding}:{name}" for _, name, encoding in parts]


def number_types(key: Term) -> list[str]:
    """Of the fixed numbers that a key is or holds: 7 as a `u32` and as a `u64` are different keys."""
    encoding = _named(key, {})[2]
    if encoding != "number":
        return [each for part in key.parts() for each in number_types(part)] if encoding == "tuple" else []
    if isinstance(key, Tagged):
        return [str(key.type) if is_a(key, *NUMBERS) else "u32"]
    return [str(key.type or "?")]


def payload_types(key: Term) -> list[Type | None]:
    if isinstance(key, Tagged) and isinstance(key.tag, Variant):
        return list(member_types(key.tag).values())
    is_tuple = isinstance(key, Items) or (isinstance(key, Record) and key.type is not None and key.type.head == "()")
    return [part.type for part in key.parts() if not isinstance(part, Const)] if is_tuple else []


def may_be_spelt_alike(one: Slot, other: Slot) -> bool:
    """Keys that are built at run time are different entries if the fixed text in them, such as a prefix, differs."""
    first, second = _texts_in(one.key), _texts_in(other.key)
    return first <= second or second <= first


@remembered
def _texts_in(key: Term) -> frozenset[object]:
    if isinstance(key, Const):
        return frozenset([key.value] if isinstance(key.value, str) else ())
    is_built = not isinstance(key, Slot | Load | Reply)
    return frozenset[object]().union(*map(_texts_in, key.parts() if is_built else ()))
