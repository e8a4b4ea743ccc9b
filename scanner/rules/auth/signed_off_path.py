"""A signature is required, but not on the path that changes something."""

from ...effects import facts
from ...effects.effects import Compare, Sign
from ...model import Rule
from .stranger import Cause, Harm, Stranger

RULE = Rule(
    "signed-off-path",
    "auth",
    "warn",
    "The signature is on another path than the change",
    "`require_auth` sits in a branch that the change does not pass through, so a caller can reach the change without "
    "it.",
    "Move `require_auth()` out of the branch, to the start of the function.",
)


def explain(stranger: Stranger, harm: Harm) -> Cause | None:
    if harm.rule is None:
        return None
    entry = stranger.entry
    compared = [seen.effect.subject for seen in entry.all(Compare)]
    for seen in entry.all(Sign):
        who = seen.effect.signer
        matters = stranger.universe.is_trusted(who) or who in compared or stranger.is_on_record(who)
        if matters and not entry.holds(harm.seen.guards, who, facts.IS_SIGNER):
            name = stranger.describe(who)
            opening = f"`{entry.name}` asks `{name}` to sign only on another path, so anyone can"
            return Cause(RULE, opening, (entry.evidence(f"`{name}` signs only in this branch", seen),))
    return None
