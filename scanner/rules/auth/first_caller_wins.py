"""Set-up runs once, for whoever calls it first."""

from collections.abc import Iterator

from ...flow.sources import caller_controls
from ...model import Finding, Rule
from ...soroban.contract import Contract, per_contract
from ...soroban.keys import Key
from ..queries.stranger import Stranger

RULE = Rule(
    "first-caller-wins",
    "auth",
    "info",
    "Whoever calls set-up first decides",
    "Deployment and set-up are two steps, and someone else can take the second one first.",
    "Use `__constructor`, or deploy and set up in one transaction through a factory.",
)
EXAMPLE = """
- pub fn initialize(env: Env, admin: Address) {
-     assert!(!env.storage().instance().has(&Key::Admin));
+ pub fn __constructor(env: Env, admin: Address) {
      env.storage().instance().set(&Key::Admin, &admin);
  }
"""


def check(stranger: Stranger) -> Iterator[Finding]:
    entry, guard = stranger.entry, stranger.gates.acts_once(stranger.entry)
    decides = any(write.step.value and caller_controls(write.step.value) for write in entry.writes)
    if not guard or not decides or stranger.gates.is_gated(entry, guard.guards):
        return
    key = entry.key(guard)
    if not (_is_set_by_a_hook(entry.contract, key) and any(each.is_hook for each, _ in stranger.siblings(guard))):
        message = f"`{entry.name}` runs only once, guarded by `{key.short}`, but for whoever calls it first."
        yield RULE.finding(entry.node, message, entry.story(f"`{key.short}` is set", guard))


@per_contract
def _is_set_by_a_hook(contract: Contract, key: Key) -> bool:
    """Asked first, since going through the siblings of each entry point takes quadratic time."""
    return any(entry.is_hook for entry, _ in contract.writers[key])
