"""A change that takes no argument, and that only this entry point leaves ungated."""

from collections.abc import Iterator

from ...effects import facts
from ...effects.effects import Access
from ...effects.trace import Seen
from ...effects.values import Constant, Either, Stored, Value, is_a
from ...model import Rule
from ...rust.types import NUMBERS
from .stranger import Harm, Stranger

RULE = Rule(
    "open-switch",
    "auth",
    "warn",
    "Anyone can flip a switch that is otherwise gated",
    "A fixed value is written, or a key removed, with no gate, while the other writers of that key have one. Pokes "
    "whose result comes from state, the clock or another contract are not reported.",
    "Give this function the gate that the key's other writers have.",
)


def harms(stranger: Stranger) -> Iterator[Harm]:
    for write in stranger.writes:
        is_earned = stranger.waits_for_the_clock(write) or stranger.asks_others(write) or stranger.has_a_stake(write)
        if (
            is_earned
            or _reaches_a_goal(stranger, write)
            or stranger.owners(write.effect.entry)
            or stranger.entry.movements
        ):
            continue
        if (_is_fixed(stranger, write) or _hands_over_a_role(stranger, write)) and (gated := _gated(stranger, write)):
            yield stranger.change(write, RULE, f", which `{gated}` changes only behind a gate")
        elif blocked := _blocks(stranger, write):
            yield Harm(RULE, write, f"flip `{stranger.entry.key(write).short}`", f", on which `{blocked}` depends")
        elif paced := _paces(stranger, write):
            yield Harm(RULE, write, f"advance `{stranger.entry.key(write).short}`", f", on which `{paced}` depends")


def _reaches_a_goal(stranger: Stranger, write: Seen[Access]) -> bool:
    """It depends on a stored amount or count that another key holds."""
    tested = [each for each in stranger.tested(write) if isinstance(each, Stored) and each is not write.effect.entry]
    amounts = [each for each in tested if not is_a(each, "bool", "Address") and stranger.entry.examines(each.taint)]
    return len(amounts) > 1 or any(is_a(each, *NUMBERS) for each in amounts)


def _is_fixed(stranger: Stranger, write: Seen[Access]) -> bool:
    value, universe = write.effect.value, stranger.universe
    if value and _is_one_of_several(value) and stranger.entry.examines(universe.replies | universe.clock):
        return False
    if _is_a_lock_or_version(stranger, write):
        return False
    is_default = stranger.creates(write) and value is not stranger.universe.true
    return not (value and stranger.changed_taint(value)) and not is_default and not stranger.moves_on(write)


def _is_a_lock_or_version(stranger: Stranger, write: Seen[Access]) -> bool:
    """A flag that the same call sets and lifts, or a number that marks a migration as done."""
    stored, value, entry = write.effect.entry, write.effect.value, stranger.entry
    always_written = {each.effect.value for each in entry.writes if each.effect.entry is stored and each.always}
    is_a_version = (
        isinstance(value, Constant) and type(value.value) is int and value.value > 0 and entry.examines(stored.taint)
    )
    moves_state = any(each.effect.value and stranger.from_state(each.effect.value) for each in entry.writes)
    return len(always_written) > 1 or (is_a_version and moves_state)


def _is_one_of_several(value: Value) -> bool:
    return isinstance(value, Either) or any(map(_is_one_of_several, value.parts()))


def _hands_over_a_role(stranger: Stranger, write: Seen[Access]) -> bool:
    """A nominee takes a role without having to accept it. A migration copies from a key that nothing writes."""
    value, contract = write.effect.value, stranger.contract
    if not isinstance(value, Stored) or not stranger.gates.is_role(write.effect.entry) or stranger.creates(write):
        return False
    return any(seen.effect.value and not entry.is_hook for entry, seen in contract.writers.get(contract.key(value), ()))


def _gated(stranger: Stranger, write: Seen[Access]) -> str | None:
    gated = (entry for entry, other in stranger.other_writers(write) if stranger.gates.is_gated(entry, other.guards))
    has_an_owner = write.effect.entry.key.taint and stranger.entry.key(write) in stranger.gates.role_keys
    return next((entry.name for entry in gated), None) if has_an_owner or stranger.is_guarded_elsewhere(write) else None


def _blocks(stranger: Stranger, write: Seen[Access]) -> str | None:
    """Where no writer is gated: the function does nothing but set a flag that a signed function obeys."""
    entry, flag = stranger.entry, write.effect.entry
    if write.effect.value is not stranger.universe.true or len(stranger.changes) > 1 or flag.key.taint:
        return None
    if any(each is not flag for each in stranger.tested(write)):
        return None
    obeying = (each for each in stranger.contract.entries if each.signers and each.facts & facts.tested(flag.taint))
    return next((each.name for each in obeying if each is not entry and each.changes), None)


def _paces(stranger: Stranger, write: Seen[Access]) -> str | None:
    """The function only counts a round or a period up, and a gated function tests it."""
    counter, value = write.effect.entry, write.effect.value
    if not value or not write.effect.raises or value.taint != counter.taint or counter.key.taint:
        return None
    if len(stranger.changes) > 1 or stranger.tested(write) or not stranger.is_guarded_elsewhere(write):
        return None
    gated = (each for each in stranger.contract.entries if stranger.gates.is_gated(each, each.facts) and each.changes)
    return next((each.name for each in gated if each.examines(counter.taint)), None)
