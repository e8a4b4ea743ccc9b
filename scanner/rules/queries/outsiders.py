"""Which steps are a user's and which an administrator's, and whether a contract that a user names is vetted."""

from ...flow.effects import Effect
from ...flow.facts import HANDED, LISTED, PROVED, SIGNS, UNSEEN
from ...flow.sources import general, is_given, known_options, leaves, sources, stored_in
from ...flow.steps import Compare, Step
from ...flow.terms import Opaque, Term
from ...soroban.authority import Gates
from ...soroban.contract import Entry, per_entry
from .amounts import is_held_against
from .stranger import Stranger


def is_open_to_users(stranger: Stranger, effect: Effect[Step]) -> bool:
    """It has no gate, or only the signature of a party to a record that anyone can make."""
    if stranger.can_reach(effect):
        return True
    entry, gates = stranger.entry, stranger.gates
    signed = [who for who in entry.signers if effect.guards.holds(who, SIGNS)]
    named = [role for who in signed for role in (gates.roles(entry, who, effect.guards) or [who])]
    records = [slot for each in named for slot in stored_in(each)]
    are_anyones = (sources(each.key) and gates.writers(entry.contract.key(each)).open for each in records)
    return bool(records) and UNSEEN not in effect.guards and all(are_anyones)


def is_administered(gates: Gates, entry: Entry, effect: Effect[Step]) -> bool:
    """It takes a role over the whole contract, or happens at set-up. A party to one record is a user like any other."""
    return gates.is_closed(entry, effect.guards) and PROVED not in effect.guards and not _a_user_signs(entry)


@per_entry
def _a_user_signs(entry: Entry) -> bool:
    """The signer is found in, or held against, a record that the caller picks. Or it is only on a list, and
    deals with funds or an account of its own."""
    held = [(each.step.subject, each.step.stored) for each in entry.all(Compare) if each.step.subject in entry.signers]
    for who in (each for each in entry.signers if is_given(each) and each not in dict(held)):
        is_dealt_with = any(who in (moved.sender, moved.recipient) for _, moved in entry.movements)
        if is_dealt_with or any(who in leaves(write.step.slot.key) for write in entry.writes):
            return True
    named = [*((who, who) for who in entry.signers), *held]
    return any(sources(slot.key) and who not in leaves(slot.key) for who, role in named for slot in stored_in(role))


def unvetted(stranger: Stranger, effect: Effect[Step], address: Term) -> Term | None:
    """The argument that this address may be, if nothing on the way to the effect limits what that is."""
    given = (each for each in known_options(general(address)) if is_given(each))
    return next((each for each in given if not _is_vetted(stranger, effect, each)), None)


def _is_vetted(stranger: Stranger, effect: Effect[Step], address: Term) -> bool:
    entry, guards = stranger.entry, effect.guards
    if guards.holds(address, LISTED, HANDED) or stranger.gates.roles(entry, address, guards) is not None:
        return True
    return is_held_against(entry, address, lambda each: isinstance(each, Opaque) and not sources(each))  # a literal
