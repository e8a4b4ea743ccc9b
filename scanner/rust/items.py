"""What a Rust file declares. Bodies stay as text until something reaches them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .modules import Module

Path = tuple[str, ...]  # a leading "" stands for `::`


class Row(NamedTuple):
    """Where one row of a procedural macro's output came from."""

    line: int
    macro: str = ""  # the one that wrote it, if no person did


class Origin(NamedTuple):
    """Where parsed text came from. All of a `macro_rules!`'s output sits on the line of its invocation."""

    path: str
    line: int = 1
    expanded: bool = False
    rows: tuple[Row, ...] = ()  # of a procedural macro's whole output, in which this text starts at `first`
    first: int = 0

    def line_of(self, row: int) -> int:
        if self.rows:
            return self.row_of(row).line
        return self.line if self.expanded else self.line + row

    def row_of(self, row: int) -> Row:
        if not self.rows:
            return Row(self.line_of(row))
        return self.rows[min(self.first + (0 if self.expanded else row), len(self.rows) - 1)]

    def at(self, row: int) -> Origin:
        first = self.first + row if self.rows and not self.expanded else self.first
        return Origin(self.path, self.line_of(row), self.expanded, self.rows, first)


class Attribute(NamedTuple):
    path: Path
    arguments: str  # between the parentheses, or after `=`

    def string(self, name: str) -> str | None:
        return named_string(self.arguments, name)


def named_string(arguments: str, name: str) -> str | None:
    found = re.search(rf'\b{name}\s*=\s*r?#*"([^"]*)"', arguments)
    return found[1] if found else None


class TypeRef(NamedTuple):
    """A type as written, less references. Tuples have the path `("()",)`, arrays and slices `("[]",)`."""

    path: Path
    arguments: tuple[TypeRef, ...] = ()
    base: TypeRef | None = None  # the `T` of `<T as Trait>::Name`
    trait: Path = ()  # and its `Trait`


@dataclass(eq=False, repr=False)
class Item:
    name: str
    origin: Origin
    attributes: list[Attribute]
    public: bool = field(default=False, kw_only=True)  # plain `pub`
    private: bool = field(default=False, kw_only=True)  # no `pub` of any kind
    doc: str = field(default="", kw_only=True)
    comment: str = field(default="", kw_only=True)  # the plain one right above a function
    # Its text from the first attribute on, which is kept only where procedural macros are expanded.
    written: tuple[str, Origin] | None = field(default=None, kw_only=True)
    module: Module = field(init=False, repr=False)

    def attribute(self, name: str) -> Attribute | None:
        for each in self.attributes:
            if each.path[-1] == name:
                return each
        return None

    @cached_property
    def qualified(self) -> str:
        return f"{self.module.qualified}::{self.name}"


@dataclass(eq=False, repr=False)
class Function(Item):
    source: str
    has_body: bool
    takes_self: bool
    owner: Impl | Trait | None = None
    made_later: bool = False  # by a macro that runs after `#[contractimpl]`, which so does not export it

    @property
    def end_line(self) -> int:
        return max(self.origin.line, self.origin.line_of(self.source.count("\n")))

    @cached_property
    def rows(self) -> list[Row]:
        """Empty unless a procedural macro made or rewrote it."""
        return [self.origin.row_of(row) for row in range(self.source.count("\n") + 1)] if self.origin.rows else []

    def macro_at(self, line: int) -> str | None:
        """The procedural macro that wrote what it has on that line."""
        return next((row.macro for row in self.rows if row.line == line and row.macro), None)

    @cached_property
    def qualified(self) -> str:
        owner = f"{self.owner.name}::" if self.owner else ""
        return f"{self.module.qualified}::{owner}{self.name}"


@dataclass(eq=False, repr=False)
class Constant(Item):
    source: str | None  # the value; a trait may leave it open
    type: TypeRef


@dataclass(eq=False, repr=False)
class Alias(Item):
    type: TypeRef | None
    generics: list[str]


class Member(NamedTuple):
    name: str  # a position, in a tuple
    type: TypeRef
    written: str
    attributes: Sequence[Attribute] = ()


@dataclass(eq=False, repr=False)
class Struct(Item):
    members: list[Member]
    generics: list[str]


@dataclass(eq=False, repr=False)
class Variant(Item):
    members: list[Member]
    code: str | None
    enum: Enum = field(init=False, repr=False)

    @property
    def number(self) -> int | None:
        """Its discriminant: the literal that it is given, or one more than that of the variant before."""
        earlier = [self] if self.code else self.enum.variants[self.enum.variants.index(self) :: -1]
        steps, code = next(((at, each.code) for at, each in enumerate(earlier) if each.code), (len(earlier) - 1, "0"))
        digits = re.sub(r"_|[iu](8|16|32|64)$", "", code)
        try:
            return int(digits, 10 if digits.isdigit() else 0) + steps
        except ValueError:
            return None

    @property
    def is_a_number(self) -> bool:
        """Whether the ledger knows it by its discriminant. That of a plain enum gets there only by a cast."""
        is_plain = not self.enum.attribute("contracttype") and not any(each.members for each in self.enum.variants)
        return self.code is not None or is_plain

    @cached_property
    def cast(self) -> Variant:
        """What `as u32` gives. A contract type's variant is otherwise encoded by its name."""
        if self.code or not self.enum.attribute("contracttype") or self.number is None:
            return self
        numbered = copy(self)
        numbered.code = str(self.number)
        return numbered


@dataclass(eq=False, repr=False)
class Enum(Item):
    variants: list[Variant]
    generics: list[str]


@dataclass(eq=False, repr=False)
class Trait(Item):
    items: list[Item]


@dataclass(eq=False, repr=False)
class Impl(Item):
    """Its name is that of the type."""

    type: TypeRef
    trait: TypeRef | None
    generics: list[str]
    items: list[Item]


@dataclass(eq=False, repr=False)
class ModuleItem(Item):
    items: list[Item] | None  # None when they are in another file


@dataclass(eq=False, repr=False)
class Import(Item):
    """Its name is the one that it binds, or `*`."""

    path: Path


@dataclass(eq=False, repr=False)
class MacroDefinition(Item):
    source: str


@dataclass(eq=False, repr=False)
class MacroCall(Item):
    path: Path
    source: str


@dataclass(eq=False, repr=False)
class Generated(Item):
    """A type that a procedural macro makes from `source`, such as a contract's client."""

    source: Item


class Foreign(NamedTuple):
    """A name in a crate whose source is absent."""

    path: Path
