"""Finds what a name or a method call refers to, and calls it."""

from functools import partial

from ..rust import ir
from ..rust.items import Constant, Enum, Foreign, Function, Item, Struct, Trait, Variant
from ..rust.types import PARAMETER, Associated, Type, foreign_name
from .collections import collection_method
from .frame import Frame
from .implicit import iterated, will_drop
from .options import option_method, returned_error
from .scalars import scalar_method
from .values import Callable, Closure, Either, Items, Value

_TAGS = ("Some", "Ok", "Err")
_SELF = Type(PARAMETER + "Self", (), True)


def value_of(frame: Frame, node: ir.Named | ir.Associated) -> Value:
    machine, universe = frame.machine, frame.universe
    given = [frame.type(each) for each in node.type_arguments]
    if isinstance(node, ir.Named):
        if not isinstance(node.target, Foreign):
            return _item(frame, node.target, {}, given)
        path = node.target.path
        if path[-1] == "None":
            return universe.none
        if path[-2:] == ("u32", "MAX"):
            return universe.constant(0xFFFF_FFFF, Type("u32"))
        if path[1:] and path[-2][:1].isupper():  # an extension trait may add to a foreign type
            found = machine.impls.find(subject := Type(foreign_name(Foreign(path[:-1]))), path[-1])
            if found and found[0].impl.type.path[0] not in found[0].impl.generics:
                return _member(frame, found[0], subject, given)
        return (
            universe.unknown
            if path[-1].isupper()
            else universe.make(Callable, path, tuple(("", each) for each in given))
        )
    subject = frame.type(node.subject)
    if subject is None:
        return universe.make(Callable, ("", node.name), ())
    head = subject.head
    if not node.name:
        return (
            universe.record(subject, {})
            if isinstance(head, Struct) and not head.members
            else universe.make(Callable, subject, ())
        )
    if isinstance(head, Enum) and (variant := next((each for each in head.variants if each.name == node.name), None)):
        return _item(frame, variant, {}, [])
    if isinstance(head, Trait) and (declared := next((each for each in head.items if each.name == node.name), None)):
        return universe.make(Callable, declared, (("Self", frame.generics.get("Self")),))
    found = machine.impls.find(subject, node.name, frame.summary.body.module)
    if node.trait:
        found = [each for each in found if each.is_of(node.trait)]
    elif (running := frame.summary.function) and isinstance(running.owner, Trait):  # a default knows only its trait
        found = [each for each in found if each.trait is running.owner and node.subject == _SELF] or found
    if found:
        return _member(frame, found[0], subject, given) if len(found) == 1 else _overloaded(frame, subject, node.name)
    return _overloaded(frame, subject, node.name)


def _overloaded(frame: Frame, subject: Type, name: str) -> Value:
    """A member that only its arguments can pick, or one that a derive or the SDK supplies."""
    return frame.universe.make(Callable, subject, ((name, None),))


def _member(frame: Frame, found: Associated, subject: Type, given: list[Type | None]) -> Value:
    return _item(frame, found.item, frame.machine.impls.generics_of(found, subject), given)


def _item(frame: Frame, item: Item, generics: dict[str, Type | None], given: list[Type | None]) -> Value:
    if isinstance(item, Constant):
        return frame.machine.constant(item, generics)
    if isinstance(item, Variant) and not item.members:
        return frame.universe.tagged(item)
    if isinstance(item, Function) and given:
        generics.update(zip(frame.machine.body(item).generics, given, strict=False))
    return frame.universe.make(Callable, item, tuple(generics.items()))


def apply(frame: Frame, callee: Value, arguments: list[Value], line: int) -> Value:
    machine, universe = frame.machine, frame.universe
    if isinstance(callee, Closure):
        return machine.call_closure(frame, callee, arguments, line)
    if isinstance(callee, Either):
        return frame.fork(
            [(mask, lambda each=each: apply(frame, each, arguments, line)) for each, mask in callee.alternatives]
        )
    if not isinstance(callee, Callable):
        return machine.unresolved(frame, "a function value", arguments, line)
    target, generics = callee.target, dict(callee.generics)
    if isinstance(target, Function):
        if isinstance(target.owner, Trait) and target.takes_self and arguments and arguments[0].type:
            generics["Self"] = arguments[0].type
        return _call_through_trait(frame, target, generics, arguments, line)
    if isinstance(target, Variant):
        types = universe.member_types(target).values()
        return universe.tagged(
            target,
            *(
                universe.typed(each, None if kind and kind.generic else kind)
                for each, kind in zip(arguments, types, strict=False)
            ),
        )
    if isinstance(target, Type):
        if not generics:
            made = machine.build(target, {str(at): each for at, each in enumerate(arguments)}, None)
            will_drop(frame, made, line)
            return made
        name = next(iter(generics))
        found = _pick(frame, target, name, arguments)
        return (
            _call_member(frame, found, target, [], arguments, line)
            if found
            else machine.host.associated(frame, target, name, arguments, line)
        )
    assert isinstance(target, tuple)
    if target[-1] in _TAGS and len(arguments) == 1:
        return (
            returned_error(frame, arguments[0], line)
            if target[-1] == "Err"
            else universe.tagged(target[-1], *arguments)
        )
    return machine.host.function(frame, target, arguments, line)


def _call_through_trait(
    frame: Frame, function: Function, generics: dict[str, Type | None], arguments: list[Value], line: int
) -> Value:
    """`Trait::method(..)` runs the impl of the type that it is called for."""
    subject = generics.get("Self")
    if isinstance(function.owner, Trait) and subject:
        for found in frame.machine.impls.find(subject, function.name):
            if found.trait is function.owner and found.item is not function:
                return _call_member(frame, found, subject, [], arguments, line)
    return frame.machine.call(frame, function, generics, arguments, line)


def _pick(frame: Frame, subject: Type, name: str, arguments: list[Value]) -> Associated | None:
    """Of several members of one name, the first that the arguments fit."""
    candidates = frame.machine.impls.find(subject, name, frame.summary.body.module)
    for found in candidates:
        if not isinstance(found.item, Function):
            continue
        parameters = frame.machine.body(found.item).parameters
        pairs = [(each.type, value.type) for each, value in zip(parameters, arguments, strict=False)]
        fits = all(not (wanted and given) or wanted.generic or wanted.head == given.head for wanted, given in pairs)
        if len(parameters) == len(arguments) and (fits or len(candidates) == 1 or found.impl.trait is None):
            return found
    return None


def _call_member(
    frame: Frame, found: Associated, subject: Type, given: list[Type | None], arguments: list[Value], line: int
) -> Value:
    assert isinstance(found.item, Function)
    generics = frame.machine.impls.generics_of(found, subject)
    generics.update(zip(frame.machine.body(found.item).generics, given, strict=False))
    return frame.machine.call(frame, found.item, generics, arguments, line)


def call_method(frame: Frame, node: ir.MethodCall, arguments: list[Value]) -> Value:
    machine, name, receiver = frame.machine, node.name, arguments[0]
    given = [frame.type(each) for each in node.type_arguments] if node.type_arguments else []
    if name == "set" and len(arguments) == 3:
        _note_set(frame, node, arguments[1])
    defined_here = name in machine.impls.method_names
    if (
        defined_here
        and type(receiver) is Either
        and len({each.type for each in receiver.parts() if _is_struct(each)}) > 1
    ):
        options = receiver.alternatives  # a trait object
        return frame.fork([(mask, partial(call_method, frame, node, [each, *arguments[1:]])) for each, mask in options])
    if defined_here and receiver.type and (found := _pick(frame, receiver.type, name, arguments)):
        return _call_member(frame, found, receiver.type, given, arguments, node.line)
    if _is_struct(receiver) and (listed := iterated(frame, receiver, node.line)) is not receiver:
        return call_method(frame, node, [listed, *arguments[1:]])
    result = (
        machine.host.method(frame, name, arguments, given, node.line)
        or option_method(frame, name, arguments, node.line)
        or collection_method(frame, name, arguments, node.line)
        or scalar_method(frame, name, arguments, node.line)
    )
    is_lost = receiver.taint & frame.universe.unseen or (defined_here and not _is_foreign(receiver))
    if result is None and (is_lost or machine.host.may_act(name, arguments)):
        return machine.unresolved(
            frame, f".{name}()", arguments, node.line, acts=name in machine.impls.methods_with_env, owner=receiver.type
        )
    machine.resolved.add((frame.summary.body, node.line, name))
    return result or _unknown_method(frame, arguments, node.line)


def _note_set(frame: Frame, node: ir.MethodCall, key: Value) -> None:
    """Values forget which constant they came from."""
    named = node.arguments[1]
    if isinstance(named, ir.Named) and isinstance(named.target, Constant):
        place = frame.summary.body.origin.path, node.line, key
        frame.universe.set_by_name.setdefault(place, set()).add(named.target.qualified)


def _is_struct(value: Value) -> bool:
    return value.type is not None and isinstance(value.type.head, Struct)


def _is_foreign(value: Value) -> bool:
    return value.type is not None and isinstance(value.type.head, str)


def _unknown_method(frame: Frame, arguments: list[Value], line: int) -> Value:
    """It computes something from its arguments, and may run the closures among them."""
    universe = frame.universe
    element = universe.part(arguments[0], "[]") if isinstance(arguments[0], Items) else universe.blur(arguments[:1])
    results = [
        frame.machine.maybe(
            frame,
            lambda each=each, count=count: apply(frame, each, [element] * count, line),
        )
        for each in arguments
        if (count := _parameter_count(frame, each)) is not None
    ]
    return universe.blur([*arguments, *results])


def _parameter_count(frame: Frame, value: Value) -> int | None:
    if isinstance(value, Callable) and isinstance(value.target, Function):
        return len(frame.machine.body(value.target).parameters)
    return len(value.code.parameters) if isinstance(value, Closure) else None
