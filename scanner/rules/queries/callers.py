"""Whether an effect is an administrator's business or a user's."""

from ...flow.effects import Effect
from ...flow.facts import PROVED
from ...flow.sources import is_given, leaves, sources, stored_in
from ...flow.steps import Compare, Step
from ...soroban.authority import Gates
from ...soroban.contract import Entry, per_entry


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
