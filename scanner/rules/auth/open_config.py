"""An argument lands in state that everyone shares."""

from collections.abc import Iterator

from ...effects.effects import Access
from ...effects.trace import Seen
from ...effects.values import Record
from ...model import Rule
from .stranger import Harm, Stranger

RULE = Rule(
    "open-config",
    "auth",
    "warn",
    "Anyone can overwrite shared state",
    "An argument is written to a key that belongs to no one address, with no gate. Totals that follow a user's own "
    "deposit, and entries that are only ever created, are not reported.",
    "Load the administrator from storage and call `require_auth()` on it before the write.",
)


def harms(stranger: Stranger) -> Iterator[Harm]:
    exposed = [write for write in stranger.writes if _is_exposed(stranger, write)]
    exposed.sort(key=lambda write: stranger.entry.key(write) not in stranger.gates.role_keys)
    return (Harm(RULE, write, f"set `{stranger.entry.key(write).short}`") for write in exposed)


def _is_exposed(stranger: Stranger, write: Seen[Access]) -> bool:
    stored, value = write.effect.entry, write.effect.value
    if value is None or stranger.owners(stored) or not stranger.chooses(value):
        return False
    is_role = stranger.entry.key(write) in stranger.gates.role_keys and not stored.key.taint
    if stranger.has_a_stake(write):
        return not stranger.is_paid(write) and (
            (is_role and _appoints(stranger, write)) or _is_a_setting(stranger, write)
        )
    is_reserved = stranger.is_guarded_elsewhere(write) and not stranger.actors(write)
    if stranger.creates(write):
        return is_reserved and stranger.entry.key(write) not in stranger.gates.role_keys
    if stranger.is_vetted(write) or _is_won(stranger, write):
        return False
    dictated = stranger.dictated(write)
    if _appoints(stranger, write) or any(each not in stranger.actors(write) for each in dictated):
        return True
    is_reported = stranger.asks_others(write) or value.taint & stranger.universe.replies
    return is_role or (is_reserved and not is_reported)


def _is_won(stranger: Stranger, write: Seen[Access]) -> bool:
    """The signer goes on record, if what is there allows it: an open job is taken, or a best score beaten."""
    stored, signers, entry = write.effect.entry, stranger.actors(write), stranger.entry
    takes_a_place = bool(stored.key.taint) and stranger.dictated(write) == signers
    is_a_contest = not any(entry.key(each) in stranger.gates.role_keys for each in stranger.writes) and not any(
        stranger.gates.is_gated(other, seen.guards) for other, seen in stranger.other_writers(write)
    )
    is_conditional = any(each.effect.entry in stranger.tested(write) for each in stranger.writes)
    return is_conditional and any(map(stranger.has_a_part, signers)) and (takes_a_place or is_a_contest)


def _is_a_setting(stranger: Stranger, write: Seen[Access]) -> bool:
    """An argument is the whole value of a fixed key that is otherwise set only behind a gate."""
    is_whole = not write.effect.entry.key.taint and stranger.dictated(write) == [write.effect.value]
    is_gated = any(stranger.gates.is_gated(entry, other.guards) for entry, other in stranger.other_writers(write))
    return is_whole and is_gated and stranger.is_guarded_elsewhere(write)


def _appoints(stranger: Stranger, write: Seen[Access]) -> bool:
    """An argument becomes the holder of a role, as the whole entry or as one field of it."""
    stored, value, dictated = write.effect.entry, write.effect.value, stranger.dictated(write)
    fields = value.fields if isinstance(value, Record) else {}
    places = [stranger.universe.part(stored, name) for name, each in fields.items() if each in dictated]
    return any(map(stranger.gates.is_role, [stored] if value in dictated else places))
