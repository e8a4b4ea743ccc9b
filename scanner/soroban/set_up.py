"""What set-up leaves in storage for good, and the paths that can therefore be taken only before it has ended."""

from collections.abc import Container, Iterable

from ...base.data import grouped
from ..flow.assuming import assuming
from ..flow.effects import Effect
from ..flow.facts import ABSENT, PRESENT, Guards, slots_tested
from ..flow.normal import field, is_op, record
from ..flow.sources import options, sources
from ..flow.steps import Write
from ..flow.terms import FALSE, Record, Slot, Term
from .contract import Contract, Entry, per_contract, per_entry


class SetUp:
    def __init__(self, contract: Contract, entries: Iterable[Entry], done: Container[Effect[Write]] = ()) -> None:
        """`entries` have all run, and cannot run again. `done` are writes that they made, as not every call does."""
        self._values: dict[Slot, list[Term]] = {}  # all that an entry which is always there may hold
        self._assumed: dict[tuple[Slot, Term], dict[Term, Term]] = {}
        for entry in entries:
            left: dict[Slot, list[Term | None]] = {}
            for write in (each for each in entry.writes if _is_lasting(each.step.slot)):
                if write.always or write in done:
                    left[write.step.slot] = [write.step.value]
                elif write.step.slot in left:
                    left[write.step.slot].append(write.step.value)
            for slot, values in left.items():
                values += [
                    each.step.value for other, each in contract.writers[contract.key(slot)] if other is not entry
                ]
                if all(values):
                    possible = (one for each in values if each for one in options(each))
                    self._values[slot] = list(dict.fromkeys(_fixed_part(each, slot) for each in possible))

    def rules_out(self, guards: Guards) -> bool:
        """The path needs an entry to be absent, or to hold something that it never holds again."""
        if not self._values:
            return False
        tested = self._values.keys() & guards.slots_tested
        return any(self._refutes(guards, slot) for slot in tested) or self._needs_one_absent(guards)

    def _refutes(self, guards: Guards, slot: Slot) -> bool:
        if guards.holds(slot, ABSENT):
            return True
        return all(self._is_false_with(guards, slot, value) for value in self._values[slot])

    def _needs_one_absent(self, guards: Guards) -> bool:
        """As in `!(has(a) && has(b))`, which no one entry decides."""
        for either in (each for each in guards.conditions if is_op(each, "or")):
            slots = slots_tested(either)
            if slots <= self._values.keys() and assuming(either, {slot: slot for slot in slots}) is FALSE:
                return True
        return False

    def _is_false_with(self, guards: Guards, slot: Slot, value: Term) -> bool:
        done = self._assumed.setdefault((slot, value), {})
        return any((done.get(each) or assuming(each, {slot: value}, done)) is FALSE for each in guards.conditions)


def _fixed_part(value: Term, place: Term) -> Term:
    """`place` stands for the rest: another call's argument of the same name is another value."""
    if isinstance(value, Record) and not value.base:
        return record(value.type, {name: _fixed_part(each, field(place, name)) for name, each in value.fields.items()})
    return place if sources(value) else value


def _is_lasting(slot: Slot) -> bool:
    return slot.tier != "temporary" and not sources(slot.key)


def shuts_itself_out(entry: Entry, guards: Guards) -> Effect[Write] | None:
    """The write after which these guards can never hold again, though they did on empty storage."""
    lasting = _lasting_writes(entry)
    tested = (guards.slots_tested - guards.about(PRESENT)).intersection(lasting) if lasting else ()
    passed = set(guards.conditions) if tested else ()
    writes = (each for slot in tested for each in lasting[slot])
    done = [each for each in writes if each.always or set(each.guards.conditions).issubset(passed)]
    is_shut = done and _after(entry.contract, (entry, frozenset(done))).rules_out(guards)
    return min(done, key=lambda each: each.position) if is_shut else None


@per_entry
def _lasting_writes(entry: Entry) -> dict[Term, list[Effect[Write]]]:
    return grouped((each.step.slot, each) for each in entry.writes if _is_lasting(each.step.slot))


@per_contract
def _after(contract: Contract, call: tuple[Entry, frozenset[Effect[Write]]]) -> SetUp:
    return SetUp(contract, call[:1], call[1])
