"""The arguments of a TTL extension are the wrong way round."""

from collections.abc import Iterator
from dataclasses import replace

from ...flow.arithmetic import number_of
from ...flow.steps import Extend
from ...model import Finding, Rule
from ...soroban.contract import Contract
from ..queries.faults import story

RULE = Rule(
    "extension-traps",
    "ttl",
    "warn",
    "A TTL extension always traps",
    "The host refuses a threshold above the TTL to extend to, a least extension above the greatest, and a "
    "temporary entry's TTL above the network's limit. The whole call fails. Equal values are legal.",
    "Put the smaller number first, and keep a temporary entry's TTL within `storage().max_ttl()`.",
)
EXAMPLE = """
  pub fn renew(env: Env) {
-     env.storage().instance().extend_ttl(518_400, 17_280);
+     env.storage().instance().extend_ttl(17_280, 518_400);
  }
"""


LONGEST_TTL = 3_110_400  # a network setting; past it a persistent entry is clamped, and a temporary one traps


def check(contract: Contract) -> Iterator[Finding]:
    for entry in contract.entries:
        for extend in entry.of(Extend):
            if fault := _fault(extend.step):
                key = extend.step.slot and contract.key(extend.step.slot)
                node, what = (contract.key_nodes[key], f"`{key.short}`") if key else (contract.node, "the instance")
                message = f"`{entry.name}` extends {what} with {fault}, which always traps."
                numbers = f"{number_of(extend.step.low)},{number_of(extend.step.high)}"
                told = story(entry, [(entry, "and it fails")], [(extend, "the host refuses these numbers")])
                finding = RULE.finding(node, message, told, numbers)
                yield replace(finding, harms={numbers: fault})


def _fault(extend: Extend) -> str | None:
    low, high = number_of(extend.low), number_of(extend.high)
    if low is not None and high is not None and low > high:
        first, second = ("a least extension", "a greatest") if extend.target else ("a threshold", "a target")
        return f"{first} of {low:,} and {second} of {high:,}"
    if high is not None and high > LONGEST_TTL and extend.slot and extend.slot.tier == "temporary":
        return f"a target of {high:,}, above the network's limit of {LONGEST_TTL:,}"
    return None
