"""A key is written in one tier and read only in another."""

from collections.abc import Iterator

from ...model import Finding, Rule
from ...soroban.contract import Contract
from ..queries.faults import story

RULE = Rule(
    "tier-mismatch",
    "ttl",
    "warn",
    "A key is written in one tier and read in another",
    "Instance, persistent and temporary storage are separate key spaces, so the read never finds what was written.",
    "Use the same tier for the write and the read.",
)
EXAMPLE = """
  pub fn __constructor(env: Env, fee: u32) {
      env.storage().instance().set(&Key::Fee, &fee);
  }
  pub fn fee(env: Env) -> u32 {
-     env.storage().persistent().get(&Key::Fee).unwrap_or(0)
+     env.storage().instance().get(&Key::Fee).unwrap_or(0)
  }
"""


def check(contract: Contract) -> Iterator[Finding]:
    stored = {
        key: writes
        for key, every in contract.writers.items()
        if (writes := [each for each in every if each[1].step.value])
    }
    if not contract.is_seen_whole:
        return
    for key, writes in stored.items():
        if (
            key.is_dynamic
            or key in contract.readers
            or any(each.is_dynamic and each.tier == key.tier for each in contract.readers)
        ):
            continue
        twins = (each for each in contract.readers if each[1:] == key[1:] and each not in stored)
        if twin := next(twins, None):
            (writer, write), (reader, read) = writes[0], contract.readers[twin][0]
            if twin in contract.writers and any(
                key == each.key(other) for each, _ in contract.readers[twin] for other in each.writes
            ):
                continue  # a migration, which moves it from the old tier
            message = (
                f"`{writer.name}` writes `{key.short}` to {key.tier} storage, but `{reader.name}` reads it from "
                f"{twin.tier} storage, where nothing writes it."
            )
            told = story(writer, [(writer, ""), (reader, "and find nothing")], [(write, f"written to {key.tier}")])
            yield RULE.finding(contract.key_nodes[key], message, [*told, *reader.story(f"read from {twin.tier}", read)])
