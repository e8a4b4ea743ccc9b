from collections.abc import Iterator
from dataclasses import replace

from ...chain.signatures import breaking_changes, renamed_parameters, source_signature
from ...chain.versions import Upgrade
from ...model import Finding, Rule

RULE = Rule(
    "abi-function-changed",
    "abi",
    "warn",
    "An exported function takes or returns something else",
    "Arguments are passed by position and decoded by type, so existing callers trap or pass the wrong value. "
    "Widening a parameter to Option or MuxedAddress is safe. A renamed parameter affects only the CLI and generated "
    "bindings, and is reported as information.",
    "Keep the old signature, and export the new one under a new name.",
)
EXAMPLE = """
- pub fn quote(amount: i128, to: Address) -> i128 {
+ pub fn quote(amount: i128) -> i128 {
      amount
  }
"""


def check(upgrade: Upgrade) -> Iterator[Finding]:
    for name, now in upgrade.new.callable.items():
        if not (was := upgrade.old.callable.get(name)):
            continue
        before, after = source_signature(upgrade.old.graph, was), source_signature(upgrade.new.graph, now)
        start = f"`{upgrade.new.contract.title}.{name}` has changed since {upgrade.baseline}"
        if changes := breaking_changes(before, after, upgrade.new.sdk):
            message = f"{start}: {'; '.join(changes)}. Existing callers would trap or misread."
            yield replace(RULE.finding(now, message), harms={each: each for each in changes})
        elif renames := renamed_parameters(before, after):
            message = f"{start}: {', '.join(renames)}. Scripts that pass arguments by name need the new names."
            yield replace(
                RULE.finding(now, message, about="names"), severity="info", harms={each: each for each in renames}
            )
