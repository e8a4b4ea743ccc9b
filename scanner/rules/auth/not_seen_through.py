"""A change whose gate, if it has one, is in code that we could not read."""

from collections.abc import Iterator

from ...flow.facts import UNSEEN
from ...flow.steps import Unseen
from ...model import Finding, Rule
from ..queries.stranger import Stranger

RULE = Rule(
    "auth-not-seen-through",
    "auth",
    "info",
    "A gate may be in code that was not seen",
    "The function changes state, and calls a macro or a library whose source is not in the project. No warning is "
    "given for it, so the absence of one means nothing.",
    "Check by hand that the call asks for the right signature.",
)
EXAMPLE = """
  pub fn set_fee(env: Env, fee: u32) {
-     access::check(&env);
+     let admin: Address = env.storage().instance().get(&Key::Admin).unwrap();
+     admin.require_auth();
      env.storage().instance().set(&Key::Fee, &fee);
  }
"""


def check(stranger: Stranger) -> Iterator[Finding]:
    entry, unseen = stranger.entry, stranger.entry.of(Unseen)
    hidden = (each for each in entry.changes if UNSEEN in each.guards)
    if (
        stranger.trusts_unseen
        and not entry.signers
        and not all(stranger.gates.is_closed(entry, each.guards) for each in hidden)
    ):
        name = unseen[0].step.name
        message = f"`{entry.name}` changes state with no gate that we could see: `{name}` was not seen through."
        yield RULE.finding(entry.node, message, entry.story(f"`{name}` has no source here", unseen[0]))
