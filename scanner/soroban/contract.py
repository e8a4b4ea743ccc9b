"""A contract as its steps show it. The graph is drawn from this view, and rules read nothing else."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property, wraps
from typing import Any, TypeVar

from ..flow.effects import Effect, Effects
from ..flow.facts import ABSENT, NO_FACTS, PRESENT, Guards
from ..flow.sources import (
    DEPLOYED,
    given_in,
    is_calculated,
    known_options,
    leaves,
    options,
    sources,
    stored_in,
)
from ..flow.steps import Deploy, Extend, Invoke, Movement, Read, Row, Sign, Site, Step, Unseen, Upgrade, Write
from ..flow.terms import THIS, Const, Field, Op, Opaque, Param, Payload, Reply, Slot, Term, is_a, tag_name
from ..model import ContractNode, Evidence, FunctionNode, StorageNode
from ..rust.types import Type
from .directory import Directory
from .exports import Declared, Export
from .keys import Key, key_of

S = TypeVar("S", bound=Step)
T = TypeVar("T")
About = TypeVar("About")
Access = TypeVar("Access", Effect[Read], Effect[Write])
_OF_ELEMENTS = {"at": "[]", "lookup": ".value", "keys": ".key", "values": ".value"}


def per_entry(compute: Callable[[Entry], T]) -> Callable[[Entry], T]:
    """Works an answer out once for each entry point."""

    @wraps(compute)
    def recall(entry: Entry) -> T:
        if compute not in entry.answers:
            entry.answers[compute] = compute(entry)
        return entry.answers[compute]

    return recall


def per_contract(compute: Callable[[Contract, About], T]) -> Callable[[Contract, About], T]:
    """For an answer that takes a look at every entry point, and that each of them may ask for."""

    @wraps(compute)
    def recall(contract: Contract, about: About) -> T:
        if (compute, about) not in contract.answers:
            contract.answers[compute, about] = compute(contract, about)
        return contract.answers[compute, about]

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
        macro = effect and effect.macro
        return Evidence(*site, f"{text}, in code from `{macro}`" if macro else text)

    def story(self, text: str, effect: Effect[Step]) -> list[Evidence]:
        """An effect, after the line of the entry point that leads to it if it happens in a helper."""
        lead = [Evidence(*effect.chain[0], f"`{self.name}` calls a helper")] if len(effect.chain) > 1 else []
        return [*lead, self.evidence(text, effect)]


class Contract:
    def __init__(
        self, declared: Declared, folder: str, directory: Directory, follow: Callable[[Export], Effects]
    ) -> None:
        self.declared, self.directory = declared, directory
        self.name, self.label = declared.struct.name, directory.label(folder, declared.struct.name)
        self.node = ContractNode(f"contract:{self.label}", self.name, *declared.struct.origin[:2])
        self.key_nodes: dict[Key, StorageNode] = {}
        self._keys: dict[Slot, Key] = {}
        self.answers: dict[object, Any] = {}
        self.entries = [Entry(self, export, follow(export)) for export in declared.exports.values()]
        self.wasm: list[Contract] = [self]  # those that are deployed as one with it, on one storage

    @cached_property
    def wasm_entries(self) -> list[Entry]:
        return [entry for contract in self.wasm for entry in contract.entries]

    @cached_property
    def constant_names(self) -> dict[object, str]:
        """For a string, the constant that holds it: the first by name. A name that several strings have names none."""
        named = {(each.name, each.value) for entry in self.wasm_entries for each in entry.found.constants if each.name}
        uses = Counter(name for name, _ in named)
        return {value: name for name, value in sorted(named, reverse=True) if uses[name] == 1}

    def key(self, slot: Slot) -> Key:
        if slot not in self._keys:
            self._keys[slot] = key_of(slot, self.constant_names)
        return self._keys[slot]

    def key_id(self, key: Key) -> str:
        return self.key_ids(key)[0]

    def key_ids(self, key: Key) -> list[str]:
        """As each contract of the Wasm that uses it would name it. The first is its id."""
        return [f"storage:{each.label}.{key.tier}.{key.name}" for each in self.users_of(key)]

    def users_of(self, key: Key) -> list[Contract]:
        return [each for each in self.wasm if self.wasm[1:] and key in each._own_keys] or [self]

    @cached_property
    def _own_keys(self) -> set[Key]:
        return {self.key(slot) for entry in self.entries for slot in entry.slots}

    def is_a(self, term: Term, *heads: str) -> bool:
        """An entry or a reply has the types that any entry point gives it."""
        learned = self._types.get(self.key(term) if isinstance(term, Slot) else term, ())
        return is_a(term, *heads) or any(each.head in heads for each in learned)

    @cached_property
    def _types(self) -> dict[Key | Term, set[Type]]:
        types: dict[Key | Term, set[Type]] = {}
        for term, kind in (pair for entry in self.wasm_entries for pair in entry.found.types.items()):
            is_keyed = isinstance(term, Slot) and not self.key(term).is_dynamic
            types.setdefault(self.key(term) if isinstance(term, Slot) and is_keyed else term, set()).add(kind)
        return types

    @cached_property
    def writers(self) -> dict[Key, list[tuple[Entry, Effect[Write]]]]:
        return _by_key((entry, write) for entry in self.wasm_entries for write in entry.writes)

    @cached_property
    def readers(self) -> dict[Key, list[tuple[Entry, Effect[Read]]]]:
        return _by_key((entry, read) for entry in self.wasm_entries for read in entry.reads)

    @cached_property
    def lowering(self) -> set[Key]:
        """The keys from which some entry point takes something."""
        return {key for key, writes in self.writers.items() if any(write.lowers for _, write in writes)}

    @cached_property
    def extenders(self) -> dict[Key | None, list[Entry]]:
        """The entry points that extend each key; None stands for the instance."""
        grouped: dict[Key | None, dict[Entry, None]] = {}
        for entry in self.wasm_entries:
            for each in entry.of(Extend):
                grouped.setdefault(each.step.slot and self.key(each.step.slot), {})[entry] = None
        return {key: list(entries) for key, entries in grouped.items()}

    @cached_property
    def is_seen_whole(self) -> bool:
        hides_exports = any(each.declared.unseen for each in self.wasm)
        return not hides_exports and not any(entry.all(Unseen) for entry in self.wasm_entries)

    def keys_in(self, term: Term) -> list[Key]:
        return sorted({self.key(each) for each in stored_in(term)})

    def describe(self, term: Term) -> str:
        """A term in general form, in the words of the source."""
        if term is THIS:
            return "this contract"
        if isinstance(term, Param | Const):
            return term.name if isinstance(term, Param) else str(term.value)
        if isinstance(term, Slot):
            return self.key(term).short
        if isinstance(term, Reply):
            return f"{self.describe(term.address)}.{term.method or 'call'}()"
        if len(options(term)) > 1:
            return " or ".join(sorted({self.describe(each) for each in known_options(term)}))
        if not is_calculated(term) and (place := self._describe_part(term)):
            return place
        if _is_deployed_here(term) and is_a(term, "Address") and not stored_in(term):
            return "the new contract"
        names = sorted({self.describe(each) for each in (*given_in(term), *stored_in(term))})
        return f"derived from {', '.join(names)}" if 0 < len(names) <= 2 else "computed"

    def _describe_part(self, term: Term) -> str | None:
        if isinstance(term, Field):
            return f"{self.describe(term.whole)}.{term.name}"
        if isinstance(term, Payload):
            inner = "" if isinstance(term.tag, str) else f".{tag_name(term.tag)}.{term.position}"
            return self.describe(term.whole) + inner
        if isinstance(term, Opaque):  # an address that is given as text
            return self.describe(term.inputs[-1])
        if not isinstance(term, Op):
            return None
        whole = term.operands[0]
        return self.describe(whole) + (
            "" if isinstance(whole, Op) and whole.operator in ("keys", "values") else _OF_ELEMENTS[term.operator]
        )

    def origin(self, term: Term) -> tuple[str, Key | None]:
        """Where an address comes from: as docs/graph.md names it, and the key if there is one."""
        found, keys = sources(term), self.keys_in(term)
        if term is THIS:
            return "current_contract", None
        if _is_deployed_here(term) and not keys:
            return "deployed", None
        if found and found == given_in(term):
            return "param", None
        if keys and found == stored_in(term):
            return "storage", keys[0] if len(keys) == 1 else None
        return "unknown", None


def _is_deployed_here(term: Term) -> bool:
    """`deployed_address` only works an address out, often that of another's contract."""
    is_foretold = any(isinstance(each, Opaque) and each.name == "deployed_address" for each in leaves(term))
    return DEPLOYED in sources(term) and not is_foretold


def join_in_one_wasm(contracts: list[Contract]) -> None:
    """All that a crate exports goes into one file. If two export one name it cannot be built as one."""
    names = [entry.name for contract in contracts for entry in contract.entries]
    for contract in contracts if len(names) == len(set(names)) else ():
        contract.wasm, contract.key_nodes = contracts, contracts[0].key_nodes


def _by_key(accesses: Iterable[tuple[Entry, Access]]) -> dict[Key, list[tuple[Entry, Access]]]:
    grouped: dict[Key, list[tuple[Entry, Access]]] = {}
    for entry, access in accesses:
        grouped.setdefault(entry.key(access), []).append((entry, access))
    return grouped
