"""What names mean at one point of a body that is being lowered."""

from collections.abc import Callable

from tree_sitter import Node

from . import ir
from .items import Attribute, Constant, Foreign, Function, Item, Origin, Path, TypeRef, Variant
from .macros import Budget
from .modules import Module, Space
from .summarise import type_of
from .types import Type, resolve_type, trait_name, type_named

UNIT = ir.Construct(None, [])
UNKNOWN = ir.Literal(None)
TRUE = ir.Literal(True)
FALSE = ir.Literal(False)

Lower = Callable[["Scope", Node | None], ir.Expression]


class Scope:
    def __init__(self, module: Module, origin: Origin, generics: list[str], trait: Path = ()) -> None:
        self.module, self.origin, self._generics = module, origin, generics
        self._trait = trait  # that of the block around the function, where `Self::Name` is looked for first
        self.locals: dict[str, int] = {}
        self.slots = 0
        self.used: set[int] = set()
        self.assigned: set[int] = set()
        self.mutable: set[int] = set()  # declared with `mut`, so a method may change them
        self.references: dict[int, set[int]] = {}  # the slots that hold `&mut`, with those that they may lead into
        self.has_ref_mut = False
        self.names: dict[int, str] = {}
        self.labels: list[str] = []
        self.macro_budget = Budget()
        self._constants: list[Constant] = []

    def declare(self, name: str) -> int:
        self.locals[name], self.names[self.slots] = self.slots, name
        self.slots += 1
        return self.slots - 1

    def owners(self, slot: int) -> set[int]:
        return self.references.get(slot) or {slot}

    def may_assign(self, place: ir.Expression, *, if_mutable: bool = False) -> None:
        while isinstance(place, ir.Field):
            place = place.base
        if isinstance(place, ir.Local):
            if place.slot in self.mutable or place.slot in self.references or not if_mutable:
                self.assigned |= self.owners(place.slot)
        elif isinstance(place, ir.Construct) and not if_mutable:
            for _, inner in place.fields:
                self.may_assign(inner)

    def line(self, node: Node) -> int:
        return self.origin.line_of(node.start_point[0])

    def type(self, node: Node | None) -> Type | None:
        written = node and node.text
        if self._generics or not written or b"Self" in written:
            return self.resolve(type_of(node))
        if written not in self.module.types:
            self.module.types[written] = self.resolve(type_of(node))
        return self.module.types[written]

    def resolve(self, written: TypeRef) -> Type | None:
        if self._trait and written.path[0] == "Self" and written.path[1:]:
            written = TypeRef(written.path[1:], (), TypeRef(("Self",)), self._trait)
        return resolve_type(written, self.module, self._generics)

    def path(self, written: TypeRef, space: Space = "value") -> ir.Expression:
        """A path in an expression or a pattern. `Self` alone becomes its associated item named ``""``."""
        path = written.path
        if written.base:
            return ir.Associated(self.resolve(written.base), path[-1], (), trait_name(written, self.module))
        if path[0] == "Self" or path[0] in self._generics:
            return ir.Associated(self.resolve(TypeRef(path[:-1] or path)), path[-1] if path[1:] else "")
        found, rest = self.module.resolve_prefix(path, space)
        if isinstance(found, Constant):
            self._constants.append(found)
        if found is None or isinstance(found, Module):
            found, rest = Foreign((*found.qualified.split("::"), *rest) if found else path), ()
        if isinstance(found, Foreign):
            return ir.Named(found)
        if rest:
            return ir.Associated(self.resolve(TypeRef(path[:-1])), path[-1])
        return ir.Named(found) if _is_value(found) else ir.Associated(type_named(found), "")

    def body(
        self,
        parameters: list[ir.Parameter],
        returns: Type | None,
        written_returns: str | None,
        generics: list[str],
        code: ir.Expression,
        attributes: list[Attribute],
    ) -> ir.Body:
        signature = parameters, returns, written_returns, generics
        return ir.Body(*signature, code, self.slots, self.module, self.origin, attributes, self._constants, self.names)


def _is_value(item: Item) -> bool:
    return isinstance(item, Function | Constant | Variant)
