"""Finds what a name or a method call refers to, and calls it."""

from ...rust import ir
from ...rust.foreign import is_inherent
from ...rust.items import Constant, Enum, Foreign, Function, Item, Struct, Trait, Variant
from ...rust.types import NUMBERS, PARAMETER, Associated, Type, foreign_name, member_types
from ..arithmetic import range_of
from ..normal import constant, opaque, record, sides_of, tagged, unknown
from ..terms import NONE, UNIT, Choice, Opaque, Term, is_a, is_from_unseen_code, make
from .collections import collection_method
from .frame import Frame
from .functions import Closure, Uncalled
from .implicit import dereferenced, drop, iterated
from .iterators import accumulate
from .options import option_method
from .references import escaped
from .scalars import scalar_method

_TAGS = ("Some", "Ok", "Err")
_OF_ANY_TYPE = ("into", "try_into", "into_val", "try_into_val", "to_val", "as_ref", "to_xdr", "publish", "eq", "ne")
_SELF = Type(PARAMETER + "Self", (), True)


def value_of(frame: Frame, node: ir.Named | ir.Associated) -> Term:
    machine = frame.machine
    given = [frame.type(each) for each in node.type_arguments]
    if isinstance(node, ir.Named):
        if isinstance(node.target, Foreign):
            return _foreign(frame, node.target.path, given)
        return _item(frame, node.target, {}, given)
    subject = frame.type(node.subject)
    if subject is None:
        return make(Uncalled, ("", node.name), ())
    head = subject.head
    if not node.name:
        return record(subject, {}) if isinstance(head, Struct) and not head.members else make(Uncalled, subject, ())
    if isinstance(head, Enum) and (variant := next((each for each in head.variants if each.name == node.name), None)):
        return _item(frame, variant, {}, [])
    if isinstance(head, Trait) and (declared := next((each for each in head.items if each.name == node.name), None)):
        return make(Uncalled, declared, (("Self", frame.generics.get("Self")),))
    found = machine.impls.find(subject, node.name, frame.summary.body.module)
    if node.trait:
        found = [each for each in found if each.is_of(node.trait)]
    elif (running := frame.summary.function) and isinstance(running.owner, Trait):  # a default knows only its trait
        found = [each for each in found if each.trait is running.owner and node.subject == _SELF] or found
    if len(found) == 1:
        return _member(frame, found[0], subject, given)
    # Only its arguments can pick the member, or a derive or the SDK supplies it.
    return _limit(subject, node.name) or make(Uncalled, subject, ((node.name, None),))


def _foreign(frame: Frame, path: tuple[str, ...], given: list[Type | None]) -> Term:
    if path[-1] == "None":
        return NONE
    if path[1:] and (limit := _limit(Type(path[-2]), path[-1])):
        return limit
    is_primitive = bool(path[1:]) and (path[-2] in NUMBERS or path[-2] in ("bool", "str", "char"))
    if path[1:] and (path[-2][:1].isupper() or is_primitive) and not is_inherent(path[-2], path[-1]):
        # An extension trait may add to a foreign type. `u32::from` is seldom the project's, so its argument picks it.
        found = frame.machine.impls.find(subject := Type(foreign_name(Foreign(path[:-1]))), path[-1])
        found = [each for each in found if each.trait or not is_primitive]
        if found and found[0].impl.type.path[0] not in found[0].impl.generics:
            return _member(frame, found[0], subject, given)
    if path[-1].isupper():
        return make(Opaque, path[-1], (), "pure", None)
    return make(Uncalled, path, tuple(("", each) for each in given))


def _limit(kind: Type, name: str) -> Term | None:
    limits = range_of(kind) if name in ("MIN", "MAX") else None
    return constant(limits[name == "MAX"], kind, f"{kind}_{name}".upper()) if limits else None


def _member(frame: Frame, found: Associated, subject: Type, given: list[Type | None]) -> Term:
    return _item(frame, found.item, frame.machine.impls.generics_of(found, subject), given)


def _item(frame: Frame, item: Item, generics: dict[str, Type | None], given: list[Type | None]) -> Term:
    if isinstance(item, Constant):
        return frame.machine.constant(item, generics)
    if isinstance(item, Variant) and not item.members:
        return tagged(item)
    if isinstance(item, Function) and given:
        generics.update(zip(frame.machine.body(item).generics, given, strict=False))
    return make(Uncalled, item, tuple(generics.items()))


def apply(frame: Frame, callee: Term, arguments: list[Term], line: int, propagates: bool = False) -> Term:
    machine = frame.machine
    if not isinstance(callee, Uncalled):
        if isinstance(callee, Closure):
            return machine.call_closure(frame, callee, arguments, line)
        if isinstance(callee, Choice):
            return frame.for_each_case(callee, lambda each: apply(frame, each, arguments.copy(), line), line)
        return machine.unresolved(frame, "a function value", arguments, line)
    target, generics = callee.target, dict(callee.generics)
    if isinstance(target, Function):
        if isinstance(target.owner, Trait) and target.takes_self and arguments and arguments[0].type:
            generics["Self"] = arguments[0].type
        if (subject := generics.get("Self")) and (found := _overriding(frame, target, subject)):
            return _call_member(frame, found, subject, [], arguments, line, propagates)
        return machine.call(frame, target, generics, arguments, line, propagates)
    if isinstance(target, Variant):
        pairs = zip(arguments, member_types(target).values(), strict=False)
        return tagged(target, *(frame.typed(each, None if kind and kind.generic else kind) for each, kind in pairs))
    if isinstance(target, Type):
        if not generics:
            return machine.build(frame, target, {str(at): each for at, each in enumerate(arguments)}, None)
        name = next(iter(generics))
        if found := _pick(frame, target, name, arguments):
            return _call_member(frame, found, target, [], arguments, line, propagates)
        return machine.host.associated(frame, target, name, arguments, line)
    if not isinstance(target, tuple):
        return machine.unresolved(frame, target.name, arguments, line)
    if target[-1] in _TAGS and len(arguments) == 1:
        return tagged(target[-1], *arguments)
    if machine.has_drops and target[-1] == "drop" and target[-2:-1] in ((), ("mem",)) and len(arguments) == 1:
        drop(frame, arguments[0], line)
        arguments[0] = UNIT  # so that the end of its block does not drop it again
        return UNIT
    return machine.host.function(frame, target, arguments, line)


def _overriding(frame: Frame, function: Function, subject: Type) -> Associated | None:
    """`Trait::method(..)` runs the impl of the type that it is called for."""
    found = frame.machine.impls.find(subject, function.name) if isinstance(function.owner, Trait) else ()
    return next((each for each in found if each.trait is function.owner and each.item is not function), None)


def _pick(frame: Frame, subject: Type, name: str, arguments: list[Term]) -> Associated | None:
    """Of several members of one name, the first that the arguments fit."""
    candidates = frame.machine.impls.find(subject, name, frame.summary.body.module)
    for found in candidates:
        if not isinstance(found.item, Function):
            continue
        parameters = frame.machine.body(found.item).parameters
        is_the_only_one = len(candidates) == 1 or found.impl.trait is None
        if len(parameters) == len(arguments) and (is_the_only_one or all(map(_may_take, parameters, arguments))):
            return found
    return None


def _may_take(parameter: ir.Parameter, value: Term) -> bool:
    wanted, given = parameter.type, value.type
    return not (wanted and given) or wanted.generic or wanted.head == given.head


def _call_member(
    frame: Frame,
    found: Associated,
    subject: Type,
    given: list[Type | None],
    arguments: list[Term],
    line: int,
    propagates: bool,
) -> Term:
    assert isinstance(found.item, Function)
    generics = frame.machine.impls.generics_of(found, subject)
    if given:
        generics.update(zip(frame.machine.body(found.item).generics, given, strict=False))
    return frame.machine.call(frame, found.item, generics, arguments, line, propagates)


def call_method(frame: Frame, node: ir.MethodCall, arguments: list[Term]) -> Term:
    machine, name, receiver, line = frame.machine, node.name, arguments[0], node.line
    given = [frame.type(each) for each in node.type_arguments] if node.type_arguments else []
    defined_here = name in machine.impls.method_names and not is_inherent(receiver.type and receiver.type.head, name)
    if defined_here and _is_a_trait_object(receiver):
        return frame.for_each_case(receiver, lambda each: call_method(frame, node, [each, *arguments[1:]]), line)
    if defined_here and receiver.type and (found := _pick(frame, receiver.type, name, arguments)):
        return _call_member(frame, found, receiver.type, given, arguments, line, node.use is not None)
    if _is_struct(receiver):
        if (listed := iterated(frame, receiver, line)) is not receiver:
            return call_method(frame, node, [listed, *arguments[1:]])
        inner = receiver if name in _OF_ANY_TYPE else dereferenced(frame, receiver, line)
        if inner is not receiver and inner.type != receiver.type:
            result = call_method(frame, node, passed := [inner, *arguments[1:]])
            arguments[:] = receiver if passed[0] is inner else escaped(receiver), *passed[1:]
            return result
    result = (
        machine.host.method(frame, name, arguments, given, line)
        or option_method(frame, name, arguments, line)
        or collection_method(frame, name, arguments, line)
        or scalar_method(frame, name, arguments, line)
    )
    if result is None:
        is_lost = is_from_unseen_code(receiver) or (defined_here and not _is_foreign(receiver))
        if is_lost or machine.host.may_act(name, arguments):
            acts = name in machine.impls.methods_with_env
            return machine.unresolved(frame, f".{name}()", arguments, line, acts=acts, owner=receiver.type)
    frame.summary.resolved.add((line, name))
    return result or _unknown_method(frame, name, arguments, line)


def _is_a_trait_object(value: Term) -> bool:
    return (
        type(value) is Choice
        and len({each.type and each.type.head for each in sides_of(value) if _is_struct(each)}) > 1
    )


def _is_struct(value: Term) -> bool:
    return value.type is not None and isinstance(value.type.head, Struct)


def _is_foreign(value: Term) -> bool:
    return value.type is not None and isinstance(value.type.head, str)


def _unknown_method(frame: Frame, name: str, arguments: list[Term], line: int) -> Term:
    """It computes something from its arguments, and may run the closures among them any number of times."""
    receiver = arguments[0]
    over = receiver if is_a(receiver, "Vec", "[]") else opaque("", [receiver], Type("Vec"), "unknown")
    results: list[Term] = []
    for function in arguments:
        if (count := _parameter_count(frame, function)) is not None:

            def run(so_far: Term, element: Term, function: Term = function, count: int = count) -> Term:
                return opaque(name, [so_far, apply(frame, function, [element] * count, line)], None, "unknown")

            results.append(accumulate(frame, over, unknown(None), run, line))
    data = [each for each in arguments if not isinstance(each, Closure | Uncalled)]
    return opaque(name, [*data, *results], None, "unknown" if results else "pure")


def _parameter_count(frame: Frame, value: Term) -> int | None:
    if isinstance(value, Uncalled) and isinstance(value.target, Function):
        return len(frame.machine.body(value.target).parameters)
    return len(value.code.parameters) if isinstance(value, Closure) else None
