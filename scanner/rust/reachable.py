"""Tells when two builds of a crate run the same code, as when features only add proofs that no contract calls."""

import re
from collections.abc import Iterator

from ...base.data import grouped
from .cfg import condition_holds
from .items import Constant, Function, Import, Item, MacroCall, MacroDefinition
from .modules import LoadedCrate, Module

_WORD = re.compile(r"\w+")


def reachable_code(crate: LoadedCrate) -> frozenset[object]:
    """All of a build but the free functions, constants and modules that the rest of it never names."""
    crates = [each for each in crate.closure() if not each.is_library]
    items = _reached(crates)
    found: set[object] = {(each.module.qualified, each.name, *each.origin[:2]) for each in items}
    found |= {(each.manifest.folder, each.features) for each in crate.closure() if each.is_library}
    places = {each.origin[:2] for item in items for each in (item, *_members(item))}
    for each in crates:
        conditionals = (one for one in each.conditionals if one.origin[:2] in places)
        found |= {(one, *(condition_holds(test, each.features) for test in one.conditions)) for one in conditionals}
    return frozenset(found)


def _reached(crates: list[LoadedCrate]) -> set[Item]:
    every = [item for each in crates for item in (*each.items, *each.unexpanded)]
    modules = [module for each in crates for module in _modules(each.root)]
    by_name = grouped((each.name, each) for each in every if isinstance(each, Function | Constant))
    modules_by_name = grouped((each.name, each) for each in modules)
    reached, live, words = set[Item](), set[Module](), set[str]()
    waiting: list[Item | Module] = [each for each in every if not isinstance(each, Function | Constant)]
    for each in waiting:
        if isinstance(each, Module):
            if each not in live:
                live.add(each)
                waiting += [*_imports(each), *filter(None, [each.parent])]
        elif each not in reached:
            reached.add(each)
            new = set(_WORD.findall(" ".join(_texts(each)))) - words
            words |= new
            waiting += [each.module, *(one for word in new for one in by_name.get(word, ()))]
            waiting += [one for word in new for one in modules_by_name.get(word, ())]
    makes_up_names = "paste" in words or any(each.macro_crates for each in crates)
    return {*every, *(one for each in modules for one in _imports(each))} if makes_up_names else reached


def _modules(module: Module) -> Iterator[Module]:
    yield module
    for each in module.names.values():
        if isinstance(each, Module) and each.parent is module:
            yield from _modules(each)


def _imports(module: Module) -> list[Import]:
    return [*module.globs, *(each for named in module.imports.values() for each in named)]


def _members(item: Item) -> list[Item]:
    return getattr(item, "items", None) or []


def _texts(item: Item) -> Iterator[str]:
    for each in (item, *_members(item)):
        yield from (one.arguments for one in each.attributes)
        yield from [each.source or ""] if isinstance(each, Function | Constant | MacroCall | MacroDefinition) else ()
    yield from item.path if isinstance(item, Import) else ()
