"""A given address signs for a privileged change, and nothing says who it must be."""

from ...effects.effects import Access, Sign
from ...effects.trace import Seen
from ...model import Rule
from . import self_granted_allowance, wrong_party_debited
from .stranger import Cause, Harm, Stranger

RULE = Rule(
    "signed-not-compared",
    "auth",
    "warn",
    "The signer can be anyone",
    "`require_auth` on an argument shows that the caller controls that address, not that the address has any right "
    "here.",
    "Compare the signer with the stored role, or load the role and have it sign.",
)


def explain(stranger: Stranger, harm: Harm) -> Cause | None:
    if harm.rule in (wrong_party_debited.RULE, self_granted_allowance.RULE):
        return None
    if not harm.rule and not any(each is harm.seen and _acts_on_a_record(stranger, each) for each in stranger.writes):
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
            opening = f"`{entry.name}` has `{name}` sign but {flaw}, so anyone can"
            return Cause(RULE, opening, (entry.evidence(f"`{name}` signs, and can be any address", seen),))
    return None


def _acts_on_a_record(stranger: Stranger, write: Seen[Access]) -> bool:
    """The signer has no part in the call, and it changes a record whose owner signs in other functions."""
    has_an_owner = write.effect.entry.key.taint and stranger.entry.key(write) in stranger.gates.role_keys
    is_due = stranger.waits_for_the_clock(write) or stranger.asks_others(write) or stranger.creates(write)
    signers = stranger.actors(write)
    return bool(has_an_owner and signers) and not is_due and not any(map(stranger.has_a_part, signers))
