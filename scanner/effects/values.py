"""Symbolic values. `Universe` makes each only once, so they compare and hash by identity."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..rust import ir
from ..rust.items import Item, Variant
from ..rust.types import Generics, Type

if TYPE_CHECKING:
    from .effects import Access


class Value:
    """`taint` holds the sources that it depends on; `lowered` and `raised`, those that it takes from or adds to."""

    __slots__ = ("depth", "lowered", "raised", "shape", "taint", "type")

    def __init__(self, type: Type | None, taint: int = 0, made_of: Iterable[Value] = ()) -> None:
        lowered = raised = depth = 0
        for part in made_of:
            taint |= part.taint
            lowered |= part.lowered
            raised |= part.raised
            if part.depth >= depth:
                depth = part.depth + 1
        self.type, self.taint, self.lowered, self.raised, self.depth = type, taint, lowered, raised, depth
        self.shape: object = None  # where paths join, values of one shape merge

    def parts(self) -> Iterable[Value]:
        return ()


Alternative = tuple[Value, int]  # a value, and the facts that hold when it is the one


class Constant(Value):
    __slots__ = ("value",)

    def __init__(self, value: int | str, type: Type | None) -> None:
        super().__init__(type)
        self.value, self.shape = value, (value, value.__class__)


class Derived(Value):
    """Computed from its sources in a way that is not followed. With no sources, it is simply unknown."""

    __slots__ = ("negated",)

    def __init__(self, taint: int, type: Type | None, lowered: int, raised: int, negated: bool) -> None:
        self.type, self.taint, self.lowered, self.raised, self.depth = type, taint, lowered, raised, 0
        self.negated, self.shape = negated, self.__class__


class Defaulted(Derived):
    """A stored number, or a constant in its absence. A type that is declared for it is that of the entry."""

    __slots__ = ("entry",)

    def __init__(self, entry: Stored, type: Type | None) -> None:
        super().__init__(entry.taint, type, 0, 0, False)
        self.entry = entry


class Argument(Value):
    """A parameter of the entry point."""

    __slots__ = ("name",)

    def __init__(self, name: str, type: Type | None, bit: int) -> None:
        super().__init__(type, bit)
        self.name = name


class Stored(Value):
    __slots__ = ("key", "last_read", "tier")

    def __init__(self, tier: str, key: Value, bit: int) -> None:
        super().__init__(None, bit)
        self.tier, self.key, self.depth = tier, key, key.depth + 1
        self.last_read: Access | None = None  # learns the type that the caller gives to what it read


class Reply(Value):
    """What another contract returned."""

    __slots__ = ("address", "arguments", "method")

    def __init__(self, address: Value, method: str | None, arguments: tuple[Value, ...], taint: int) -> None:
        super().__init__(None, taint)
        self.address, self.method, self.arguments = address, method, arguments
        self.depth = 1 + max(each.depth for each in (address, *arguments))


class ThisContract(Value):
    __slots__ = ()


class Part(Value):
    """A field of a value whose inside is not known; `[]` is some element, and `?` the content of an option."""

    __slots__ = ("name", "whole")

    def __init__(self, whole: Value, name: str) -> None:
        super().__init__(None, 0, (whole,))
        self.whole, self.name = whole, name


class Tagged(Value):
    """A variant of one of the project's enums, or `Some`, `None`, `Ok` or `Err`."""

    __slots__ = ("payload", "tag")

    def __init__(self, tag: Variant | str, payload: tuple[Value, ...]) -> None:
        if isinstance(tag, str):
            inner = (payload[0].type,) if payload and tag != "Err" else ()
            super().__init__(Type("Option" if tag in ("Some", "None") else "Result", inner), 0, payload)
        else:
            super().__init__(Type(tag.enum), 0, payload)
        self.tag, self.payload, self.shape = tag, payload, (tag, len(payload))

    def parts(self) -> Iterable[Value]:
        return self.payload


class Record(Value):
    """A struct or a tuple. Fields that are not listed are those of `base`."""

    __slots__ = ("base", "fields")

    def __init__(self, type: Type | None, fields: tuple[tuple[str, Value], ...], base: Value | None) -> None:
        self.fields, self.base = dict(fields), base
        super().__init__(type, 0, self.parts())
        self.shape = type and type.head, base, *self.fields

    def parts(self) -> Iterable[Value]:
        return [*self.fields.values(), self.base] if self.base else self.fields.values()


class Items(Value):
    """A list: exactly these elements, or any number that are like them."""

    __slots__ = ("elements", "exact")

    def __init__(self, elements: tuple[Value, ...], exact: bool) -> None:
        super().__init__(Type("Vec", (elements[0].type,) if elements else ()), 0, elements)
        self.elements, self.exact, self.shape = elements, exact, Items

    def parts(self) -> Iterable[Value]:
        return self.elements


class Either(Value):
    """One of several values. Conditions, options and results carry their facts this way until they are tested."""

    __slots__ = ("_values", "alternatives")

    def __init__(self, alternatives: tuple[Alternative, ...]) -> None:
        self.alternatives, self._values = alternatives, [value for value, _ in alternatives]
        fullest: Type | None = None
        for value in self._values:
            if value.type and (not fullest or (value.type.arguments and not fullest.arguments)):
                fullest = value.type
        super().__init__(fullest, 0, self._values)
        self.depth -= 1

    def parts(self) -> Iterable[Value]:
        return self._values


class Client(Value):
    __slots__ = ("address",)

    def __init__(self, type: Type, address: Value) -> None:
        super().__init__(type, 0, (address,))
        self.address = address


class Closure(Value):
    __slots__ = ("body", "captured", "code", "generics")

    def __init__(self, code: ir.Lambda, captured: tuple[Value, ...], body: ir.Body, generics: Generics) -> None:
        super().__init__(None, 0, captured)
        self.code, self.captured, self.body, self.generics = code, captured, body, generics


class Callable(Value):
    """A function or a constructor, named and not yet called."""

    __slots__ = ("generics", "target")

    def __init__(self, target: Item | tuple[str, ...] | Type, generics: tuple[tuple[str, Type | None], ...]) -> None:
        super().__init__(None)
        self.target, self.generics = target, generics


_COMPOSITES = frozenset((Tagged, Record, Items, Either))


def alternatives(value: Value) -> tuple[Alternative, ...]:
    return value.alternatives if type(value) is Either else ((value, 0),)


def leaves(value: Value) -> list[Value]:
    """What a value is put together from, without any computation."""
    if type(value) not in _COMPOSITES:
        return [value]
    found: list[Value] = []
    for part in value.parts():
        found += leaves(part) if type(part) in _COMPOSITES else (part,)
    return found


def known_options(value: Value) -> list[Value]:
    """Without the element of an empty default list, which stands for nothing."""
    options = leaves(value) if isinstance(value, Either) else [value]
    return [each for each in options if each.taint or not isinstance(each, Derived)] or options


def root(value: Value) -> Value:
    while isinstance(value, Part):
        value = value.whole
    return value


def is_given(value: Value) -> bool:
    """An argument of the entry point, or a part of one."""
    return isinstance(root(value), Argument)


def is_a(value: Value, *heads: str) -> bool:
    return value.type is not None and value.type.head in heads
