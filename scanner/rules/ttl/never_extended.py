"""Nothing in the contract extends a persistent key, or the instance."""

from collections.abc import Iterator

from ...model import Finding, Rule
from ...soroban.contract import Contract

RULE = Rule(
    "never-extended",
    "ttl",
    "info",
    "A persistent key or the instance is never extended",
    "When its TTL ends the entry is archived, and the next caller pays to restore it. Its value is kept, and it never "
    "reads as absent. Anyone can also extend it from outside.",
    "Call `extend_ttl` where the entry is used, or extend it with a scheduled job.",
)
EXAMPLE = """
  pub fn set_payee(env: Env, user: Address, payee: Address) {
      user.require_auth();
      env.storage().persistent().set(&Key::Payee(user.clone()), &payee);
+     env.storage().persistent().extend_ttl(&Key::Payee(user), 17_280, 518_400);
  }
"""


def check(contract: Contract) -> Iterator[Finding]:
    if not contract.is_seen_whole:
        return
    extends_any = any(key and key.is_dynamic for key in contract.extenders)
    instance = None
    for key, writes in contract.writers.items():
        entry, write = next((each for each in writes if each[1].step.value), (None, None))
        if entry is None or write is None:
            continue
        if key.tier == "instance":
            instance = instance or entry.story(f"`{key.short}` is kept in the instance", write)
        elif key.tier == "persistent" and key not in contract.extenders and not extends_any and not key.is_dynamic:
            message = f"`{key.short}` is persistent and never extended: once archived, it costs a restore."
            yield RULE.finding(contract.key_nodes[key], message, entry.story(f"`{entry.name}` writes it", write))
    if instance and None not in contract.extenders:
        message = f"The instance of `{contract.name}` is never extended: once archived, it costs a restore."
        yield RULE.finding(contract.node, message, instance)
