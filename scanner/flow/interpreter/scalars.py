"""Operators, the methods of numbers and booleans, and conversions that keep a value what it is."""

from ...rust.items import Item
from ...rust.types import NUMBERS, Type
from ..arithmetic import calculate, compare, convert, fits, number_of
from ..normal import all_of, any_of, choice, constant, equal, negate, op, opaque, retyped, tagged, typed, unknown
from ..steps import Compute
from ..terms import BOOL, FALSE, NONE, TRUE, UNIT, UNKNOWN, Const, Term, is_a
from .frame import Frame

_SAME_VALUE = frozenset(
    (
        *("clone", "cloned", "copied", "to_owned", "borrow", "as_ref", "as_mut", "deref", "as_str", "as_deref"),
        *("into_val", "to_val", "as_val", "address"),
    )
)
_RELATIONS = ("==", "!=", "<", "<=", ">", ">=")
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">=", "not": "!"}
_SIGNS = {"is_negative": "<", "is_positive": ">"}
_BINARY = {"add": "+", "sub": "-", "mul": "*", "div": "/", "rem": "%", "shl": "<<", "shr": ">>"} | {
    name: name for name in ("min", "max", "pow", "rem_euclid", "div_euclid", "div_ceil", "abs_diff")
}
_UNARY = ("neg", "abs", "isqrt", "signum")
_NEVER_TRAP = ("min", "max", "&", "|", "^", "~", "abs_diff", "signum")
_FIXED_POINT = ("fixed_mul_floor", "fixed_mul_ceil", "fixed_div_floor", "fixed_div_ceil")


def operate(frame: Frame, symbol: str, operands: list[Term], line: int) -> Term:
    if symbol.startswith(".."):
        return _range(symbol, operands)
    first = operands[0]
    if symbol == "!":
        return calculate("~", first) if is_a(first, *NUMBERS) or number_of(first) is not None else negate(first)
    if symbol in _RELATIONS:
        return compare(symbol, *_alike(operands)) if len(operands) == 2 else UNKNOWN
    if symbol in ("&", "|", "^") and any(is_a(each, "bool") for each in operands):
        return negate(equal(*operands)) if symbol == "^" else (all_of if symbol == "&" else any_of)(operands)
    return _computed(frame, symbol, operands, line, is_checked=symbol in ("/", "%"))


def _range(symbol: str, limits: list[Term]) -> Term:
    kind = Type("Vec", (next((each.type for each in limits if each.type), None),))
    if len(limits) != 2:
        return opaque("range", limits, kind, "unknown")
    return op("range", limits[0], calculate("+", limits[1], constant(1)) if symbol == "..=" else limits[1], type=kind)


def _alike(operands: list[Term]) -> list[Term]:
    """A literal has the type of the other side."""
    if Const in map(type, operands):
        for first in operands:
            if kind := first.type:
                return [typed(each, kind) if type(each) is Const else each for each in operands]
    return operands


def _computed(frame: Frame, symbol: str, operands: list[Term], line: int, *, is_checked: bool) -> Term:
    result = calculate(symbol, *(operands if symbol in ("pow", "<<", ">>") else _alike(operands)))
    is_a_fixed_shift = symbol in ("<<", ">>") and number_of(operands[1]) is not None  # rustc checks its count
    if symbol not in _NEVER_TRAP and not is_a_fixed_shift and (number_of(result) is None or fits(result) is FALSE):
        frame.steps.append(Compute(line, result, is_checked, not (is_checked or frame.machine.checks_overflow)))
    return result


def _if_it_fits(value: Term, tag: str = "Some", condition: Term = TRUE) -> Term:
    failure = NONE if tag == "Some" else tagged("Err", UNKNOWN)
    return choice(all_of([condition, fits(value)]), tagged(tag, value), failure)


def tried_conversion(value: Term, wanted: Type | None) -> Term:
    """`try_from`, `try_into` and their kin for a `Val`."""
    if is_a(value, *NUMBERS) and (wanted is None or wanted.head in NUMBERS):
        converted = convert(value, wanted)
        if wanted is None and type(converted) is Const:
            converted = op("convert", value)
        return tagged("Ok", value) if converted is value else _if_it_fits(converted, "Ok")
    return choice(op("decodes", value, type=BOOL), tagged("Ok", decoded(value, wanted)), tagged("Err", UNKNOWN))


def decoded(value: Term, wanted: Type | None) -> Term:
    is_a_new_type = wanted and wanted.head != "Val" and (value.type is None or is_a(value, "Val"))
    return retyped(value, wanted) if is_a_new_type else value


def scalar_method(frame: Frame, name: str, arguments: list[Term], line: int) -> Term | None:
    receiver = arguments[0]
    if name in _SAME_VALUE:
        return receiver
    if name == "clone_from" and len(arguments) == 2:
        arguments[0] = arguments[1]
        return UNIT
    if name == "into":
        is_ours = receiver.type and isinstance(receiver.type.head, Item)
        if not is_ours and frame.machine.impls.conversions(receiver.type, None):
            return receiver  # until a declared type tells whether it is the project's conversion
        return frame.machine.convert(frame, receiver, None, line) if is_ours else convert(receiver, None)
    if name in ("try_into", "try_into_val"):
        return tried_conversion(receiver, None if name == "try_into" else Type("Val"))
    if name in _COMPARISONS:
        return operate(frame, _COMPARISONS[name], arguments, line)
    if name in _SIGNS:
        return operate(frame, _SIGNS[name], [receiver, constant(0)], line)
    if name == "then_some" and len(arguments) == 2:
        return choice(receiver, tagged("Some", arguments[1]), NONE)
    if name == "then" and len(arguments) == 2:
        made = arguments[1]
        return frame.fork(
            receiver, lambda: tagged("Some", frame.machine.apply(frame, made, [], line)), lambda: NONE, line
        )
    return _number_method(frame, name, arguments, line)


def _number_method(frame: Frame, name: str, arguments: list[Term], line: int) -> Term | None:
    receiver = arguments[0]
    manner, _, plain = (
        name.partition("_") if name.startswith(("checked_", "saturating_", "wrapping_")) else ("", "", name)
    )
    symbol = plain if plain in _UNARY and len(arguments) == 1 else _BINARY.get(plain) if len(arguments) == 2 else None
    if symbol and not manner:
        return _computed(frame, symbol, arguments, line, is_checked=is_a(receiver, "U256", "I256"))
    if symbol and (manner == "checked" or symbol not in ("<<", ">>")):
        result = calculate(symbol, *(arguments if symbol in ("pow", "<<", ">>") else _alike(arguments)))
        if manner == "checked":
            return _if_it_fits(result)
        return (
            result
            if fits(result) is TRUE
            else op("wrap" if manner == "wrapping" else "saturate", result, type=result.type)
        )
    if name in _FIXED_POINT and len(arguments) in (3, 4):
        return _fixed_point(frame, name, arguments, line)
    if name == "clamp" and len(arguments) == 3:
        frame.require(compare("<=", arguments[1], arguments[2]), line)
        return calculate("min", calculate("max", receiver, arguments[1]), arguments[2])
    if not is_a(receiver, *NUMBERS) or name.startswith(("is_", "cmp")):
        return None
    if name == "unsigned_abs":
        return op("abs", receiver, type=Type(f"u{str(receiver.type)[1:]}"))
    if name.removeprefix("to_") in NUMBERS:
        return _if_it_fits(convert(receiver, Type(name.removeprefix("to_"))))
    if manner == "checked":
        return choice(unknown(BOOL), tagged("Some", opaque(name, arguments, receiver.type)), NONE)
    return opaque(name, arguments)


def _fixed_point(frame: Frame, name: str, arguments: list[Term], line: int) -> Term:
    """Of soroban-fixed-point-math. With an `Env` it calculates in 256 bits and traps; without, it gives an option."""
    x, y, denominator = _alike([arguments[0], *arguments[-2:]])
    factor, divisor = (y, denominator) if "mul" in name else (denominator, y)
    result = calculate(f"mul_div_{name.rpartition('_')[2]}", x, factor, divisor)
    if len(arguments) == 4:
        frame.steps.append(Compute(line, result, True))
        return result
    return _if_it_fits(result, "Some", TRUE if is_a(result, "u64", "i64") else fits(calculate("*", x, factor)))
