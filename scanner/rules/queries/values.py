"""Where the values of one entry point come from, and what becomes of them."""

from ...flow.effects import Effect
from ...flow.facts import ABSENT, HEEDED, PRESENT, heeded_by
from ...flow.normal import cases
from ...flow.sources import (
    CLOCK,
    HASH,
    Sources,
    caller_controls,
    general,
    given_in,
    is_calculated,
    is_from_state,
    leaves,
    root,
    sources,
    sources_of,
)
from ...flow.steps import Authorize, Invoke, Step, Write
from ...flow.terms import Choice, Const, Op, Param, Record, Reply, Slot, Term, is_a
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
    values += [slot.key for slot in entry.slots] + [each.step.entries for each in entry.of(Authorize)]
    values += [each for call in entry.all(Invoke) for each in (call.step.address, *call.step.arguments)]
    return sources_of(values)


def dictated(write: Effect[Write]) -> list[Term]:
    """The parts of what is written that the caller picks outright, other than those that name the entry."""
    parts, names = leaves(write.step.value) if write.step.value else (), leaves(write.step.slot.key)
    sides = dict.fromkeys(side for each in parts for side in _picked(each))
    return [each for each in sides if caller_controls(each) and not is_from_state(each) and each not in names]


def _picked(part: Term) -> tuple[Term, ...]:
    """Between an argument and the stored amount, as in `new.unwrap_or(old)`, the caller alone may decide."""
    if isinstance(part, Choice) and is_from_state(part) and not is_from_state(part.condition):
        return *_picked(general(part.then)), *_picked(general(part.otherwise))
    return (part,)


def ids_in(slot: Slot) -> frozenset[Term]:
    """The parts of a key that say which entry of its kind it is."""
    return frozenset(each for each in leaves(slot.key) if sources(each))


def creates(entry: Entry, write: Effect[Write]) -> bool:
    """The entry is new: it or its id was found absent, or its key comes from a counter, a hash, the clock or chance."""
    slot = write.step.slot
    is_fresh = sources(slot.key) & {*_counters(entry), HASH, CLOCK} or _is_the_first_of_a_count(entry, write)
    is_unknown = any(is_calculated(each) and not sources(each) for each in leaves(slot.key))
    return bool(write.guards.holds(slot, ABSENT) or is_fresh or is_unknown or _has_a_new_id(entry, write))


@per_entry
def _counters(entry: Entry) -> set[Slot]:
    """What the call counts up, or appends to."""

    def grows(write: Write) -> bool:
        is_made_of_itself = write.value and is_calculated(write.value) and write.slot in sources(write.value)
        return bool(is_made_of_itself) and not sources(write.slot.key)

    return {write.step.slot for write in entry.writes if write.raises or grows(write.step)}


def is_counted(entry: Entry, name: Term) -> bool:
    """It comes from what the call counts up or appends to, and from nothing else."""
    return bool(sources(name)) and sources(name) <= _counters(entry)


def _is_the_first_of_a_count(entry: Entry, write: Effect[Write]) -> bool:
    """A counter is the whole key, and this is the case in which it is unset and has its default."""
    if not isinstance(write.step.slot.key, Const):
        return False
    unset = {each for each in _counters(entry) if write.guards.holds(each, ABSENT)}
    return any(unset & sources(each.step.slot.key) and each.lines == write.lines for each in entry.writes)


def _has_a_new_id(entry: Entry, write: Effect[Write]) -> bool:
    """The call takes an id that was free, by making the entry that stands for it, and this is a further entry."""
    slot, guards = write.step.slot, write.guards
    taken = (each.step.slot for each in entry.writes if each.step.value and guards.holds(each.step.slot, ABSENT))
    for marker in (each for each in taken if ids_in(each) and ids_in(each) <= ids_in(slot)):
        ids = ids_in(marker)
        found = (each.step.slot for each in entry.reads if not guards.holds(each.step.slot, ABSENT))
        if any(ids == ids_in(each) for each in found):
            continue  # it works on something that is there already
        # An address exists without the contract, and may have been given entries before.
        if not any(is_a(each, "Address") for each in ids) or _comes_only_after(entry, write, marker):
            return True
    return False


def _comes_only_after(entry: Entry, write: Effect[Write], marker: Slot) -> bool:
    contract = entry.contract
    others = (each for other, each in contract.writers[entry.key(write)] if other is not entry and each.step.value)
    present = ([each for each in other.guards.about(PRESENT) if isinstance(each, Slot)] for other in others)
    return all(contract.key(marker) in map(contract.key, each) for each in present)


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


def is_reported(write: Effect[Write]) -> bool:
    """Another contract's answer allows it, or goes into it."""
    return bool(answers(write)) or any(isinstance(each, Reply) for each in sources_of([write.step.value]))


def heeds(effect: Effect[Step], slot: Slot) -> bool:
    """What a temporary entry holds can keep this from happening, or picks the amount that it moves or writes."""
    step = effect.exact
    moved = step.movement.amount if isinstance(step, Invoke) and step.movement else None
    amounts = [each for each in (moved, step.value if isinstance(step, Write) else None) if each]
    amounts += [part for each in amounts if isinstance(each, Op) for part in each.operands]
    picking = [condition for each in amounts for condition in cases(each).values()]
    fact = HEEDED, slot
    return effect.guards.holds(slot, HEEDED) or any(
        fact in heeded_by(each) for each in (*effect.guards.conditions, *picking)
    )
