from collections.abc import Iterator

from ...chain.keys import same_entries, static_keys
from ...chain.successors import has_its_name
from ...chain.versions import Upgrade, named
from ...model import Finding, ReadsEdge, Rule

RULE = Rule(
    "upgrade-key-unset",
    "upgrade",
    "info",
    "Only the constructor sets a new key",
    "A constructor does not run again on upgrade, so an upgraded contract never gets this entry. A read that "
    "unwraps it traps.",
    "Read it with a default, or add a gated function that sets it.",
)
EXAMPLE = """
- pub fn __constructor(env: Env, fee: u32) {
-     env.storage().instance().set(&Key::Fee, &fee);
- }
  pub fn fee(env: Env) -> u32 {
-     env.storage().instance().get(&Key::Fee).unwrap()
+     30
  }
"""


def check(upgrade: Upgrade) -> Iterator[Finding]:
    old, new = upgrade.old, upgrade.new
    familiar = {now.id for was in static_keys(old) for now in same_entries(old, was, new)}
    for now in static_keys(new):
        is_new = now.id not in familiar and not any(has_its_name(was, now) for was in old.keys)
        readers = new.readers(now) - {"__constructor"}
        if is_new and readers and new.setters(now) == {"__constructor"}:
            message = (
                f"`{now.key}` is new since {upgrade.baseline}, and only the constructor sets it. "
                f"After an upgrade, {named(readers)} would read it as absent."
            )
            yield RULE.finding(now, message, new.evidence(new.uses(now, ReadsEdge), "reads it"))
