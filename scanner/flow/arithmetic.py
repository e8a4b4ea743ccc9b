"""Builds terms of numbers and of collections. Division, its order and its rounding are never rearranged."""

import operator
from collections.abc import Callable

from ..rust.items import Enum
from ..rust.types import NUMBERS, Type, fuller
from .digests import digest
from .normal import (
    OF_THE_LEFT_TYPE,
    as_number,
    choice,
    constant,
    equal,
    is_op,
    items,
    negate,
    op,
    sides_of,
    tuple_of,
    typed,
)
from .terms import (
    BOOL,
    FALSE,
    TRUE,
    U32,
    Choice,
    Const,
    Elided,
    Items,
    Op,
    Record,
    Tagged,
    Term,
    inputs,
    is_a,
    make,
    remembered,
)

MAX_DEPTH = 120  # of one calculation
MAX_PARTS = 1000  # of one struct, variant or list
_LARGEST = 1 << 512
_FIXED = (Const, Tagged)  # the terms that may stand for a known number
_WIDTHS = {"size": 32}  # Wasm is a 32-bit target


def _quotient(left: int, right: int) -> int:
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


_BINARY: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _quotient,
    "%": lambda left, right: left - right * _quotient(left, right),
    "&": int.__and__,
    "|": int.__or__,
    "^": int.__xor__,
    "<<": lambda left, right: left << min(right, 1024),
    ">>": int.__rshift__,
    "pow": lambda left, right: left ** min(abs(right), 1024),
    "min": min,
    "max": max,
}
_FOLDED: dict[str, Callable[..., int]] = {**_BINARY, "neg": int.__neg__, "abs": int.__abs__}


def number_of(term: Term) -> int | None:
    return term.value if type(term) is Const and type(term.value) is int else None


def range_of(kind: Type | None) -> tuple[int, int] | None:
    """The least and the greatest value of an integer type."""
    if kind is None or not isinstance(kind.head, str) or kind.head not in NUMBERS:
        return None
    bits = _WIDTHS.get(kind.head[1:]) or int(kind.head[1:])
    return (0, 2**bits - 1) if kind.head[0] in "uU" else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


def calculate(name: str, *operands: Term) -> Term:
    """On whole numbers of any size. Whether the result fits its type is for `fits`, or a `Compute` step."""
    kind = None
    for each in operands[:1] if name in OF_THE_LEFT_TYPE else operands:
        if each.type and type(each.type.head) is not Enum:  # a cast variant keeps its type
            kind = each.type
            break
    may_be_fixed = name in _FOLDED and type(operands[0]) in _FIXED and type(operands[-1]) in _FIXED
    if may_be_fixed and None not in (numbers := [number_of(as_number(each)) for each in operands]):
        try:
            if abs(result := _FOLDED[name](*numbers)) < _LARGEST:
                return cast(constant(result), kind) if name == "<<" and kind else constant(result, kind)
        except (ZeroDivisionError, ValueError):
            pass
    return bounded(make(Op, name, operands, kind))


def bounded(term: Term) -> Term:
    if term.depth <= MAX_DEPTH:
        return term
    return make(Elided, inputs(term), "" if term.is_vague else digest(term), term.type)


def small_enough(value: Term) -> Term:
    """Binding `(x, x)` to `x` over and over would double the work of all that takes it apart."""
    if _size(value) <= MAX_PARTS:
        return value
    return make(Elided, inputs(value), "" if value.is_vague else digest(value), value.type and Type(value.type.head))


@remembered
def _size(value: Term) -> int:
    return 1 + sum(map(_size, value.parts())) if type(value) in (Record, Tagged, Items) else 1


def fits(value: Term) -> Term:
    if (number := number_of(value)) is not None:
        limits = range_of(value.type)
        return constant(limits is None or limits[0] <= number <= limits[1])
    return op("fits", value, type=BOOL)


def quotients_in(product: Term) -> list[Op]:
    """The factors of a product that a division has already rounded."""
    if type(product) is not Op or product.operator not in ("*", "mul_div_floor", "mul_div_ceil"):
        return []
    factors = (
        each.operands[0] if type(each) is Op and is_op(each, "convert", "as") else each for each in product.operands[:2]
    )
    return [side for each in factors for side in sides_of(each) if type(side) is Op and side.operator == "/"]


def compare(symbol: str, left: Term, right: Term) -> Term:
    if symbol in ("==", "!="):
        return equal(left, right) if symbol == "==" else negate(equal(left, right))
    if symbol[0] == ">":
        symbol, left, right = symbol.replace(">", "<"), right, left
    small, large = number_of(as_number(left)), number_of(as_number(right))
    if small is not None and large is not None:
        return constant(small < large if symbol == "<" else small <= large)
    if left is right and not left.is_vague:
        return constant(symbol == "<=")
    return op(symbol, left, right, type=BOOL)


def cast(value: Term, wanted: Type | None) -> Term:
    """`value as T`."""
    if type(value) is Const and not isinstance(value.value, str) and (limits := range_of(wanted)):
        low, high = limits
        number = (value.value - low) % (high - low + 1) + low
        return constant(number, wanted, value.qualified if number == value.value else "")
    is_a_number = wanted is None or wanted.head in NUMBERS
    return op("as", value, type=wanted) if is_a_number and value.type != wanted else typed(value, wanted)


def convert(value: Term, wanted: Type | None) -> Term:
    """The same number or bytes in another type. Anything else stays itself, as keys and addresses must."""
    plain = (*NUMBERS, "Bytes", "BytesN", "[]")
    if type(value) is Const:
        return constant(value.value, wanted, value.qualified) if type(value.value) is int else value
    is_plain = is_a(value, *plain) and type(value) is not Tagged  # a cast variant still names its key
    if not (is_plain or (wanted and wanted.head in plain)):
        return value
    if wanted and value.type and wanted.head == value.type.head:
        return value
    return op("convert", value, type=wanted)


def length(listed: Term) -> Term:
    if type(listed) is Items:
        return constant(len(listed.elements), U32)
    return op("len", listed, type=U32)


def has_index(listed: Term, index: Term) -> Term:
    if type(listed) is Items and (not listed.elements or number_of(index) is not None):
        return constant(0 <= (number_of(index) or 0) < len(listed.elements))
    return op("has_index", listed, index, type=BOOL)


def element_type(listed: Term) -> Type | None:
    if is_a(listed, "Bytes", "BytesN"):
        return Type("u8")
    return listed.type and (Type("()", listed.type.arguments) if is_a(listed, "Map") else listed.type.argument(0))


def at(listed: Term, index: Term) -> Term:
    """The element at an index that is known to be there."""
    if type(listed) is Items and listed.elements:
        if (position := number_of(index)) is not None and 0 <= position < len(listed.elements):
            return listed.elements[position]
        if len(listed.elements) <= 32:
            found = listed.elements[-1]
            for position in reversed(range(len(listed.elements) - 1)):
                found = choice(equal(index, constant(position, U32)), listed.elements[position], found)
            return found
    if type(listed) is Op and listed.operator == "enumerate":
        return tuple_of([index, at(listed.operands[0], index)])
    if type(listed) is Op and listed.operator == "zip":
        return tuple_of([at(each, index) for each in listed.operands])
    if type(listed) is Op and listed.operator == "range":
        start = listed.operands[0]
        offset = convert(index, element_type(listed) or index.type)
        return offset if number_of(start) == 0 else calculate("+", offset, start)
    if type(listed) is Choice and all(type(each) is Items and each.elements for each in sides_of(listed)):
        return choice(listed.condition, at(listed.then, index), at(listed.otherwise, index))
    return op("at", listed, index, type=element_type(listed))


def added(name: str, listed: Term, *operands: Term) -> Term:
    """`push_back`, `push_front`, `set_at` or `insert_at`: the new element is the last operand."""
    element = typed(operands[-1], element_type(listed))
    if type(listed) is Items and name.startswith("push"):
        return items((*listed.elements, element) if name == "push_back" else (element, *listed.elements))
    return bounded(op(name, listed, *operands[:-1], element, type=fuller(listed.type, Type("Vec", (element.type,)))))


def put(table: Term, key: Term, value: Term) -> Term:
    return bounded(op("put", table, key, value, type=fuller(table.type, Type("Map", (key.type, value.type)))))


def has_key(table: Term, key: Term) -> Term:
    table = _last_change(table, key)
    if type(table) is Op and table.operator in ("put", "delete") and equal(table.operands[1], key) is TRUE:
        return constant(table.operator == "put")
    return FALSE if is_op(table, "empty_map") else op("has_key", table, key, type=BOOL)


def lookup(table: Term, key: Term) -> Term:
    kind, table = table.type and table.type.argument(1), _last_change(table, key)
    if type(table) is Op and table.operator == "put" and equal(table.operands[1], key) is TRUE:
        return table.operands[2]
    return op("lookup", table, key, type=kind)


def _last_change(table: Term, key: Term) -> Term:
    """Without the latest changes, as far as they are known to be to other rows."""
    while type(table) is Op and table.operator in ("put", "delete") and equal(table.operands[1], key) is FALSE:
        table = table.operands[0]
    return table
