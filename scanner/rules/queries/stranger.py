"""One entry point as a stranger meets it: the changes that no gate covers."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, TypeVar

from msgspec.structs import replace

from ...flow.effects import Effect
from ...flow.facts import GATED, HANDED, PRESENT, PROVED, SIGNS, UNSEEN, Guards
from ...flow.sources import HASH, caller_controls, sources
from ...flow.steps import Invoke, Movement, Sign, Step, Verify, Write
from ...flow.terms import Slot, Tagged, Term
from ...soroban.authority import Gates
from ...soroban.contract import Contract, Entry, per_contract
from ...soroban.keys import Key, may_be_spelt_alike
from .grants import early_grants
from .parties import is_address, orders
from .unseen import may_hide_a_gate
from .updates import updaters, updates_of
from .values import carries, creates, dictated, ids_in, is_a_question, tested_slots, uses
from .writes import places_of

S = TypeVar("S", bound=Step)


@per_contract
def _acting_readers(contract: Contract, key: Key) -> list[Entry]:
    reading = dict.fromkeys(entry for entry, _ in contract.readers.get(key, ()))
    return sorted((each for each in reading if not each.is_hook and each.changes), key=lambda each: not each.movements)


class Stranger:
    def __init__(self, entry: Entry, gates: Gates, *, trusts_unseen: bool = True) -> None:
        self.entry, self.contract, self.gates, self.describe = entry, entry.contract, gates, entry.contract.describe
        self.trusts_unseen = trusts_unseen and may_hide_a_gate(entry)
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
        return self._passes(guards) and not any(guards.holds(who, HANDED) for who in self._only_shown)

    def can_order(self, call: Effect[Invoke]) -> bool:
        """The same, for a rule that goes on to ask whether the callee is the gate."""
        return self.can_reach(call) or (orders(self.entry) == [call.step] and self._passes(call.guards))

    def _passes(self, guards: Guards) -> bool:
        if (self.trusts_unseen and UNSEEN in guards) or self._is_closed(guards):
            return False
        shows_a_signature = any(guards.holds(each, PRESENT) for each in self._keys_on_file)
        return HASH not in guards.tested and not shows_a_signature  # a tested hash shows work

    def _is_closed(self, guards: Guards) -> bool:
        """A role that the call itself has just granted keeps no one out."""
        entry, gates = self.entry, self.gates
        if not gates.is_closed(entry, guards):
            return False
        if entry.is_hook or GATED in guards or PROVED in guards or gates.first_time_guard(entry, guards):
            return True
        granted = {each.listing for each in early_grants(entry) if each.write.always}
        signed = (who for who in entry.signers if granted and guards.holds(who, SIGNS))
        roles = {role for who in signed for role in gates.roles(entry, who, guards) or ()}
        return not (roles and roles <= granted)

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
        key, slot = self.entry.key(write), write.step.slot
        others = (each for each in self.contract.writers[key] if each[0] is not self.entry)
        return (each for each in others if not key.is_dynamic or may_be_spelt_alike(slot, each[1].step.slot))

    def _other_writers(self, write: Effect[Write]) -> set[Entry]:
        key = self.entry.key(write)
        every = {entry for entry, _ in self.siblings(write)} if key.is_dynamic else self.gates.writers(key).all
        return every - {self.entry}

    def gated_sibling(self, write: Effect[Write]) -> Entry | None:
        others = self._other_writers(write)
        return next((each for each in self.gates.writers(self.entry.key(write)).gated if each in others), None)

    def is_guarded_elsewhere(self, write: Effect[Write]) -> bool:
        """Other entry points write this key, and no stranger can make them."""
        others = self._other_writers(write)
        return bool(others) and others.isdisjoint(self.gates.writers(self.entry.key(write)).open)

    def keeper_of_a_flag(self, write: Effect[Write]) -> Entry | None:
        """It sets only flags of a shared record, and one of them is otherwise changed only behind a gate."""
        changes = [] if sources(write.step.slot.key) else updates_of(self.entry, write)
        for flag in changes if all(each.constant and each.place.path for each in changes) else ():
            others = [each for each in updaters(self.contract, flag.place) if each[0] is not self.entry]
            if all(self.gates.is_closed(entry, each.write.guards) for entry, each in others):
                gated = (entry for entry, each in others if self.gates.is_gated(entry, each.write.guards))
                if keeper := next(gated, None):
                    return keeper
        return None

    def appoints(self, write: Effect[Write]) -> bool:
        """An argument becomes the holder of a role, as the whole entry or as one field of it."""
        return any(map(self.gates.is_role, places_of(write, dictated(write))))

    def overrides_a_setting(self, write: Effect[Write]) -> bool:
        """An argument is the whole value of a fixed key that is otherwise set only behind a gate."""
        is_whole = not sources(write.step.slot.key) and dictated(write) == [write.step.value]
        return is_whole and self.gated_sibling(write) is not None and self.is_guarded_elsewhere(write)

    def founds(self, write: Effect[Write]) -> bool:
        """It belongs to something new, whose owner the same call names: the gates on it are that owner's."""
        ids = ids_in(write.step.slot)
        beside = (each for each in self.writes if ids and ids_in(each.step.slot) and ids_in(each.step.slot) <= ids)
        return creates(self.entry, write) and any(self.is_a_role(each) and creates(self.entry, each) for each in beside)

    def has_a_quorum(self, write: Effect[Write]) -> bool:
        """It waits for a list or a count that is kept about this record, and that no stranger can add to."""
        contract, slot, ids = self.contract, write.step.slot, ids_in(write.step.slot)
        about_it = (each for each in tested_slots(write) if ids and each is not slot and ids_in(each) == ids)
        tallies = (contract.key(each) for each in about_it if contract.is_a(each, "Vec", "Map", "u32"))
        return any(each.gated and not each.open for each in map(self.gates.writers, tallies))

    def readers(self, write: Effect[Write]) -> list[Entry]:
        """The other entry points that read this key and change something, those that move funds first."""
        return [each for each in _acting_readers(self.contract, self.entry.key(write)) if each is not self.entry]

    def user_of_role(self, write: Effect[Write]) -> Entry | None:
        """An entry point that this key gates."""
        key = self.entry.key(write)

        def is_gated_by_it(entry: Entry) -> bool:
            signs = ((each.step.signer, each.guards) for each in entry.of(Sign))
            roles = (role for who, guards in signs for role in [who, *(self.gates.roles(entry, who, guards) or ())])
            return any(key in self.contract.keys_in(role) for role in roles)

        return next(filter(is_gated_by_it, self.readers(write)), None) if self.is_a_role(write) else None

    def dependant(self, write: Effect[Write]) -> Entry | None:
        """An entry point whose changes depend on this key."""
        key = self.entry.key(write)
        used = (
            each
            for each in self.readers(write)
            for read in each.reads
            if each.key(read) == key and uses(each, read.step.slot)
        )
        return next(used, None)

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
