from collections.abc import Iterator
from dataclasses import replace

from ...model import Finding, Rule
from ...model.invariants import Invariant

RULE = Rule(
    "invariant-unverified",
    "invariant",
    "warn",
    "An invariant cannot be verified",
    "Its file is damaged or holds a merge conflict, its entry point or key is gone, or code that is not seen through "
    "now runs there. It cannot be accepted. While a source file does not parse it is a note, and `check` exits 2.",
    "Restore the file or the code. Or a person runs `stellar-memory invariant remove ID`, and records it anew.",
)


def check(invariant: Invariant) -> Iterator[Finding]:
    if invariant.state == "unverified":
        reason = f' The invariant says: "{invariant.brief_why}"' if invariant.why else ""
        finding = invariant.finding(RULE, invariant.trouble + reason)
        yield replace(finding, severity="info") if invariant.is_waiting else finding
