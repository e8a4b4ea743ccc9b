"""A role can mint or claw back."""

from collections.abc import Iterator
from dataclasses import replace

from ...model import Finding, Rule
from ..auth.stranger import Stranger

RULE = Rule(
    "gated-supply",
    "value",
    "info",
    "A role can mint or claw back",
    "This is gated, and often meant. Holders of the token have to trust whoever has that role.",
    "Keep the role's key in a multisig account or behind a timelock, and say so to holders.",
)


def check(stranger: Stranger) -> Iterator[Finding]:
    entry = stranger.entry
    for seen, movement in entry.movements:
        if movement.method in ("mint", "clawback") and stranger.gates.is_gated(entry, seen.guards):
            if stranger.is_paid(seen) or stranger.from_state(movement.amount):
                continue
            verb = "mint" if movement.method == "mint" else "claw back"
            deed = f"{verb} the token at `{stranger.describe(seen.effect.address)}`"
            roles = sorted({each.key.short for each in stranger.gates.authority(entry) if each.key})
            who = " or ".join(f"`{name}`" for name in roles) or "its signer"
            story = entry.story(f"`{movement.method}` is called", seen)
            finding = RULE.finding(entry.node, f"`{entry.name}` lets {who} {deed}.", story)
            yield replace(finding, harms={stranger.subject(seen): deed})
