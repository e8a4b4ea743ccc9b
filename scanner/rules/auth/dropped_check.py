"""A role check answers yes or no, and the answer is thrown away."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.facts import LISTED, Guards, closed, facts_of
from ...flow.steps import Ignore
from ...flow.terms import Term
from ...model import Rule
from ...soroban.contract import Entry, per_entry
from ..queries.harms import Cause, Opening

RULE = Rule(
    "dropped-check",
    "auth",
    "warn",
    "The result of a role check is ignored",
    "The check returns a `bool`, an `Option` or a `Result` and does not fail by itself, so the call goes on whatever "
    "the answer.",
    "Fail when the answer is no: use `?`, `assert!` or the helper that panics.",
)
REPLACES = ("signed-off-path",)
EXAMPLE = """
  fn is_admin(env: &Env, who: &Address) -> bool {
      env.storage().instance().get(&Key::Admin) == Some(who.clone())
  }
  pub fn set_fee(env: Env, caller: Address, fee: u32) {
      caller.require_auth();
-     Self::is_admin(&env, &caller);
+     assert!(Self::is_admin(&env, &caller));
      env.storage().instance().set(&Key::Fee, &fee);
  }
"""


def check(opening: Opening) -> Iterator[Cause]:
    stranger, entry = opening.stranger, opening.stranger.entry
    for dropped, who in _dropped_checks(entry):
        if_required = closed(opening.harm.effect.guards.settled | facts_of(dropped.step.value))
        if if_required and stranger.gates.is_gated(entry, Guards(if_required)):
            start = f"`{entry.name}` checks `{stranger.describe(who)}` for a role and ignores the answer, so anyone can"
            yield Cause(RULE, start, (dropped, "the answer is dropped"))


@per_entry
def _dropped_checks(entry: Entry) -> list[tuple[Effect[Ignore], Term]]:
    """Each with the first signer that it is about."""
    answers = ((each, Guards(facts_of(each.step.value))) for each in entry.of(Ignore))
    checks = ((each, [who for who in entry.signers if answer.holds(who, LISTED)]) for each, answer in answers)
    return [(each, signers[0]) for each, signers in checks if signers]
