"""Storage keys as the ledger sees them: which key of the new code reaches which old entries."""

import re

from ..model import StorageNode
from .decoding import Reader, breaks, members
from .shapes import Type, parse, source_scope
from .versions import Upgrade, Version

_PLAIN = r"(Address|[ui]\d+|BytesN<\d+>)"
_BARE = re.compile(rf"<({_PLAIN}|\({_PLAIN}(, {_PLAIN})*\))>")


def static_keys(version: Version) -> list[StorageNode]:
    """Those whose form the source fixes. Bare addresses and numbers are such keys; a computed symbol is not."""
    bare = (key for key in version.keys if key.encoding == "dynamic")
    plain = {key.id for key in bare if _BARE.fullmatch(key.ledger_name)}
    return [key for key in version.keys if key.encoding != "dynamic" or key.id in plain]


def key_changes(old: Version, was: StorageNode, new: Version, now: StorageNode) -> list[str]:
    """Why `now` does not reach the entries of `was`; empty if it does, as far as can be told."""
    changes: list[str] = []
    if was.durability != now.durability:
        changes.append(f"it moved from {was.durability} to {now.durability} storage")
    if _name(old, was) != _name(new, now):
        changes.append(f"it was {_spelt(old, was)} and is now {_spelt(new, now)}")
    else:
        reader = Reader(is_key=True)
        changes += [each.text for each in breaks(_payload(old, was), _payload(new, now), reader, "its payload")]
        for before, after in zip(was.number_types, now.number_types, strict=False):
            if before != after and "?" not in (before, after):
                changes.append(f"its number was a `{before}` and is now a `{after}`")
    return changes


def same_entries(old: Version, was: StorageNode, new: Version) -> list[StorageNode]:
    """The keys of `new` that reach the entries of `was`."""
    place = was.durability, _name(old, was)
    alike = [now for now in static_keys(new) if (now.durability, _name(new, now)) == place]
    reaching = [now for now in alike if not key_changes(old, was, new, now)]
    return [now for now in reaching if _local_id(now) == _local_id(was)] or reaching


def namesake(upgrade: Upgrade, was: StorageNode) -> StorageNode | None:
    """The key that the new source spells as the old source spelt `was`."""
    return next((now for now in static_keys(upgrade.new) if _local_id(now) == _local_id(was)), None)


def collide(version: Version, one: StorageNode, other: StorageNode) -> bool:
    """Only when every part is known to be the same."""
    if one.durability != other.durability or _name(version, one) != _name(version, other):
        return False
    if one.number_types != other.number_types:
        return False
    if _name(version, one)[0] == "struct":
        fields, others = (_fields(_payload(version, key)) for key in (one, other))
        return bool(fields) and fields == others
    payload = _payload(version, one)
    return payload == _payload(version, other) and "?" not in str(payload)


def value_type(version: Version, key: StorageNode, spelling: str | None = None) -> Type:
    return parse(spelling or key.value_type, source_scope(version.graph, key))


def _local_id(key: StorageNode) -> tuple[str, str]:
    return key.durability, key.key


def _name(version: Version, key: StorageNode) -> tuple[str, str]:
    encoding = key.encoding
    if _is_a_bare_tuple(version, key):
        return "tuple", ""
    if encoding == "struct":  # a type's own name is never stored
        return encoding, ""
    if key.ledger_parts:
        first, *rest = parts = key.ledger_parts
        if first.startswith("symbol:") and set(rest) <= {"_"}:  # just how a named variant is encoded
            return "variant", first.removeprefix("symbol:")
        return encoding, f"({', '.join(parts)})"
    return encoding, key.ledger_name


def _is_a_bare_tuple(version: Version, key: StorageNode) -> bool:
    """A tuple struct is encoded as the tuple of its members."""
    if key.encoding != "struct":
        return key.ledger_name.startswith("<(")
    definition = parse(key.key_type, source_scope(version.graph, key)).definition
    return definition is not None and definition.declared.shape == "tuple"


def _spelt(version: Version, key: StorageNode) -> str:
    encoding, name = _name(version, key)
    if encoding == "dynamic":
        return f"a bare `{name[1:-1]}`"
    return f"the {encoding} `{name}`" if name else f"a {encoding}"


def _fields(struct: Type) -> dict[str, str]:
    return {each.name: each.type for each in struct.definition.declared.fields or ()} if struct.definition else {}


def _payload(version: Version, key: StorageNode) -> Type:
    scope = source_scope(version.graph, key)
    if key.encoding == "struct":
        struct = parse(key.key_type, scope)
        return Type("tuple", tuple(members(struct))) if _is_a_bare_tuple(version, key) else struct
    return Type("tuple", tuple(parse(each, scope) for each in key.payload_types))
