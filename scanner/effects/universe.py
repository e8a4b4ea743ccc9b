"""Makes values, each once, and hands out the bits that stand for facts about them."""

from __future__ import annotations

import collections.abc
from typing import Any, TypeVar

from ..rust.items import Struct, Variant
from ..rust.types import NUMBERS, Type, resolve_type, substitute
from . import facts
from .values import (
    Alternative,
    Argument,
    Constant,
    Defaulted,
    Derived,
    Either,
    Items,
    Part,
    Record,
    Reply,
    Stored,
    Tagged,
    ThisContract,
    Value,
    is_a,
    is_given,
    leaves,
)

MAX_DEPTH = 7
MAX_ALTERNATIVES = 6  # of values that are not variants
BOOL, ADDRESS, SYMBOL = Type("bool"), Type("Address"), Type("Symbol")
_PLAIN_DATA = (*NUMBERS, "Bytes", "BytesN", "[]")

V = TypeVar("V", bound=Value)


class Universe:
    def __init__(self) -> None:
        self._made: dict[tuple[object, ...], Any] = {}
        self._parts: dict[tuple[Value, str, Type | None], Value] = {}
        self._next_bit = facts.FIRST_FREE_BIT
        self._subjects: dict[Value, int] = {}
        self._member_types: dict[Struct | Variant, dict[str, Type | None]] = {}
        self.sources: dict[int, Value] = {}
        self.arguments = self.stored = self.replies = 0  # the taints of each kind of source
        self.signer_bits = self.element_facts = 0
        self.clock, self.hashed, self.unseen, self.deployed = (self._bits(facts.SOURCE_BITS) for _ in range(4))
        self.constant_names: dict[str, set[str]] = {}  # for a string, the constants that hold it
        self.set_by_name: dict[tuple[str, int, Value], set[str]] = {}  # constants used as keys, by site and value
        self.unknown, self.unit = self.derived(0), self.tuple_of([])
        self.true, self.false = self.constant(True, BOOL), self.constant(False, BOOL)
        self.none, self.this = self.tagged("None"), ThisContract(ADDRESS)

    def _bits(self, count: int) -> int:
        self._next_bit += count
        return 1 << self._next_bit - count

    def make(self, kind: collections.abc.Callable[..., V], *parts: object) -> V:
        made = self._made.get(key := (kind, parts))
        if made is None:
            made = self._made[key] = kind(*parts)
        return made

    def _bounded(self, value: Value) -> Value:
        return value if value.depth <= MAX_DEPTH else self.blur([value], value.type)

    def constant(self, value: int | str, type: Type | None = None) -> Constant:
        return self.make(Constant, value, BOOL if isinstance(value, bool) else type)

    def derived(self, taint: int, type: Type | None = None) -> Derived:
        return self.make(Derived, taint, type, 0, 0, False)

    def blur(self, values: collections.abc.Iterable[Value], type: Type | None = None) -> Derived:
        taint = lowered = raised = 0
        for value in values:
            taint, lowered, raised = taint | value.taint, lowered | value.lowered, raised | value.raised
        return self.make(Derived, taint, type, lowered, raised, False)

    def converted(self, value: Value, wanted: Type | None) -> Value:
        """A number or bytes in another type. Anything else stays itself, as keys and addresses must."""
        if isinstance(value, Constant) and type(value.value) is int:
            return self.constant(value.value, wanted)
        is_plain = isinstance(value, Items) or is_a(value, *_PLAIN_DATA) or (wanted and wanted.head in _PLAIN_DATA)
        if not is_plain or (wanted and value.type and wanted.head == value.type.head) or isinstance(value, Constant):
            return value
        return self.make(Derived, value.taint, wanted, value.lowered, value.raised, getattr(value, "negated", False))

    def tagged(self, tag: Variant | str, *payload: Value) -> Value:
        return self._bounded(self.make(Tagged, tag, payload))

    def record(self, type: Type | None, fields: dict[str, Value], base: Value | None = None) -> Value:
        return self._bounded(self.make(Record, type, tuple(sorted(fields.items())), base))

    def tuple_of(self, values: collections.abc.Sequence[Value]) -> Value:
        kind = Type("()", tuple(value.type for value in values))
        return self.record(kind, {str(at): value for at, value in enumerate(values)})

    def items(self, elements: collections.abc.Iterable[Value], *, exact: bool = False) -> Value:
        return self._bounded(self.make(Items, tuple(elements if exact else dict.fromkeys(elements)), exact))

    def _source(self, key: collections.abc.Hashable, build: collections.abc.Callable[[int], V]) -> tuple[V, int]:
        if (key,) not in self._made:
            bit = self._bits(facts.SOURCE_BITS)
            self.sources[bit] = build(bit)
            self._made[key,] = self.sources[bit], bit
        return self._made[key,]

    def argument(self, name: str, type: Type | None) -> Argument:
        value, bit = self._source((name, type), lambda bit: Argument(name, type, bit))
        self.arguments |= bit
        return value

    def entry(self, tier: str, key: Value) -> Stored:
        value, bit = self._source((tier, key), lambda bit: Stored(tier, key, bit))
        self.stored |= bit
        return value

    def reply(self, address: Value, method: str | None, arguments: collections.abc.Sequence[Value]) -> Reply:
        """Whoever picks the contract picks its reply."""
        asked, chosen = (address, method, tuple(arguments)), address.taint & self.arguments
        value, bit = self._source(asked, lambda bit: Reply(*asked, bit | chosen))
        self.replies |= bit
        return value

    def fact(self, subject: Value, offset: int) -> int:
        if subject not in self._subjects:
            bit = self._subjects[subject] = self._bits(facts.SUBJECT_BITS)
            self.signer_bits |= bit << facts.IS_SIGNER
            if _is_element(subject):
                self.element_facts |= bit * ((1 << facts.SUBJECT_BITS) - 1)
        return self._subjects[subject] << offset

    def facts_about(self, subject: Value, offsets: tuple[int, ...]) -> int:
        first, mask = self._subjects.get(subject, 0), 0
        for offset in offsets:
            mask |= first << offset
        return mask

    def listed(self, key: Value) -> int:
        """The fact that an entry exists under each argument that is in `key`."""
        mask = 0
        for leaf in leaves(key):
            mask |= self.fact(leaf, facts.IS_LISTED) if is_given(leaf) else 0
        return mask

    def is_trusted(self, value: Value) -> bool:
        """It comes from the contract's state, and the caller cannot choose it."""
        from_state = value.taint & (self.stored | self.replies)
        return value is self.this or bool(from_state and not value.taint & self.arguments)

    def condition(self, when_true: int, when_false: int) -> Value:
        return self.make(Either, ((self.true, when_true), (self.false, when_false)))

    def either(self, options: collections.abc.Sequence[Alternative]) -> Value:
        """The join of `options`, in which values of one shape merge."""
        first = options[0][0]
        for value, _ in options:
            if value is not first:
                break
        else:
            return first
        groups: dict[object, list[Alternative]] = {}
        for option, outer in options:
            if type(option) is not Either:
                groups.setdefault(option.shape or option, []).append((option, outer))
                continue
            for value, inner in option.alternatives:
                groups.setdefault(value.shape or value, []).append((value, outer | inner))
        merged = [self._merge(group) if len(group) > 1 else group[0] for group in groups.values()]
        if len(merged) == 1:
            return merged[0][0]
        values = [value for value, _ in merged]
        if _too_loose(values):
            kind = next((value.type for value in values if value.type), None)
            entry, *others = [value for value in values if type(value) is not Constant] or values
            return (
                self.make(Defaulted, entry, kind) if type(entry) is Stored and not others else self.blur(values, kind)
            )
        return self.make(Either, tuple(merged))

    def _merge(self, group: list[Alternative]) -> Alternative:
        first, shared = group[0]
        for _, mask in group:
            shared &= mask
        values = [value for value, _ in group]
        if values.count(first) == len(values) or type(first) is Constant:
            return first, shared
        if isinstance(first, (Tagged, Record)):
            own = [mask & ~shared for _, mask in group]
            parts = self.columns([value.parts() for value in values], own)
            if isinstance(first, Tagged):
                return self.tagged(first.tag, *parts), shared
            return self.record(first.type, dict(zip(first.fields, parts, strict=False)), first.base), shared
        if isinstance(first, Items):
            return self.items([self.any_of([element for value in values for element in value.parts()])]), shared
        return self.blur(values, next((value.type for value in values if value.type), None)), shared

    def columns(self, rows: list[Any], masks: list[int]) -> list[Any]:
        """Joins lists of one length, place by place. `masks` holds the facts of each row. None is no value."""
        count = len(rows)
        return [
            column[0]
            if column.count(column[0]) == count
            else self.either([(value, mask) for value, mask in zip(column, masks, strict=True) if value])
            for column in zip(*rows, strict=True)
        ]

    def any_of(self, values: collections.abc.Sequence[Value]) -> Value:
        return self.either([(value, 0) for value in values]) if values else self.unknown

    def member_types(self, holder: Struct | Variant) -> dict[str, Type | None]:
        if holder not in self._member_types:
            generics = holder.generics if isinstance(holder, Struct) else holder.enum.generics
            types = {member.name: resolve_type(member.type, holder.module, generics) for member in holder.members}
            self._member_types[holder] = types
        return self._member_types[holder]

    def part(self, whole: Value, name: str) -> Value:
        if type(whole) is Record and name != "[]":
            return whole.fields.get(name) or (self.part(whole.base, name) if whole.base else self.unknown)
        found = self._parts.get(key := (whole, name, whole.type))
        if found is None:
            found = self._parts[key] = self._part(whole, name)
        return found

    def _part(self, whole: Value, name: str) -> Value:
        if isinstance(whole, Record):
            return self.any_of(list(whole.parts()))
        if isinstance(whole, Either):
            return self.either([(self.part(value, name), mask) for value, mask in whole.alternatives])
        if isinstance(whole, Items):
            return self.any_of(whole.elements)
        if (address := getattr(whole, "address", None)) and name == "address" and not isinstance(whole, Reply):
            return address
        declared = self._part_type(whole.type, name)
        if isinstance(whole, (Derived, Constant)) or whole.depth >= MAX_DEPTH:
            return self.blur([whole], declared)
        part = self.make(Part, whole, name)
        part.type = declared or part.type
        return part

    def _part_type(self, whole: Type | None, name: str) -> Type | None:
        if whole is None:
            return None
        if isinstance(whole.head, Struct):
            generics = dict(zip(whole.head.generics, whole.arguments, strict=False))
            return substitute(self.member_types(whole.head).get(name), generics)
        if whole.head == "Map":
            return Type("()", whole.arguments) if name == "[]" else whole.argument(int(name != "key"))
        return whole.argument(int(name) if name.isdigit() else 0) if name.isdigit() or name in ("[]", "?") else None

    def with_part(self, whole: Value, name: str, part: Value) -> Value:
        if isinstance(whole, Items):
            return self.items([self.any_of([*whole.elements, part])])
        if name == "[]":
            return self.blur([whole, part], whole.type)
        if isinstance(whole, Record):
            return self.record(whole.type, {**whole.fields, name: part}, whole.base)
        if isinstance(whole, Either):
            return self.either([(self.with_part(value, name, part), mask) for value, mask in whole.alternatives])
        return self.record(whole.type, {name: part}, whole)

    def typed(self, value: Value, declared: Type | None) -> Value:
        """`value` where the source declares its type, which is how the type of a stored value is learned."""
        if type(value) is Defaulted:
            self.typed(value.entry, declared)
        if declared is None or (value.type == declared and type(value) is not Stored and not declared.arguments):
            return value
        if isinstance(value, Derived):
            if value.type and (value.type.head != declared.head or not declared.arguments):
                return value
            return self.make(Derived, value.taint, declared, value.lowered, value.raised, value.negated)
        if isinstance(value, (Stored, Part, Reply)):
            value.type = declared
            if isinstance(value, Stored) and value.last_read and value.last_read.type is None:
                value.last_read.type = declared
        elif isinstance(value, Either):
            return self.make(Either, tuple([(self.typed(each, declared), mask) for each, mask in value.alternatives]))
        elif isinstance(value, Tagged) and value.tag in ("Some", "Ok"):
            return self.tagged(value.tag, self.typed(value.payload[0], declared.argument(0)))
        elif isinstance(value, Record) and declared.head == "()" and len(declared.arguments) == len(value.fields):
            return self.tuple_of(
                [self.typed(self.part(value, str(at)), each) for at, each in enumerate(declared.arguments)]
            )
        elif isinstance(value, Constant) and declared.head in NUMBERS:
            return self.constant(value.value, declared)
        elif isinstance(value, Items) and not value.elements and declared.arguments:
            return self.items([self.derived(0, declared.argument(0))])
        return value


def _too_loose(values: list[Value]) -> bool:
    """Amounts are never told apart, nor are many values of any kind but variants."""
    kinds = list(map(type, values))
    variants = kinds.count(Tagged)
    if len(values) - variants > MAX_ALTERNATIVES:
        return True
    if variants or kinds.count(Constant) == len(values):
        return False
    return any(
        (value.type and value.type.head in NUMBERS) or (type(value) is Constant and type(value.value) is int)
        for value in values
    )


def _is_element(value: Value) -> bool:
    return isinstance(value, Part) and (value.name == "[]" or _is_element(value.whole))
