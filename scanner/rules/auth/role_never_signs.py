"""A role's address is loaded, and nothing is done with it."""

from ...effects.values import Stored
from ...model import Rule
from .parties import is_address
from .stranger import Cause, Harm, Stranger

RULE = Rule(
    "role-never-signs",
    "auth",
    "warn",
    "A stored role is loaded and never asked to sign",
    "Reading the administrator's address restricts nobody. The `require_auth` that was meant to follow is missing.",
    "Call `require_auth()` on the address that is loaded.",
)


def explain(stranger: Stranger, harm: Harm) -> Cause | None:
    entry, change = stranger.entry, harm.seen
    if not (harm.rule or change.always) or stranger.actors(change) or stranger.is_paid(change):
        return None
    for read in entry.reads:
        stored = read.effect.entry
        if read.effect.verb == "get" and read.always and _is_idle_role(stranger, stored):
            name = stranger.describe(stored)
            opening = f"`{entry.name}` loads `{name}` but never asks it to sign, so anyone can"
            return Cause(RULE, opening, (entry.evidence(f"`{name}` is loaded and not used", read),))
    return None


def _is_idle_role(stranger: Stranger, stored: Stored) -> bool:
    if not is_address(stored) or stored.key.taint or stranger.uses(stored):
        return False
    if stranger.gates.is_role(stored):
        return True
    readers = [entry for entry, _ in stranger.contract.readers[stranger.contract.key(stored)] if entry.changes]
    return not any(Stranger(entry, stranger.gates).uses(stored) for entry in readers)
