"""Flags and statuses that stop some entry points, and what the entry points that they could stop do."""

from collections.abc import Iterator
from typing import NamedTuple

from ...flow.arithmetic import number_of
from ...flow.effects import Effect
from ...flow.normal import is_op, tagged
from ...flow.sources import is_given
from ...flow.steps import Step
from ...flow.terms import FALSE, THIS, TRUE, UNIT, Term, is_a
from ...rust.items import Enum
from ...soroban.authority import Gates
from ...soroban.contract import Entry, per_entry
from .outsiders import is_administered
from .places import Place, refuses
from .updates import APPENDING, Update, updates


class Switch(NamedTuple):
    place: Place
    value: Term  # at which it stops them
    setter: Entry
    stopped: list[Entry]
    is_per_record: bool


def switches(gates: Gates) -> Iterator[Switch]:
    """Those that a gated call can throw at any time after set-up."""
    contract, seen = gates.contract, set[tuple[Place, Term]]()
    for setter in (each for each in contract.entries if not each.is_hook and not each.movements):
        for update in updates(setter):
            place, guards = update.place, update.write.guards
            for value in (each for each in _settings(update) if (place, each) not in seen):
                if gates.is_gated(setter, guards) and not gates.first_time_guard(setter, guards):
                    seen.add((place, value))
                    readers = dict.fromkeys(entry for entry, _ in contract.readers.get(place.key, ()))
                    stopped = [each for each in readers if each is not setter and _is_stopped(each, place, value)]
                    yield from [Switch(place, value, setter, stopped, bool(update.names))] if stopped else []


def _settings(update: Update) -> list[Term]:
    value = update.value
    if value is None or update.shifts:
        return []
    if value is UNIT:
        return [TRUE]  # that the key is there is the flag
    if is_a(value, "bool"):
        return [value] if update.constant else [TRUE, FALSE]
    if update.constant:
        return [value]
    kind = value.type and value.type.head
    variants = kind.variants if isinstance(kind, Enum) and is_given(value) else []
    return [tagged(each) for each in variants if not each.members]


def _is_stopped(entry: Entry, place: Place, value: Term) -> bool:
    """A step that moves the status on itself is one in a sequence, and no switch stops it."""
    is_refused = bool(entry.changes) and refuses(entry.contract, entry.on_success.conditions, place, value)
    return is_refused and not any(each.place.overlaps(place) for each in updates(entry))


class Dealings(NamedTuple):
    """What an entry point does with value."""

    movements: dict[object, Effect[Step]]  # by token and direction
    accounts: dict[tuple[Place, int], Effect[Step]]  # those that it raises or lowers by what is given or moved

    @property
    def effects(self) -> list[Effect[Step]]:
        return [*self.movements.values(), *self.accounts.values()]

    @property
    def kinds(self) -> set[object]:
        return {*self.movements, *self.accounts}

    def cover(self, other: "Dealings") -> bool:
        return self.movements.keys() == other.movements.keys() and self.accounts.keys() >= other.accounts.keys()


@per_entry
def dealings(entry: Entry) -> Dealings:
    found = Dealings({}, {})
    for call, moved in entry.movements:
        ends = ("none" if each is None else each is THIS for each in (moved.sender, moved.recipient))
        found.movements.setdefault((*entry.contract.keys_in(call.step.address), *ends), call)
    amounts = {call.exact.arguments[-1] for call, _ in entry.movements}
    for update in (each for each in updates(entry) if each.names):
        if entry.movements and (update.value is None or number_of(update.value) == 0):
            found.accounts.setdefault((update.place, -1), update.write)
        for sign, amount in update.shifts:
            if is_given(amount) or amount in amounts:
                found.accounts.setdefault((update.place, sign), update.write)
    return found


@per_entry
def amendments(entry: Entry) -> set[tuple[Place, object]]:
    """What an entry point does to records: each place, with the constant or the direction that it gets."""
    return {(each.place, each.constant or _direction(each)) for each in updates(entry) if each.names}


def _direction(update: Update) -> object:
    value = update.value
    return value and (is_op(value, *APPENDING), *(sign for sign, _ in update.shifts))


def deeds(entry: Entry) -> list[Effect[Step]]:
    """Its dealings in value, or else its changes to records."""
    return dealings(entry).effects or [each.write for each in updates(entry) if each.names]


def is_for_users(gates: Gates, entry: Entry) -> bool:
    return any(not is_administered(gates, entry, each) for each in deeds(entry))
