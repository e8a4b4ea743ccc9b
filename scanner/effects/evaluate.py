"""Evaluates the IR of one body."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from ..rust import ir
from ..rust.items import Variant
from . import facts
from .calls import apply, call_method, value_of
from .effects import Dropped
from .frame import Arm, Diverged, Frame, Path
from .implicit import into_iterator, overloaded, will_drop
from .loosening import loosened
from .operators import as_condition, operate, outcomes
from .options import propagate
from .patterns import bind, match, shared_facts
from .values import Alternative, Closure, Constant, Either, Items, Tagged, Value, alternatives
from .values import Callable as Uncalled

# A loop that asks each element of a list to sign is taken to have run.
_KEPT_FROM_LOOPS = facts.GATED | facts.SIGNED | facts.PROVED | facts.UNSEEN | facts.PAID


def evaluate(frame: Frame, expression: ir.Expression) -> Value:
    return _EVALUATORS[type(expression)](frame, expression)


def _each(frame: Frame, nodes: list[ir.Expression]) -> list[Value]:
    values: list[Value] = []
    for node in nodes:
        known = frame.locals[node.slot] if type(node) is ir.Local else None  # as most operands are
        values.append(known or _EVALUATORS[type(node)](frame, node))
    return values


def _literal(frame: Frame, node: ir.Literal) -> Value:
    return frame.universe.unknown if node.value is None else frame.universe.constant(node.value, node.type)


def _local(frame: Frame, node: ir.Local) -> Value:
    return frame.locals[node.slot] or frame.universe.unknown


def _call(frame: Frame, node: ir.Call) -> Value:
    callee = _EVALUATORS[type(node.callee)](frame, node.callee)
    given = _each(frame, node.arguments)
    result = apply(frame, callee, arguments := given.copy(), node.line)
    if arguments != given:
        _write_back(frame, node.arguments, given, arguments)
    return result


def _method_call(frame: Frame, node: ir.MethodCall) -> Value:
    given = _each(frame, node.arguments)
    if node.name == "clone":  # a tenth of all calls
        return given[0]
    result = call_method(frame, node, arguments := given.copy())
    if arguments != given:
        _write_back(frame, node.arguments, given, arguments)
    return result


def _write_back(frame: Frame, places: list[ir.Expression], before: list[Value], after: list[Value]) -> None:
    """A call changes what it borrows mutably by replacing it among its arguments."""
    for place, old, new in zip(places, before, after, strict=True):
        if old is not new:
            _store(frame, place, new)


def _name(frame: Frame, node: ir.Named | ir.Associated) -> Value:
    key = (node, *frame.generics.items()) if frame.generics else node
    if (value := frame.machine.names.get(key)) is None:
        value = frame.machine.names[key] = value_of(frame, node)
    return value


def _store(frame: Frame, place: ir.Expression, value: Value) -> None:
    if isinstance(place, ir.Local):
        frame.locals[place.slot] = value
    elif isinstance(place, ir.Block):
        _store(frame, place.tail, value)
    elif isinstance(place, ir.Field) and _is_place(place.base):
        _store(frame, place.base, frame.universe.with_part(evaluate(frame, place.base), place.name, value))
    elif isinstance(place, ir.Construct):
        for name, inner in place.fields:
            _store(frame, inner, frame.universe.part(value, name))


def _is_place(node: ir.Expression) -> bool:
    if isinstance(node, ir.Block):
        return _is_place(node.tail)
    return isinstance(node, ir.Local) or (isinstance(node, ir.Field) and _is_place(node.base))


def _assign(frame: Frame, node: ir.Assign) -> Value:
    value = evaluate(frame, node.value)
    old = frame.locals[node.place.slot] if isinstance(node.place, ir.Local) else None
    _store(frame, node.place, frame.universe.typed(value, old.type) if old and not value.type else value)
    return frame.universe.unit


def _cast(frame: Frame, node: ir.Cast) -> Value:
    value, wanted = evaluate(frame, node.value), frame.type(node.type)
    if isinstance(value, Tagged) and isinstance(value.tag, Variant):
        return frame.universe.tagged(value.tag.cast, *value.payload)
    is_variant = all(isinstance(each, Tagged) for each, _ in alternatives(value))
    return value if is_variant else frame.universe.converted(value, wanted)


def _construct(frame: Frame, node: ir.Construct) -> Value:
    universe = frame.universe
    if node.kind is None and not node.fields and not node.is_list:
        return universe.unit
    fields = {name: evaluate(frame, value) for name, value in node.fields}
    if node.kind is None:
        return universe.items(fields.values(), exact=True) if node.is_list else universe.tuple_of(list(fields.values()))
    base, kind = evaluate(frame, node.base) if node.base else None, evaluate(frame, node.kind)
    if isinstance(kind, Uncalled) and isinstance(kind.target, Variant):
        return universe.tagged(
            kind.target, *(fields.get(member.name, universe.unknown) for member in kind.target.members)
        )
    built = kind.target if isinstance(kind, Uncalled) else kind.type
    made = frame.machine.build(built, fields, base)
    will_drop(frame, made, node.line)
    return made


def _let(frame: Frame, node: ir.Let) -> Value:
    value = _EVALUATORS[type(node.value)](frame, node.value)
    bind(frame, node.pattern, frame.machine.declared(frame, value, frame.type(node.type)) if node.type else value)
    return frame.universe.unit


def _test(frame: Frame, node: ir.Test) -> Value:
    found = match(frame, node.pattern, list(alternatives(evaluate(frame, node.value))))
    return as_condition(frame.universe, found.facts, shared_facts(found.rest))


def _discard(frame: Frame, node: ir.Discard) -> Value:
    value = evaluate(frame, node.value)
    if type(value) is Either:
        passed = [mask for each, mask in value.alternatives if _means_yes(frame, each)]
        if passed and passed[0] & frame.universe.signer_bits << facts.IS_LISTED:
            frame.record(Dropped(passed[0]), node.line)
    return value


def _means_yes(frame: Frame, value: Value) -> bool:
    return value is frame.universe.true or (isinstance(value, Tagged) and value.tag in ("Some", "Ok"))


def _block(frame: Frame, node: ir.Block) -> Value:
    for statement in node.statements:
        _EVALUATORS[type(statement)](frame, statement)
    return _EVALUATORS[type(node.tail)](frame, node.tail)


def _if(frame: Frame, node: ir.If) -> Value:
    branches = zip(outcomes(evaluate(frame, node.condition)), (node.then, node.otherwise), strict=True)
    return frame.fork([(mask, partial(evaluate, frame, code)) for mask, code in branches if mask is not None])


def _match(frame: Frame, node: ir.Match) -> Value:
    return _arms(frame, node.arms, list(alternatives(evaluate(frame, node.value))))


def _arms(frame: Frame, arms: list[ir.Arm], options: list[Alternative]) -> Value:
    branches: list[Arm] = []
    for pattern, guard, code, _ in arms:
        mask, rest = match(frame, pattern, options)
        if mask is not None and guard is not None:
            passed, failed = outcomes(evaluate(frame, guard))
            mask = None if passed is None else mask | passed
            rest = rest if failed is None else options
        if mask is not None:
            branches.append((mask, partial(evaluate, frame, code)))
        if not (options := rest):
            break
    return frame.fork(branches) if branches else frame.universe.unknown


def _loop(frame: Frame, node: ir.Loop) -> Value:
    """The body runs once, on values loose enough to stand for every round."""
    universe = frame.universe
    items = into_iterator(frame, evaluate(frame, node.over[1]), node.line) if node.over else None
    before, start = Path(universe.unit, frame.facts, frame.locals, []), len(frame.on_path)
    frame.locals = frame.locals.copy()
    loose = {slot: loosened(universe, old) for slot in node.assigned if (old := frame.locals[slot])}
    for slot, value in loose.items():
        frame.locals[slot] = value
    if node.over and items:
        bind(frame, node.over[0], universe.part(items, "[]"))
    paths: list[Path] = []
    frame.loops.append((paths, start))
    try:
        evaluate(frame, node.body)
        frame.leave_loop(universe.unit, 0)
    except Diverged:
        pass
    frame.loops.pop()
    del frame.on_path[start:]
    for path in paths:
        for slot, value in loose.items():
            path.locals[slot] = before.locals[slot] if path.locals[slot] is value else path.locals[slot]
    if items and not (isinstance(items, Items) and items.exact and items.elements and paths):
        kept = frame.common_facts(paths)[0] & (_KEPT_FROM_LOOPS | universe.element_facts) if paths else 0
        paths.append(Path(universe.unit, before.facts | kept, before.locals, []))
    if given := next((path.value for path in paths if path.value is not universe.unit), None):  # `break value`
        paths = [replace(path, value=given) if path.value is universe.unit else path for path in paths]
    result = frame.join(paths)
    frame.on_path[start:] = dict.fromkeys(frame.on_path[start:])
    return result


def _leave(frame: Frame, node: ir.Leave) -> Value:
    frame.leave_loop(evaluate(frame, node.value), node.depth)
    raise Diverged


def _return(frame: Frame, node: ir.Return) -> Value:
    frame.exit(evaluate(frame, node.value))
    raise Diverged


def _lambda(frame: Frame, node: ir.Lambda) -> Value:
    for slot in node.assigned:  # it may run many times
        if isinstance(old := frame.locals[slot], Constant) and not isinstance(old.value, str):
            frame.locals[slot] = loosened(frame.universe, old)
    captured = tuple(frame.locals[slot] or frame.universe.unknown for slot in node.captured)
    return Closure(node, captured, frame.summary.body, frame.generics)


def _macro(frame: Frame, node: ir.Macro) -> Value:
    return frame.machine.host.macro(frame, node.path, _each(frame, node.arguments), node.line)


def _operation(frame: Frame, node: ir.Operation) -> Value:
    symbol, operands, line = node.operator, _each(frame, node.operands), node.line
    return overloaded(frame, symbol, operands, line, assigns=node.assigns) or operate(frame, symbol, operands, line)


def _field(frame: Frame, node: ir.Field) -> Value:
    whole = _EVALUATORS[type(node.base)](frame, node.base)
    if node.index:
        evaluate(frame, node.index)
    position = node.index.value if isinstance(node.index, ir.Literal) else None
    if type(position) is int and isinstance(whole, Items) and whole.exact and position < len(whole.elements):
        return whole.elements[position]
    return frame.universe.part(whole, node.name)


def _try(frame: Frame, node: ir.Try) -> Value:
    return propagate(frame, evaluate(frame, node.value), node.line)


_EVALUATORS: dict[type, Callable[[Frame, Any], Value]] = {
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
