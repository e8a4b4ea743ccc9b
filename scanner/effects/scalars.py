"""The methods of numbers and booleans, and conversions that keep a value what it is."""

from __future__ import annotations

from ..rust.items import Item
from ..rust.types import NUMBERS
from .frame import Frame
from .operators import operate, outcomes
from .values import Value, is_a

_SAME_VALUE = frozenset(
    (
        *("clone", "cloned", "copied", "to_owned", "borrow", "as_ref", "as_mut", "deref", "as_str", "as_deref"),
        *("into_val", "to_val", "as_val", "address"),
    )
)
_OPERATORS = {"add": "+", "sub": "-", "mul": "*", "div": "/", "neg": "neg", "min": "min", "max": "max"}
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">=", "not": "!"}
_CHECKED = ("checked_", "to_u", "to_i")


def scalar_method(frame: Frame, name: str, arguments: list[Value], line: int) -> Value | None:
    universe, receiver = frame.universe, arguments[0]
    if name in _SAME_VALUE:
        return receiver
    if name == "into":
        is_ours = receiver.type and isinstance(receiver.type.head, Item)
        if not is_ours and frame.machine.impls.conversions(receiver.type, None):
            return receiver  # until a declared type tells whether it is the project's conversion
        return frame.machine.convert(frame, receiver, None, line) if is_ours else universe.converted(receiver, None)
    if name in ("try_into", "try_into_val"):
        result = universe.converted(receiver, None) if name == "try_into" else receiver
        return universe.any_of([universe.tagged("Ok", result), universe.tagged("Err", universe.unknown)])
    if name in _COMPARISONS:
        return operate(frame, _COMPARISONS[name], arguments, line)
    if name in ("then", "then_some") and len(arguments) == 2:

        def content() -> Value:
            return frame.machine.apply(frame, arguments[1], [], line) if name == "then" else arguments[1]

        results = (lambda: universe.tagged("Some", content()), lambda: universe.none)
        return frame.fork(
            [(mask, run) for mask, run in zip(outcomes(receiver), results, strict=True) if mask is not None]
        )
    symbol = _OPERATORS.get(name.removeprefix("checked_").removeprefix("saturating_").removeprefix("wrapping_"))
    if symbol and len(arguments) == (1 if symbol == "neg" else 2):
        result = operate(frame, symbol, arguments, line)
    elif is_a(receiver, *NUMBERS) and not name.startswith(("is_", "cmp")):
        result = universe.derived(
            universe.blur(arguments).taint, receiver.type if name in ("abs", "pow", "clamp") else None
        )
    else:
        return None
    return universe.any_of([universe.tagged("Some", result), universe.none]) if name.startswith(_CHECKED) else result
