"""Keeps each entry point's effects between scans, so that only those which an edit reaches run again.

What is kept rests on the text of the functions that ran, and on the *outline* of the crate and its dependencies: all
their text other than the bodies of functions.
"""

import hashlib
import re
from collections import Counter
from typing import NamedTuple

from ...base.data import grouped
from ..flow.effects import Effects, Line, effects_of
from ..flow.interpreter.machine import Machine
from ..parallel import map_in_parallel
from ..rust.items import Enum, Function, Impl, Item, Trait
from ..rust.modules import LoadedCrate
from ..rust.sources import Sources
from ..rust.types import Type
from ..soroban.exports import Declared, Export
from ..workspace.features import Build
from .batches import Name, Packer, Piece, unpack

WORTH_WORKERS = 60_000  # characters of a crate's functions
_CONST_FN = re.compile(r"\bconst\b[^(]*\bfn\b")

_Texts = dict[int, str]  # the digest of each function that had a say, by its number among the items


class _Entry(NamedTuple):
    texts: _Texts
    batch: bytes  # the effects of all that one process ran in one scan


class _Kept(NamedTuple):
    outline: str
    files: set[str]  # those whose functions' text the entries rest on
    entries: dict[Name, _Entry]


class Entries:
    """Those of one build of one crate."""

    def __init__(
        self, crate: LoadedCrate, contracts: list[Declared], machine: Machine, sources: Sources, build: Build
    ) -> None:
        self._machine, self._cache = machine, sources.cache
        self._name = f"entries {crate.manifest.folder} {build.names}"
        exported = (export.function for each in contracts for export in each.exports.values())
        outlines = [_outline_of(each, sources) for each in crate.closure()] if self._cache.is_kept else []
        self._items = [*(item for items, _ in outlines for item in items), *exported]
        self._numbers = {item: number for number, item in enumerate(self._items)}
        self._texts: _Texts = {}
        outline = _digest([digest for _, digest in outlines])
        earlier: _Kept | None = self._cache.get(self._name)
        self._kept = earlier if earlier and earlier.outline == outline else _Kept(outline, set(), {})
        self._loaded: dict[bytes, dict[Name, Effects]] = {}
        self._fresh: dict[Name, tuple[_Texts, Effects]] = {}
        self._contracts, self._has_changed = contracts, False

    def run_ahead(self, cores: int) -> None:
        """Has workers run a large crate's entry points. They hand over what a later scan would load, too."""
        every = [(contract, export) for contract in self._contracts for export in contract.exports.values()]
        due = [each for each in every if not self._valid(_name_of(*each))]
        size = sum(len(each.source) for each in self._items if isinstance(each, Function) and _is_ours(each))
        if not self._cache.is_kept or size * len(due) < WORTH_WORKERS * max(len(every), 1):
            return
        packer = Packer(self._numbers)

        def run(job: tuple[Declared, Export]) -> tuple[_Texts, Piece | None, set[str]]:
            texts, found = self._run(*job)
            return texts, packer.pack(_name_of(*job), found) if texts else None, self._machine.files_read

        done = list(map_in_parallel(run, due, cores))
        self._kept.files.update(*(files for _, (_, _, files) in done))
        self._keep([(_name_of(*job), texts, piece) for job, (texts, piece, _) in done])

    def effects(self, contract: Declared, export: Export) -> Effects:
        name = _name_of(contract, export)
        if entry := self._valid(name):
            self._machine.files_read |= self._kept.files
            if entry.batch not in self._loaded:
                self._loaded[entry.batch] = unpack(entry.batch, self._items)
            return self._loaded[entry.batch][name]
        self._kept.entries.pop(name, None)
        texts, found = self._run(contract, export)
        if texts:
            self._fresh[name] = texts, found
        return found

    def basis(self, contract: Declared, export: Export) -> object:
        """All the text that its kept effects rest on. None if none are kept for the code as it is."""
        entry = self._valid(_name_of(contract, export))
        return entry and (self._kept.outline, entry.texts)

    def _valid(self, name: Name) -> _Entry | None:
        entry = self._kept.entries.get(name)
        return entry if entry and all(self._text(number) == text for number, text in entry.texts.items()) else None

    def _run(self, contract: Declared, export: Export) -> tuple[_Texts, Effects]:
        """With no texts if the effects may not be kept."""
        summary = self._machine.run_entry(export.function, {"Self": Type(contract.struct)})[0]
        found, touched = effects_of(summary, Line(export.impl, 0)), {export.function, *self._machine.budget.touched}
        # A problem is told only by the run that meets it, and an item that is declared inside a function has no number.
        has_problems = self._machine.problems or any(
            each.module.crate.problems for each in touched if each.module.crate.rewritten
        )
        if not self._cache.is_kept or has_problems or not touched <= self._numbers.keys():
            return {}, found
        return {each: self._text(each) for each in map(self._numbers.__getitem__, touched)}, found

    def save(self) -> None:
        if not (self._fresh or self._has_changed):
            return
        in_use = Counter(entry.batch for entry in self._kept.entries.values())
        for name, (texts, batch) in self._kept.entries.items():
            if 2 * in_use[batch] < len(self._loaded.get(batch, ())):  # most of it would be loaded in vain
                self._fresh[name] = texts, self._loaded[batch][name]
        packer = Packer(self._numbers)
        self._keep([(name, texts, packer.pack(name, found)) for name, (texts, found) in self._fresh.items()])
        self._cache.put(self._name, self._kept._replace(files=self._kept.files | self._machine.files_read))

    def _keep(self, packed: list[tuple[Name, _Texts, Piece | None]]) -> None:
        pieces = grouped(piece for _, _, piece in packed if piece)
        batches = {batch: b"".join(pickled) for batch, pickled in pieces.items()}
        self._kept.entries.update({name: _Entry(texts, batches[piece.batch]) for name, texts, piece in packed if piece})
        self._has_changed = True

    def _text(self, number: int) -> str:
        if number not in self._texts:
            item = self._items[number]
            self._texts[number] = _digest(_text_of(item) if isinstance(item, Function) else [])
        return self._texts[number]


def _name_of(contract: Declared, export: Export) -> Name:
    return contract.struct.qualified, export.function.name


def _is_ours(function: Function) -> bool:
    return not function.module.crate.is_library


def _text_of(function: Function) -> list[str]:
    return [function.source, *(f"{row.line - function.origin.line} {row.macro}" for row in function.rows)]


def _outline_of(crate: LoadedCrate, sources: Sources) -> tuple[list[Item], str]:
    """Without its dependencies. A constant may call a `const fn`, so all of that counts."""
    if crate.outline is None:
        items: list[Item] = []
        for item in (*crate.items, *crate.impls, *crate.unexpanded):
            members = item.items if isinstance(item, Impl | Trait) else item.variants if isinstance(item, Enum) else ()
            items += item, *members
        files = {} if crate.is_library else crate.files
        shapes = [f"{path} {stamp and sources.summary(path).shape}" for path, stamp in files.items()]
        heads = [(each, each.source.partition("{")[0]) for each in items if isinstance(each, Function)]
        signatures = [each.source if "const" in head and _CONST_FN.search(head) else head for each, head in heads]
        # A procedural macro may make any of these from the text of a function.
        shapes += [repr(_declared(each)) for each in items if each.origin.rows]
        build = f"{crate.manifest} {sorted(crate.features)}"
        crate.outline = items, _digest([build, *shapes, *signatures, *(each.name for each in items)])
    return crate.outline


def _declared(item: Item) -> list[object]:
    fields = ("attributes", "type", "trait", "members", "code", "made_later")
    return [getattr(item, name, None) for name in (fields if isinstance(item, Function) else (*fields, "source"))]


def _digest(texts: list[str]) -> str:
    return hashlib.blake2b("\0".join(texts).encode(errors="replace"), digest_size=12).hexdigest()
