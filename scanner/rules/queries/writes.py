"""What a write does to its entry: takes a turn on it, sets it for one call only, or changes one row."""

from ...flow.arithmetic import has_key, number_of
from ...flow.assuming import assuming
from ...flow.effects import Effect
from ...flow.facts import tests_in
from ...flow.normal import field, is_op, negate
from ...flow.queries import before
from ...flow.sources import (
    CLOCK,
    NOTHING,
    caller_controls,
    is_from_state,
    options,
    sources,
    sources_of,
    stored_in,
)
from ...flow.steps import Step, Write
from ...flow.terms import FALSE, Op, Record, Tagged, Term
from ...soroban.contract import Entry
from .values import changed_sources, is_counted, waits_for_the_clock


def takes_a_turn(entry: Entry, write: Effect[Write]) -> bool:
    """The call needs what is stored to give way, and then ends that: a place is vacant, or a mark is beaten."""
    for each in entry.writes:
        slot, value = each.step.slot, each.exact.value
        tests = [one for one in write.guards.conditions if any(slot in stored_in(test) for test in tests_in(one))]
        if value and any(_is_ended(one, assuming(one, {slot: value})) for one in tests):
            return True
    return False


def _is_ended(condition: Term, afterwards: Term) -> bool:
    """To differ from the old value asks nothing of the caller."""
    if is_op(condition, "!=") and all(map(sources, condition.parts())):
        return False
    is_an_order = any(is_op(test, "<") for test in tests_in(condition))
    return afterwards is FALSE or (is_an_order and afterwards is not condition)


def is_a_lock(entry: Entry, write: Effect[Write]) -> bool:
    """It sets or lifts something that lasts only while this call runs."""
    return any(_is_lifted(entry, each) for each in entry.writes if each.step.slot is write.step.slot)


def _is_lifted(entry: Entry, write: Effect[Write]) -> bool:
    """Whenever the call sets it, the call also removes it or gives it another fixed value."""
    first = write.step

    def lifts(later: Effect[Write]) -> bool:
        value = later.step.value
        is_another = value is None or (value is not first.value and not sources(value))
        return is_another and (later.always or set(later.guards.conditions) <= set(write.guards.conditions))

    later = (each for each in entry.writes if each.step.slot is first.slot and before(write, each))
    return first.value is not None and not sources(first.value) and any(map(lifts, later))


def is_a_poke(write: Effect[Write]) -> bool:
    """The caller only picks a row of a stored map or list. The clock allows the change, or state decides it."""
    rows = _changed_rows(write)
    decided = [changed_sources(each) if each else NOTHING for each in rows]
    if not rows or any(map(caller_controls, NOTHING.union(*decided))):
        return False
    return waits_for_the_clock(write) or all(decided)


def marks_a_due_row(write: Effect[Write]) -> bool:
    """A poke that the clock allows, of some fields of a row that is there already."""
    are_edits = all(isinstance(each, Record) and each.base for each in _changed_rows(write))
    return are_edits and waits_for_the_clock(write) and is_a_poke(write)


def adds_a_row(entry: Entry, write: Effect[Write]) -> bool:
    """All that changes in a stored map is one row, which was found absent or is numbered by a counter."""
    table = write.exact.value
    if not isinstance(table, Op) or table.operator != "put" or len(_changed_rows(write)) != 1:
        return False
    rows, name = table.operands[:2]
    return negate(has_key(rows, name)) in write.guards.conditions or is_counted(entry, name)


def _changed_rows(write: Effect[Write]) -> list[Term | None]:
    """Of a stored map or list that keeps its other rows, what goes into those that change; None for a removal."""
    found: list[Term | None] = []
    table = write.step.value
    while isinstance(table, Op) and table.operator in ("put", "set_at", "delete", "remove_at"):
        found.append(table.operands[2] if table.operands[2:] else None)
        table = table.operands[0]
    return found if found and table and write.step.slot in sources(table) else []


def is_appended_to(value: Term) -> bool:
    """A list gains an element last. One that it drops to make room, as a log of bounded length does, is no debit."""
    return all(is_op(each, "push_back", "push_front") for each in options(value))


def is_one_of_several(value: Term) -> bool:
    return len(options(value)) > 1 or (
        isinstance(value, Tagged | Record) and any(map(is_one_of_several, value.parts()))
    )


def changed_fields(effect: Effect[Step]) -> tuple[str, ...]:
    """Of a stored struct that is changed in part."""
    value = effect.step.value if isinstance(effect.step, Write) else None
    return value.names if isinstance(value, Record) and value.base else ()


def places_of(write: Effect[Write], values: list[Term]) -> list[Term]:
    """Where these values land: the whole entry, or some of its fields."""
    slot, value = write.step.slot, write.step.value
    fields = value.fields if isinstance(value, Record) else {}
    return [slot] if value in values else [field(slot, name) for name, each in fields.items() if each in values]


def marks_a_migration(entry: Entry, write: Effect[Write]) -> bool:
    """A version number is tested and raised, by a call that moves state."""
    value = write.step.value
    is_a_version = ((value and number_of(value)) or 0) > 0 and entry.examines(write.step.slot)
    return is_a_version and any(each.step.value and is_from_state(each.step.value) for each in entry.writes)


def is_bare(entry: Entry) -> bool:
    """All that it changes are fixed keys, and each by no more than its own old value and the clock."""
    steps = [each.step for each in entry.writes]
    are_own = (not sources(each.slot.key) and sources_of([each.value]) <= {each.slot, CLOCK} for each in steps)
    return len(steps) == len(entry.changes) and all(are_own)
