"""A long calculation, such as a square root in 512 bits, is followed once for all its calls."""

from ...rust import ir
from ...rust.types import NUMBERS, Type
from ..steps import Branch, Break, Call, Compute, Continue, Fail, Ignore, Loop, Require, Return, Summary, walk
from ..terms import BOOL, ENV

LONG = 60  # steps
_ONLY_CALCULATE = (Compute, Require, Fail, Branch, Loop, Break, Continue, Return, Call, Ignore)


def is_numeric(body: ir.Body) -> bool:
    """It takes numbers and gives numbers."""
    takes = (each.type if not each.mutable else None for each in body.parameters)
    others = [each for each in takes if each not in (ENV.type, BOOL)]
    return all(map(_is_a_number, [body.returns, *others]))


def _is_a_number(kind: Type | None) -> bool:
    if kind and kind.head == "()":
        return bool(kind.arguments) and all(map(_is_a_number, kind.arguments))
    return kind is not None and kind.head in NUMBERS


def is_a_long_calculation(summary: Summary) -> bool:
    steps = [step for step, _ in walk(summary)]
    return summary.value is not None and len(steps) > LONG and all(isinstance(each, _ONLY_CALCULATE) for each in steps)
