"""What a function works out on the way to its steps. An edit shows there even where the steps have lost its detail."""

from collections.abc import Iterable, Iterator

from ..flow.steps import Call, Compute, Summary, inner_steps
from ..flow.terms import Const, Term
from .side import Side


def works_differently(old: Side, new: Side) -> bool:
    """Whether the function itself works out a value that the other version does not, there or in any helper."""
    own = [_digests(side, [side.behaviour.summary]) for side in (old, new)]
    unmatched = (own[0] - own[1], new), (own[1] - own[0], old)
    return any(values and not values <= _with_parts(other) for values, other in unmatched)


def has_other_constants(old: Side, new: Side) -> bool:
    was, now = _constants(old), _constants(new)
    return any(was[name] != now[name] for name in was.keys() & now.keys())


def _digests(side: Side, summaries: Iterable[Summary]) -> set[str]:
    return {side.actions.forms.of(term).digest for each in summaries for term in _workings(each)}


def _with_parts(side: Side) -> set[str]:
    return _digests(side, side.summaries) | side.actions.forms.digests()


def _constants(side: Side) -> dict[str, set[object]]:
    """The values by name. A generic constant has several."""
    found: dict[str, set[object]] = {}
    for term in {term for each in side.summaries for term in _workings(each)}:
        for part in (term, *term.parts()):
            if isinstance(part, Const) and part.qualified:
                found.setdefault(part.qualified, set()).add(part.value)
    return found


def _workings(summary: Summary) -> Iterator[Term]:
    yield from summary.names
    yield from summary.tested
    for step in (steps := list(summary.steps)):
        steps += inner_steps(step)
        yield from step.arguments if isinstance(step, Call) else [step.value] if isinstance(step, Compute) else ()
