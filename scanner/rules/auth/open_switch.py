"""A change that takes no argument, and that only this entry point leaves ungated."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.facts import ABSENT, Guards
from ...flow.sources import CLOCK, sources
from ...flow.steps import Write
from ...flow.terms import TRUE, UNIT, Slot, is_a
from ...model import Rule
from ...rust.types import NUMBERS
from ...soroban.contract import Entry
from ..queries.harms import Harm, change
from ..queries.parties import has_a_stake, owners
from ..queries.stranger import Stranger
from ..queries.values import (
    answers,
    changed_sources,
    creates,
    examines_a_reply,
    moves_on,
    tested_slots,
    waits_for_the_clock,
)
from ..queries.writes import is_a_lock, is_bare, is_one_of_several, marks_a_migration

RULE = Rule(
    "open-switch",
    "auth",
    "warn",
    "Anyone can flip a switch that is otherwise gated",
    "A fixed value is written, or a key removed, with no gate, while the other writers of that key have one. Pokes "
    "whose result comes from state, the clock or another contract are not reported.",
    "Give this function the gate that the key's other writers have.",
)
EXAMPLE = """
  pub fn pause(env: Env) {
      let admin: Address = env.storage().instance().get(&Key::Admin).unwrap();
      admin.require_auth();
      env.storage().instance().set(&Key::Paused, &true);
  }
  pub fn resume(env: Env) {
+     let admin: Address = env.storage().instance().get(&Key::Admin).unwrap();
+     admin.require_auth();
      env.storage().instance().set(&Key::Paused, &false);
  }
"""


def check(stranger: Stranger) -> Iterator[Harm]:
    entry = stranger.entry
    for write in stranger.writes if not entry.movements else ():
        is_earned = (
            waits_for_the_clock(write) or answers(write) or has_a_stake(entry, write) or stranger.has_a_quorum(write)
        )
        if is_earned or stranger.founds(write) or _reaches_a_goal(entry, write) or owners(entry, write.step.slot):
            continue
        if (_is_fixed(entry, write) or _hands_over_a_role(stranger, write)) and (gated := _gated(stranger, write)):
            if not _waits_on_each_open_way(stranger, write):
                yield change(entry, write, RULE, f", which `{gated.name}` changes only behind a gate")
        elif obeying := _obeyed_by(stranger, write):
            deed = f"{'advance' if write.raises else 'flip'} `{entry.key(write).short}`"
            yield Harm(RULE, write, deed, f", on which `{obeying.name}` depends")


def _waits_on_each_open_way(stranger: Stranger, write: Effect[Write]) -> bool:
    """Where the clock does not allow it, it takes a role, or there is nothing to remove."""

    def is_allowed(way: Guards) -> bool:
        is_idle = write.step.value is None and way.holds(write.step.slot, ABSENT)
        return CLOCK in way.tested or is_idle or stranger.gates.is_gated(stranger.entry, way)

    return any(all(map(is_allowed, ways)) for ways in write.guards.either_ways)


def _reaches_a_goal(entry: Entry, write: Effect[Write]) -> bool:
    """It depends on a stored amount or count that another key holds."""
    tested = [each for each in tested_slots(write) if each is not write.step.slot and entry.examines(each)]
    amounts = [each for each in tested if not entry.contract.is_a(each, "bool", "Address")]
    return len(amounts) > 1 or any(entry.contract.is_a(each, *NUMBERS) for each in amounts)


def _is_fixed(entry: Entry, write: Effect[Write]) -> bool:
    value = write.step.value
    if value and is_one_of_several(value) and (examines_a_reply(entry) or entry.examines(CLOCK)):
        return False
    if is_a_lock(entry, write) or marks_a_migration(entry, write):
        return False
    is_a_default = creates(entry, write) and value not in (TRUE, UNIT)
    is_a_toggle = value is not None and is_a(value, "bool") and [*sources(value)] == [write.step.slot]
    return (is_a_toggle or not (value and changed_sources(value))) and not is_a_default and not moves_on(entry, write)


def _hands_over_a_role(stranger: Stranger, write: Effect[Write]) -> bool:
    """A nominee takes a role without having to accept it. A migration copies from a key that nothing writes."""
    value, contract = write.step.value, stranger.contract
    if not isinstance(value, Slot) or not stranger.gates.is_role(write.step.slot) or creates(stranger.entry, write):
        return False
    return any(each.step.value and not entry.is_hook for entry, each in contract.writers.get(contract.key(value), ()))


def _gated(stranger: Stranger, write: Effect[Write]) -> Entry | None:
    has_an_owner = sources(write.step.slot.key) and stranger.is_a_role(write)
    if has_an_owner or stranger.is_guarded_elsewhere(write):
        return stranger.gated_sibling(write)
    return stranger.keeper_of_a_flag(write)


def _obeyed_by(stranger: Stranger, write: Effect[Write]) -> Entry | None:
    """A flag goes up or a count moves on, for the mere asking, and a call that needs a signature goes by it."""
    entry, slot = stranger.entry, write.step.slot
    if sources(slot.key) or write.guards.tested - {slot} or not is_bare(entry) or is_a_lock(entry, write):
        return None
    readers = stranger.readers(write)
    if write.step.value is TRUE:
        return next((each for each in readers if each.signers and slot in each.on_success.tested), None)
    gated = (each for each in readers if each.examines(slot) and stranger.gates.is_gated(each, each.on_success))
    return next(gated, None) if write.raises and stranger.is_guarded_elsewhere(write) else None
