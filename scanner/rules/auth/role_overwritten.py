"""A role is given to an argument first, and only then loaded and asked to sign."""

from collections.abc import Iterator

from ...effects.effects import Access, Sign
from ...effects.trace import in_running_order
from ...model import Finding, Rule
from .stranger import Cause, Harm, Stranger

RULE = Rule(
    "role-overwritten",
    "auth",
    "warn",
    "A role is overwritten before it signs",
    "The address that signs is read after the write, so it is the caller's own and the old holder is never asked.",
    "Load the role and call `require_auth()` on it before the write.",
)


def check(stranger: Stranger) -> Iterator[Finding]:
    entry = stranger.entry
    for write in entry.writes:
        stored = write.effect.entry
        if entry.signers != [stored] or not stranger.dictated(write) or entry.examines(stored.taint):
            continue
        first = next(
            each for each in in_running_order(entry.summary) if isinstance(each, Access) and each.entry is stored
        )
        if first is write.effect and write.always and not stranger.gates.first_time_guard(entry):
            name = stranger.describe(stored)
            opening = f"`{entry.name}` overwrites `{name}` and then asks the new holder to sign, so anyone can"
            signature = entry.evidence(f"`{name}` signs, but is already the argument", entry.of(Sign)[0])
            taken = Harm(RULE, write, "take it")
            others = [stranger.change(each) for each in entry.changes if each is not write]
            finding = stranger.report(Cause(RULE, opening, (signature,)), [taken, *others])
            finding.harms |= dict.fromkeys(stranger.harm_names([taken]), f"overwrites `{name}`")
            yield finding
