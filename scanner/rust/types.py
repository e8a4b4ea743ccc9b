"""Types after name resolution, and the impls that belong to them."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from itertools import zip_longest
from typing import NamedTuple

from .items import Alias, Enum, Foreign, Function, Generated, Impl, Item, Struct, Trait, TypeRef, Variant
from .modules import STANDARD_CRATES, Definition, LoadedCrate, Module

PARAMETER, PROJECTION = "?", "::"  # how the name of a generic parameter, or of an associated type, starts

# Frameworks re-export these under their own paths.
_SDK_TYPES = ("Env", "Address", "MuxedAddress", "Symbol", "BytesN", "Bytes", "Vec", "Map", "String", "Val")
_PRELUDE = ("Option", "Result", "Some", "None", "Ok", "Err", "bool", "str", "usize", "Box", "Default", "From", "Into")
NUMBERS = frozenset([f"{sign}{bits}" for sign in "iu" for bits in (8, 16, 32, 64, 128, 256, "size")] + ["I256", "U256"])


class Type(NamedTuple):
    head: Item | str  # a string for what the project does not define: `Address`, `i128`, `other_crate::Thing`
    arguments: tuple[Type | None, ...] = ()
    generic: bool = False

    def argument(self, at: int) -> Type | None:
        return self.arguments[at] if -len(self.arguments) <= at < len(self.arguments) else None

    @property
    def name(self) -> str:
        return self.head.rpartition("::")[2] if isinstance(self.head, str) else self.head.name

    def __str__(self) -> str:
        inner = ", ".join(str(each or "_") for each in self.arguments)
        if self.head in ("()", "[]"):
            return f"{self.name[0]}{inner}{self.name[1]}"
        return f"{self.name}<{inner}>" if inner else self.name

    def items(self) -> list[Item]:
        """The project's types that occur in this one."""
        inner = [item for each in self.arguments if each for item in each.items()]
        return inner if isinstance(self.head, str) else [self.head, *inner]


Generics = Mapping[str, Type | None]


def foreign_name(foreign: Foreign) -> str:
    crate, name = foreign.path[0], foreign.path[-1]
    if name == "Client" and foreign.path[-2:-1] == ("token",) and crate == "soroban_sdk":
        return "TokenClient"
    known = (
        crate == "soroban_sdk" or crate in STANDARD_CRATES or name in _SDK_TYPES or name in _PRELUDE or name in NUMBERS
    )
    return name if known else "::".join(foreign.path)


def resolve_type(written: TypeRef, module: Module, generics: Collection[str] = (), depth: int = 0) -> Type | None:
    path = written.path
    if path == ("_",) or depth > 16:
        return None
    if written.base:
        return _project(resolve_type(written.base, module, generics, depth + 1), path, trait_name(written, module))
    if path[0] == "Self" or path[0] in generics:
        return _project(Type(PARAMETER + path[0], generic=True), path[1:])
    arguments = tuple(resolve_type(each, module, generics, depth + 1) for each in written.arguments)
    found, rest = (None, ()) if path[0] in ("()", "[]") or path[0].isdigit() else module.resolve_prefix(path, "type")
    if found is None:
        return _applied("::".join(path), arguments)
    if isinstance(found, Module):
        return _applied("::".join((found.qualified, *rest)), arguments) if rest else Type(path[-1])
    return _project(type_named(found, arguments, depth), rest)


def type_named(found: Definition, arguments: tuple[Type | None, ...] = (), depth: int = 0) -> Type | None:
    if isinstance(found, Alias):
        target = found.type and resolve_type(found.type, found.module, found.generics, depth + 1)
        return substitute(target, dict(zip(found.generics, arguments, strict=False)))
    if isinstance(found, Foreign):
        return _applied(foreign_name(found), arguments)
    return _applied(found, arguments) if isinstance(found, Struct | Enum | Trait | Generated) else None


def _applied(head: Item | str, arguments: tuple[Type | None, ...]) -> Type | None:
    if head == "Box" and arguments:
        return arguments[0]
    return Type(head, arguments, any(each and each.generic for each in arguments))


def trait_name(written: TypeRef, module: Module) -> str:
    found = module.resolve(written.trait, "type") if written.trait else None
    return found.name if isinstance(found, Trait) else "".join(written.trait[-1:])


def _project(base: Type | None, names: tuple[str, ...], trait: str = "") -> Type | None:
    for name in names:
        base = base and Type(PROJECTION + name, (base, Type(trait)), generic=True)
    return base


def substitute(subject: Type | None, generics: Generics, impls: Impls | None = None) -> Type | None:
    if subject is None or not subject.generic:
        return subject
    head = subject.head
    if isinstance(head, str) and head.startswith(PARAMETER):
        return generics.get(head[1:])
    arguments = tuple(substitute(each, generics, impls) for each in subject.arguments)
    if isinstance(head, str) and head.startswith(PROJECTION):
        return impls.associated_type(arguments[0], head[2:], str(arguments[1])) if impls and arguments[0] else None
    return _applied(head, arguments)


def fuller(one: Type | None, other: Type | None) -> Type | None:
    """`one`, with what `other` knows of the same type and it does not."""
    if one is None or other is None or one.head != other.head or not other.arguments or one == other:
        return one or other
    return Type(one.head, tuple(fuller(*pair) for pair in zip_longest(one.arguments, other.arguments)))


def member_types(holder: Struct | Variant) -> dict[str, Type | None]:
    if holder not in holder.module.member_types:
        generics = holder.generics if isinstance(holder, Struct) else holder.enum.generics
        types = {member.name: resolve_type(member.type, holder.module, generics) for member in holder.members}
        holder.module.member_types[holder] = types
    return holder.module.member_types[holder]


def infer(declared: Type | None, actual: Type | None, generics: dict[str, Type | None]) -> None:
    """Bind the generic parameters in `declared` by laying it over `actual`."""
    if declared is None or actual is None or not declared.generic:
        return
    if isinstance(declared.head, str) and declared.head.startswith(PARAMETER):
        generics[declared.head[1:]] = generics.get(declared.head[1:]) or actual
    elif declared.head == actual.head:
        for inner, given in zip(declared.arguments, actual.arguments, strict=False):
            infer(inner, given, generics)


class Associated(NamedTuple):
    item: Item
    impl: Impl
    trait: Trait | None

    def is_of(self, trait: str) -> bool:
        return trait == (self.trait.name if self.trait else self.impl.trait and self.impl.trait.path[-1])


class Impls:
    """Every impl that one contract is built from, by type and by the name of each member."""

    def __init__(self, crate: LoadedCrate) -> None:
        self._members: dict[tuple[Item | str, str], list[Associated]] = {}
        self._subjects: dict[Impl, Type | None] = {}
        self._resolving = 0
        self._conversions: dict[Item | str, list[tuple[Function, Type]]] = {}
        self.method_names: set[str] = set()
        self.methods_with_env: set[str] = set()  # these reach the host without being handed an `Env`
        for impl in (impl for each in crate.closure() for impl in each.impls):
            subject = self._subjects[impl] = resolve_type(impl.type, impl.module, impl.generics)
            if subject is None:
                continue
            head = PARAMETER if subject.generic and not subject.arguments else subject.head
            trait = trait_of(impl)
            for item in members_of(impl, trait):
                self._members.setdefault((head, item.name), []).append(Associated(item, impl, trait))
                if isinstance(item, Function) and item.takes_self:
                    self.method_names.add(item.name)
                    self.methods_with_env.update([item.name] if _holds_env(subject) else [])
            if impl.trait and impl.trait.path[-1] == "From" and impl.trait.arguments:
                origin = resolve_type(impl.trait.arguments[0], impl.module, impl.generics)
                functions = [item for item in impl.items if isinstance(item, Function)]
                if origin and functions:
                    self._conversions.setdefault(origin.head, []).append((functions[0], subject))

    def conversions(self, origin: Type | None, wanted: Type | None) -> list[tuple[Function, Type]]:
        found = self._conversions.get(origin.head, []) if origin else []
        return [(function, target) for function, target in found if wanted is None or target.head == wanted.head]

    def find(self, subject: Type, name: str, seen_from: Module | None = None) -> list[Associated]:
        """The members of that name, best first: inherent ones, then those of a trait that is in scope."""
        found = self._members.get((subject.head, name)) or self._members.get((PARAMETER, name), [])
        if len(found) < 2:
            return found

        def rank(each: Associated) -> tuple[bool, bool]:
            in_scope = each.trait and seen_from and seen_from.resolve((each.trait.name,), "type") is each.trait
            return each.impl.trait is not None, not in_scope

        return sorted((each for each in found if _may_be(self._subjects[each.impl], subject)), key=rank)

    def generics_of(self, found: Associated, subject: Type) -> dict[str, Type | None]:
        generics: dict[str, Type | None] = {"Self": subject}
        infer(self._subjects[found.impl], subject, generics)
        return generics

    def associated_type(self, subject: Type, name: str, trait: str = "") -> Type | None:
        """None if several impls define it: which one applies is for a trait solver to say."""
        candidates = self.find(subject, name)
        candidates = [each for each in candidates if each.is_of(trait)] or candidates
        for found in candidates if len(candidates) == 1 else ():
            if isinstance(found.item, Alias) and found.item.type and self._resolving < 16:
                self._resolving += 1
                try:
                    declared = resolve_type(found.item.type, found.item.module, found.impl.generics)
                    return substitute(declared, self.generics_of(found, subject), self)
                finally:
                    self._resolving -= 1
        return None


def _may_be(declared: Type | None, actual: Type | None) -> bool:
    if declared is None or actual is None or (declared.generic and isinstance(declared.head, str)):
        return True
    return declared.head == actual.head and all(map(_may_be, declared.arguments, actual.arguments))


def _holds_env(subject: Type) -> bool:
    members = subject.head.members if isinstance(subject.head, Struct) else []
    return subject.head in ("Env", "Address") or any(member.type.path[-1] == "Env" for member in members)


def trait_of(impl: Impl) -> Trait | None:
    found = impl.trait and impl.module.resolve(impl.trait.path, "type")
    return found if isinstance(found, Trait) else None


def members_of(impl: Impl, trait: Trait | None) -> list[Item]:
    """What an impl writes, then the defaults that it leaves to its trait."""
    written = {item.name for item in impl.items}
    return [*impl.items, *(item for item in (trait.items if trait else ()) if item.name not in written)]
