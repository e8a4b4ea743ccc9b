"""Whether there is an end to how many entries or elements strangers can add."""

from ...flow.arithmetic import compare, number_of
from ...flow.effects import Effect
from ...flow.facts import MATCHED, PRESENT
from ...flow.normal import is_op, sides_of
from ...flow.queries import bounds
from ...flow.sources import CLOCK, caller_controls, sources, stored_in
from ...flow.steps import Write
from ...flow.terms import Field, Op, Opaque, Slot, Term, is_a
from ...rust.items import Enum
from ...soroban.contract import Entry, per_entry
from .places import Place, parts_of, places_in
from .stranger import Stranger
from .updates import APPENDING, updates
from .values import answers

FEW = 1000


def is_one_of_many(stranger: Stranger, write: Effect[Write], name: Term) -> bool:
    """In general form, a part of a key for which a stranger can come up with ever new values."""
    guards = write.guards
    if is_a(name, "bool") or (name.type and isinstance(name.type.head, Enum)) or is_op(name, "%"):
        return False
    if not caller_controls(name):
        is_a_time = any(CLOCK in sources(each) for each in sides_of(name) if not isinstance(each, Field))
        return is_a_time or _is_counted(stranger, name)
    questions = (each for each in answers(write) if each.method != "balance")
    if guards.holds(name, MATCHED) or any(name in each.arguments for each in questions):
        return False
    greatest = bounds(guards, name).greatest
    return (greatest is None or greatest > FEW) and not _is_on_file(stranger, write, name)


def _is_counted(stranger: Stranger, name: Term) -> bool:
    keys = stranger.contract.keys_in(name)
    counts = (each for each in _counts(stranger.entry) if not isinstance(name, Field) or name.name in each.path)
    return not is_a(name, "Address") and any(each.key in keys for each in counts)


@per_entry
def _counts(entry: Entry) -> set[Place]:
    """The numbers that it raises by a fixed step, and the lists that it appends to."""
    return {
        each.place
        for each in updates(entry)
        if any(sign > 0 and number_of(amount) for sign, amount in each.shifts)
        or (each.value and is_op(each.value, *APPENDING))
    }


def _is_on_file(stranger: Stranger, write: Effect[Write], name: Term) -> bool:
    """It must have an entry or a row already: this very one, or one that strangers cannot add."""
    guards = write.guards
    needed: list[Slot] = [each for each in stranger.entry.looked_up(name) if guards.holds(each, PRESENT)]
    for test in (each for each in guards.conditions if isinstance(each, Op) and is_op(each, "has_key", "has_index")):
        needed += stored_in(test.operands[0]) if sources(name) <= sources(test.operands[1]) else ()
    return write.step.slot in needed or any(
        not stranger.gates.writers(stranger.contract.key(each)).open for each in needed
    )


def is_capped(stranger: Stranger, write: Effect[Write]) -> bool:
    """The call holds a length or a count that it raises against a limit, other than a least one."""
    entry = stranger.entry
    orders = (each for each in entry.found.tests if isinstance(each, Op) and is_op(each, "<", "=="))
    for test in orders:
        for size, limit in (test.operands, test.operands[::-1]):
            if _is_a_limit(limit) and _is_a_size(entry, write, size):
                least = (compare(each, limit, size) for each in ("<", "<="))
                if write.guards.facts.isdisjoint(least):
                    return True
    return False


def _is_a_limit(term: Term) -> bool:
    return number_of(term) not in (0, 1) and not term.varies and not caller_controls(term)


def _is_a_size(entry: Entry, write: Effect[Write], term: Term) -> bool:
    while is_op(term, "+", "as", "convert") or (isinstance(term, Opaque) and len(term.inputs) == 1):
        term = next(iter(term.parts()))
    if is_op(term, "len"):
        return write.step.slot in sources(term) or not _counts(entry).isdisjoint(places_in(entry.contract, [term]))
    # A count for each signer limits nothing, since addresses are free.
    counted = (each for each in parts_of(term) if each.place(entry.contract) in _counts(entry))
    return any(sources(each.load.slot.key) <= sources(write.step.slot.key) - set(entry.signers) for each in counted)
