"""What set-up leaves in storage for good, and the paths that can therefore be taken only before it has ended."""

from collections.abc import Iterable

from ..flow.assuming import assuming
from ..flow.facts import ABSENT, Guards, tests_in
from ..flow.sources import options, sources, stored_in
from ..flow.terms import FALSE, Slot, Term
from .contract import Contract, Entry


class SetUp:
    def __init__(self, contract: Contract, entries: Iterable[Entry]) -> None:
        """`entries` have all run, and cannot run again."""
        self._values: dict[Slot, list[Term]] = {}  # all that an entry which is always there may hold
        for entry in entries:
            left: dict[Slot, list[Term | None]] = {}
            for write in (each for each in entry.writes if _is_lasting(each.step.slot)):
                if write.always:
                    left[write.step.slot] = [write.step.value]
                elif write.step.slot in left:
                    left[write.step.slot].append(write.step.value)
            for slot, values in left.items():
                values += [
                    each.step.value for other, each in contract.writers[contract.key(slot)] if other is not entry
                ]
                if all(values):
                    self._values[slot] = list(dict.fromkeys(one for each in values if each for one in options(each)))

    def rules_out(self, guards: Guards) -> bool:
        """The path needs an entry to be absent, or to hold something that it never holds again."""
        tested = (slot for condition in guards.conditions for test in tests_in(condition) for slot in stored_in(test))
        return any(self._refutes(guards, slot) for slot in self._values.keys() & tested)

    def _refutes(self, guards: Guards, slot: Slot) -> bool:
        values = self._values[slot]
        if guards.holds(slot, ABSENT):
            return True
        return all(any(assuming(each, {slot: value}) is FALSE for each in guards.conditions) for value in values)


def _is_lasting(slot: Slot) -> bool:
    return slot.tier != "temporary" and not sources(slot.key)
