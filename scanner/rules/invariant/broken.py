from collections.abc import Iterator

from ...model import Finding, Rule
from ...model.invariants import Invariant

RULE = Rule(
    "invariant-broken",
    "invariant",
    "warn",
    "The code breaks an invariant",
    "A person recorded that a step must stay, or who may write a storage key, and the code no longer keeps to that. "
    "It cannot be accepted.",
    "Put the code back. If the change is meant, a person runs `stellar-memory invariant remove ID`, "
    "and records what holds now.",
)


def check(invariant: Invariant) -> Iterator[Finding]:
    if invariant.state == "broken":
        message = f'{invariant.trouble} The invariant says: "{invariant.brief_why}"'
        yield invariant.finding(RULE, message)
