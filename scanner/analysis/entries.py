"""Keeps each entry point's effects between scans, so that only those which an edit reaches run again.

What is kept rests on the text of the functions that ran, and on the *outline* of the crate and its dependencies: all
their text other than the bodies of functions.
"""

import copyreg
import hashlib
import io
import pickle
import re
from collections import Counter
from typing import Any, NamedTuple

from ..flow.effects import Effects, Line, effects_of
from ..flow.interpreter.machine import Machine
from ..rust.items import Enum, Function, Impl, Item, Trait, Variant
from ..rust.modules import LoadedCrate
from ..rust.sources import Sources
from ..rust.types import Type
from ..soroban.exports import Declared, Export

_CONST_FN = re.compile(r"\bconst\b[^(]*\bfn\b")

_Name = tuple[str, str]  # of a contract and its function
_Texts = dict[int, str]  # the digest of each function that had a say, by its number among the items


class _Entry(NamedTuple):
    texts: _Texts
    batch: bytes  # the effects of all that ran in one scan, by name: they share most of their terms


class _Kept(NamedTuple):
    outline: str
    files: set[str]  # those whose functions' text the entries rest on
    entries: dict[_Name, _Entry]


class Entries:
    """Those of one build of one crate."""

    def __init__(
        self, crate: LoadedCrate, contracts: list[Declared], machine: Machine, sources: Sources, name: str
    ) -> None:
        self._machine, self._cache, self._name = machine, sources.cache, f"entries {name}"
        exported = (export.function for each in contracts for export in each.exports.values())
        outlines = [_outline_of(each, sources) for each in crate.closure()] if self._cache.is_kept else []
        self._items = [*(item for items, _ in outlines for item in items), *exported]
        self._numbers = {item: number for number, item in enumerate(self._items)}
        self._texts: _Texts = {}
        outline = _digest([digest for _, digest in outlines])
        earlier: _Kept | None = self._cache.get(self._name)
        self._kept = earlier if earlier and earlier.outline == outline else _Kept(outline, set(), {})
        self._loaded: dict[bytes, dict[_Name, Effects]] = {}
        self._fresh: dict[_Name, tuple[_Texts, Effects]] = {}

    def effects(self, contract: Declared, export: Export) -> Effects:
        name = contract.struct.qualified, export.function.name
        if (entry := self._kept.entries.get(name)) and all(self._text(n) == text for n, text in entry.texts.items()):
            self._machine.files_read |= self._kept.files
            if entry.batch not in self._loaded:
                self._loaded[entry.batch] = _Loader(entry.batch, self._items).load()
            return self._loaded[entry.batch][name]
        self._kept.entries.pop(name, None)
        summary = self._machine.run_entry(export.function, {"Self": Type(contract.struct)})[0]
        found, touched = effects_of(summary, Line(export.impl, 0)), {export.function, *self._machine.budget.touched}
        # A problem is told only by the run that meets it, and an item that is declared inside a function has no number.
        has_problems = self._machine.problems or any(
            each.module.crate.problems for each in touched if each.module.crate.rewritten
        )
        if self._cache.is_kept and not has_problems and touched <= self._numbers.keys():
            self._fresh[name] = {each: self._text(each) for each in map(self._numbers.__getitem__, touched)}, found
        return found

    def save(self) -> None:
        if not self._fresh:
            return
        in_use = Counter(entry.batch for entry in self._kept.entries.values())
        for name, (texts, batch) in self._kept.entries.items():
            if 2 * in_use[batch] < len(self._loaded.get(batch, ())):  # most of it would be loaded in vain
                self._fresh[name] = texts, self._loaded[batch][name]
        self._keep(list(self._fresh))
        self._cache.put(self._name, self._kept._replace(files=self._kept.files | self._machine.files_read))

    def _keep(self, names: list[_Name]) -> None:
        """In one batch, or else one by one, without those that hold an item with no number or nest too deeply."""
        pickled = io.BytesIO()
        pickler = pickle.Pickler(pickled, pickle.HIGHEST_PROTOCOL)
        pickler.dispatch_table = copyreg.dispatch_table | dict.fromkeys(Item.__subclasses__(), self._by_number)
        try:
            pickler.dump({name: self._fresh[name][1] for name in names})
        except (KeyError, RecursionError):
            for name in names if len(names) > 1 else ():
                self._keep([name])
        else:
            batch = pickled.getvalue()
            self._kept.entries.update({name: _Entry(self._fresh[name][0], batch) for name in names})

    def _by_number(self, item: Item) -> tuple[Any, ...]:
        if isinstance(item, Variant) and item not in self._numbers:
            return getattr, (next(each for each in item.enum.variants if each.name == item.name), "cast")
        return _item, (self._numbers[item],)

    def _text(self, number: int) -> str:
        if number not in self._texts:
            item = self._items[number]
            self._texts[number] = _digest(_text_of(item) if isinstance(item, Function) else [])
        return self._texts[number]


def _text_of(function: Function) -> list[str]:
    return [function.source, *(f"{row.line - function.origin.line} {row.macro}" for row in function.rows)]


def _item(number: int) -> Item:
    """Stands in a pickle for an item of the crate, which `_Loader` looks up."""
    raise pickle.UnpicklingError(f"Item {number} belongs to a crate.")


class _Loader(pickle.Unpickler):
    def __init__(self, pickled: bytes, items: list[Item]) -> None:
        super().__init__(io.BytesIO(pickled))
        self._items = items

    def find_class(self, module_name: str, global_name: str, /) -> Any:
        is_an_item = (module_name, global_name) == (__name__, _item.__name__)
        return self._items.__getitem__ if is_an_item else super().find_class(module_name, global_name)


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
