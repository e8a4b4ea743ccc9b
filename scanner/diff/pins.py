"""What can be stored of a behaviour, and held against a later version without the old source."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from math import inf
from typing import Any

from ...base.data import grouped
from ..behaviour import Behaviour
from ..flow.terms import Carried, Round
from ..model.changes import Pin, Standing
from ..model.traces import Place
from ..soroban.graph.functions import body_hash
from .actions import Action
from .forms import hashed
from .logic import Formula, Junction, Prover, Within, every
from .side import Side
from .words import Words

_MOST_TESTS = 200  # of a stored condition; a longer one is known only by its digest


def fingerprint(behaviour: Behaviour) -> str:
    return fingerprint_of(Side(behaviour))


def fingerprint_of(side: Side) -> str:
    """Where part of it is not followed exactly, the text of all that it runs enters too."""
    actions = side.actions.all
    once = {each.id for each in actions if each.is_repeatable}
    calls = [each.id for each in actions if each.kind in ("moves", "calls", "unseen")]
    texts = sorted(map(body_hash, side.functions)) if side.actions.is_blurred else []
    return hashed(*sorted(once), *sorted(each.id for each in actions if not each.is_repeatable), *calls, *texts)


def pins(behaviour: Behaviour, kind: str, sites: Sequence[Place]) -> list[Pin]:
    """Those of the trace's step with this kind and these sites. `a && b` is two requirements."""
    side, prover = Side(behaviour), Prover()
    words, found = Words(side), dict[str, Pin]()
    for action in side.actions.all:
        if action.kind == kind and action.sites == tuple(sites):
            when = prover.holds(action.when.values())
            stored = _stored(when) if _size(when, _MOST_TESTS) <= _MOST_TESTS else None
            fails = action.kind == "requires" and not action.head
            told = action.kind, words.action(action), action.id, action.subject, "" if fails else action.body
            loops = sorted(_loops_in(action, set()))
            found[action.id] = Pin(*told, stored, loops, _course(side, loops))
    return list(found.values())


def standings(behaviour: Behaviour, pinned: Iterable[Pin], parameters: Sequence[str] | None = None) -> list[Standing]:
    """`parameters` are the names that it had when the pins were made."""
    side, prover = _side(behaviour, None if parameters is None else tuple(parameters)), Prover()
    actions = side.actions.all
    requirements = [each for each in actions if each.kind == "requires" and not each.head]

    def standing(pin: Pin) -> Standing:
        if same := [each for each in actions if each.id == pin.id]:
            return Standing("holds", same[0].sites)
        alike = [each for each in actions if each.subject == pin.subject]
        if pin.when is not None:
            when, doing = _formula(pin.when), [each for each in alike if each.body == pin.body]
            tested = _variables(when).union(*(prover.variables(form) for each in doing for form in each.when.values()))
            refusing = [each for each in requirements if _tests_any(prover, each, tested)]
            if (doing or not pin.body) and prover.never(
                when, *(prover.fails(each.when.values()) for each in (*doing, *refusing))
            ):
                return Standing("holds", next((each.sites for each in (*doing, *alike, *refusing)), ()))
            if not (alike or pin.body):
                alike = [each for each in refusing if each.own and prover.variables(each.own) <= tested]
        return Standing("changed", alike[0].sites, Words(side).action(alike[0])) if alike else Standing("gone")

    def with_its_loops(pin: Pin) -> Standing:
        found = standing(pin)
        is_diverted = found.state == "holds" and pin.loops and _course(side, pin.loops) != pin.course
        return Standing("changed", found.sites, pin.text) if is_diverted else found

    return [with_its_loops(each) for each in pinned]


@lru_cache(1)  # the invariants of one entry point come one after another
def _side(behaviour: Behaviour, parameters: tuple[str, ...] | None) -> Side:
    return Side(behaviour, names=parameters)


def _loops_in(action: Action, seen: set[str]) -> Iterator[str]:
    waiting = [*action.roles.values(), *action.when.values()]
    while waiting:
        if (form := waiting.pop()).digest not in seen:
            seen.add(form.digest)
            waiting += form.parts
            if isinstance(form.term, Carried | Round):
                yield form.digest


def _course(side: Side, loops: Sequence[str]) -> str:
    """A loop's variable is known by its first value alone. What it becomes, and what ends the loop, are actions."""
    courses = grouped(
        (each.roles["variable" if "variable" in each.roles else "round"].digest, each)
        for each in side.actions.all
        if each.kind == "loop"
    )
    waiting, seen, ids = list(loops), set[str](), set[str]()
    for digest in waiting:
        for action in courses.pop(digest, ()):
            ids.add(action.id)
            waiting += _loops_in(action, seen)
    return hashed(*sorted(ids)) if loops else ""


def _tests_any(prover: Prover, requirement: Action, variables: set[str]) -> bool:
    return any(prover.variables(each) & variables for each in requirement.when.values())


def _variables(formula: Formula) -> set[str]:
    return {formula.variable} if isinstance(formula, Within) else set[str]().union(*map(_variables, formula.parts))


def _size(formula: Formula, most: int) -> int:
    """It stops counting past `most`."""
    size = 1
    for part in () if isinstance(formula, Within) else formula.parts:
        if size <= most:
            size += _size(part, most - size)
    return size


def _stored(formula: Formula) -> list[Any]:
    """Bounds are text, since they may not fit 64 bits."""
    if isinstance(formula, Within):
        return ["within", formula.variable, str(formula.low), str(formula.high)]
    parts = list(map(_stored, formula.parts))
    return parts[0] if len(parts) == 1 else ["all" if formula.needs_all else "any", *parts]


def _formula(stored: Any) -> Formula:
    """What cannot be read may hold anywhere, so that nothing is proved by it."""
    match stored:
        case ["within", str(variable), str(low), str(high)]:
            return Within(variable, _bound(low, -inf), _bound(high, inf))
        case ["all" | "any" as word, *parts]:
            return Junction(word == "all", [_formula(each) for each in parts])
        case _:
            return every([])


def _bound(text: str, widest: float) -> float:
    try:
        return int(text)
    except ValueError:
        return widest
