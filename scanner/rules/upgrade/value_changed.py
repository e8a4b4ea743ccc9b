from collections.abc import Iterator
from dataclasses import replace

from ...chain.decoding import Break, Reader, breaks
from ...chain.keys import same_entries, static_keys, value_type
from ...chain.versions import Upgrade, named
from ...model import AccessEdge, Evidence, Finding, ReadsEdge, Rule, StorageNode, WritesEdge

RULE = Rule(
    "upgrade-value-changed",
    "upgrade",
    "warn",
    "A stored value no longer decodes",
    "Reading an entry that does not fit its type traps; it does not give None. Up to soroban-sdk 27 a struct needs "
    "exactly its old fields. From 28 it may drop a field or gain an Option. Reordering fields or named variants, "
    "adding a variant and renaming the type are safe.",
    "Keep the old type for old entries: store the new one under a new key or in a versioned enum, or migrate first.",
)
EXAMPLE = """
- pub fn __constructor(env: Env, fee: i128) {
+ pub fn __constructor(env: Env, fee: u32) {
      env.storage().instance().set(&Key::Fee, &fee);
  }
- pub fn fee(env: Env) -> i128 {
+ pub fn fee(env: Env) -> u32 {
      env.storage().instance().get(&Key::Fee).unwrap()
  }
"""


def check(upgrade: Upgrade) -> Iterator[Finding]:
    for was in static_keys(upgrade.old):
        for now in same_entries(upgrade.old, was, upgrade.new):
            yield from _check_key(upgrade, was, now)


def _check_key(upgrade: Upgrade, was: StorageNode, now: StorageNode) -> Iterator[Finding]:
    new = upgrade.new
    stored = value_type(upgrade.old, was)

    def read_by(edge: AccessEdge | None) -> list[Break]:
        wanted = value_type(new, now, edge.value_type if edge else None)
        return breaks(stored, wanted, Reader(new.sdk), "its value")

    # A function that read it as some other type before is not changed by this upgrade.
    earlier = {str(value_type(upgrade.old, was, e.value_type)) for e in upgrade.old.uses(was, ReadsEdge)}
    decoding = [edge for edge in new.uses(now, ReadsEdge) if "has" not in (edge.note or "")]
    decoding = [edge for edge in decoding if edge.value_type not in earlier - {str(stored)}]
    failing = [edge for edge in decoding if read_by(edge)]
    found = list({each.text: each for edge in failing or [None] for each in read_by(edge)}.values())
    if not found or (decoding and not failing):
        return
    effects = {each.effect for each in found}
    readers = named(new.users(failing))
    migrations = new.users(edge for edge in decoding if edge not in failing and edge.value_type)
    migrations &= new.users(new.uses(now, WritesEdge)) - upgrade.old.functions.keys()
    if not failing:
        outcome = "No function is seen to read it"
    elif effects == {"lose"}:
        outcome = f"{readers} would ignore the old data, and the next write drops it"
    else:
        outcome = f"{readers} would {'trap on' if 'trap' in effects else 'misread'} old entries"
        outcome += f" until {named(migrations)} has rewritten them" if migrations else ""
    changes = "; ".join(each.text for each in found)
    message = f"What `{now.key}` stores has changed since {upgrade.baseline}: {changes}. {outcome}."
    declared = [Evidence(at.path, at.line or 1, each.text) for each in found if (at := each.node) and at.path]
    finding = RULE.finding(now, message, [*declared, *new.evidence(failing, "decodes the entry")])
    finding.harms = {each.text: each.text for each in found}
    yield finding if failing and effects != {"lose"} and not migrations else replace(finding, severity="info")
