"""A change that takes no argument, and that only this entry point leaves ungated."""

from collections.abc import Iterator

from ...flow.arithmetic import number_of
from ...flow.effects import Effect
from ...flow.sources import (
    CLOCK,
    is_from_state,
    options,
    sources,
)
from ...flow.steps import (
    Write,
)
from ...flow.terms import TRUE, Record, Slot, Tagged, Term, is_a
from ...model import Rule
from ...rust.types import NUMBERS
from ...soroban.contract import Entry
from ..queries.harms import Harm, change
from ..queries.parties import (
    has_a_stake,
    owners,
)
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
        is_earned = waits_for_the_clock(write) or answers(write) or has_a_stake(entry, write)
        if is_earned or _reaches_a_goal(entry, write) or owners(entry, write.step.slot):
            continue
        if (_is_fixed(entry, write) or _hands_over_a_role(stranger, write)) and (gated := _gated(stranger, write)):
            yield change(entry, write, RULE, f", which `{gated.name}` changes only behind a gate")
        elif blocked := _blocks(stranger, write):
            yield Harm(RULE, write, f"flip `{entry.key(write).short}`", f", on which `{blocked.name}` depends")
        elif paced := _paces(stranger, write):
            yield Harm(RULE, write, f"advance `{entry.key(write).short}`", f", on which `{paced.name}` depends")


def _reaches_a_goal(entry: Entry, write: Effect[Write]) -> bool:
    """It depends on a stored amount or count that another key holds."""
    tested = [each for each in tested_slots(write) if each is not write.step.slot and entry.examines(each)]
    amounts = [each for each in tested if not entry.contract.is_a(each, "bool", "Address")]
    return len(amounts) > 1 or any(entry.contract.is_a(each, *NUMBERS) for each in amounts)


def _is_fixed(entry: Entry, write: Effect[Write]) -> bool:
    value = write.step.value
    if value and _is_one_of_several(value) and (examines_a_reply(entry) or entry.examines(CLOCK)):
        return False
    if _is_a_lock_or_version(entry, write.step):
        return False
    is_a_default = creates(entry, write) and value is not TRUE
    is_a_toggle = value is not None and is_a(value, "bool") and [*sources(value)] == [write.step.slot]
    return (is_a_toggle or not (value and changed_sources(value))) and not is_a_default and not moves_on(entry, write)


def _is_a_lock_or_version(entry: Entry, write: Write) -> bool:
    """A flag that the same call sets and lifts, or a number that marks a migration as done."""
    always_written = {each.step.value for each in entry.writes if each.step.slot is write.slot and each.always}
    is_a_version = ((write.value and number_of(write.value)) or 0) > 0 and entry.examines(write.slot)
    moves_state = any(each.step.value and is_from_state(each.step.value) for each in entry.writes)
    return len(always_written) > 1 or (is_a_version and moves_state)


def _is_one_of_several(value: Term) -> bool:
    return len(options(value)) > 1 or (
        isinstance(value, Tagged | Record) and any(map(_is_one_of_several, value.parts()))
    )


def _hands_over_a_role(stranger: Stranger, write: Effect[Write]) -> bool:
    """A nominee takes a role without having to accept it. A migration copies from a key that nothing writes."""
    value, contract = write.step.value, stranger.contract
    if not isinstance(value, Slot) or not stranger.gates.is_role(write.step.slot) or creates(stranger.entry, write):
        return False
    return any(each.step.value and not entry.is_hook for entry, each in contract.writers.get(contract.key(value), ()))


def _gated(stranger: Stranger, write: Effect[Write]) -> Entry | None:
    has_an_owner = sources(write.step.slot.key) and stranger.is_a_role(write)
    return stranger.gated_sibling(write) if has_an_owner or stranger.is_guarded_elsewhere(write) else None


def _blocks(stranger: Stranger, write: Effect[Write]) -> Entry | None:
    """Where no writer is gated: the function does nothing but set a flag that a signed function obeys."""
    flag = write.step.slot
    if write.step.value is not TRUE or len(stranger.changes) > 1 or sources(flag.key) or write.guards.tested - {flag}:
        return None
    obeying = (each for each in _readers(stranger, write) if each.signers and flag in each.on_success.tested)
    return next((each for each in obeying if each is not stranger.entry and each.changes), None)


def _paces(stranger: Stranger, write: Effect[Write]) -> Entry | None:
    """The function only counts a round or a period up, and a gated function tests it."""
    counter, value = write.step.slot, write.step.value
    if not value or not write.raises or [*sources(value)] != [counter] or sources(counter.key):
        return None
    if len(stranger.changes) > 1 or write.guards.tested or not stranger.is_guarded_elsewhere(write):
        return None
    testing = (each for each in _readers(stranger, write) if each.changes and each.examines(counter))
    return next((each for each in testing if stranger.gates.is_gated(each, each.on_success)), None)


def _readers(stranger: Stranger, write: Effect[Write]) -> Iterator[Entry]:
    return (entry for entry, _ in stranger.contract.readers.get(stranger.entry.key(write), ()))
