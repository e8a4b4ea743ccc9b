"""Functions that only calculate a number. One run on unknown arguments can stand for all their calls."""

from ...rust import ir
from ...rust.types import NUMBERS, Type
from ..steps import (
    Branch,
    Break,
    Call,
    Compute,
    Continue,
    Fail,
    Ignore,
    Loop,
    Recur,
    Require,
    Return,
    Summary,
    steps_under,
)

LONG = 60  # steps, as a square root in 512 bits has
_NO_DATA = Type("Env"), Type("bool")
_ONLY_CALCULATE = (Compute, Require, Fail, Branch, Loop, Break, Continue, Return, Call, Recur, Ignore)


def gives_only_numbers(body: ir.Body) -> bool:
    is_generic = body.generics or any(each.type is None for each in body.parameters)
    return _is_a_number(body.returns) and not is_generic and not any(each.mutable for each in body.parameters)


def takes_only_numbers(body: ir.Body) -> bool:
    return all(each.type in _NO_DATA or _is_a_number(each.type) for each in body.parameters)


def _is_a_number(kind: Type | None) -> bool:
    if kind and kind.head in ("()", "[]"):
        return bool(kind.arguments) and all(map(_is_a_number, kind.arguments[: 1 if kind.head == "[]" else None]))
    return kind is not None and kind.head in NUMBERS


def length_of_calculation(summary: Summary) -> int:
    """In steps; 0 if it does more than calculate."""
    steps = steps_under(summary.steps)
    return len(steps) if summary.value is not None and all(isinstance(each, _ONLY_CALCULATE) for each in steps) else 0
