"""Someone's balance goes down without their consent."""

from collections.abc import Iterator

from ...effects.effects import Access, Effect, Row
from ...effects.trace import Seen
from ...effects.values import Value, is_given
from ...model import Rule
from . import open_payout
from .parties import given_addresses
from .stranger import Harm, Stranger

RULE = Rule(
    "wrong-party-debited",
    "auth",
    "warn",
    "The party that is debited does not sign",
    "An entry under one address is lowered by an amount that the caller picks, or that address's allowance to this "
    "contract is spent, while nobody or somebody else signs.",
    "Call `require_auth()` on the address that is debited, or spend an allowance that it gave to the signer.",
)


def harms(stranger: Stranger) -> Iterator[Harm]:
    for seen, movement in stranger.movements:
        owner = movement.sender
        spends_allowance = movement.signer is stranger.universe.this and owner and is_given(owner)
        is_chosen = any(each and stranger.chooses(each) for each in (movement.amount, movement.recipient))
        if owner and spends_allowance and is_chosen and not stranger.consents(seen, owner):
            yield _debit(stranger, seen, [owner], "tokens")
    raised = [each.effect for each in stranger.writes if each.effect.raises]
    debits = [(write, owners) for write in stranger.writes for owners in _debited(stranger, write, raised)]
    lowered = {owner for _, owners in debits for owner in owners}
    for write, owners in sorted(debits, key=lambda each: -len(each[1])):  # a user's share of a pool, before its total
        if _is_taken(stranger, write, owners, lowered):
            yield _debit(stranger, write, owners, f"`{stranger.entry.key(write).short}`")
            yield from _paid_out(stranger, write)


def _paid_out(stranger: Stranger, write: Seen[Access]) -> Iterator[Harm]:
    """The payout of what was debited has the same cause."""
    debited = write.effect.value.taint if write.effect.value else write.effect.entry.taint
    paying = [seen for seen, movement in stranger.movements if movement.amount.taint & debited]
    for payout in open_payout.harms(stranger):
        if payout.seen in paying:
            yield payout._replace(rule=RULE, follows=write)


def _debited(stranger: Stranger, write: Seen[Access], raised: list[Access]) -> Iterator[list[Value]]:
    """The addresses in the key of an entry, or of a map's row, that is lowered at the caller's word."""
    stored = write.effect.entry
    rows = [seen.effect for seen in stranger.entry.of(Row) if seen.effect.table.taint & stored.taint]
    changed = [(given_addresses(row.key), row.value) for row in rows]
    for owners, value in [(stranger.owners(stored), write.effect.value), *changed]:
        if owners and value and value.lowered & stored.taint and stranger.chooses(value):
            yield owners
    if stranger.owners(stored) and _goes_to_another(stranger, write, raised):
        yield stranger.owners(stored)


def _goes_to_another(stranger: Stranger, write: Seen[Access], raised: list[Access]) -> bool:
    """The entry is lowered or emptied, and the same key goes up for another given address."""
    stored, value, key = write.effect.entry, write.effect.value, stranger.entry.key(write)
    is_emptied = value is None or not value.taint
    if not (write.effect.lowers or is_emptied):
        return False
    namesakes = (each for each in raised if stranger.contract.key(each.entry) == key)
    others = [each for each in namesakes if stranger.owners(each.entry) not in ([], stranger.owners(stored))]
    takes_it_all = any(each.value and each.value.taint & stored.taint for each in others)
    return bool(others) and (write.effect.lowers or takes_it_all)


def _is_taken(stranger: Stranger, write: Seen[Access], owners: list[Value], lowered: set[Value]) -> bool:
    if any(stranger.consents(write, each) or stranger.is_allowed_by(write, each) for each in owners):
        return False
    if all(stranger.is_called(each) for each in owners):
        return False  # a total for one asset, not someone's balance
    if stranger.actors(write) and (stranger.is_paid(write) or stranger.asks_others(write)):
        return False  # a liquidation, or a repayment for someone else
    return not any(who in lowered for who in stranger.actors(write))


def _debit(stranger: Stranger, seen: Seen[Effect], owners: list[Value], what: str) -> Harm:
    signers = stranger.names(stranger.actors(seen))
    how = f" by signing as {signers}" if signers else ""
    return Harm(RULE, seen, f"spend the {what}", f" of any {stranger.names(owners)}{how}")
