"""Lowers patterns, declaring the locals that they bind."""

from __future__ import annotations

from tree_sitter import Node

from . import ir
from .items import Constant, Foreign, Variant
from .scope import UNKNOWN, Lower, Scope
from .summarise import type_of
from .syntax import parts, text_of


def lower_pattern(scope: Scope, node: Node | None, lower: Lower) -> ir.Pattern:
    if node is not None and node.type == "identifier" and not (name := text_of(node))[0].isupper():  # most are
        return ir.Bind(scope.declare(name.removeprefix("r#")))
    return _compound(scope, node, lower)


def _compound(scope: Scope, node: Node | None, lower: Lower) -> ir.Pattern:
    slots: dict[str, int] = {}  # the options of `A(x) | B(x)` bind one local

    def bind(name: str, inner: ir.Pattern | None = None) -> ir.Pattern:
        name = name.removeprefix("r#")
        if name not in slots:
            slots[name] = scope.declare(name)
        return ir.Bind(slots[name], inner)

    def positional(children: list[Node]) -> list[tuple[str, ir.Pattern]]:
        """After `..` a position is not known, so what is bound there is some element."""
        listed = [child for child in children if not child.is_extra and child.type not in ("(", ")", "[", "]", ",")]
        rest = next((at for at, child in enumerate(listed) if child.type == "remaining_field_pattern"), len(listed))
        return [(str(at) if at < rest else "[]", pattern(child)) for at, child in enumerate(listed) if at != rest]

    def named_field(field: Node) -> tuple[str, ir.Pattern]:
        name, inner = text_of(field.child_by_field_name("name")), field.child_by_field_name("pattern")
        marks = [each.type for each in field.children]
        if not inner and "mutable_specifier" in marks:
            return name.removeprefix("r#"), changeable(bind(name), by_reference="ref" in marks)
        return name.removeprefix("r#"), pattern(inner) if inner else bind(name)

    def changeable(bound: ir.Pattern, *, by_reference: bool) -> ir.Pattern:
        if isinstance(bound, ir.Bind) and bound.slot is not None:
            scope.mutable.add(bound.slot)
            bound.is_reference = by_reference
            scope.has_ref_mut |= by_reference
        return bound

    def pattern(node: Node) -> ir.Pattern:
        match node.type:
            case "_" | "remaining_field_pattern":
                return ir.Bind(None)
            case "identifier" | "self" if not text_of(node)[0].isupper():
                return bind(text_of(node))
            case "identifier" | "scoped_identifier":
                target = scope.path(type_of(node))
                is_constant = isinstance(target, ir.Named) and not isinstance(target.target, Variant | Foreign)
                return ir.Equal(target) if is_constant or _is_foreign_constant(target) else ir.Shape(target, [])
            case "tuple_struct_pattern":
                return ir.Shape(scope.path(type_of(node.child_by_field_name("type"))), positional(node.children[1:]))
            case "struct_pattern":
                fields = [named_field(field) for field in parts(node) if field.type == "field_pattern"]
                return ir.Shape(scope.path(type_of(node.child_by_field_name("type")), "type"), fields)
            case "tuple_pattern":
                fields = positional(node.children)
                in_parentheses = len(fields) == 1 and node.child_count == 3
                return fields[0][1] if in_parentheses else ir.Shape(None, fields)
            case "slice_pattern":
                fields = positional(node.children)
                return ir.Shape(None, fields, len(fields), ".." in text_of(node))
            case "range_pattern":
                low, high = (node.child_by_field_name(side) for side in ("left", "right"))
                is_inclusive = any(child.type in ("..=", "...") for child in node.children)
                return ir.Between(low and lower(scope, low), high and lower(scope, high), is_inclusive)
            case "or_pattern":
                return ir.AnyOf([pattern(child) for child in node.children if child.type != "|" and not child.is_extra])
            case "captured_pattern":
                return bind(text_of(node.children[0]), pattern(node.children[-1]))
            case "mut_pattern":
                return changeable(pattern(node.children[-1]), by_reference=False)
            case "ref_pattern" if node.children[-1].type == "mut_pattern":
                return changeable(pattern(node.children[-1]), by_reference=True)
            case "ref_pattern" | "reference_pattern":
                return pattern(node.children[-1])
            case "integer_literal" | "negative_literal" | "char_literal" | "string_literal" | "boolean_literal":
                return ir.Equal(lower(scope, node))
            case _:
                return ir.Equal(UNKNOWN)

    return pattern(node) if node else ir.Bind(None)


def _is_foreign_constant(target: ir.Expression) -> bool:
    name = target.target.path[-1] if isinstance(target, ir.Named) and isinstance(target.target, Foreign) else ""
    return name.isupper() or (isinstance(target, ir.Named) and isinstance(target.target, Constant))
