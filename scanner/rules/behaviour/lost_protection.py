from collections.abc import Iterator

from ...model import Finding, Rule
from ...model.changes import Cause

RULE = Rule(
    "lost-protection",
    "behaviour",
    "warn",
    "An edit takes a protection away",
    "A signer, a requirement, a write, a transfer or a call that is made for its effect is gone or applies in fewer "
    "cases, or tokens move between other parties. Nothing else in the entry point stands in for it.",
    "Put it back. If the change is meant, accept this finding with the reason.",
)
EXAMPLE = """
  pub fn withdraw(env: Env, from: Address, amount: u64) {
      from.require_auth();
      let held: u64 = env.storage().instance().get(&Key::Held(from.clone())).unwrap_or(0);
+     assert!(amount <= 1_000);
      env.storage().instance().set(&Key::Held(from), &(held - amount));
  }
"""


def check(cause: Cause) -> Iterator[Finding]:
    if cause.lost:
        yield cause.finding(RULE)
