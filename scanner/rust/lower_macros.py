"""Lowers macro calls in bodies: the project's own by expanding them, others by parsing their arguments."""

from __future__ import annotations

from tree_sitter import Node

from . import ir
from .cfg import condition_holds
from .collect import expansion
from .items import Foreign, MacroCall, Origin
from .scope import FALSE, TRUE, UNIT, UNKNOWN, Lower, Scope
from .summarise import path_from
from .syntax import parse, text_of
from .tokens import spell, tokenize

_COMPARISONS = {"assert_eq": "==", "assert_ne": "!="}


def lower_macro(scope: Scope, node: Node, lower: Lower) -> ir.Expression:
    path = path_from(text_of(node.child_by_field_name("macro")))
    line, tokens = scope.line(node), node.children[-1]
    source, here = text_of(tokens)[1:-1], scope.origin.at(tokens.start_point[0])

    def reparsed(code: str, origin: Origin) -> ir.Expression | None:
        root = parse(f"fn f() {{ {code}\n}}")
        if root.has_error:
            return None
        outer, scope.origin = scope.origin, origin
        try:
            return lower(scope, root.children[0].child_by_field_name("body"))
        finally:
            scope.origin = outer

    call = MacroCall(path[-1], here, [], path, source)
    if found := expansion(call, scope.module, scope.macro_budget):
        return reparsed(*found) or ir.Macro(("", call.name), [], line)
    known = scope.module.resolve(path, "macro")
    path = known.path if isinstance(known, Foreign) else path
    name = path[-1]
    if name == "stringify" and source.strip().isidentifier():
        return ir.Literal(source.strip())
    if name == "cfg":
        return TRUE if condition_holds(source, scope.module.crate.features) else FALSE
    if name.startswith("debug_assert") or name == "log":
        return UNIT  # compiled out of a release build
    if name == "matches":
        words = tokenize(source.rstrip().removesuffix(","))
        cut = words.index(",") if "," in words else 0
        return (
            reparsed(f"match {spell(words[:cut])} {{ {spell(words[cut + 1 :])} => true, _ => false }}", here) or UNKNOWN
        )
    listed = reparsed(f"[{source}\n]", here)
    arguments = [value for _, value in listed.fields] if isinstance(listed, ir.Construct) else []
    if name in _COMPARISONS and len(arguments) > 1:
        return ir.If(ir.Operation(_COMPARISONS[name], arguments[:2], line), UNIT, _panic(arguments[2:], line), line)
    if name == "assert" and arguments:
        return ir.If(arguments[0], UNIT, _panic(arguments[1:], line), line)
    if name == "assert_with_error" and len(arguments) > 2:
        return ir.If(arguments[1], UNIT, ir.Macro(("panic_with_error",), [arguments[0], arguments[2]], line), line)
    return ir.Macro(path, arguments, line)


def _panic(message: list[ir.Expression], line: int) -> ir.Expression:
    return ir.Macro(("panic",), [each for each in message[:1] if isinstance(each, ir.Literal)], line)
