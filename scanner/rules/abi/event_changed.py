from collections.abc import Iterator

from ...model import Finding, Rule
from ...model.changes import Cause

RULE = Rule(
    "abi-event-changed",
    "abi",
    "warn",
    "An event is gone, or has other topics or fields",
    "Indexers and wallets filter events by their topics and decode the data by its shape. They miss or misread it.",
    "Keep the old event, and publish a new one beside it until its listeners have moved.",
)
EXAMPLE = """
  pub fn ping(env: Env, from: Address) {
      from.require_auth();
-     env.events().publish((symbol_short!("pong"), from), ());
+     env.events().publish((symbol_short!("ping"), from), ());
  }
"""


def check(cause: Cause) -> Iterator[Finding]:
    if broken := [each for each in cause.changes if each.breaks_event]:
        yield Cause(broken).finding(RULE)
