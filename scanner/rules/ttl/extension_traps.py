"""The arguments of a TTL extension are the wrong way round."""

from collections.abc import Iterator
from dataclasses import replace

from ...effects.effects import Extend
from ...effects.values import Constant, Value
from ...model import Finding, Rule
from ...soroban.contract import Contract

RULE = Rule(
    "extension-traps",
    "ttl",
    "warn",
    "A TTL extension always traps",
    "The host refuses a threshold above the TTL to extend to, a least extension above the greatest, and a "
    "temporary entry's TTL above the network's limit. The whole call fails. Equal values are legal.",
    "Put the smaller number first, and keep a temporary entry's TTL within `storage().max_ttl()`.",
)


LONGEST_TTL = 3_110_400  # a network setting; past it a persistent entry is clamped, and a temporary one traps


def check(contract: Contract) -> Iterator[Finding]:
    for entry in contract.entries:
        for seen in entry.of(Extend):
            if fault := _fault(seen.effect):
                key = seen.effect.entry and contract.key(seen.effect.entry)
                node, what = (contract.key_nodes[key], f"`{key.short}`") if key else (contract.node, "the instance")
                message = f"`{entry.name}` extends {what} with {fault}, which always traps."
                numbers = f"{_number(seen.effect.low)},{_number(seen.effect.high)}"
                finding = RULE.finding(node, message, entry.story("the host refuses these numbers", seen), numbers)
                yield replace(finding, harms={numbers: fault})


def _fault(extend: Extend) -> str | None:
    low, high = _number(extend.low), _number(extend.high)
    if low is not None and high is not None and low > high:
        first, second = ("a least extension", "a greatest") if extend.with_limits else ("a threshold", "a target")
        return f"{first} of {low:,} and {second} of {high:,}"
    if high is not None and high > LONGEST_TTL and extend.entry and extend.entry.tier == "temporary":
        return f"a target of {high:,}, above the network's limit of {LONGEST_TTL:,}"
    return None


def _number(value: Value) -> int | None:
    return value.value if isinstance(value, Constant) and isinstance(value.value, int) else None
