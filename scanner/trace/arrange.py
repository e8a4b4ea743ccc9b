"""Gives a trace its final shape: which helpers stay as groups, the steps' numbers, and the names of its terms."""

from dataclasses import replace
from itertools import groupby
from string import ascii_lowercase

from ..model.traces import SCREEN, TraceStep, all_steps
from .glossary import Glossary

JUMPS = ("leaves", "breaks", "skips")
_FEW = 2  # a helper with no more steps than these is never worth a line of its own
_MOST_OF_IT = 0.6


def arranged(steps: list[TraceStep], glossary: Glossary) -> list[TraceStep]:
    total = _size(steps)
    steps = _inlined(steps, all_of_them=total <= SCREEN)
    while main := next((each for each in steps if _may_inline(each) and _size([each]) > _MOST_OF_IT * total), None):
        at = steps.index(main)
        steps[at : at + 1] = main.steps
    if not shown(steps):  # upkeep is all that it does
        for step in all_steps(steps):
            step.is_plumbing = False
    _number(steps, "")
    for _, level in groupby(sorted(all_steps(steps), key=_prominence), _prominence):
        for step in level:
            _spell(step, glossary)
        glossary.define_those_met()
    return steps


def shown(steps: list[TraceStep]) -> list[TraceStep]:
    return [step for step in steps if not step.is_plumbing]


def _size(steps: list[TraceStep]) -> int:
    """Without other contracts' steps, which fold under their call."""
    return sum((step.verb != "runs") + (0 if step.is_other_contract else _size(step.steps)) for step in shown(steps))


def _inlined(steps: list[TraceStep], *, all_of_them: bool) -> list[TraceStep]:
    flat: list[TraceStep] = []
    for step in steps:
        is_short = _size(step.steps) <= SCREEN if step.is_other_contract else all_of_them
        step.steps = _inlined(step.steps, all_of_them=is_short)
        flat += step.steps if _may_inline(step) and (all_of_them or len(shown(step.steps)) <= _FEW) else [step]
    return flat


def _may_inline(step: TraceStep) -> bool:
    """Not a helper that is left midway: its group shows where the trace goes on."""
    return step.verb == "runs" and bool(step.steps) and not _is_left(step.steps)


def _is_left(steps: list[TraceStep]) -> bool:
    return any(each.verb == "leaves" or (each.kind in ("if", "loop") and _is_left(each.steps)) for each in steps)


def _number(steps: list[TraceStep], outer: str, *, in_plumbing: bool = False) -> None:
    """Shown steps count 1, 2, 3 whether or not plumbing is folded."""
    count = folded = 0
    for step in steps:
        if step.is_plumbing and not in_plumbing:
            folded += 1
        else:
            count, folded = count + 1, 0
        step.number = f"{outer}{count}{_letters(folded)}"
        _number(step.steps, f"{step.number}.", in_plumbing=step.is_plumbing)


def _letters(count: int) -> str:
    return _letters((count - 1) // 26) + ascii_lowercase[(count - 1) % 26] if count else ""


def _prominence(step: TraceStep) -> tuple[bool, int]:
    return step.is_plumbing, step.number.count(".")


def _spell(step: TraceStep, glossary: Glossary) -> None:
    spelt = glossary.spell(step.text)
    step.text, step.terms, step.condition = spelt.text, spelt.terms, glossary.spell(step.condition).text
    if step.raises:
        step.raises = replace(step.raises, when=glossary.spell(step.raises.when).text)
