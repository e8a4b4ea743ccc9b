"""A contract as its effects show it. The graph is drawn from this view, and rules read nothing else."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TypeVar

from ..effects import effects, facts
from ..effects.effects import Access, Effect, Invoke, Movement
from ..effects.machine import Machine
from ..effects.trace import Seen, Site, trace
from ..effects.values import Argument, Constant, Either, Part, Reply, Stored, Value, is_a, known_options, leaves
from ..model import ContractNode, Evidence, FunctionNode, StorageNode
from ..rust.types import Type
from .directory import Directory
from .exports import Declared, Export
from .keys import Key, key_of

E = TypeVar("E", bound=Effect)
T = TypeVar("T")


def _by_key_part(keyed: Iterable[tuple[Value, T]]) -> dict[Value, list[T]]:
    grouped: dict[Value, list[T]] = {}
    for key, each in keyed:
        for part in dict.fromkeys(leaves(key)):
            grouped.setdefault(part, []).append(each)
    return grouped


class Entry:
    def __init__(self, contract: Contract, export: Export) -> None:
        self.contract, self.export, self.name = contract, export, export.function.name
        self.universe, function = contract.universe, export.function
        summary, arguments = contract.machine.run_entry(function, {"Self": Type(contract.declared.struct)})
        self.body, self.arguments = summary.body, [each for each in arguments if not is_a(each, "Env")]
        self.summary = summary
        self.site = Site(*(export.impl if function.module.crate.is_library else function).origin[:2])
        self.effects, self.facts, self._conditions, self.calls = trace(summary, self.universe, self.site)
        self.node = FunctionNode(f"function:{contract.label}.{self.name}", self.name, *self.site)
        self._by_kind: dict[type, list[Seen[Effect]]] = {}
        for seen in self.effects:
            self._by_kind.setdefault(type(seen.effect), []).append(seen)
        self._committed = {kind: [seen for seen in every if seen.commits] for kind, every in self._by_kind.items()}
        self.is_hook = self.name.startswith("__")  # `__constructor` and `__check_auth`: only the host can call them

    def all(self, kind: type[E]) -> list[Seen[E]]:
        """Those on paths that fail included."""
        return self._by_kind.get(kind, [])  # pyright: ignore[reportReturnType]

    def of(self, kind: type[E]) -> list[Seen[E]]:
        return self._committed.get(kind, [])  # pyright: ignore[reportReturnType]

    @cached_property
    def writes(self) -> list[Seen[Access]]:
        return [seen for seen in self.of(Access) if seen.effect.writes]

    @cached_property
    def kept(self) -> list[Value]:
        """The keys and the values that it writes."""
        return [each for seen in self.writes for each in (seen.effect.entry.key, seen.effect.value) if each]

    @cached_property
    def reads(self) -> list[Seen[Access]]:
        return [seen for seen in self.all(Access) if seen.effect.reads]

    @cached_property
    def movements(self) -> list[tuple[Seen[Invoke], Movement]]:
        return [(seen, seen.effect.movement) for seen in self.of(Invoke) if seen.effect.movement]

    @cached_property
    def changes(self) -> list[Seen[Effect]]:
        """What leaves a mark: writes, movements of tokens, upgrades and deployments."""
        return [
            *self.of(effects.Upgrade),
            *(seen for seen, _ in self.movements),
            *self.writes,
            *self.of(effects.Deploy),
        ]

    @cached_property
    def signers(self) -> list[Value]:
        return list(dict.fromkeys(seen.effect.signer for seen in self.of(effects.Sign)))

    def rows_of(self, who: Value) -> list[Seen[effects.Row]]:
        return self._rows.get(who, [])

    @cached_property
    def _rows(self) -> dict[Value, list[Seen[effects.Row]]]:
        return _by_key_part((seen.effect.key, seen) for seen in self.all(effects.Row))

    def looked_up(self, who: Value) -> list[Stored]:
        """The entries that it reads under a key with `who` in it."""
        return self._lookups.get(who, [])

    @cached_property
    def _lookups(self) -> dict[Value, list[Stored]]:
        return _by_key_part((each.key, each) for each in dict.fromkeys(seen.effect.entry for seen in self.reads))

    def key(self, seen: Seen[Access]) -> Key:
        return self.contract.key(seen.effect.entry)

    def holds(self, guards: int, subject: Value, *offsets: int) -> bool:
        return bool(guards & self.universe.facts_about(subject, offsets))

    def examines(self, taint: int) -> bool:
        """Some branch depends on the content of one of these sources."""
        return bool(self._conditions & taint << facts.HELD)

    def looks_for(self, stored: Stored) -> bool:
        """Whether the key is there decides if the call succeeds, or is asked outright."""
        is_asked = any(seen.effect.entry is stored and seen.effect.verb == "has" for seen in self.reads)
        return is_asked or bool(self.facts & (stored.taint << facts.PRESENT | stored.taint << facts.ABSENT))

    def evidence(self, text: str, seen: Seen[Effect] | None = None) -> Evidence:
        return Evidence(*(seen.site if seen else self.site), text)

    def story(self, text: str, seen: Seen[Effect]) -> list[Evidence]:
        """An effect, after the line of the entry point that leads to it if it happens in a helper."""
        lead = [Evidence(*seen.chain[0], f"`{self.name}` calls a helper")] if len(seen.chain) > 1 else []
        return [*lead, self.evidence(text, seen)]


class Contract:
    def __init__(self, declared: Declared, folder: str, machine: Machine, directory: Directory) -> None:
        self.declared, self.machine, self.universe, self.directory = declared, machine, machine.universe, directory
        self.name, self.label = declared.struct.name, directory.label(folder, declared.struct.name)
        self.node = ContractNode(f"contract:{self.label}", self.name, *declared.struct.origin[:2])
        self.key_nodes: dict[Key, StorageNode] = {}
        self._keys: dict[Stored, Key] = {}
        # One entry point teaches the next the types of stored values, so the order of the source must not decide.
        run = {name: Entry(self, declared.exports[name]) for name in sorted(declared.exports)}
        self.entries = [run[name] for name in declared.exports]

    def key(self, entry: Stored) -> Key:
        if entry not in self._keys:
            self._keys[entry] = key_of(entry, self.universe)
        return self._keys[entry]

    def key_id(self, key: Key) -> str:
        return f"storage:{self.label}.{key.tier}.{key.name}"

    @cached_property
    def writers(self) -> dict[Key, list[tuple[Entry, Seen[Access]]]]:
        return self._by_key((entry, seen) for entry in self.entries for seen in entry.writes)

    @cached_property
    def readers(self) -> dict[Key, list[tuple[Entry, Seen[Access]]]]:
        return self._by_key((entry, seen) for entry in self.entries for seen in entry.reads)

    def _by_key(self, accesses: Iterable[tuple[Entry, Seen[Access]]]) -> dict[Key, list[tuple[Entry, Seen[Access]]]]:
        grouped: dict[Key, list[tuple[Entry, Seen[Access]]]] = {}
        for entry, seen in accesses:
            grouped.setdefault(entry.key(seen), []).append((entry, seen))
        return grouped

    @cached_property
    def extenders(self) -> dict[Key | None, list[Entry]]:
        """The entry points that extend each key; None stands for the instance."""
        grouped: dict[Key | None, dict[Entry, None]] = {}
        for entry in self.entries:
            for seen in entry.of(effects.Extend):
                grouped.setdefault(seen.effect.entry and self.key(seen.effect.entry), {})[entry] = None
        return {key: list(entries) for key, entries in grouped.items()}

    @cached_property
    def is_seen_whole(self) -> bool:
        return not self.declared.unseen and not any(entry.all(effects.Unseen) for entry in self.entries)

    def callees(self, call: Invoke) -> list[tuple[str, str]]:
        """The functions of this project's contracts that a call may reach: the name to show, and the id."""
        targets = (each for each in self.directory.targets(call.client, call.method) if not each.external)
        return [
            (f"{each.title}.{call.method}", f"function:{each.id.partition(':')[2]}.{call.method}") for each in targets
        ]

    def sources(self, taint: int) -> list[Value]:
        universe = self.universe
        known = taint & (universe.arguments | universe.stored | universe.replies)
        return [universe.sources[bit] for bit in facts.each_bit(known)]

    def stored_in(self, value: Value) -> list[Key]:
        return sorted({self.key(each) for each in self.sources(value.taint) if isinstance(each, Stored)})

    def describe(self, value: Value) -> str:
        """A value in the words of the source."""
        if value is self.universe.this:
            return "this contract"
        if isinstance(value, Argument):
            return value.name
        if isinstance(value, Stored):
            return self.key(value).short
        if isinstance(value, Part):
            return self.describe(value.whole) + {"?": "", "[]": "[]"}.get(value.name, f".{value.name}")
        if isinstance(value, Reply):
            return f"{self.describe(value.address)}.{value.method or 'call'}()"
        if isinstance(value, Constant):
            return str(value.value)
        if isinstance(value, Either):
            return " or ".join(sorted({self.describe(each) for each in known_options(value)}))
        if value.taint & self.universe.deployed and is_a(value, "Address") and not self.stored_in(value):
            return "the new contract"
        names = sorted({self.describe(each) for each in self.sources(value.taint) if not isinstance(each, Reply)})
        return f"derived from {', '.join(names)}" if 0 < len(names) <= 2 else "computed"

    def origin(self, value: Value) -> tuple[str, Key | None]:
        """Where an address comes from: as docs/graph.md names it, and the key if there is one."""
        universe, keys = self.universe, self.stored_in(value)
        if value is universe.this:
            return "current_contract", None
        if value.taint & universe.deployed and not keys:
            return "deployed", None
        if value.taint and not value.taint & ~universe.arguments:
            return "param", None
        if keys and not value.taint & ~universe.stored:
            return "storage", keys[0] if len(keys) == 1 else None
        return "unknown", None
