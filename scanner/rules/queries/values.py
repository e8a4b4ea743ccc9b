"""Where the values of one entry point come from, and what becomes of them."""

from ...flow.effects import Effect
from ...flow.facts import ABSENT
from ...flow.sources import (
    CLOCK,
    HASH,
    Sources,
    caller_controls,
    given_in,
    is_calculated,
    is_from_state,
    leaves,
    root,
    sources,
    sources_of,
)
from ...flow.steps import Invoke, Step, Write
from ...flow.terms import Param, Record, Reply, Slot, Term, is_a
from ...rust.types import NUMBERS
from ...soroban.contract import Entry, per_entry


def carries(value: Term, given: Term) -> bool:
    """`given` is in `value`, or went into it. An amount that a token reported is not that token."""
    parts = leaves(value)
    mixed = (each for each in parts if is_calculated(each) and not is_a(each, *NUMBERS, "bool"))
    return given in parts or root(given) in parts or any(sources(each) & sources(given) for each in mixed)


def changed_sources(value: Term) -> Sources:
    """What a written value depends on, leaving out the fields that it keeps as they were."""
    return sources_of(value.values) if isinstance(value, Record) and value.base else sources(value)


def is_worked_out(value: Term) -> bool:
    """More than the caller's arguments goes into what changes."""
    return not all(isinstance(each, Param) for each in changed_sources(value))


def uses(entry: Entry, source: Term) -> bool:
    """Anything comes of it: a condition, a write, a call or the result."""
    return passes_on(entry, source) or any(map(entry.examines, sources(source)))


def passes_on(entry: Entry, source: Term) -> bool:
    return bool((sources(source) - given_in(source)) & _used(entry))


@per_entry
def _used(entry: Entry) -> Sources:
    values = [entry.found.result, *(write.step.value for write in entry.writes), *entry.signers]
    values += [slot.key for slot in entry.slots]
    values += [each for call in entry.all(Invoke) for each in (call.step.address, *call.step.arguments)]
    return sources_of(values)


def dictated(write: Effect[Write]) -> list[Term]:
    """The parts of what is written that the caller picks outright, other than those that name the entry."""
    parts, names = leaves(write.step.value) if write.step.value else (), leaves(write.step.slot.key)
    return [each for each in parts if caller_controls(each) and not is_from_state(each) and each not in names]


def creates(entry: Entry, write: Effect[Write]) -> bool:
    """The entry is new: it was found absent, or its key comes from a counter, a hash, the clock or chance."""
    slot = write.step.slot
    is_fresh = sources(slot.key) & {*_counters(entry), HASH, CLOCK}
    is_unknown = any(is_calculated(each) and not sources(each) for each in leaves(slot.key))
    return bool(write.guards.holds(slot, ABSENT) or is_fresh or is_unknown)


@per_entry
def _counters(entry: Entry) -> set[Slot]:
    """What the call counts up, or appends to."""

    def grows(write: Write) -> bool:
        is_made_of_itself = write.value and is_calculated(write.value) and write.slot in sources(write.value)
        return bool(is_made_of_itself) and not sources(write.slot.key)

    return {write.step.slot for write in entry.writes if write.raises or grows(write.step)}


def moves_on(entry: Entry, write: Effect[Write]) -> bool:
    """It clears an entry whose content the call has put to use, as a migration or a queue does."""
    return write.step.slot in _used(entry) - sources_of([write.step.value])


def is_vetted(write: Effect[Write]) -> bool:
    """All that the caller puts in it was shown to a contract whose answer decides, such as a bridge's gateway."""
    shown = sources_of(each for reply in answers(write) for each in reply.arguments)
    chosen = {each for part in dictated(write) for each in given_in(part)}
    return bool(chosen) and chosen <= shown


def tested_slots(effect: Effect[Step]) -> list[Slot]:
    """The entries that a condition on the way to this effect depends on."""
    return [each for each in effect.guards.tested if isinstance(each, Slot)]


def waits_for_the_clock(effect: Effect[Step]) -> bool:
    return CLOCK in effect.guards.tested


def answers(effect: Effect[Step]) -> list[Reply]:
    """It happens only if these contracts, such as an oracle, give the right answer."""
    return [each for each in effect.guards.tested if isinstance(each, Reply) and not caller_controls(each)]


@per_entry
def examines_a_reply(entry: Entry) -> bool:
    return any(isinstance(each, Reply) for each in entry.found.examined)


def is_a_question(entry: Entry, call: Invoke) -> bool:
    has_an_amount = any(is_a(each, "i128", "u128") and caller_controls(each) for each in call.arguments)
    is_used_here = entry.examines(call.reply) or passes_on(entry, call.reply)
    return is_used_here and call.method is not None and (entry.contract.is_a(call.reply, "bool") or not has_an_amount)
