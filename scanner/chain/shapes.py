"""Types as the ledger encodes them, whether source or a Wasm spec declared them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache

from msgspec import convert

from ..model import Graph, Json, Node, TypeNode

BUILT_IN = frozenset(
    {"bool", "u32", "i32", "u64", "i64", "u128", "i128", "U256", "I256", "Timepoint", "Duration", "Bytes", "BytesN"}
    | {"String", "Symbol", "Address", "MuxedAddress", "Option", "Vec", "Map", "void"}
)
_TOKEN = re.compile(r"[\w?]+(?:\s*::\s*\w+)*|[<>()\[\],;]")
_NOISE = re.compile(r"'\w+|\bmut\b|::(?=\s*<)")
_CLOSERS = {"<": ">", "(": ")", "[": "]"}
_MAX_TOKENS = 200
_LAYOUT = ("shape", "fields", "variants")


@dataclass(frozen=True, slots=True)
class Definition:
    declared: TypeNode
    scope: "Scope"
    node: Node | None = None  # the same, if it is in the graph


Scope = Callable[[str], Definition | None]


@dataclass(frozen=True, slots=True)
class Type:
    """`name` is `tuple` for a tuple, `void` for `()`, and `?` for what cannot be read."""

    name: str
    arguments: tuple["Type", ...] = ()
    scope: Scope = field(default=lambda _: None, compare=False)

    @property
    def definition(self) -> Definition | None:
        return self.scope(self.name)

    def __str__(self) -> str:
        inner = ", ".join(map(str, self.arguments))
        if self.name in ("tuple", "void"):
            return f"({inner})"
        return f"{self.name}<{inner}>" if inner else self.name


def parse(spelling: str | None, scope: Scope) -> Type:
    tokens = _TOKEN.findall(_NOISE.sub("", spelling or "?"))
    try:
        if len(tokens) <= _MAX_TOKENS:
            tokens.reverse()
            parsed = _take(tokens, scope)
            return Type("?") if tokens else parsed
    except IndexError:
        pass
    return Type("?")


def source_scope(graph: Graph, holder: Node) -> Scope:
    """The types that a key, a type or a function names."""

    def find(name: str) -> Definition | None:
        owner = graph.nodes.get(holder.owner, holder)
        node = graph.get(holder.used_types.get(name) or f"type:{owner.crate_name}.{name}", TypeNode)
        return Definition(node, source_scope(graph, node), node) if node else None

    return find


def spec_scope(interface: Json) -> Scope:
    @cache
    def find(name: str) -> Definition | None:
        if name not in interface["types"]:
            return None
        layout = {part: value for part, value in interface["types"][name].items() if part in _LAYOUT}
        return Definition(convert({"id": name, "title": name, **layout}, TypeNode), find)

    return find


def _take(tokens: list[str], scope: Scope) -> Type:
    first = tokens.pop()
    if first == "(":
        members = tuple(_members(tokens, first, scope))
        return Type("tuple", members, scope) if members else Type("void")
    if first == "[":
        members = tuple(_members(tokens, first, scope))
        return Type("BytesN", members[1:]) if len(members) == 2 and members[0].name == "u8" else Type("?")
    name = first.rpartition(":")[2].strip()
    arguments = tuple(_members(tokens, tokens.pop(), scope)) if tokens and tokens[-1] == "<" else ()
    return Type("BytesN" if name == "Hash" and arguments else name, arguments, scope)


def _members(tokens: list[str], opener: str, scope: Scope) -> Iterator[Type]:
    while tokens[-1] != _CLOSERS[opener]:
        yield _take(tokens, scope)
        if tokens[-1] in ",;":
            tokens.pop()
    tokens.pop()
