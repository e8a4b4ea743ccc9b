"""A role check answers yes or no, and the answer is thrown away."""

from ...effects import facts
from ...effects.effects import Dropped
from ...model import Rule
from .stranger import Cause, Harm, Stranger

RULE = Rule(
    "dropped-check",
    "auth",
    "warn",
    "The result of a role check is ignored",
    "The check returns a `bool`, an `Option` or a `Result` and does not fail by itself, so the call goes on whatever "
    "the answer.",
    "Fail when the answer is no: use `?`, `assert!` or the helper that panics.",
)


def explain(stranger: Stranger, harm: Harm) -> Cause | None:
    entry = stranger.entry
    for dropped in entry.of(Dropped):
        checked = [who for who in entry.signers if entry.holds(dropped.effect.facts, who, facts.IS_LISTED)]
        if checked and stranger.gates.is_gated(entry, harm.seen.guards | dropped.effect.facts):
            name = stranger.describe(checked[0])
            opening = f"`{entry.name}` checks `{name}` for a role and ignores the answer, so anyone can"
            return Cause(RULE, opening, (entry.evidence("the answer is dropped", dropped),))
    return None
