"""Does a value written as one type still mean the same when read as another? Unknown types give no claim."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ..model import ContractNode, CrateNode, Graph, Node
from .shapes import BUILT_IN, Definition, Type, parse

LENIENT_SDK = 28  # from here on a struct ignores extra fields, and reads a missing one as void
_MAX_DEPTH = 40
_WIDENINGS = {("Address", "MuxedAddress"), ("BytesN", "Bytes"), ("numbered", "u32")}
_MAYBE_FITS = {("u32", "numbered"), ("enum", "Vec"), ("Vec", "tuple")}


@dataclass(frozen=True, slots=True)
class Break:
    text: str
    effect: Literal["trap", "misread", "lose"] = "trap"  # `lose`: it decodes, less some of its data
    node: Node | None = None  # the type whose declaration changed


@dataclass(frozen=True, slots=True)
class Reader:
    sdk: int | None = None  # the major version of soroban-sdk
    is_key: bool = False  # a key is encoded and looked up, never decoded
    is_output: bool = False  # old code decodes what new code wrote


def sdk_major(graph: Graph, contract: ContractNode) -> int | None:
    crate = graph.get(f"crate:{contract.crate}", CrateNode)
    version = contract.sdk_version or (crate and crate.soroban_sdk_version)
    return int(major[0]) if (major := re.search(r"\d+", version or "")) else None


def breaks(old: Type, new: Type, reader: Reader, where: str) -> list[Break]:
    """`where` names the value in the messages."""
    return list(_Comparison(reader).types(old, new, where, None, 0))


class _Comparison:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._seen: set[tuple[int, int]] = set()

    def types(self, old: Type, new: Type, where: str, node: Node | None, depth: int) -> Iterator[Break]:
        was, now = _form(old), _form(new)
        if was is None or now is None or depth > _MAX_DEPTH:
            return
        changed = Break(f"{where} was `{old}` and is now `{new}`", node=node)
        written, read = (now, was) if self._reader.is_output else (was, now)
        if was == now:
            yield from self._same_form(old, new, changed, depth + 1)
        elif read == "Option":  # `Some(x)` is encoded as `x`, and `None` as void
            pair = (_inner(old), new) if self._reader.is_output else (old, _inner(new))
            if written != "void":
                yield from self.types(*pair, where, node, depth + 1)
        elif (was, now) == ("tuple", "Vec") and not self._reader.is_output:
            if any(any(self.types(each, _inner(new), where, node, depth + 1)) for each in members(old)):
                yield changed
        elif {was, now} == {"struct", "Map"}:
            if not self._holds_its_fields(*((old, new) if was == "struct" else (new, old)), was, depth + 1):
                yield changed
        elif (written, read) not in _WIDENINGS | _MAYBE_FITS:
            yield changed

    def _holds_its_fields(self, struct: Type, table: Type, old_form: str, depth: int) -> bool:
        """A struct is a map from the names of its fields, as symbols."""
        key, value, *_ = *members(table), Type("?")
        fields = _fields(struct.definition).values() if struct.definition else ()
        pairs = ((each, value) if old_form == "struct" else (value, each) for each in fields)
        return _form(key) in ("Symbol", None) and not any(any(self.types(*each, "", None, depth)) for each in pairs)

    def _same_form(self, old: Type, new: Type, changed: Break, depth: int) -> Iterator[Break]:
        before, after = old.definition, new.definition
        if before and after:
            if (pair := (id(before.declared), id(after.declared))) in self._seen:
                return
            self._seen.add(pair)
            if after.declared.shape == "struct":
                yield from self._struct(before, after, new.name, depth)
            elif after.declared.shape == "enum":
                yield from self._enum(before, after, new.name, depth)
            elif after.declared.shape == "numbered":
                yield from _numbered(before, after, new.name)
            else:
                yield from self._sequence(members(old), members(new), f"`{new.name}`", after.node, depth)
        elif old.name == "BytesN":
            sizes = {each.name for each in (*old.arguments, *new.arguments)}
            if len(sizes) > 1 and all(map(str.isdigit, sizes)):
                yield changed
        else:
            found = list(self._sequence(members(old), members(new), "", changed.node, depth))
            # A change inside a named type is reported for that type; any other, for the whole type.
            in_named_types = [each for each in found if not each.text.startswith(" ")]  # the others have no `where`
            yield from in_named_types
            if len(in_named_types) < len(found):
                yield changed
            if old.name == "Map" and all(each.effect == "lose" for each in found):
                yield from self._as_map_keys(members(old)[0], members(new)[0], depth)

    def _as_map_keys(self, old: Type, new: Type, depth: int) -> Iterator[Break]:
        """A row is found by its encoded key, so it is not enough that the old keys still decode."""
        if not (self._reader.is_key or self._reader.is_output):
            for each in _Comparison(Reader(is_key=True)).types(old, new, "its key", None, depth):
                yield replace(each, text=f"{each.text}, so it matches no old key of the map", effect="misread")

    def _sequence(
        self, old: Sequence[Type], new: Sequence[Type], where: str, node: Node | None, depth: int
    ) -> Iterator[Break]:
        if len(old) != len(new):
            yield Break(f"{where} held `{Type('tuple', (*old,))}` and now holds `{Type('tuple', (*new,))}`", node=node)
            return
        for index, (was, now) in enumerate(zip(old, new, strict=True)):
            yield from self.types(was, now, where and f"member {index} of {where}", node, depth)

    def _struct(self, before: Definition, after: Definition, name: str, depth: int) -> Iterator[Break]:
        old, new = _fields(before), _fields(after)
        removed, added = [each for each in old if each not in new], [each for each in new if each not in old]
        sdk = self._reader.sdk
        lenient = (sdk or 0) >= LENIENT_SDK and not self._reader.is_key
        for field in added:
            if not lenient:
                hint = f" (before soroban-sdk {LENIENT_SDK}, even an Option must be present)"
                remark = hint if new[field].name == "Option" and not self._reader.is_key else ""
                yield Break(f"`{name}` has a new field `{field}`{remark}", node=after.node)
            elif _form(new[field]) not in ("Option", "void", None):
                yield Break(f"`{name}` has a new field `{field}` that is not an Option", node=after.node)
            elif source := next((each for each in removed if old[each] in (new[field], _inner(new[field]))), None):
                text = f"`{name}.{source}` is now called `{field}`, which reads as None"
                yield Break(text, "misread", after.node)
        for field in removed:
            yield Break(f"`{name}` has lost the field `{field}`", "lose" if lenient else "trap", after.node)
        for field in old:
            if field in new:
                yield from self.types(old[field], new[field], f"`{name}.{field}`", after.node, depth)

    def _enum(self, before: Definition, after: Definition, name: str, depth: int) -> Iterator[Break]:
        old, new = _payloads(before), _payloads(after)
        for variant, payload in old.items():
            if variant in new:
                yield from self._sequence(payload, new[variant], f"`{name}::{variant}`", after.node, depth)
            elif new.keys() - old.keys() or not (self._reader.is_key or self._reader.is_output):
                yield Break(f"`{name}` no longer has the variant `{variant}`", node=after.node)


def _numbered(before: Definition, after: Definition, name: str) -> Iterator[Break]:
    old, new = ({v.name: v.code for v in each.declared.variants or ()} for each in (before, after))
    if None in (*old.values(), *new.values()):
        return
    for variant, code in old.items():
        effect = "misread" if code in new.values() else "trap"
        if new.get(variant, code) != code:
            yield Break(f"`{name}::{variant}` was {code} and is now {new[variant]}", effect, after.node)
        elif effect == "trap":
            yield Break(f"`{name}` no longer has a variant numbered {code} (`{variant}`)", effect, after.node)


def _form(kind: Type) -> str | None:
    """How it is encoded, or None if that is not known."""
    if definition := kind.definition:
        return definition.declared.shape
    return kind.name if kind.name in BUILT_IN or kind.name == "tuple" else None


def _inner(kind: Type) -> Type:
    return kind.arguments[0] if kind.arguments else Type("?")


def members(kind: Type) -> Sequence[Type]:
    if definition := kind.definition:
        return [parse(each.type, definition.scope) for each in definition.declared.fields or ()]
    expected = {"Option": 1, "Vec": 1, "Map": 2}.get(kind.name, 0)
    return kind.arguments or [Type("?")] * expected


def _fields(definition: Definition) -> dict[str, Type]:
    return {each.name: parse(each.type, definition.scope) for each in definition.declared.fields or ()}


def _payloads(definition: Definition) -> dict[str, list[Type]]:
    variants = definition.declared.variants or ()
    return {each.name: [parse(kind, definition.scope) for kind in each.payload or ()] for each in variants}
