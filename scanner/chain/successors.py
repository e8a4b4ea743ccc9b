"""Tells a key that was renamed from one that was retired while another was added."""

from ..model import StorageNode
from .decoding import Reader, breaks
from .keys import same_entries, static_keys, value_type
from .versions import Upgrade


def successor(upgrade: Upgrade, was: StorageNode, fresh: list[StorageNode]) -> StorageNode | None:
    """Of the keys that are new, the one that does the job of `was`. A key that kept its name beats any other."""
    if named := [now for now in fresh if has_its_name(was, now)]:
        return max(named, key=lambda now: _likeness(upgrade, was, now))
    free = [now for now in fresh if not any(has_its_name(other, now) for other in static_keys(upgrade.old))]
    fitting = [now for now in free if _took_over(upgrade, was, now)]
    return max(fitting, key=lambda now: _likeness(upgrade, was, now), default=None)


def has_its_name(was: StorageNode, now: StorageNode) -> bool:
    def names(key: StorageNode) -> set[str]:
        on_ledger = [key.ledger_name] if key.encoding != "number" else []
        return {key.key.rpartition("::")[2], *on_ledger}

    return bool(names(was) & names(now))


def _took_over(upgrade: Upgrade, was: StorageNode, now: StorageNode) -> bool:
    """Whether the functions that used `was` use `now` instead, or enough of them do and the types are the same."""
    old, new = upgrade.old, upgrade.new
    readers, setters = old.readers(was) & new.functions.keys(), old.setters(was) & new.functions.keys()
    if readers and readers <= new.readers(now) and setters <= new.setters(now):
        retired = (key for key in static_keys(old) if not same_entries(old, key, new))
        displaced = {name for key in retired for name in old.setters(key)}  # several keys may have become one
        if new.setters(now) & old.functions.keys() <= displaced:
            return True
    same_types, overlap = _likeness(upgrade, was, now)
    if not readers and not setters:  # its functions were renamed too
        by_new_functions = not (new.readers(now) | new.setters(now)) & old.functions.keys()
        in_use = old.setters(was) and old.readers(was) and new.setters(now) and new.readers(now)
        return bool(same_types == 2 and by_new_functions and in_use) and was.durability == now.durability
    return same_types == 2 and overlap > 0 and (overlap >= 0.5 or not readers)


def _likeness(upgrade: Upgrade, was: StorageNode, now: StorageNode) -> tuple[int, float]:
    """How many of value and payload kept their type, and what share of the functions that use either use both."""
    old, new = upgrade.old, upgrade.new
    stored, read = value_type(old, was), value_type(new, now)
    is_known = (stored == read and stored.name != "?") or bool(stored.definition and read.definition)
    same_value = is_known and not breaks(stored, read, Reader(new.sdk), "")
    kept = old.functions.keys() & new.functions.keys()
    before, after = (old.readers(was) | old.setters(was)) & kept, (new.readers(now) | new.setters(now)) & kept
    same_payload = was.payload_types == now.payload_types
    return same_value + same_payload, len(before & after) / (len(before | after) or 1)
