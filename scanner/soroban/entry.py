"""One entry point as its steps show it. The graph is drawn from this view, and rules read nothing else."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, TypeVar

from ..flow.effects import Effect, Effects
from ..flow.facts import ABSENT, NO_FACTS, PRESENT, Guards
from ..flow.sources import leaves, lowered, raised
from ..flow.steps import Deploy, Invoke, Movement, Read, Row, Sign, Site, Step, Upgrade, Write
from ..flow.terms import Slot, Term
from ..model import Evidence, FunctionNode
from .exports import Export
from .keys import Key

if TYPE_CHECKING:
    from .contract import Contract

S = TypeVar("S", bound=Step)
T = TypeVar("T")


def lowers(write: Effect[Write]) -> bool:
    """What is written is the old value, less something."""
    return write.step.value is not None and write.step.slot in lowered(write.step.value)


def raises(write: Effect[Write]) -> bool:
    return write.step.value is not None and write.step.slot in raised(write.step.value)


def per_entry(compute: Callable[[Entry], T]) -> Callable[[Entry], T]:
    """Works an answer out once for each entry point."""

    @wraps(compute)
    def recall(entry: Entry) -> T:
        if compute not in entry.answers:
            entry.answers[compute] = compute(entry)
        return entry.answers[compute]

    return recall


def _by_key_part(keyed: Iterable[tuple[Term, T]]) -> dict[Term, list[T]]:
    grouped: dict[Term, list[T]] = {}
    for key, each in keyed:
        for part in leaves(key):
            grouped.setdefault(part, []).append(each)
    return grouped


class Entry:
    def __init__(self, contract: Contract, export: Export, found: Effects) -> None:
        self.contract, self.export, self.name, self.found = contract, export, export.function.name, found
        self.site = export.site
        self.succeeds, self.on_success = found.on_success is not None, found.on_success or Guards(NO_FACTS)
        self.node = FunctionNode(f"function:{contract.label}.{self.name}", self.name, *self.site)
        self.is_hook = self.name.startswith("__")  # `__constructor` and `__check_auth`: only the host can call them
        self.answers: dict[object, Any] = {}
        self._by_kind: dict[type, list[Any]] = {}
        self._committed: dict[type, list[Any]] = {}
        for effect in found.effects:
            self._by_kind.setdefault(type(effect.step), []).append(effect)

    def all(self, kind: type[S]) -> list[Effect[S]]:
        """In running order, those on paths that fail included."""
        return self._by_kind.get(kind, [])

    def of(self, kind: type[S]) -> list[Effect[S]]:
        """Those that a successful call may have."""
        if kind not in self._committed:
            self._committed[kind] = [each for each in self.all(kind) if each.commits]
        return self._committed[kind]

    @property
    def writes(self) -> list[Effect[Write]]:
        return self.of(Write)

    @property
    def reads(self) -> list[Effect[Read]]:
        return self.all(Read)

    @cached_property
    def slots(self) -> list[Slot]:
        """All that it reads or writes."""
        return list(dict.fromkeys(each.step.slot for each in (*self.reads, *self.all(Write))))

    @cached_property
    def kept(self) -> list[Term]:
        """The keys and the values that it writes."""
        return list(
            dict.fromkeys(each for write in self.writes for each in (write.step.slot.key, write.step.value) if each)
        )

    @cached_property
    def movements(self) -> list[tuple[Effect[Invoke], Movement]]:
        return [(call, call.step.movement) for call in self.of(Invoke) if call.step.movement]

    @cached_property
    def changes(self) -> list[Effect[Step]]:
        """What leaves a mark: writes, movements of tokens, upgrades and deployments."""
        return [*self.of(Upgrade), *(call for call, _ in self.movements), *self.writes, *self.of(Deploy)]

    @cached_property
    def signers(self) -> list[Term]:
        return list(dict.fromkeys(each.step.signer for each in self.of(Sign)))

    def rows_of(self, who: Term) -> list[Effect[Row]]:
        return self._rows.get(who, [])

    @cached_property
    def _rows(self) -> dict[Term, list[Effect[Row]]]:
        return _by_key_part((each.step.key, each) for each in self.all(Row))

    def looked_up(self, who: Term) -> list[Slot]:
        """The entries that it reads under a key with `who` in it."""
        return self._lookups.get(who, [])

    @cached_property
    def _lookups(self) -> dict[Term, list[Slot]]:
        return _by_key_part((slot.key, slot) for slot in dict.fromkeys(each.step.slot for each in self.reads))

    def key(self, access: Effect[Read] | Effect[Write]) -> Key:
        return self.contract.key(access.step.slot)

    def examines(self, source: Term) -> bool:
        """Some condition depends on its content."""
        return source in self.found.examined

    def looks_for(self, slot: Slot) -> bool:
        """Whether the key is there decides if the call succeeds, or is asked outright."""
        is_asked = any(each.step.slot is slot and each.step.verb == "has" for each in self.reads)
        return is_asked or self.on_success.holds(slot, PRESENT, ABSENT)

    def evidence(self, text: str, effect: Effect[Step] | None = None) -> Evidence:
        site: Site = effect.site if effect else self.site
        return Evidence(*site, text)

    def story(self, text: str, effect: Effect[Step]) -> list[Evidence]:
        """An effect, after the line of the entry point that leads to it if it happens in a helper."""
        lead = [Evidence(*effect.chain[0], f"`{self.name}` calls a helper")] if len(effect.chain) > 1 else []
        return [*lead, self.evidence(text, effect)]
