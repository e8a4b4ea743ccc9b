from collections.abc import Iterator
from itertools import combinations

from ...chain.keys import collide, static_keys
from ...chain.versions import Upgrade, Version, named
from ...model import Finding, ReadsEdge, Rule, StorageNode, WritesEdge

RULE = Rule(
    "upgrade-key-collision",
    "upgrade",
    "warn",
    "Two keys encode alike",
    "A key's type name is never stored. Variants of two enums with one name and payload, or two constants with one "
    "value, are the same entry, and each overwrites the other.",
    "Give the new key a name or number of its own. If they are meant to be one entry, use one key.",
)
EXAMPLE = """
  #[contracttype]
- pub enum Rewards { Fee }
+ pub enum Rewards { Bonus }
  pub fn __constructor(env: Env, fee: u32, bonus: u32) {
      env.storage().instance().set(&Key::Fee, &fee);
-     env.storage().instance().set(&Rewards::Fee, &bonus);
+     env.storage().instance().set(&Rewards::Bonus, &bonus);
  }
"""


def check(upgrade: Upgrade) -> Iterator[Finding]:
    new = upgrade.new
    known = {key.key for key in upgrade.old.keys}
    before = [_entry(one) for one, _ in _collisions(upgrade.old)]
    for pair in _collisions(new):
        if _entry(pair[0]) in before:
            before.remove(_entry(pair[0]))
            continue
        first, second = sorted(pair, key=lambda key: key.key not in known)
        names = first.written_as if first is second else [second.key, first.key]
        uses = [edge for key in pair for edge in new.uses(key, ReadsEdge, WritesEdge)]
        message = (
            f"{' and '.join(f'`{name}`' for name in names)} are one entry in {first.durability} storage, "
            f"which is new since {upgrade.baseline}. {named(new.users(uses))} would read or overwrite the other's data."
        )
        yield RULE.finding(second, message, new.evidence(uses, "uses the entry"), about=first.id)


def _collisions(version: Version) -> list[tuple[StorageNode, StorageNode]]:
    """Keys that the graph holds as one node are paired with themselves."""
    keys = static_keys(version)
    pairs = [pair for pair in combinations(keys, 2) if collide(version, *pair) and not _is_migration(version, *pair)]
    return pairs + [(key, key) for key in keys for _ in key.written_as[1:]]


def _is_migration(version: Version, one: StorageNode, other: StorageNode) -> bool:
    """One is never set, and only functions that set the other read it."""
    pairs = (one, other), (other, one)
    return any(not version.setters(old) and version.readers(old) <= version.setters(new) for old, new in pairs)


def _entry(key: StorageNode) -> tuple[object, ...]:
    return key.durability, key.encoding, key.ledger_name
