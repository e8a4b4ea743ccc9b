"""A caller writes an entry that is kept under someone else's address."""

from collections.abc import Iterator

from ...effects.effects import Access, Row
from ...effects.trace import Seen
from ...effects.values import Value, is_given, leaves
from ...model import Rule
from .parties import given_addresses
from .stranger import Harm, Stranger

RULE = Rule(
    "foreign-entry",
    "auth",
    "warn",
    "Anyone can change someone else's entry",
    "An entry under a given address is set or removed, and neither that address nor an administrator signs. Credits, "
    "checkpoints and claims that pay that address are not reported.",
    "Call `require_auth()` on the address in the key, or on the stored administrator.",
)


def harms(stranger: Stranger) -> Iterator[Harm]:
    for write in stranger.writes:
        owners = stranger.owners(write.effect.entry)
        if owners and not any(_agrees(stranger, write, each) for each in owners) and _is_imposed(stranger, write):
            yield stranger.change(write, RULE, f" for any {stranger.names(owners)}")
        elif owner := _imposed_row(stranger, write):
            key = stranger.entry.key(write).short
            yield Harm(RULE, write, f"change the row of any `{stranger.describe(owner)}` in `{key}`")


def _imposed_row(stranger: Stranger, write: Seen[Access]) -> Value | None:
    """The same, where the entries are the rows of one stored map."""
    stored = write.effect.entry
    if stranger.has_a_stake(write) or stranger.asks_others(write) or stranger.waits_for_the_clock(write):
        return None
    for row in (seen.effect for seen in stranger.entry.of(Row) if seen.effect.table.taint & stored.taint):
        owners = given_addresses(row.key)
        is_checkpoint = row.value and stranger.from_state(row.value) and not _is_chosen(stranger, row.value, row.key)
        if row.writes and not is_checkpoint and not any(_agrees(stranger, write, each) for each in owners):
            return owners[0]
    return None


def _agrees(stranger: Stranger, write: Seen[Access], owner: Value) -> bool:
    payouts = stranger.pays(owner)
    is_claim = bool(payouts) and not any(stranger.chooses(each.amount) for each in payouts)
    return stranger.consents(write, owner) or stranger.is_allowed_by(write, owner) or is_claim


def _is_imposed(stranger: Stranger, write: Seen[Access]) -> bool:
    if stranger.has_a_stake(write) or stranger.is_vetted(write):
        return False
    value, is_role = write.effect.value, stranger.entry.key(write) in stranger.gates.role_keys
    if stranger.dictated(write):
        return is_role or not (stranger.creates(write) and stranger.actors(write))
    if value and _is_worked_out(stranger, value):
        return _is_steered(stranger, write, value)
    if stranger.waits_for_the_clock(write) or stranger.asks_others(write) or stranger.moves_on(write):
        return False
    if write.effect.entry.key.taint & stranger.universe.hashed:
        return is_role  # an operation's id, which an address only goes into
    if any(each.effect.value and stranger.from_state(each.effect.value) for each in _beside(stranger, write)):
        return is_role  # a marker that goes with a checkpoint or a migration
    return is_role or stranger.is_guarded_elsewhere(write) or not stranger.creates(write)


def _is_worked_out(stranger: Stranger, value: Value) -> bool:
    return bool(stranger.changed_taint(value) & ~stranger.universe.arguments)


def _is_steered(stranger: Stranger, write: Seen[Access], value: Value) -> bool:
    """An argument goes into the new value. Where an oracle decides, as in a liquidation, only a payout counts."""
    universe, stored = stranger.universe, write.effect.entry
    if write.effect.raises or stranger.actors(write) or not _is_chosen(stranger, value, stored.key):
        return False
    is_withdrawal = any(stranger.pays(owner) for owner in stranger.owners(stored))
    return is_withdrawal or not (stranger.creates(write) or stranger.entry.examines(universe.replies))


def _is_chosen(stranger: Stranger, value: Value, key: Value) -> bool:
    names = stranger.universe.blur(filter(is_given, leaves(key)))
    return bool(value.taint & stranger.universe.arguments & ~names.taint)


def _beside(stranger: Stranger, write: Seen[Access]) -> list[Seen[Access]]:
    stored = write.effect.entry
    others = (each for each in stranger.writes if each.effect.entry is not stored)
    return [each for each in others if stranger.owners(each.effect.entry) == stranger.owners(stored)]
