"""The calls that Rust makes where the source spells none: operators, iteration and `Drop`, for the project's types."""

from ..rust.items import Function
from ..rust.types import Associated, Type, substitute
from .frame import Frame
from .loosening import loosened
from .operators import operate
from .options import branch
from .values import Value

_TRAITS = {
    "+": "Add",
    "-": "Sub",
    "*": "Mul",
    "/": "Div",
    "%": "Rem",
    "neg": "Neg",
    "!": "Not",
    "&": "BitAnd",
    "|": "BitOr",
    "^": "BitXor",
    "<<": "Shl",
    ">>": "Shr",
}
_EQUALITY = dict.fromkeys(("==", "!="), ("PartialEq", "eq"))
_OPERATORS = {symbol: (trait, trait.lower()) for symbol, trait in _TRAITS.items()} | _EQUALITY
_ASSIGNMENTS = {symbol: (f"{trait}Assign", f"{trait.lower()}_assign") for symbol, trait in _TRAITS.items()}


def overloaded(frame: Frame, symbol: str, operands: list[Value], line: int, *, assigns: bool = False) -> Value | None:
    """The result of the project's own operator, if it has one for these operands. For `+=`, the new left side."""
    trait, method = (_ASSIGNMENTS if assigns else _OPERATORS).get(symbol, ("", ""))
    if not operands or (found := _implementation(frame, trait, method, operands)) is None:
        return None
    result = _call(frame, found, operands, line)
    return operands[0] if assigns else operate(frame, "!", [result], line) if symbol == "!=" else result


def iterated(frame: Frame, value: Value, line: int) -> Value:
    """An iterator of the project's, as a list of what it gives. Any other value stays itself."""
    if (step := _implementation(frame, "Iterator", "next", [value])) is None:
        return value
    universe, elements = frame.universe, list[Value]()

    def advance() -> Value:
        given = _call(frame, step, [loosened(universe, value)], line)
        return branch(frame, given, lambda element: elements.append(element) or element, lambda none: none)

    frame.machine.maybe(frame, advance)
    return universe.items([universe.any_of(elements)])


def into_iterator(frame: Frame, value: Value, line: int) -> Value:
    """What a `for` loop goes over."""
    found = _implementation(frame, "IntoIterator", "into_iter", [value])
    return iterated(frame, _call(frame, found, [value], line) if found else value, line)


def will_drop(frame: Frame, made: Value, line: int) -> None:
    """A call is atomic, so what a value does at its end can be told where it is made, with any state in between."""
    if found := _implementation(frame, "Drop", "drop", [made]):
        _call(frame, found, [loosened(frame.universe, made)], line)


def _implementation(frame: Frame, trait: str, method: str, arguments: list[Value]) -> Associated | None:
    machine, subject = frame.machine, arguments[0].type
    if subject is None or method not in machine.impls.method_names:
        return None
    for found in machine.impls.find(subject, method):
        if found.trait is None and found.is_of(trait) and isinstance(found.item, Function):
            generics = machine.impls.generics_of(found, subject)
            wanted = [substitute(each.type, generics, machine.impls) for each in machine.body(found.item).parameters]
            if all(map(_fits, wanted, arguments)):
                return found
    return None


def _fits(wanted: Type | None, given: Value) -> bool:
    """A value whose type is not known, such as a literal, is taken for none of the project's."""
    if wanted is None or given.type is None:
        return wanted is None or isinstance(wanted.head, str)
    return wanted.head == given.type.head


def _call(frame: Frame, found: Associated, arguments: list[Value], line: int) -> Value:
    assert isinstance(found.item, Function)
    assert arguments[0].type
    generics = frame.machine.impls.generics_of(found, arguments[0].type)
    return frame.machine.call(frame, found.item, generics, arguments, line)
