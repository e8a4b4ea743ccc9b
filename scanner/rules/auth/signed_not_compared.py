"""A given address signs for a privileged change, and nothing says who it must be."""

from ...effects.effects import Sign
from ...model import Finding, Rule
from . import self_granted_allowance, wrong_party_debited
from .stranger import Harm, Stranger

RULE = Rule(
    "signed-not-compared",
    "auth",
    "warn",
    "The signer can be anyone",
    "`require_auth` on an argument shows that the caller controls that address, not that the address has any right "
    "here.",
    "Compare the signer with the stored role, or load the role and have it sign.",
)


def check(stranger: Stranger, harm: Harm | None) -> Finding | None:
    harm = harm or _acts_on_a_record(stranger)
    if harm is None or harm.rule in (wrong_party_debited.RULE, self_granted_allowance.RULE):
        return None
    entry = stranger.entry
    for seen in entry.of(Sign):
        if seen.effect.signer in stranger.actors(harm.seen):
            name = stranger.describe(seen.effect.signer)
            lookups = [each for each in entry.looked_up(seen.effect.signer) if entry.examines(each.taint)]
            flaw = (
                f"checks it only against `{stranger.describe(lookups[0])}`, which anyone can get"
                if lookups and not stranger.gates.is_granted(stranger.contract.key(lookups[0]))
                else "never checks who that is"
            )
            message = f"`{entry.name}` has `{name}` sign but {flaw}, so anyone can {harm.deed}."
            return stranger.report(RULE, message, harm, entry.evidence(f"`{name}` signs, and can be any address", seen))
    return None


def _acts_on_a_record(stranger: Stranger) -> Harm | None:
    """The signer has no part in the call, and it changes a record whose owner signs in other functions."""
    for write in stranger.writes:
        has_an_owner = write.effect.entry.key.taint and stranger.entry.key(write) in stranger.gates.role_keys
        is_due = stranger.waits_for_the_clock(write) or stranger.asks_others(write) or stranger.creates(write)
        signers = stranger.actors(write)
        if has_an_owner and signers and not is_due and not any(map(stranger.has_a_part, signers)):
            return Harm(RULE, write, stranger.deed(write))
    return None
