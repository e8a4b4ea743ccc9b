"""One entry point as a stranger meets it: the changes that no gate covers."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from ...flow.effects import Effect
from ...flow.facts import HANDED, PRESENT, UNSEEN
from ...flow.sources import HASH, caller_controls, sources
from ...flow.steps import Invoke, Movement, Step, Verify, Write
from ...flow.terms import Slot, Tagged, Term
from ...soroban.authority import Gates
from ...soroban.contract import Entry
from .parties import is_address, orders
from .values import carries, is_a_question

S = TypeVar("S", bound=Step)


class Stranger:
    def __init__(self, entry: Entry, gates: Gates, *, trusts_unseen: bool = True) -> None:
        self.entry, self.contract, self.gates, self.describe = entry, entry.contract, gates, entry.contract.describe
        self._trusts_unseen = trusts_unseen
        self._met: dict[Effect[Step], Effect[Any]] = {}

    def meets(self, effects: Iterable[Effect[S]]) -> list[Effect[S]]:
        """Those within reach, each with the guards of the ways that need no role."""
        return [each for each in map(self._as_met, effects) if self.can_reach(each)]

    def _as_met(self, effect: Effect[S]) -> Effect[S]:
        if effect not in self._met:
            guards = self.gates.for_a_stranger(self.entry, effect.guards)
            self._met[effect] = effect if guards is effect.guards else replace(effect, guards=guards)
        return self._met[effect]

    def can_reach(self, effect: Effect[Step]) -> bool:
        """The gate may also be in code that we could not read, or in a contract that is shown the caller."""
        guards = effect.guards
        if (self._trusts_unseen and UNSEEN in guards) or self.gates.is_closed(self.entry, guards):
            return False
        if HASH in guards.tested or any(guards.holds(each, PRESENT) for each in self._keys_on_file):
            return False  # work was shown, or a signature
        return not any(guards.holds(who, HANDED) for who in self._only_shown)

    @cached_property
    def _keys_on_file(self) -> list[Slot]:
        """The entries that hold, under its hash, a set of keys whose signatures are verified."""
        reads = self.entry.reads if self.entry.of(Verify) else []
        return [each.step.slot for each in reads if HASH in sources(each.step.slot.key)]

    @cached_property
    def _only_shown(self) -> list[Term]:
        """Addresses whose one use is a call that takes nothing else of the caller's, and gives nothing back."""
        chosen = ([each for each in call.arguments if caller_controls(each)] for call in orders(self.entry))
        parties = [each for _, moved in self.entry.movements for each in (moved.sender, moved.recipient) if each]
        shown = [each[0] for each in chosen if len(each) == 1 and is_address(each[0])]
        return [who for who in shown if not any(carries(each, who) for each in (*self.entry.kept, *parties))]

    @cached_property
    def writes(self) -> list[Effect[Write]]:
        return self.meets(self.entry.writes)

    @cached_property
    def calls(self) -> list[Effect[Invoke]]:
        return self.meets(self.entry.of(Invoke))

    @cached_property
    def movements(self) -> list[tuple[Effect[Invoke], Movement]]:
        return [(each, each.step.movement) for each in self.calls if each.step.movement]

    @cached_property
    def changes(self) -> list[Effect[Step]]:
        """With the calls that other contracts may obey because this one makes them."""
        commands = [each for each in self.calls if not each.step.movement and not is_a_question(self.entry, each.step)]
        return [*self.meets(self.entry.changes), *commands]

    def is_a_role(self, write: Effect[Write]) -> bool:
        """Its key holds, or vouches for, an address that signs somewhere."""
        return self.entry.key(write) in self.gates.role_keys

    def siblings(self, write: Effect[Write]) -> Iterator[tuple[Entry, Effect[Write]]]:
        """The writes of other entry points to this key."""
        return (each for each in self.contract.writers[self.entry.key(write)] if each[0] is not self.entry)

    def gated_sibling(self, write: Effect[Write]) -> Entry | None:
        return next((each for each in self.gates.writers(self.entry.key(write)).gated if each is not self.entry), None)

    def is_guarded_elsewhere(self, write: Effect[Write]) -> bool:
        """Other entry points write this key, and no stranger can make them."""
        writers = self.gates.writers(self.entry.key(write))
        return len(writers.all) > 1 and writers.open <= {self.entry}

    @cached_property
    def ends_the_first_phase(self) -> bool:
        """Set-up that a status guards: it passes while that is unset, and only a gated call could bring that back."""
        for write in self.writes:
            status = write.step.slot
            is_a_step = write.always and isinstance(write.step.value, Tagged) and not sources(status.key)
            is_tested = self.entry.examines(status) and not self.entry.on_success.holds(status, PRESENT)
            if is_a_step and is_tested and status.tier != "temporary" and self.is_guarded_elsewhere(write):
                return len(self.changes) > 1  # on its own, it is a switch
        return False
