"""What a write changes in its entry: which parts, and by how much."""

from collections.abc import Iterator
from typing import NamedTuple

from ...flow.arithmetic import number_of
from ...flow.digests import digest
from ...flow.effects import Effect
from ...flow.normal import constant, is_op, negate
from ...flow.sources import general, leaves, sources
from ...flow.state import family_of
from ...flow.steps import Step, Write
from ...flow.terms import Carried, Const, Load, Op, Record, Slot, Tagged, Term, inputs, remembered
from ...soroban.contract import Contract, Entry, per_contract, per_entry
from .places import ROW, Path, Place, parts_of, ways

APPENDING = ("push_back", "push_front", "insert_at", "append")
_SAME_NUMBER = ("convert", "as", "wrap", "saturate", "min", "max")


class Shift(NamedTuple):
    sign: int  # 1 or -1
    amount: Term


class Update(NamedTuple):
    """One part of an entry gets a value that is not its old one."""

    write: Effect[Write]
    place: Place
    value: Term | None  # None for a removal
    shifts: tuple[Shift, ...]  # where the value is the old one, plus or minus these
    rows: tuple[Term, ...]  # the keys of the rows that lead to it

    @property
    def names(self) -> list[Term]:
        """In general form, what tells its entry or row from others."""
        names = _names_in(self.write.step.slot.key)
        return names + [name for row in self.rows for name in _names_in(general(row))] if self.rows else names

    @property
    def constant(self) -> Term | None:
        """The flag, number or bare variant that it sets."""
        value = self.value
        return value if isinstance(value, Const) or (isinstance(value, Tagged) and not value.payload) else None


@remembered
def _names_in(key: Term) -> list[Term]:
    return [leaf for leaf in leaves(key) if sources(leaf)]


@per_entry
def updates(entry: Entry) -> list[Update]:
    return [each for write in entry.writes for each in updates_of(entry, write)]


def updates_of(entry: Entry, write: Effect[Write]) -> list[Update]:
    if write not in entry.answers:
        entry.answers[write] = list(_updates(entry, write))
    return entry.answers[write]


@per_contract
def updaters(contract: Contract, place: Place) -> list[tuple[Entry, Update]]:
    """All that change this very place, set-up included."""
    writers = contract.writers.get(place.key, ())
    return [(entry, each) for entry, write in writers for each in updates_of(entry, write) if each.place == place]


def _updates(entry: Entry, write: Effect[Write]) -> Iterator[Update]:
    slot, key = write.exact.slot, entry.key(write)
    if write.exact.value is None:
        yield Update(write, Place(key, ()), None, (), ())
        return
    waiting: list[tuple[Term, Path, tuple[Term, ...]]] = [(write.exact.value, (), ())]
    seen: set[tuple[Term, Path]] = set()
    for whole, path, rows in waiting:
        for value in ways(whole):
            if (value, path) in seen or is_old(value, slot, path):
                continue
            seen.add((value, path))
            if isinstance(value, Record) and value.names:
                waiting += [(each, (*path, name), rows) for name, each in value.fields.items()]
                waiting += [(value.base, path, rows)] if value.base else []
            elif isinstance(value, Op) and value.operator in ("put", "set_at"):
                table, row, content = value.operands
                waiting += (table, path, rows), (content, (*path, ROW), (*rows, row))
            elif isinstance(value, Op) and value.operator in ("delete", "remove_at"):
                waiting.append((value.operands[0], path, rows))
                yield Update(write, Place(key, (*path, ROW)), None, (), (*rows, value.operands[1]))
            elif shifts := _shifts(value, slot, path):
                yield Update(write, Place(key, path), value, shifts, rows)
            elif isinstance(value, Carried):
                waiting += (value.initial, path, rows), (value.next or value, path, rows)
            else:
                yield Update(write, Place(key, path), value, (), rows)


def is_old(value: Term, slot: Slot, path: Path) -> bool:
    """It is what a read found in this part of the slot."""
    return len(ways(value)) == 1 and any(each.path == path and is_of(each.load, slot) for each in parts_of(value))


def is_of(load: Load, slot: Slot) -> bool:
    """It reads the slot, or a record that is then saved under one of its own fields."""
    if load.slot is slot or family_of(load.slot) != family_of(slot):
        return load.slot is slot
    named_by = (each.slot for each in inputs(slot.key) if isinstance(each, Load))
    return load.slot in named_by or digest(load.slot) == digest(slot)


def _shifts(value: Term, slot: Slot, path: Path) -> tuple[Shift, ...]:
    known: dict[Term, tuple[Shift, ...] | None] = {}

    def since_old(term: Term) -> tuple[Shift, ...] | None:
        """None if it does not start from the old value."""
        if term not in known:
            known[term] = None
            found = [each for each in map(of_one_way, ways(term)) if each is not None]
            known[term] = tuple(dict.fromkeys(one for each in found for one in each)) if found else None
        return known[term]

    def of_one_way(term: Term) -> tuple[Shift, ...] | None:
        if is_old(term, slot, path):
            return ()
        if isinstance(term, Carried) and (start := since_old(term.initial)) is not None:
            known[term] = start
            return since_old(term.next or term) or start
        if not isinstance(term, Op):
            return None
        if term.operator in _SAME_NUMBER:
            return next((found for each in term.operands if (found := since_old(each)) is not None), None)
        orders = {"+": (term.operands, term.operands[::-1]), "-": (term.operands,)}.get(term.operator, ())
        for base, amount in orders:
            if (earlier := since_old(base)) is not None:
                return *earlier, shift(1 if term.operator == "+" else -1, amount)
        return None

    return since_old(value) or ()


def shift(sign: int, amount: Term) -> Shift:
    """Adding `-x` is taking `x`."""
    while isinstance(amount, Op) and is_op(amount, "neg", "convert", "as"):
        sign, amount = -sign if amount.operator == "neg" else sign, amount.operands[0]
    number = number_of(amount) or 0
    return Shift(-sign, constant(-number, amount.type)) if number < 0 else Shift(sign, amount)


def go_together(one: Effect[Step], other: Effect[Step]) -> bool:
    """One call may have both."""
    return not any(negate(each) in other.guards.facts for each in one.guards.conditions if not each.is_vague)
