"""A role's address is loaded, and nothing is done with it."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.sources import is_given, sources
from ...flow.steps import Invoke, Read
from ...flow.terms import Slot
from ...model import Rule
from ...soroban.contract import Entry, per_entry
from ..queries.harms import Cause, Opening
from ..queries.parties import actors, is_paid
from ..queries.stranger import Stranger
from ..queries.values import uses

RULE = Rule(
    "role-never-signs",
    "auth",
    "warn",
    "A stored role is loaded and never asked to sign",
    "Reading the administrator's address restricts nobody. The `require_auth` that was meant to follow is missing.",
    "Call `require_auth()` on the address that is loaded.",
)
REPLACES = ("signed-not-compared",)
EXAMPLE = """
  pub fn set_fee(env: Env, fee: u32) {
      let admin: Address = env.storage().instance().get(&Key::Admin).unwrap();
+     admin.require_auth();
      env.storage().instance().set(&Key::Fee, &fee);
  }
"""


def check(opening: Opening) -> Iterator[Cause]:
    stranger, harm, entry = opening.stranger, opening.harm, opening.stranger.entry
    if not (harm.rule or harm.effect.always) or actors(entry, harm.effect) or is_paid(entry, harm.effect):
        return
    for read in _idle_loads(entry):
        if _is_a_role(stranger, read.step.slot) and (harm.rule or not _shows_set_up(stranger, read.step.slot)):
            name = stranger.describe(read.step.slot)
            start = f"`{entry.name}` loads `{name}` but never asks it to sign, so anyone can"
            yield Cause(RULE, start, (read, f"`{name}` is loaded and not used"))


@per_entry
def _idle_loads(entry: Entry) -> list[Effect[Read]]:
    """Of an address under a fixed key, from which nothing comes."""
    loads = (each for each in entry.reads if each.step.verb == "get" and not sources(each.step.slot.key))
    idle = (
        each for each in loads if entry.contract.is_a(each.step.slot, "Address") and not uses(entry, each.step.slot)
    )
    return [each for each in idle if each.always]


def _shows_set_up(stranger: Stranger, slot: Slot) -> bool:
    """Calls that are plainly for anyone, such as views and users' own, load it too, only to fail if it is unset."""
    readers = (
        entry for entry, _ in stranger.contract.readers[stranger.contract.key(slot)] if entry is not stranger.entry
    )
    public = (each for each in readers if any(map(is_given, each.signers)) or not (each.changes or each.of(Invoke)))
    return any(read.step.slot is slot for each in public for read in _idle_loads(each))


def _is_a_role(stranger: Stranger, slot: Slot) -> bool:
    """It signs elsewhere, or serves for nothing else either."""
    contract = stranger.contract
    readers = (entry for entry, _ in contract.readers[contract.key(slot)] if entry.changes)
    return stranger.gates.is_role(slot) or not any(uses(entry, slot) for entry in readers)
