from collections.abc import Iterator
from dataclasses import replace

from ...chain.versions import Upgrade
from ...model import Finding, Rule

RULE = Rule(
    "abi-function-removed",
    "abi",
    "warn",
    "An exported function is gone",
    "After the upgrade, every client and contract that still calls it traps.",
    "Keep the old name as a thin wrapper until its callers have moved.",
)
EXAMPLE = """
- pub fn fee_rate() -> u32 {
+ pub fn fee() -> u32 {
      30
  }
"""


def check(upgrade: Upgrade) -> Iterator[Finding]:
    contract, unseen = upgrade.new.contract, upgrade.new.unseen_exports
    for name, was in upgrade.old.functions.items():
        if name != "__constructor" and name not in upgrade.new.functions:
            fate = f"is not seen now. It may come from {unseen}" if unseen else "is gone. Calls to it would trap"
            finding = RULE.finding(was, f"`{contract.title}.{name}` was exported at {upgrade.baseline} and {fate}.")
            yield replace(finding, path=contract.path, line=contract.line, severity="info" if unseen else "warn")
