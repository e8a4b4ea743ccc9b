"""Lowers one function's text to the IR."""

import re
from collections.abc import Callable
from functools import lru_cache

from tree_sitter import Node

from . import ir
from .cfg import active_attributes
from .collect import Collector
from .items import Attribute, Constant, Function, Impl, Item
from .lower_borrows import keep_borrows
from .lower_macros import lower_macro
from .lower_patterns import lower_pattern
from .modules import Module
from .scope import FALSE, TRUE, UNIT, UNKNOWN, Scope
from .summarise import ITEM_KINDS, attribute_of, generics_of, summarise, type_arguments_of, type_of
from .syntax import parse, parts, text_of, tidy
from .types import PARAMETER, Type

_INTEGER = re.compile(r"(0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+|\d+)([iu]\w+)?")
_MUTABLE_REFERENCE = re.compile(r"&\s*('\w+\s+)?mut\b")  # no space follows in `&mut[u8; 32]`
_LEAVES_ITS_RECEIVER = re.compile(
    r"clone|len|get|iter|contains|eq|ne|into(_\w+)?|(is|to|unwrap)_\w+|unwrap|as_(ref|val)"
)
_LAZY = ("map", "filter", "filter_map", "take_while", "skip_while", "enumerate", "skip", "take")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "0": "\0"}
_parsed = lru_cache(512)(parse)  # an edit leaves most functions of its crate as they were


def lower_function(function: Function) -> ir.Body:
    node = _parsed(function.source).children[0]
    child = node.child_by_field_name
    own = generics_of(node)
    if isinstance(owner := function.owner, Impl):
        scope = Scope(
            function.module, function.origin, [*own, *owner.generics], owner.trait.path if owner.trait else ()
        )
    else:
        scope = Scope(function.module, function.origin, own, (owner.name,) if owner else ())
    parameters = _parameters(scope, child("parameters"))
    returned = child("return_type")
    code = _returned(lower(scope, child("body")))
    return scope.body(
        parameters,
        returned and scope.type(returned),
        returned and tidy(text_of(returned)),
        own,
        code,
        [*function.attributes, *_from_its_impl(function)],
    )


def _returned(code: ir.Expression) -> ir.Expression:
    """Marks the calls whose result is that of `code`."""
    if isinstance(code, ir.Call | ir.MethodCall):
        code.use = "returned"
    elif isinstance(code, ir.Block):
        _returned(code.tail)
    elif isinstance(code, ir.If):
        _returned(code.then)
        _returned(code.otherwise)
    elif isinstance(code, ir.Match):
        for arm in code.arms:
            _returned(arm.code)
    return code


def _try(scope: Scope, node: Node) -> ir.Expression:
    value = _inner(scope, node)
    if isinstance(value, ir.Call | ir.MethodCall):
        value.use = "tried"
    return ir.Try(value, scope.line(node))


def _from_its_impl(function: Function) -> list[Attribute]:
    """A macro beside `#[contractimpl]`, or the project's own of that name, may rewrite each function of the block."""
    impl = function.owner
    shared = impl.attributes if isinstance(impl, Impl) and impl.attribute("contractimpl") else []
    known = ("contractimpl", "default_impl")
    return [each for each in shared if each.path[-1] not in known or function.module.own_macro_crate(each.path)]


def lower_value(source: str, item: Item) -> ir.Body:
    """The value of a constant, or the number of a variant."""
    scope = Scope(item.module, item.origin, [])
    code = lower(scope, parse(f"fn f() {{ {source} }}").children[0].child_by_field_name("body"))
    return scope.body([], scope.resolve(item.type) if isinstance(item, Constant) else None, None, [], code, [])


def lower(scope: Scope, node: Node | None) -> ir.Expression:
    if node is None:
        return UNIT
    handler = _HANDLERS.get(node.type)
    return handler(scope, node) if handler else UNKNOWN


def _field(scope: Scope, node: Node, name: str) -> ir.Expression:
    return lower(scope, node.child_by_field_name(name))


def _each(scope: Scope, node: Node | None) -> list[ir.Expression]:
    return [lower(scope, child) for child in _compiled(scope, node)]


def _compiled(scope: Scope, node: Node | None) -> list[Node]:
    """The arguments, elements or parameters in a list, less those that a `cfg` before them takes out."""
    found: list[Node] = []
    attributes: list[Attribute] = []
    for child in parts(node):
        if child.type == "attribute_item":
            attributes.append(attribute_of(child))
            continue
        if not attributes or active_attributes(attributes, scope.module.crate.features) is not None:
            found.append(child)
        attributes = []
    return found


def _is_compiled(scope: Scope, node: Node) -> bool:
    """A match arm or a field's value holds its own attributes."""
    attributes = [attribute_of(each) for each in node.children if each.type == "attribute_item"]
    return not attributes or active_attributes(attributes, scope.module.crate.features) is not None


def _inner(scope: Scope, node: Node) -> ir.Expression:
    children = [child for child in parts(node) if child.type != "label"]
    return lower(scope, children[-1] if children else None)


def _parameters(scope: Scope, node: Node | None) -> list[ir.Parameter]:
    found: list[ir.Parameter] = []
    for each in _compiled(scope, node):
        first = scope.slots
        if each.type == "self_parameter":
            mutable = "mut" in text_of(each) and "&" in text_of(each)
            found.append(
                ir.Parameter(
                    ir.Bind(scope.declare("self")), Type(PARAMETER + "Self", (), True), "self", "Self", mutable
                )
            )
        elif each.type == "parameter":
            pattern, declared = each.child_by_field_name("pattern"), each.child_by_field_name("type")
            written = tidy(text_of(declared))
            name, mutable = tidy(text_of(pattern)).removeprefix("r#"), bool(_MUTABLE_REFERENCE.match(written))
            found.append(
                ir.Parameter(lower_pattern(scope, pattern, lower), scope.type(declared), name, written, mutable)
            )
        else:
            # A closure's parameter without a type or `mut` can only be changed if it is a `&mut`.
            found.append(ir.Parameter(lower_pattern(scope, each, lower), None, mutable=each.type == "identifier"))
        if found[-1].mutable and found[-1].written:
            scope.references[first] = set()
        scope.mutable.update(range(first, scope.slots) if re.search(r"\bmut\b", text_of(each)) else ())
    return found


def _maybe_labelled_block(scope: Scope, node: Node) -> ir.Expression:
    """A labelled block is a loop that runs once."""
    first = node.child(0)
    if not first or first.type != "label":
        return _block(scope, node)
    scope.labels.append(text_of(first))
    lowered = ir.Loop(ir.Leave(_block(scope, node), 0, scope.line(node)), set(), None, scope.line(node))
    scope.labels.pop()
    return lowered


def _block(scope: Scope, node: Node) -> ir.Expression:
    children = _compiled(scope, node)
    outer = scope.locals, scope.module
    scope.locals = dict(scope.locals)
    if any(child.type in ITEM_KINDS for child in children):
        scope.module = Module("{block}", scope.module.crate, scope.module, scope.module.folder, is_block=True)
        Collector(scope.module.crate).add(scope.module, summarise(node, scope.origin, macro_calls=False))
    statements: list[ir.Expression] = []
    has_tail = False
    for child in children:
        kind = child.type
        if kind == "empty_statement":
            has_tail = False
        elif kind not in ITEM_KINDS and kind != "label":
            has_tail = kind != "let_declaration" and (kind != "expression_statement" or child.child_count == 1)
            statement = lower(scope, child.children[0] if kind == "expression_statement" else child)
            dropped = not has_tail and isinstance(statement, ir.Call | ir.MethodCall | ir.Operation)
            statements.append(ir.Discard(statement, scope.line(child)) if dropped else statement)
    scope.locals, scope.module = outer
    statements = [_unless_unused(scope, each) if type(each) is ir.Let else each for each in statements]
    tail = statements.pop() if has_tail else UNIT
    return ir.Block(statements, tail, scope.line(children[-1])) if statements else tail


def _unless_unused(scope: Scope, let: ir.Let) -> ir.Expression:
    """An iterator that nothing uses is thrown away, and so runs none of its closures."""
    value = let.value.value if type(let.value) is ir.Discard else let.value
    is_unused = type(let.pattern) is ir.Bind and let.pattern.slot not in scope.used
    return ir.Discard(value, value.line) if is_unused and type(value) is ir.MethodCall and value.name in _LAZY else let


def _let(scope: Scope, node: Node) -> ir.Expression:
    child = node.child_by_field_name
    value = _field(scope, node, "value") if child("value") else UNKNOWN
    if child("alternative"):
        otherwise = _field(scope, node, "alternative")
        return ir.If(ir.Test(_pattern_for(scope, child("pattern"), value), value), UNIT, otherwise, scope.line(node))
    name = text_of(child("pattern"))
    if name.startswith("_"):
        value = ir.Discard(value, scope.line(node), is_named=True)
    first, pattern = scope.slots, _pattern_for(scope, child("pattern"), value)
    if node.children[1].type == "mutable_specifier":
        scope.mutable.add(first)
    return ir.Let(pattern, value, scope.type(child("type"))) if child("value") else UNIT


def _pattern_for(scope: Scope, node: Node | None, value: ir.Expression) -> ir.Pattern:
    pattern = lower_pattern(scope, node, lower)
    keep_borrows(scope, pattern, value)
    return pattern


def _name(scope: Scope, node: Node) -> ir.Expression:
    slot = scope.locals.get(text_of(node).removeprefix("r#"))
    if slot is None:
        return scope.path(type_of(node))
    scope.used.add(slot)
    if (owners := scope.references.get(slot)) is None:
        return ir.Local(slot)
    scope.used |= owners
    return ir.Local(slot, may_refer=bool(owners), is_lent=True)


def _integer(scope: Scope, node: Node) -> ir.Expression:
    found = _INTEGER.fullmatch(text_of(node).replace("_", ""))
    if found is None or len(found[1]) > 260:
        return UNKNOWN
    return ir.Literal(int(found[1], 10 if found[1].isdigit() else 0), Type(found[2]) if found[2] else None)


def _string(scope: Scope, node: Node) -> ir.Expression:
    return ir.Literal(text_of(node).partition('"')[2].rpartition('"')[0])


def _character(scope: Scope, node: Node) -> ir.Expression:
    """`b'a'` or `'a'`, as its number."""
    prefix, _, text = text_of(node)[:-1].partition("'")
    if code := re.fullmatch(r"\\[xu]\{?([0-9a-fA-F]+)\}?", text):
        return ir.Literal(int(code[1], 16), Type("u8" if prefix else "u32"))
    text = _ESCAPES.get(text[1:], text[1:]) if text.startswith("\\") else text
    return ir.Literal(ord(text), Type("u8" if prefix else "u32")) if len(text) == 1 else UNKNOWN


def _call(scope: Scope, node: Node) -> ir.Expression:
    callee = node.child_by_field_name("function")
    type_arguments: tuple[Type | None, ...] = ()
    if callee is not None and callee.type == "generic_function":
        type_arguments = tuple(map(scope.resolve, type_arguments_of(callee)))
        callee = callee.child_by_field_name("function")
    listed = _compiled(scope, node.child_by_field_name("arguments"))
    lent = [at for at, each in enumerate(listed) if each.type == "reference_expression" and each.child_count > 2]
    if callee is not None and callee.type == "field_expression":
        method = callee.child_by_field_name("field")
        arguments = [_field(scope, callee, "value"), *(lower(scope, each) for each in listed)]
        call = ir.MethodCall(text_of(method).removeprefix("r#"), arguments, type_arguments, scope.line(method or node))
        if not _LEAVES_ITS_RECEIVER.fullmatch(call.name):
            scope.may_assign(arguments[0], if_mutable=True)
        call.lent = tuple(at + 1 for at in lent)
        return call
    target = lower(scope, callee)
    if isinstance(target, ir.Named | ir.Associated):
        target.type_arguments = type_arguments
    return ir.Call(target, [lower(scope, each) for each in listed], scope.line(node), tuple(lent))


def _reference(scope: Scope, node: Node) -> ir.Expression:
    value = _field(scope, node, "value")
    if node.child_count > 2:
        scope.may_assign(value)
    return _lending(value, is_lent=node.child_count > 2)


def _lending(value: ir.Expression, *, is_lent: bool) -> ir.Expression:
    if isinstance(value, ir.Local | ir.Field):
        value.is_lent = is_lent
    return value


def _unary(scope: Scope, node: Node) -> ir.Expression:
    operator, value = node.children[0].type, _inner(scope, node)
    if operator == "*":
        return _lending(value, is_lent=False)
    return ir.Operation("neg" if operator == "-" else operator, [value], scope.line(node))


def _binary(scope: Scope, node: Node) -> ir.Expression:
    operator = text_of(node.child_by_field_name("operator"))
    left, right = _field(scope, node, "left"), _field(scope, node, "right")
    line = scope.line(node)
    if operator == "&&":
        return ir.If(left, right, FALSE, line)
    return ir.If(left, TRUE, right, line) if operator == "||" else ir.Operation(operator, [left, right], line)


def _assignment(scope: Scope, node: Node) -> ir.Expression:
    place, value = _field(scope, node, "left"), _field(scope, node, "right")
    if operator := text_of(node.child_by_field_name("operator")):
        value = ir.Operation(operator[:-1], [place, value], scope.line(node), assigns=True)
    elif isinstance(place, ir.Local) and place.may_refer and place.is_lent:  # it refers to another place from now on
        owners, rebound = scope.owners(place.slot), ir.Bind(place.slot, is_reference=True)
        keep_borrows(scope, rebound, value)
        scope.references[place.slot] = owners | scope.owners(place.slot)
        return ir.Let(rebound, value, None)
    scope.may_assign(place)
    return ir.Assign(place, value, scope.line(node))


def _index(scope: Scope, node: Node) -> ir.Expression:
    base, position = _each(scope, node)[:2]
    return ir.Field(base, "[]", position, scope.line(node))


def _sequence(scope: Scope, node: Node) -> ir.Expression:
    values = _each(scope, node)
    length = values.pop() if node.child_by_field_name("length") else None
    fields = [(str(at), value) for at, value in enumerate(values)]
    return ir.Construct(None, fields, None, node.type == "array_expression", 0, length)


def _range(scope: Scope, node: Node) -> ir.Expression:
    limits = _each(scope, node)
    start = [ir.Literal(0)] if limits and not node.children[0].is_named else []
    is_inclusive = any(each.type == "..=" for each in node.children)
    return ir.Operation("..=" if is_inclusive else "..", [*start, *limits], scope.line(node))


def _struct(scope: Scope, node: Node) -> ir.Expression:
    built = ir.Construct(scope.path(type_of(node.child_by_field_name("name")), "type"), [], line=scope.line(node))
    for each in parts(node.child_by_field_name("body")):
        if not _is_compiled(scope, each):
            continue
        if each.type == "base_field_initializer":
            built.base = _inner(scope, each)
        elif each.type == "shorthand_field_initializer":
            built.fields.append((text_of(parts(each)[-1]).removeprefix("r#"), _inner(scope, each)))
        elif each.type == "field_initializer":
            built.fields.append(
                (text_of(each.child_by_field_name("field")).removeprefix("r#"), _field(scope, each, "value"))
            )
    return built


def _test(scope: Scope, node: Node) -> ir.Expression:
    value = _field(scope, node, "value")
    return ir.Test(_pattern_for(scope, node.child_by_field_name("pattern"), value), value)


def _chain(scope: Scope, node: Node) -> ir.Expression:
    first, *rest = _each(scope, node)
    for following in rest:
        first = ir.If(first, following, FALSE, scope.line(node))
    return first


def _if(scope: Scope, node: Node) -> ir.Expression:
    outer, scope.locals = scope.locals, dict(scope.locals)
    condition, then = _field(scope, node, "condition"), _field(scope, node, "consequence")
    scope.locals = outer
    return ir.If(condition, then, _field(scope, node, "alternative"), scope.line(node))


def _match(scope: Scope, node: Node) -> ir.Expression:
    lowered, outer = ir.Match(_field(scope, node, "value"), []), scope.locals
    for arm in parts(node.child_by_field_name("body")):
        head = arm.child_by_field_name("pattern")
        if head is None or not _is_compiled(scope, arm):
            continue
        scope.locals = dict(outer)
        pattern = _pattern_for(scope, head.children[0], lowered.value)
        guard = _field(scope, head, "condition") if head.child_by_field_name("condition") else None
        lowered.arms.append(ir.Arm(pattern, guard, _field(scope, arm, "value"), scope.line(arm)))
    scope.locals = outer
    return lowered


def _loop(scope: Scope, node: Node) -> ir.Expression:
    child = node.child_by_field_name
    items = _field(scope, node, "value")
    outer, assigned = scope.locals, scope.assigned
    scope.locals, scope.assigned = dict(outer), set()
    scope.labels.append(text_of(node.children[0]))
    over = (_pattern_for(scope, child("pattern"), items), items) if node.type == "for_expression" else None
    condition = _field(scope, node, "condition")
    body = _field(scope, node, "body")
    line = scope.line(node)
    each_round = ir.If(condition, body, ir.Leave(UNIT, 0, line), line) if child("condition") else body
    lowered = ir.Loop(each_round, scope.assigned, over, line)
    scope.labels.pop()
    scope.locals, scope.assigned = outer, assigned | scope.assigned
    return lowered


def _leave(scope: Scope, node: Node) -> ir.Expression:
    label = next((text_of(child) for child in node.children if child.type == "label"), None)
    depth = scope.labels[::-1].index(label) if label and label in scope.labels else 0
    return ir.Leave(_inner(scope, node), depth, scope.line(node), node.type == "continue_expression")


def _closure(scope: Scope, node: Node) -> ir.Expression:
    outer, used, first_own = scope.locals, scope.used, scope.slots
    assigned = scope.assigned
    scope.locals, scope.used, scope.assigned = dict(outer), set(), set()
    parameters = _parameters(scope, node.child_by_field_name("parameters"))
    body = _field(scope, node, "body")
    captured = sorted(slot for slot in scope.used if slot < first_own)
    lowered = ir.Lambda(parameters, body, captured, scope.assigned)
    scope.locals, scope.used, scope.assigned = outer, used | scope.used, assigned | scope.assigned
    return lowered


_HANDLERS: dict[str, Callable[[Scope, Node], ir.Expression]] = {
    "block": _maybe_labelled_block,
    "let_declaration": _let,
    "identifier": _name,
    "self": _name,
    "scoped_identifier": lambda scope, node: scope.path(type_of(node)),
    "generic_function": lambda scope, node: _field(scope, node, "function"),
    "integer_literal": _integer,
    "negative_literal": _unary,
    "char_literal": _character,
    "string_literal": _string,
    "raw_string_literal": _string,
    "boolean_literal": lambda _, node: TRUE if text_of(node) == "true" else FALSE,
    "unit_expression": lambda _scope, _node: UNIT,
    "call_expression": _call,
    "macro_invocation": lambda scope, node: lower_macro(scope, node, lower),
    "field_expression": lambda scope, node: ir.Field(
        _field(scope, node, "value"), text_of(node.child_by_field_name("field")).removeprefix("r#")
    ),
    "index_expression": _index,
    "reference_expression": _reference,
    "unary_expression": _unary,
    "binary_expression": _binary,
    "range_expression": _range,
    "assignment_expression": _assignment,
    "compound_assignment_expr": _assignment,
    "type_cast_expression": lambda scope, node: ir.Cast(
        _field(scope, node, "value"), scope.type(node.child_by_field_name("type"))
    ),
    "tuple_expression": _sequence,
    "array_expression": _sequence,
    "struct_expression": _struct,
    "let_condition": _test,
    "let_chain": _chain,
    "if_expression": _if,
    "match_expression": _match,
    "for_expression": _loop,
    "while_expression": _loop,
    "loop_expression": _loop,
    "break_expression": _leave,
    "continue_expression": _leave,
    "return_expression": lambda scope, node: ir.Return(_returned(_inner(scope, node)), scope.line(node)),
    "try_expression": _try,
    "closure_expression": _closure,
    **dict.fromkeys(("parenthesized_expression", "else_clause", "unsafe_block", "const_block"), _inner),
}
