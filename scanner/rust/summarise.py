"""One syntax tree in, its items out. Knows nothing of crates, features or other files."""

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile, takewhile

from tree_sitter import Node

from ..model.base import BULLET
from .items import (
    Alias,
    Attribute,
    Constant,
    Enum,
    Function,
    Impl,
    Import,
    Item,
    MacroCall,
    MacroDefinition,
    Member,
    ModuleItem,
    Origin,
    Path,
    Struct,
    Trait,
    TypeRef,
    Variant,
)
from .syntax import parts, text_of, tidy, without_comments

_LIST_ITEM = re.compile(r"^(?:[*+-] +|(?=\d\d?[.)] ))")
_NOT_PROSE = re.compile(r"^([^A-Za-z`]|TODO|FIXME|stellar-memory)|[;{}]$")  # a ruler, a task or disabled code
UNKNOWN_TYPE = TypeRef(("_",))
ITEM_KINDS = frozenset(
    (
        *("function_item", "function_signature_item", "const_item", "static_item", "struct_item", "enum_item"),
        *("trait_item", "impl_item", "type_item", "associated_type", "mod_item", "use_declaration"),
        *("extern_crate_declaration", "macro_definition"),
    )
)


def summarise(block: Node | None, origin: Origin, *, macro_calls: bool = True, keep_text: bool = False) -> list[Item]:
    items: list[Item] = []
    inner: list[Attribute] = []
    text = (block.text or b"") if block and keep_text else b""
    for node, attributes, comments in _annotated(block):
        if node.type == "expression_statement":
            node = node.children[0]
        if node.type == "inner_attribute_item":
            inner += [found for found in [attribute_of(node)] if found.path == ("cfg",)]
        elif node.type in ITEM_KINDS or (macro_calls and node.type == "macro_invocation"):
            first = node.children[0]
            private = first.type != "visibility_modifier"
            public = not private and first.child_count == 1
            for item in _items(node, origin, [*inner, *attributes], keep_text):
                if block and text and attributes:
                    start = _first_annotation(node)
                    written = text[start.start_byte - block.start_byte : node.end_byte - block.start_byte]
                    item.written = written.decode(), origin.at(start.start_point[0])
                item.public, item.private, item.doc = public, private, _documentation(comments)
                item.comment = _comment_above(node, comments) if comments and not item.doc else ""
                items.append(item)
    return items


def _annotated(block: Node | None) -> Iterator[tuple[Node, list[Attribute], list[Node]]]:
    """Each child with the attributes and the line comments that stand before it."""
    attributes: list[Attribute] = []
    comments: list[Node] = []
    for node in block.named_children if block else ():
        kind = node.type
        if kind == "line_comment":
            comments.append(node)
        elif kind == "attribute_item":
            attributes.append(attribute_of(node))
        elif kind != "block_comment":
            yield node, attributes, comments
            attributes, comments = [], []


def _first_annotation(node: Node) -> Node:
    while (before := node.prev_named_sibling) and before.type in ("attribute_item", "line_comment", "block_comment"):
        if text_of(before).startswith("//!"):
            break
        node = before
    return node


def _documentation(comments: list[Node]) -> str:
    if not comments:
        return ""
    return _first_paragraph(line[3:].strip() for line in map(text_of, comments) if line.startswith("///"))


def _comment_above(item: Node, comments: list[Node]) -> str:
    """A function may also be described by plain comments that stand right above it."""
    if not item.type.startswith("function"):
        return ""
    row, column = item.start_point
    above = [each for up, each in enumerate(reversed(comments), 1) if each.start_point == (row - up, column)]
    plain = _first_paragraph(text_of(each)[2:].strip() for each in reversed(above))
    return "" if _NOT_PROSE.search(plain) else plain


def _first_paragraph(prose: Iterable[str]) -> str:
    text = dropwhile(lambda line: not line or line.startswith("#"), prose)
    return " ".join(_LIST_ITEM.sub(f"{BULLET} ", line) for line in takewhile(bool, text))


def attribute_of(node: Node) -> Attribute:
    return attribute_from(without_comments(text_of(node)).partition("[")[2][:-1])


def attribute_from(text: str) -> Attribute:
    cut = min((at for at in map(text.find, "(=") if at >= 0), default=len(text))
    rest = text[cut:].strip()
    return Attribute(path_from(text[:cut]), rest[1:-1] if rest.startswith("(") else rest[1:].strip())


def path_from(text: str) -> Path:
    return tuple("".join(text.split()).replace("r#", "").split("::"))


def _items(node: Node, origin: Origin, attributes: list[Attribute], keep_text: bool) -> list[Item]:
    def members() -> list[Item]:
        return summarise(child("body"), origin, keep_text=keep_text)

    child = node.child_by_field_name
    name = text_of(child("name")).removeprefix("r#")
    here = origin.at(node.start_point[0])
    match node.type:
        case "function_item" | "function_signature_item":
            takes_self = any(text_of(first).split(":")[0].endswith("self") for first in parts(child("parameters"))[:1])
            return [Function(name, here, attributes, text_of(node), child("body") is not None, takes_self)]
        case "use_declaration":
            return [Import(bound, here, attributes, path) for bound, path in _imports(child("argument"), ())]
        case "extern_crate_declaration":
            return [Import(text_of(child("alias")) or name, here, attributes, ("", name))]
        case "const_item" | "static_item":
            return [Constant(name, here, attributes, text_of(child("value")) or None, type_of(child("type")))]
        case "struct_item":
            return [Struct(name, here, attributes, _members(child("body")), generics_of(node))]
        case "enum_item":
            return [_enum(node, origin, Enum(name, here, attributes, [], generics_of(node)))]
        case "trait_item":
            return [Trait(name, here, attributes, members())]
        case "impl_item":
            subject, trait = type_of(child("type")), type_of(child("trait")) if child("trait") else None
            return [Impl(subject.path[-1], here, attributes, subject, trait, generics_of(node), members())]
        case "type_item" | "associated_type":
            return [Alias(name, here, attributes, type_of(child("type")) if child("type") else None, generics_of(node))]
        case "mod_item":
            return [ModuleItem(name, here, attributes, members() if child("body") else None)]
        case "macro_definition":
            return [MacroDefinition(name, here, attributes, text_of(node))]
        case _:
            path = path_from(text_of(child("macro")))
            return [MacroCall(path[-1], here, attributes, path, text_of(node.children[-1])[1:-1])]


def _enum(node: Node, origin: Origin, enum: Enum) -> Enum:
    for each, attributes, comments in _annotated(node.child_by_field_name("body")):
        child = each.child_by_field_name
        here, code = origin.at(each.start_point[0]), text_of(child("value")) or None
        variant = Variant(
            text_of(child("name")), here, attributes, _members(child("body")), code, doc=_documentation(comments)
        )
        variant.enum = enum
        enum.variants.append(variant)
    return enum


def _members(body: Node | None) -> list[Member]:
    if body is not None and body.type == "ordered_field_declaration_list":
        found = [(str(at), node, list[Attribute]()) for at, node in enumerate(body.children_by_field_name("type"))]
    else:
        fields = [(node.child_by_field_name, attributes) for node, attributes, _ in _annotated(body)]
        found = [(text_of(child("name")), child("type"), attributes) for child, attributes in fields if child("name")]
    return [Member(name.removeprefix("r#"), type_of(node), tidy(text_of(node)), marks) for name, node, marks in found]


def _imports(node: Node | None, prefix: Path) -> Iterator[tuple[str, Path]]:
    if node is None:
        return
    child = node.child_by_field_name
    if node.type == "use_list":
        for each in parts(node):
            yield from _imports(each, prefix)
    elif node.type == "scoped_use_list":
        yield from _imports(child("list"), prefix + path_from(text_of(child("path"))))
    elif node.type == "use_as_clause":
        path = path_from(text_of(child("path")))
        yield text_of(child("alias")), prefix if prefix and path == ("self",) else prefix + path
    else:
        path = prefix + path_from(text_of(node))
        if path[-1] == "*":
            yield "*", path[:-1]
        elif path[-1] == "self" and path[1:]:
            yield path[-2], path[:-1]
        else:
            yield path[-1], path


def generics_of(node: Node) -> list[str]:
    declared = parts(node.child_by_field_name("type_parameters"))
    return [text_of(each.child_by_field_name("name")) for each in declared if each.type != "lifetime_parameter"]


def type_arguments_of(node: Node) -> tuple[TypeRef, ...]:
    return tuple(type_of(each) for each in parts(node.child_by_field_name("type_arguments")) if each.type != "lifetime")


def type_of(node: Node | None) -> TypeRef:
    """Also reads the path of an expression, which may hold types: `<T as Trait>::f`, `Vec::<u8>::new`."""
    if node is None:
        return UNKNOWN_TYPE
    child = node.child_by_field_name
    match node.type:
        case "type_identifier" | "primitive_type" | "identifier" | "self" | "super" | "crate" | "integer_literal":
            return TypeRef((text_of(node).removeprefix("r#"),))
        case "reference_type" | "pointer_type" | "qualified_type":
            return type_of(child("type"))
        case "generic_type" | "generic_type_with_turbofish":
            return type_of(child("type"))._replace(arguments=type_arguments_of(node))
        case "scoped_type_identifier" | "scoped_identifier":
            if "<" not in (text := text_of(node)):
                return TypeRef(path_from(text))
            qualified = parts(child("path"))[0] if text.startswith("<") else None
            trait = qualified and qualified.type == "qualified_type" and type_of(qualified.child_by_field_name("alias"))
            return TypeRef((text_of(child("name")),), (), type_of(child("path")), trait.path if trait else ())
        case "bracketed_type":
            return type_of(parts(node)[0])
        case "tuple_type" | "unit_type":
            return TypeRef(("()",), tuple(map(type_of, parts(node))))
        case "array_type":
            return TypeRef(("[]",), (type_of(child("element")),))
        case _:
            return UNKNOWN_TYPE
