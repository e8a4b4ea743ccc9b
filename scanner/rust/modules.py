"""A crate's modules, and what a path means inside one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from ..model import Problem
from ..workspace.cargo import Crate
from .foreign import guess_source
from .items import (
    Constant,
    Enum,
    Foreign,
    Function,
    Generated,
    Impl,
    Import,
    Item,
    MacroCall,
    MacroDefinition,
    Origin,
    Path,
    Trait,
)

if TYPE_CHECKING:
    from .ir import Body
    from .procedural import MacroCrate
    from .types import Type

Space = Literal["type", "value", "macro"]
Name = tuple[Space, str]
STANDARD_CRATES = ("core", "std", "alloc")
_MOST_NESTED_GLOBS = 16  # how deep the path of one glob may rest on the names that another brings


class Conditional(NamedTuple):
    """An item that Cargo features decide on, or whose text they do."""

    origin: Origin
    name: str
    conditions: tuple[str, ...]


@dataclass(eq=False, repr=False)
class LoadedCrate:
    manifest: Crate
    features: frozenset[str]
    externs: dict[str, LoadedCrate | Foreign]
    is_library: bool  # from our table of well-known libraries or from Cargo's downloads, not from the project
    macro_crates: dict[str, MacroCrate] = field(default_factory=dict[str, "MacroCrate"])  # those in reach, by name
    is_downloaded: bool = False
    root: Module = field(init=False)
    items: list[Item] = field(default_factory=list[Item])
    impls: list[Impl] = field(default_factory=list[Impl])
    macros: dict[str, MacroDefinition] = field(default_factory=dict[str, MacroDefinition])
    unexpanded: list[MacroCall] = field(default_factory=list[MacroCall])
    files: dict[str, str | None] = field(default_factory=dict[str, str | None])  # stamps; None if looked for in vain
    problems: list[Problem] = field(default_factory=list[Problem])
    bodies: dict[Function, Body] = field(default_factory=dict[Function, "Body"])  # those lowered so far
    conditionals: list[Conditional] = field(default_factory=list[Conditional])
    left_out: set[str] = field(default_factory=set[str])  # free functions that other features would build
    rewritten: set[str] = field(default_factory=set[str])  # files whose items went through a procedural macro
    is_provisional: bool = False  # a procedural macro gave no answer, and may give one next time
    outline: tuple[list[Item], str] | None = None  # all its items, and a digest of their text other than bodies
    complete: bool = False

    @property
    def is_sketch(self) -> bool:
        return self.is_library and not self.is_downloaded

    @property
    def rust_name(self) -> str:
        return self.manifest.name.replace("-", "_")

    @property
    def dollar_name(self) -> str:
        """What `$crate` becomes, so that it means this crate wherever the macro is used."""
        return f"__crate_{self.rust_name}"

    @cached_property
    def by_name(self) -> dict[str, list[Item]]:
        """For a crate that is complete."""
        grouped: dict[str, list[Item]] = {}
        for item in self.items:
            grouped.setdefault(item.name, []).append(item)
        return grouped

    def closure(self) -> list[LoadedCrate]:
        """This crate and all that it is built from."""
        found: list[LoadedCrate] = [self]
        for crate in found:
            found += [each for each in crate.externs.values() if isinstance(each, LoadedCrate) and each not in found]
        return found

    def constants(self) -> list[tuple[str, Constant]]:
        """Each with its full name, which for an associated one has its type's or trait's."""
        found = [(each.qualified, each) for each in self.items if isinstance(each, Constant)]
        for owner in (each for each in self.items if isinstance(each, Impl | Trait)):
            found += [(f"{owner.qualified}::{each.name}", each) for each in owner.items if isinstance(each, Constant)]
        return [(name, each) for name, each in found if each.source and each.name != "_"]

    def functions(self) -> list[Function]:
        members = [member for item in self.items for member in getattr(item, "items", None) or ()]
        return [item for item in dict.fromkeys([*self.items, *members]) if isinstance(item, Function) and item.has_body]


@dataclass(eq=False, repr=False)
class Module:
    name: str
    crate: LoadedCrate
    parent: Module | None
    folder: str  # where the files of its child modules are
    is_block: bool = False  # the items of a function body, which also sees the names around it
    names: dict[Name, Definition] = field(default_factory=dict[Name, "Definition"])
    declaration: Item | None = None
    imports: dict[str, list[Import]] = field(default_factory=dict[str, list[Import]])
    globs: list[Import] = field(default_factory=list[Import])
    types: dict[bytes, Type | None] = field(default_factory=dict[bytes, "Type | None"])  # by how bodies write them
    member_types: dict[Item, dict[str, Type | None]] = field(default_factory=dict[Item, "dict[str, Type | None]"])
    _found: dict[Name, Definition | None] = field(default_factory=dict[Name, "Definition | None"])
    _targets: Targets = field(default_factory=dict[tuple[Import, Space], "Definition | None"])

    @property
    def qualified(self) -> str:
        return f"{self.parent.qualified}::{self.name}" if self.parent else self.name

    @property
    def is_open(self) -> bool:
        """Whether it may hold names that we cannot list."""
        return self.crate.is_library or any(call.module is self for call in self.crate.unexpanded)

    def resolve(self, path: Path, space: Space) -> Definition | None:
        found, rest = self.resolve_prefix(path, space)
        return None if rest else found

    def resolve_prefix(self, path: Path, space: Space, search: Search | None = None) -> tuple[Definition | None, Path]:
        """What the longest known start of `path` means, and the rest: a type's associated items are not names."""
        if path[0] == "" and path[1:]:
            found, rest = self._extern(path[1]), path[2:]
        else:
            found, rest = self._first(path[0], "type" if path[1:] else space, search), path[1:]
        while rest and found is not None:
            if isinstance(found, Module):
                inner = found._child(rest[0], "type" if rest[1:] else space, search)
            else:
                inner = Foreign((*found.path, rest[0])) if isinstance(found, Foreign) else _variant(found, rest[0])
            if inner is None:
                break
            found, rest = inner, rest[1:]
        return found, rest

    def _first(self, name: str, space: Space, search: Search | None) -> Definition | None:
        if name == "crate":
            return self.crate.root
        if name in ("self", "super"):
            home = self
            while home.is_block and home.parent:
                home = home.parent
            return home if name == "self" else home.parent
        is_declared = (space, name) in self.names or name in self.imports
        if search and space == "type" and not is_declared and not self.is_block and (extern := self._extern(name)):
            return extern  # in a `use`, a glob may not hide a crate
        scopes: list[Module] = [self]
        while scopes[-1].is_block and (outer := scopes[-1].parent):
            scopes.append(outer)
        for scope in scopes:
            if found := scope.member(name, space, search):
                return found
        extern = self._extern(name) if space == "type" else None
        return extern or guess_source(name, [each for scope in scopes for each in scope._foreign_globs(search)])

    def _extern(self, name: str) -> Definition | None:
        found = self.crate.externs.get(name)
        if name.startswith("__crate_"):
            found = next((crate for crate in self.crate.closure() if crate.dollar_name == name), None)
        if isinstance(found, LoadedCrate):
            return found.root
        return found or (Foreign((name,)) if name in STANDARD_CRATES else None)

    def member(self, name: str, space: Space, search: Search | None = None) -> Definition | None:
        key = space, name
        if key in self._found:
            return self._found[key]
        found = self._declared(name, space, search, self) or self._through_globs(name, space, search)
        if self.crate.complete and not search:  # inside a cycle of imports, the answer may be a partial one
            self._found[key] = found
        return found

    def _declared(self, name: str, space: Space, search: Search | None, viewer: Module) -> Definition | None:
        """What this module itself defines or imports by name, if `viewer` may see it."""
        if found := self.names.get((space, name)):
            return found if viewer._sees(found.declaration if isinstance(found, Module) else found) else None
        for each in self.imports.get(name, ()):
            if viewer._sees(each) and (found := self._target(each, space, search)):
                return found
        return None

    def _target(self, imported: Import, space: Space, outer: Search | None) -> Definition | None:
        """Every cycle passes through an import, so following each once in a search keeps the work polynomial."""
        key = imported, space
        if key in self._targets:
            return self._targets[key]
        search, is_glob = outer or Search(), imported.name == "*"
        if key in search.found or key in search.missed or (is_glob and search.open_globs > _MOST_NESTED_GLOBS):
            return search.found.get(key)
        missed_before = len(search.missed)
        search.missed[key] = None
        search.open_globs += is_glob
        found, rest = self.resolve_prefix(imported.path, space, search)
        search.open_globs -= is_glob
        if rest:
            unlisted = found.qualified.split("::") if isinstance(found, Module) and found.is_open else None
            found = Foreign((*unlisted, *rest)) if unlisted else None
        if found:
            search.found[key] = found
            while len(search.missed) > missed_before:  # those may have failed only for want of this one
                search.missed.popitem()
        if self.crate.complete and not outer:
            self._targets[key] = found
        return found

    def _sees(self, item: Item | Foreign | None) -> bool:
        if not isinstance(item, Item) or item.public or isinstance(item, Generated | MacroDefinition):
            return True
        inside: Module | None = self
        while item.private and inside and inside is not item.module:
            inside = inside.parent
        return inside is not None and item.module.crate is self.crate

    def _through_globs(self, name: str, space: Space, search: Search | None) -> Definition | None:
        for source in self._reached_by_globs(search):
            found = None
            if isinstance(source, Module):
                found = source._declared(name, space, search, self)
            elif isinstance(source, Enum):
                found = _variant(source, name)
            if found:
                return found
        return None

    def _reached_by_globs(self, search: Search | None) -> Iterator[Definition]:
        """Nearest first, and each once, however the globs of modules lead to one another."""
        holders: list[Module] = [self]
        reached: set[Definition] = {self}
        for holder in holders:
            for glob in filter(self._sees, holder.globs):
                if (source := holder._target(glob, "type", search)) and source not in reached:
                    reached.add(source)
                    holders += [source] if isinstance(source, Module) else []
                    yield source

    def _foreign_globs(self, search: Search | None) -> list[Foreign]:
        return [source for source in self._reached_by_globs(search) if isinstance(source, Foreign)]

    def _child(self, name: str, space: Space, search: Search | None) -> Definition | None:
        if name == "super":
            return self.parent
        return self.member(name, space, search) or guess_source(name, self._foreign_globs(search))

    def own_macro_crate(self, path: Path) -> str | None:
        """The folder of the project's crate of procedural macros that an attribute or a derive comes from."""
        found = self.resolve(path, "macro")
        if not isinstance(found, Foreign) or found.path[0] == "soroban_sdk":
            return None
        needed = (each for crate in self.crate.closure() for each in crate.manifest.dependencies)
        return next((each.folder for each in needed if each.package.replace("-", "_") == found.path[0]), None)

    def macro(self, path: Path) -> MacroDefinition | None:
        """A `macro_rules!` of the project: by its path, else by the textual scope that such macros also have."""
        found = self.resolve(path, "macro")
        if isinstance(found, MacroDefinition):
            return found
        if path[1:] or path[0] in self.imports:
            holder = self.resolve(path[:-1], "type") if path[1:] else self
            return holder.crate.macros.get(path[-1]) if isinstance(holder, Module) and found is None else None
        outer = self.parent
        while outer:
            if isinstance(found := outer.names.get(("macro", path[0])), MacroDefinition):
                return found
            outer = outer.parent
        exported = (each.root.names.get(("macro", path[0])) for each in self.crate.closure())
        return self.crate.macros.get(path[0]) or next((m for m in exported if isinstance(m, MacroDefinition)), None)


Definition = Item | Module | Foreign
Targets = dict[tuple[Import, Space], Definition | None]


@dataclass(slots=True)
class Search:
    """The imports that have been followed in order to resolve one."""

    found: Targets = field(default_factory=Targets)
    missed: Targets = field(default_factory=Targets)  # in order, with those that are still being followed
    open_globs: int = 0


def _variant(holder: Item, name: str) -> Item | None:
    return next((each for each in holder.variants if each.name == name), None) if isinstance(holder, Enum) else None
