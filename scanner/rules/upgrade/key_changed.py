from collections.abc import Iterator
from dataclasses import replace

from ...chain.keys import key_changes, namesake, same_entries, static_keys
from ...chain.successors import has_its_name, successor
from ...chain.versions import Upgrade, named
from ...model import Finding, ReadsEdge, Rule, StorageNode, WritesEdge

RULE = Rule(
    "upgrade-key-changed",
    "upgrade",
    "warn",
    "A storage key no longer reaches its old entries",
    "An entry is found by its tier and its encoded key: the variant's name or number, and its payload. If any of "
    "them changes, nothing fails. The old entries stay on the ledger and read as absent, so balances are zero and "
    "guards are open.",
    "Keep the old name, tier and payload; or go on reading the old key, and move each entry when it is met.",
)
EXAMPLE = """
  pub fn swap_fee(env: Env, fee: u32) -> Option<u32> {
-     let settings = env.storage().persistent();
+     let settings = env.storage().instance();
      let old = settings.get(&Key::Fee);
      settings.set(&Key::Fee, &fee);
      old
  }
"""


def check(upgrade: Upgrade) -> Iterator[Finding]:
    old, new = upgrade.old, upgrade.new
    reached = {was.id: same_entries(old, was, new) for was in static_keys(old)}
    familiar = {now.id for keys in reached.values() for now in keys}
    fresh = [now for now in static_keys(new) if now.id not in familiar]
    for was in static_keys(old):
        now = namesake(upgrade, was)
        if now and now not in reached[was.id]:
            yield _changed(upgrade, was, now, reached[was.id])
        elif any(new.readers(each) or new.setters(each) for each in reached[was.id]):
            continue
        elif now := successor(upgrade, was, fresh):
            yield _changed(upgrade, was, now, []) if has_its_name(was, now) else _replaced(upgrade, was, now)
        elif not reached[was.id]:
            yield _abandoned(upgrade, was)


def _changed(upgrade: Upgrade, was: StorageNode, now: StorageNode, old_spellings: list[StorageNode]) -> Finding:
    old, new = upgrade.old, upgrade.new
    start = f"`{was.key}` has changed since {upgrade.baseline}: {'; '.join(key_changes(old, was, new, now))}."
    known = {key.key for key in old.keys}
    legacy_readers = {name for key in old_spellings if key.key not in known for name in new.readers(key)}
    if bridges := legacy_readers & (new.readers(now) | new.setters(now)):
        message = f"{start} The old entries are still read, by {named(bridges)}."
        return replace(_finding(upgrade, was, now, message), severity="info")
    return _finding(upgrade, was, now, f"{start} {_effect(upgrade, was, now)}.")


def _replaced(upgrade: Upgrade, was: StorageNode, now: StorageNode) -> Finding:
    """That one became the other is inferred, so the message says only what is seen."""
    message = f"`{was.key}` held data at {upgrade.baseline} and is no longer read; `{now.key}` is new."
    return _finding(upgrade, was, now, f"{message} {_effect(upgrade, was, now)}.")


def _effect(upgrade: Upgrade, was: StorageNode, now: StorageNode) -> str:
    old, new = upgrade.old, upgrade.new
    if not new.readers(now):
        return f"{named(new.setters(now)) or 'The new code'} would leave the old entries behind"
    reused = [key for key in static_keys(old) if key is not was and not key_changes(old, key, new, now)]
    seen = f"the entries of `{reused[0].key}` instead" if reused else "old entries as absent"
    return f"{named(new.readers(now))} would read {seen}"


def _finding(upgrade: Upgrade, was: StorageNode, now: StorageNode, message: str) -> Finding:
    uses = upgrade.new.uses(now, ReadsEdge) or upgrade.new.uses(now, WritesEdge)
    evidence = upgrade.new.evidence(uses, f"uses `{now.key}` in {now.durability} storage")
    return RULE.finding(now, message, evidence, about=was.durability + was.key)


def _abandoned(upgrade: Upgrade, was: StorageNode) -> Finding:
    message = (
        f"`{was.key}` ({was.durability}) was used at {upgrade.baseline}, and no use of it is seen "
        "now. Its entries stay on the ledger."
    )
    return replace(RULE.finding(upgrade.new.contract, message, about=was.id), severity="info")
