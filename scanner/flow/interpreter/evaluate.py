"""Evaluates the IR of one body."""

from collections.abc import Callable
from typing import Any

from ...rust import ir
from ...rust.items import Function, Variant
from ...rust.types import NUMBERS, Type
from ..arithmetic import added, at, cast, has_index
from ..normal import constant, field, in_each_case, items, opaque, sides_of, tagged, tuple_of, with_field
from ..steps import Edit, Ignore
from ..terms import (
    FALSE,
    TRUE,
    UNIT,
    UNKNOWN,
    Choice,
    Const,
    Load,
    Op,
    Opaque,
    Record,
    Tagged,
    Term,
    inputs,
    is_a,
    make,
)
from .calls import apply, call_method, value_of
from .frame import Diverged, Frame
from .functions import Closure, Uncalled
from .implicit import (
    cloned,
    coerced,
    dereferenced,
    drop,
    drop_locals,
    into_iterator,
    lacks_field,
    overloaded,
    plain_operands,
    will_drop,
)
from .iterators import ADAPTERS, CONSUMERS, Chain, chained, iterator_method, run_over
from .loops import jump
from .options import propagate
from .patterns import bind, match
from .references import escaped, followed, holds_a_reference, narrowed, reference_to, write_through
from .scalars import operate

# Of the standard library: they hand out a mutable reference into their receiver.
_LENDING = frozenset(
    ("as_mut", "as_deref_mut", "iter_mut", "get_mut", "first_mut", "last_mut", "get_or_insert", "get_or_insert_with")
)


def evaluate(frame: Frame, expression: ir.Expression) -> Term:
    return _EVALUATORS[type(expression)](frame, expression)


def leave(frame: Frame, value: Term, line: int) -> None:
    """Return from the running function."""
    if frame.summary.function:
        value = coerced(frame, value, frame.summary.body.returns, line)
    if frame.to_drop:
        drop_locals(frame, frame.to_drop, value, line)
    frame.exit(value, line)


def _each(frame: Frame, nodes: list[ir.Expression]) -> list[Term]:
    values: list[Term] = []
    for node in nodes:  # the busiest loop of a scan, and before Python 3.12 a comprehension is one more call
        values.append(_EVALUATORS[type(node)](frame, node))
    return values


def _literal(frame: Frame, node: ir.Literal) -> Term:
    return UNKNOWN if node.value is None else constant(node.value, node.type)


def _local(frame: Frame, node: ir.Local) -> Term:
    if node.is_kept:
        return reference_to(frame, node.slot)
    value = frame.locals[node.slot] or UNKNOWN
    if node.may_refer:
        value = followed(frame, frame.settled(value))
    return frame.settled(value) if type(value) is Choice else value


def _call(frame: Frame, node: ir.Call) -> Term:
    callee = _EVALUATORS[type(node.callee)](frame, node.callee)
    given = _each(frame, node.arguments)
    frame.closures_run.clear()
    result = apply(frame, callee, arguments := given.copy(), node.line, node.use is not None)
    if type(result) in (Tagged, Record) and isinstance(callee, Uncalled) and not isinstance(callee.target, Function):
        _lose_track(frame, node.arguments)
    return _after_call(frame, node, given, arguments, result)


def _lose_track(frame: Frame, nodes: list[ir.Expression]) -> None:
    """A mutable reference that is put into another value can change its place at any time."""
    for node in nodes:
        if isinstance(node, (ir.Local, ir.Field)) and node.is_lent and not node.is_kept and ir.owner_of(node):
            _store(frame, node, escaped(evaluate(frame, node)))


def _method_call(frame: Frame, node: ir.MethodCall, *, is_consumed: bool = False) -> Term:
    if node.name in ADAPTERS or node.name in CONSUMERS:
        given = [_iterator(frame, node.arguments[0]), *_each(frame, node.arguments[1:])]
        if is_consumed and (chain := chained(node.name, given)):
            return chain
    else:
        given = _each(frame, node.arguments)
    if node.name == "clone":  # a tenth of all calls
        return cloned(frame, given[0], node.line)
    if node.name in _LENDING and holds_a_reference(given[0]):
        return given[0]
    frame.closures_run.clear()
    arguments = given.copy()
    if type(given[0]) is Chain:
        result = iterator_method(frame, node.name, arguments, node.line) or UNKNOWN
    else:
        result = call_method(frame, node, arguments)
    if node.name in _LENDING and node.name not in frame.machine.impls.method_names:
        arguments[0] = escaped(arguments[0])
    return _after_call(frame, node, given, arguments, result)


def _iterator(frame: Frame, node: ir.Expression) -> Term:
    if isinstance(node, ir.MethodCall) and node.name in ADAPTERS:
        return _method_call(frame, node, is_consumed=True)
    return evaluate(frame, node)


def _after_call(
    frame: Frame, node: ir.Call | ir.MethodCall, given: list[Term], after: list[Term], result: Term
) -> Term:
    """A call changes what it borrows mutably by replacing it among its arguments."""
    for position in node.lent:
        if after[position] is given[position] and type(result) is Opaque and given[position] in result.inputs:
            after[position] = opaque(f"changed by {result.name}", result.inputs, given[position].type, result.kind)
    for place, old, new in (
        zip(node.arguments, given, after, strict=True) if after != given or Closure in map(type, given) else ()
    ):
        if old is not new:
            if type(new) is Op and new.operands[0] is old:
                _note_edit(frame, place, old, new, node.line)
            _store(frame, place, new)
        elif type(old) is Closure and old.body is frame.summary.body and old not in frame.closures_run:
            _forget_assigned(frame, old)
    return frame.succeeded(result, node.line) if node.use == "returned" and frame.error_fails else result


def _forget_assigned(frame: Frame, closure: Closure) -> None:
    """A helper may have run the closure, out of sight of the locals that it changes."""
    for slot, captured in zip(closure.code.captured, closure.captured, strict=True):
        if slot in closure.code.assigned:
            frame.locals[slot] = opaque("", closure.captured, captured.type, "unknown")


def _name(frame: Frame, node: ir.Named | ir.Associated) -> Term:
    is_plain = not frame.generics or (type(node) is ir.Named and not node.type_arguments)
    key = node if is_plain else (node, *frame.generics.items())
    if (value := frame.machine.names.get(key)) is None:
        value = frame.machine.names[key] = value_of(frame, node)
    if type(value) is Const and type(value.value) is str:
        frame.summary.constants.add(value)
    elif type(value) is Const:
        frame.named_numbers.add(value)
    return value


def _store(frame: Frame, place: ir.Expression, value: Term) -> None:
    if isinstance(place, ir.Local) and place.may_refer:
        write_through(frame, frame.settled(reference_to(frame, place.slot)), value)
    elif isinstance(place, ir.Local):
        frame.locals[place.slot] = value
        if value.depth and (name := frame.summary.body.names.get(place.slot)):
            frame.summary.names.setdefault(value, name)
    elif isinstance(place, ir.Field) and ir.owner_of(place):
        whole = evaluate(frame, place.base)
        index = place.index and _checked_index(frame, whole, place.index, place.line)
        changed = index and added("set_at", whole, index, value)
        _store(frame, place.base, changed or with_field(whole, place.name, value))
    elif isinstance(place, ir.Construct) and place.kind is None:
        for name, inner in place.fields:
            _store(frame, inner, field(value, name))


def _reference(frame: Frame, place: ir.Expression) -> Term:
    if isinstance(place, ir.Field):
        whole = _reference(frame, place.base)
        index = place.index and _checked_index(frame, followed(frame, whole), place.index, place.line)
        return narrowed(whole, index or place.name)
    return reference_to(frame, place.slot) if isinstance(place, ir.Local) else UNKNOWN


def _assign(frame: Frame, node: ir.Assign) -> Term:
    value = evaluate(frame, node.value)
    old = frame.locals[node.place.slot] if isinstance(node.place, ir.Local) else None
    if old and type(value) is Op and value.operator in ("+", "-") and value.operands[0] is old:
        _note_edit(frame, node.place, old, value, node.line)
    elif _is_a_plain_field(node.place):
        _note_edit(frame, node.place, evaluate(frame, node.place), value, node.line)
    _store(frame, node.place, frame.typed(value, old.type) if old and not value.type else value)
    return UNIT


def _is_a_plain_field(place: ir.Expression) -> bool:
    """Of a local, with no index on the way, so that evaluating it adds no step."""
    return (
        type(place) is ir.Field and not place.index and (type(place.base) is ir.Local or _is_a_plain_field(place.base))
    )


def _note_edit(frame: Frame, place: ir.Expression, old: Term, new: Term, line: int) -> None:
    if old is not new and Load in map(type, inputs(old)):
        frame.summary.edits.append(Edit(line, old, new, type(place) is ir.Field))


def _cast(frame: Frame, node: ir.Cast) -> Term:
    value = evaluate(frame, node.value)
    if type(value) not in (Tagged, Choice) or not all(isinstance(each, Tagged) for each in sides_of(value)):
        return cast(value, frame.type(node.type))
    return in_each_case(value, lambda each: _numbered(each, frame.type(node.type)))


def _numbered(value: Term, wanted: Type | None) -> Term:
    """A variant's number is a `u32`. Cast to another type it is another key, so it takes that type."""
    if not (isinstance(value, Tagged) and isinstance(value.tag, Variant)):
        return value
    if wanted and wanted.head in ("i32", "u64", "i64", "u128", "i128"):
        return make(Tagged, value.tag.cast, value.payload, wanted)
    return tagged(value.tag.cast, *value.payload)


def _construct(frame: Frame, node: ir.Construct) -> Term:
    if node.kind is None and not node.fields and not node.is_list:
        return UNIT
    fields = {name: evaluate(frame, value) for name, value in node.fields}
    _lose_track(frame, [value for _, value in node.fields])
    if node.kind is None:
        if node.length:
            return _repeated(fields.get("0", UNKNOWN), evaluate(frame, node.length))
        return items(list(fields.values())) if node.is_list else tuple_of(list(fields.values()))
    base, kind = evaluate(frame, node.base) if node.base else None, evaluate(frame, node.kind)
    if isinstance(kind, Uncalled) and isinstance(kind.target, Variant):
        return tagged(kind.target, *(fields.get(member.name, UNKNOWN) for member in kind.target.members))
    return frame.machine.build(frame, kind.target if isinstance(kind, Uncalled) else kind.type, fields, base)


def _repeated(element: Term, length: Term) -> Term:
    if isinstance(length, Const) and isinstance(length.value, int) and length.value <= 8:
        return items([element] * length.value)
    return opaque("repeat", [element, length], items([element]).type)


def _let(frame: Frame, node: ir.Let) -> Term:
    value = _EVALUATORS[type(node.value)](frame, node.value)
    bind(frame, node.pattern, frame.machine.declared(frame, value, frame.type(node.type)) if node.type else value)
    if frame.machine.has_drops and type(node.value) is not ir.Local:
        will_drop(frame, node.pattern, value)
    return UNIT


def _test(frame: Frame, node: ir.Test) -> Term:
    return match(frame, node.pattern, evaluate(frame, node.value))


def _discard(frame: Frame, node: ir.Discard) -> Term:
    value = (evaluate if node.is_named else _iterator)(frame, node.value)
    if type(value) is Chain:  # nothing consumes it, so it never runs
        return UNIT
    if type(value) not in (Const, Tagged) and is_a(value, "bool", "Option", "Result"):
        frame.steps.append(Ignore(node.line, value))
    return value


def _block(frame: Frame, node: ir.Block) -> Term:
    if frame.machine.has_drops:
        return _block_with_drops(frame, node)
    for statement in node.statements:
        _EVALUATORS[type(statement)](frame, statement)
    return _EVALUATORS[type(node.tail)](frame, node.tail)


def _block_with_drops(frame: Frame, node: ir.Block) -> Term:
    outer = len(frame.to_drop)
    try:
        for statement in node.statements:
            value = evaluate(frame, statement)
            if isinstance(statement, ir.Discard):
                drop(frame, value, statement.line)
        value = evaluate(frame, node.tail)
        drop_locals(frame, frame.to_drop[outer:], value, ir.last_line(node) or frame.summary.body.origin.line)
        return value
    finally:
        del frame.to_drop[outer:]


def _if(frame: Frame, node: ir.If) -> Term:
    condition = evaluate(frame, node.condition)
    return frame.fork(condition, lambda: evaluate(frame, node.then), lambda: evaluate(frame, node.otherwise), node.line)


def _match(frame: Frame, node: ir.Match) -> Term:
    return _arms(frame, node.arms, evaluate(frame, node.value)) if node.arms else UNKNOWN


def _arms(frame: Frame, arms: list[ir.Arm], value: Term) -> Term:
    """Rust has checked that some arm matches, so the last needs no test."""
    (pattern, guard, code, line), *rest = arms
    condition = match(frame, pattern, frame.settled(value))
    if not rest:
        frame.assume(condition)
        return evaluate(frame, code)
    if guard is not None:
        condition = frame.fork(condition, lambda: evaluate(frame, guard), lambda: FALSE, line)
    return frame.fork(condition, lambda: evaluate(frame, code), lambda: _arms(frame, rest, value), line)


def _loop(frame: Frame, node: ir.Loop) -> Term:
    given = _iterator(frame, node.over[1]) if node.over else None
    lent = given if given and holds_a_reference(given) else None
    over = given and into_iterator(frame, followed(frame, given), node.line)

    def each_round(element: Term) -> None:
        frame.loops[-1].outer_drops = len(frame.to_drop)
        if node.over and lent:
            match(frame, node.over[0], narrowed(lent, frame.loops[-1].round))
        elif node.over:
            bind(frame, node.over[0], element)
        evaluate(frame, node.body)

    return run_over(frame, over, each_round, node.line, assigned=node.assigned, key=node)


def _leave(frame: Frame, node: ir.Leave) -> Term:
    value = evaluate(frame, node.value)
    if frame.to_drop and node.depth < len(frame.loops):
        drop_locals(frame, frame.to_drop[frame.loops[-1 - node.depth].outer_drops :], value, node.line)
    jump(frame, value, node.line, depth=node.depth, continues=node.continues)


def _return(frame: Frame, node: ir.Return) -> Term:
    leave(frame, evaluate(frame, node.value), node.line)
    raise Diverged


def _lambda(frame: Frame, node: ir.Lambda) -> Term:
    captured = tuple([frame.locals[slot] or UNKNOWN for slot in node.captured])
    return make(Closure, node, captured, frame.summary.body, tuple(frame.generics.items()))


def _macro(frame: Frame, node: ir.Macro) -> Term:
    return frame.machine.host.macro(frame, node.path, _each(frame, node.arguments), node.line)


def _operation(frame: Frame, node: ir.Operation) -> Term:
    symbol, operands, line = node.operator, _each(frame, node.operands), node.line
    if result := overloaded(frame, symbol, operands, line, assigns=node.assigns):
        return result
    if "deref" in frame.machine.impls.method_names:
        operands = plain_operands(frame, symbol, operands, line)
    return operate(frame, symbol, operands, line)


def _field(frame: Frame, node: ir.Field) -> Term:
    if node.is_kept:
        return _reference(frame, node)
    whole = _EVALUATORS[type(node.base)](frame, node.base)
    if type(node.base) is ir.MethodCall and node.base.name == "into":  # only a conversion can have given it fields
        whole = frame.machine.convert(frame, whole, None, node.base.line) if is_a(whole, *NUMBERS) else whole
    if node.index is None:
        if "deref" in frame.machine.impls.method_names and lacks_field(whole, node.name):
            whole = dereferenced(frame, whole, frame.summary.body.origin.line)
        return frame.settled(field(whole, node.name))
    index = _checked_index(frame, whole, node.index, node.line)
    return opaque("slice", [whole, index], whole.type) if is_a(index, "Vec") else at(whole, index)


def _checked_index(frame: Frame, listed: Term, node: ir.Expression, line: int) -> Term:
    index = evaluate(frame, node)
    if not is_a(index, "Vec") and (is_there := has_index(listed, index)) is not TRUE:  # a range is a list
        frame.require(UNKNOWN if is_there is FALSE else is_there, line)
    return index


def _try(frame: Frame, node: ir.Try) -> Term:
    return propagate(frame, evaluate(frame, node.value), node.line)


_EVALUATORS: dict[type, Callable[[Frame, Any], Term]] = {
    ir.Literal: _literal,
    ir.Local: _local,
    ir.Named: _name,
    ir.Associated: _name,
    ir.Call: _call,
    ir.MethodCall: _method_call,
    ir.Macro: _macro,
    ir.Field: _field,
    ir.Operation: _operation,
    ir.Cast: _cast,
    ir.Construct: _construct,
    ir.Assign: _assign,
    ir.Let: _let,
    ir.Test: _test,
    ir.Discard: _discard,
    ir.Block: _block,
    ir.If: _if,
    ir.Match: _match,
    ir.Loop: _loop,
    ir.Leave: _leave,
    ir.Return: _return,
    ir.Try: _try,
    ir.Lambda: _lambda,
}
