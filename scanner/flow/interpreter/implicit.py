"""The calls that Rust makes unasked: operators, iteration, `Deref` and `Drop`, for the project's types."""

from ...rust import ir
from ...rust.items import Function, Struct
from ...rust.types import Associated, Type, member_types, substitute
from ..arithmetic import added
from ..normal import choice, default, field, is_variant, items, negate, opaque, payload, record, tuple_of, unknown
from ..terms import BOOL, Record, Tagged, Term
from .frame import Frame
from .iterators import accumulate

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
_COMPARISONS = {symbol: "eq" if symbol in _EQUALITY else "partial_cmp" for symbol in ("==", "!=", "<", "<=", ">", ">=")}
_ASSIGNMENTS = {symbol: (f"{trait}Assign", f"{trait.lower()}_assign") for symbol, trait in _TRAITS.items()}


def overloaded(frame: Frame, symbol: str, operands: list[Term], line: int, *, assigns: bool = False) -> Term | None:
    """The result of the project's own operator, if it has one for these operands. For `+=`, the new left side."""
    trait, method = (_ASSIGNMENTS if assigns else _OPERATORS).get(symbol, ("", ""))
    if not operands or (found := _implementation(frame, trait, method, operands)) is None:
        return opaque(symbol, operands, BOOL) if _compares_its_own_way(frame, symbol, operands) else None
    result = _call(frame, found, operands, line)
    return operands[0] if assigns else negate(result) if symbol == "!=" else result


def _compares_its_own_way(frame: Frame, symbol: str, operands: list[Term]) -> bool:
    """The comparison reaches a hand-written `eq` or `partial_cmp`, in an operand or in something that it holds."""
    method, impls = _COMPARISONS.get(symbol, ""), frame.machine.impls
    if method not in impls.method_names or not (kind := operands[0].type):
        return False
    inner = kind.items()
    for item in inner:
        members = member_types(item).values() if isinstance(item, Struct) else ()
        inner += [each for member in members if member for each in member.items() if each not in inner]
    return any(found.trait is None and found.impl.trait for each in inner for found in impls.find(Type(each), method))


def cloned(frame: Frame, value: Term, line: int) -> Term:
    found = _implementation(frame, "Clone", "clone", [value])
    return _call(frame, found, [value], line) if found else value


def dereferenced(frame: Frame, value: Term, line: int) -> Term:
    """What the project's `Deref` leads to. A value without one stays itself."""
    found = _implementation(frame, "Deref", "deref", [value])
    return _call(frame, found, [value], line) if found else value


def coerced(frame: Frame, value: Term, wanted: Type | None, line: int) -> Term:
    """A struct where another type is declared got there through its `Deref`."""
    if "deref" not in frame.machine.impls.method_names or not (value.type and wanted) or value.type.head == wanted.head:
        return value
    inner = dereferenced(frame, value, line)
    return inner if inner.type and inner.type.head == wanted.head else value


def plain_operands(frame: Frame, symbol: str, operands: list[Term], line: int) -> list[Term]:
    """The IR has no `*`, but a struct that lacks the operator can only be an operand through one."""
    is_derived = symbol in _COMPARISONS and len({each.type for each in operands}) == 1
    return operands if is_derived else [dereferenced(frame, each, line) for each in operands]


def lacks_field(value: Term, name: str) -> bool:
    return value.type is not None and isinstance(value.type.head, Struct) and name not in member_types(value.type.head)


def iterated(frame: Frame, value: Term, line: int) -> Term:
    """An iterator of the project's, as a list of what it gives in any number of rounds. Another value stays itself."""
    if (step := _implementation(frame, "Iterator", "next", [value])) is None:
        return value

    def advance(so_far: Term, _: Term) -> Term:
        cursor, found = [field(so_far, "0")], field(so_far, "1")
        given = _call(frame, step, cursor, line)
        grown = added("push_back", found, payload(given, "Some"))
        return tuple_of([cursor[0], choice(is_variant(given, "Some"), grown, found)])

    return field(accumulate(frame, unknown(Type("Vec")), tuple_of([value, items([])]), advance, line), "1")


def into_iterator(frame: Frame, value: Term, line: int) -> Term:
    """What a `for` loop goes over."""
    found = _implementation(frame, "IntoIterator", "into_iter", [value])
    return iterated(frame, _call(frame, found, [value], line) if found else value, line)


def default_of(frame: Frame, kind: Type | None, line: int, depth: int = 0) -> Term:
    """By the project's impl, or as `#[derive(Default)]` would have it."""
    for found in frame.machine.impls.find(kind, "default") if kind else ():
        if kind and found.is_of("Default") and isinstance(found.item, Function):
            return frame.machine.call(frame, found.item, frame.machine.impls.generics_of(found, kind), [], line)
    if kind is None or not isinstance(kind.head, Struct) or kind.head.generics or depth > 8:
        return default(kind)
    return record(
        kind, {name: default_of(frame, each, line, depth + 1) for name, each in member_types(kind.head).items()}
    )


def will_drop(frame: Frame, pattern: ir.Pattern, value: Term) -> None:
    if isinstance(pattern, ir.Bind) and pattern.slot is not None:
        frame.to_drop.append(pattern.slot)
    elif isinstance(pattern, ir.Bind):
        drop(frame, value, frame.summary.body.origin.line)


def drop_locals(frame: Frame, slots: list[int], kept: Term, line: int) -> None:
    """Those that end here, the last first, unless they move into `kept`."""
    moved = _owned(kept) if slots else []
    for slot in reversed(slots):
        if (value := frame.locals[slot]) and value not in moved:
            drop(frame, value, line)


def drop(frame: Frame, value: Term, line: int) -> None:
    for each in _owned(value):
        if found := _implementation(frame, "Drop", "drop", [each]):
            _call(frame, found, [each], line)


def _owned(value: Term, depth: int = 0) -> list[Term]:
    parts = value.parts() if isinstance(value, Record | Tagged) and depth < 4 else ()
    return [value, *(each for part in parts for each in _owned(part, depth + 1))]


def _implementation(frame: Frame, trait: str, method: str, arguments: list[Term]) -> Associated | None:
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


def _fits(wanted: Type | None, given: Term) -> bool:
    """A value whose type is not known, such as a literal, is taken for none of the project's."""
    if wanted is None or given.type is None:
        return wanted is None or isinstance(wanted.head, str)
    return wanted.head == given.type.head


def _call(frame: Frame, found: Associated, arguments: list[Term], line: int) -> Term:
    assert isinstance(found.item, Function)
    assert arguments[0].type
    generics = frame.machine.impls.generics_of(found, arguments[0].type)
    return frame.machine.call(frame, found.item, generics, arguments, line)
