"""An argument lands in state that everyone shares."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.sources import caller_controls, sources
from ...flow.steps import Write
from ...model import Rule
from ..queries.harms import Harm
from ..queries.parties import actors, has_a_part, has_a_stake, is_paid, owners
from ..queries.stranger import Stranger
from ..queries.values import creates, dictated, is_reported, is_vetted, waits_for_the_clock
from ..queries.writes import adds_a_row, is_a_poke, marks_a_due_row, takes_a_turn

RULE = Rule(
    "open-config",
    "auth",
    "warn",
    "Anyone can overwrite shared state",
    "An argument is written to a key that belongs to no one address, with no gate. Totals that follow a user's own "
    "deposit, and entries that are only ever created, are not reported.",
    "Load the administrator from storage and call `require_auth()` on it before the write.",
)
REPLACES = ("foreign-entry",)
EXAMPLE = """
  pub fn set_fee(env: Env, fee: u32) {
+     let admin: Address = env.storage().instance().get(&Key::Admin).unwrap();
+     admin.require_auth();
      env.storage().instance().set(&Key::Fee, &fee);
  }
"""


def check(stranger: Stranger) -> Iterator[Harm]:
    exposed = [write for write in stranger.writes if _is_exposed(stranger, write)]
    exposed.sort(key=lambda write: not stranger.is_a_role(write))
    return (Harm(RULE, write, f"set `{stranger.entry.key(write).short}`") for write in exposed)


def _is_exposed(stranger: Stranger, write: Effect[Write]) -> bool:
    entry, slot, value = stranger.entry, write.step.slot, write.step.value
    if value is None or owners(entry, slot) or not caller_controls(value):
        return False
    is_a_role = stranger.is_a_role(write) and not sources(slot.key)
    if has_a_stake(entry, write):
        is_taken = (is_a_role and stranger.appoints(write)) or stranger.overrides_a_setting(write)
        return is_taken and not is_paid(entry, write)
    is_reserved = stranger.is_guarded_elsewhere(write) and not actors(entry, write)
    if creates(entry, write):
        return is_reserved and not stranger.is_a_role(write) and not stranger.founds(write)
    is_a_new_row = adds_a_row(entry, write) and any(has_a_part(entry, each) for each in actors(entry, write))
    if is_a_new_row or marks_a_due_row(write):
        return False
    if is_vetted(write) or _is_open_to_all(stranger, write):
        return False
    if stranger.appoints(write) or any(each not in actors(entry, write) for each in dictated(write)):
        return True
    is_due = waits_for_the_clock(write) and takes_a_turn(entry, write)  # as when a vote that has ended is queued
    return is_a_role or (is_reserved and not (is_reported(write) or is_a_poke(write) or is_due))


def _is_open_to_all(stranger: Stranger, write: Effect[Write]) -> bool:
    """The signer takes a turn and goes on record: an open job is taken, or a best score beaten. No office is won so."""
    entry, signers = stranger.entry, actors(stranger.entry, write)
    takes_a_place = bool(sources(write.step.slot.key)) and dictated(write) == signers
    is_no_office = not any(map(stranger.is_a_role, stranger.writes)) and not stranger.gated_sibling(write)
    is_on_record = any(has_a_part(entry, each) for each in signers)
    return is_on_record and (takes_a_place or is_no_office) and takes_a_turn(entry, write)
