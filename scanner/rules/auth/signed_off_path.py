"""A signature is required, but not on the path that changes something."""

from collections.abc import Iterator

from ...flow.sources import is_trusted
from ...flow.steps import Compare, Sign
from ...model import Rule
from ..queries.harms import Cause, Opening
from ..queries.parties import is_on_record, signs

RULE = Rule(
    "signed-off-path",
    "auth",
    "warn",
    "The signature is on another path than the change",
    "`require_auth` sits in a branch that the change does not pass through, so a caller can reach the change without "
    "it.",
    "Move `require_auth()` out of the branch, to the start of the function.",
)
REPLACES = ("compared-not-signed",)
EXAMPLE = """
  pub fn set_fee(env: Env, fee: u32) {
      let admin: Address = env.storage().instance().get(&Key::Admin).unwrap();
-     if fee > 100 { admin.require_auth(); }
+     admin.require_auth();
      env.storage().instance().set(&Key::Fee, &fee);
  }
"""


def check(opening: Opening) -> Iterator[Cause]:
    harm, entry = opening.harm, opening.stranger.entry
    compared = [each.step.subject for each in entry.all(Compare)]
    for sign in entry.all(Sign) if harm.rule else ():
        who = sign.step.signer
        matters = is_trusted(who) or who in compared or is_on_record(entry, who)
        if matters and not signs(harm.effect.guards, who):
            name = entry.contract.describe(who)
            start = f"`{entry.name}` asks `{name}` to sign only on another path, so anyone can"
            yield Cause(
                RULE,
                start,
                (sign, f"`{name}` signs only in this branch"),
                f"in a way that avoids the branch in which `{name}` signs",
            )
