"""Loops. The body is followed for one round, in which all that rounds change is a `Carried` term."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NoReturn

from ...rust import ir
from ...rust.items import Struct
from ...rust.types import NUMBERS, fuller
from ..arithmetic import at
from ..normal import field, negate, opaque, with_field
from ..state import EVERY_FAMILY, TIERS, Family, holds_one_key, with_rounds
from ..steps import Break, Continue, Loop, Step
from ..terms import UNIT, UNKNOWN, Carried, Const, Items, Left, Op, Record, Round, Term, is_a, make
from .frame import Diverged, Frame, Locals, OpenLoop, Path, decision_among, selected
from .runs import Place

_DEEPEST_FIELD = 3


def jump(frame: Frame, value: Term, line: int, *, depth: int = 0, continues: bool = False) -> NoReturn:
    """`break` or `continue`."""
    if depth < len(frame.loops):
        loop = frame.loops[-1 - depth]
        (loop.continued if continues else loop.broken).append(frame.here(value))
        frame.steps.append((Continue if continues else Break)(line, loop.round))
        frame.jumps += 1
    raise Diverged


def run_loop(
    frame: Frame,
    over: Term | None,
    each_round: Callable[[Term], object],
    line: int,
    *,
    at_the_end: Term = UNIT,
    assigned: Iterable[int] = (),
    key: object = None,
) -> Term:
    """What a round changes shows only by following it, so it is followed again until nothing new does."""
    if type(over) is Items and not over.elements:
        return at_the_end
    steps, before, jumps = frame.steps, frame.here(UNIT), frame.jumps
    loop = OpenLoop(make(Round, over, len(frame.loops), object()))
    budget, key = frame.machine.budget, (key, frame.summary.body, line, len(frame.locals))
    places, families = budget.changed_by_loop.get(key) or _first_guess(frame, assigned)
    budget.loops, budget.open_loops = budget.loops + 1, budget.open_loops + 1
    summary, runs = frame.summary, None if budget.is_sharing else budget.runs.copy()
    ran, tested, typed, edits = summary.ran.copy(), len(summary.tested), len(summary.typed), len(summary.edits)
    pending = [frame.exits, *(paths for each in frame.loops for paths in (each.broken, each.continued))]
    lengths = list(map(len, pending))
    while True:
        places = [place for place in places if before.locals[place[0]]]
        start, carried = _start_of_round(frame, before, loop.round, places, families)
        body = _follow(frame, loop, start, each_round)
        more_places, more_families = _changes(frame, start, loop.continued, places, families)
        if not more_places and not more_families:
            break
        places = [each for each in places if not any(_is_within(each, wider) for wider in more_places)] + more_places
        families = families + more_families
        for paths, length in zip(pending, lengths, strict=True):
            del paths[length:]
        del summary.tested[tested:], summary.typed[typed:], summary.edits[edits:]
        summary.ran, budget.runs = ran.copy(), Counter(runs)
    budget.open_loops -= 1
    budget.changed_by_loop = budget.changed_by_loop | {key: (places, families)} if budget.open_loops else {}
    _close(carried, places, loop.continued)
    frame.steps = steps
    steps.append(Loop(line, loop.round, carried, body))
    escaped = sum(map(len, pending)) - sum(lengths)
    frame.jumps = jumps + escaped
    ends = loop.broken
    if over is not None:
        not_left = *before.conditions, negate(make(Left, loop.round))
        ends.append(Path(at_the_end, not_left, start.locals, start.state | _calls_made(loop), before.known))
    unchanged = [(place, each) for place, each in zip(places, carried, strict=True) if each.next is each]
    for path in ends:
        path.locals = _restored(path.locals, unchanged)
    if EVERY_FAMILY in families:
        rewritten = dict.fromkeys(_written(start, loop.continued), start.state[EVERY_FAMILY])
        for path in (*ends, *(path for paths, length in zip(pending, lengths, strict=True) for path in paths[length:])):
            own = {family: version for family, version in path.state.items() if version is not start.state.get(family)}
            path.state = before.state | rewritten | own
    for family in _written(start, loop.continued):
        after_a_round = [path.state[family] for path in loop.continued if family in path.state]
        for path in ends:
            if (version := path.state.get(family)) and (noted := with_rounds(version, after_a_round)) is not version:
                path.state = path.state | {family: noted}
    return frame.join(ends, before, has_lost_some=escaped > 0)


def _first_guess(frame: Frame, assigned: Iterable[int]) -> tuple[list[Place], list[Family]]:
    """What rounds change. Whatever it misses costs following the body once more."""
    if not frame.machine.is_thrifty:
        values = ((slot, frame.locals[slot]) for slot in sorted(assigned))
        return [(slot, ()) for slot, value in values if value and _is_a_counter(value)], []
    lent = (each.pattern for each in frame.summary.body.parameters if each.mutable)
    slots = {*assigned, *(each.slot for each in lent if isinstance(each, ir.Bind) and each.slot is not None)}
    values = ((slot, frame.locals[slot]) for slot in sorted(slots))
    places = [(slot, names) for slot, value in values if value for names in _quantities(value, ())]
    written = {} if frame.machine.budget.is_sharing else frame.whole_state() or frame.state
    keyed = [each for each, version in written.items() if each[0] in TIERS and not holds_one_key(version)]
    return places, [EVERY_FAMILY, *keyed]


def _is_a_counter(value: Term) -> bool:
    return type(value) in (Const, Items, Op) or is_a(value, *NUMBERS)


def _quantities(value: Term, names: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """The numbers, flags and collections in a value."""
    head = value.type and value.type.head
    if isinstance(head, Struct) and len(names) < _DEEPEST_FIELD:
        for member in head.members:
            yield from _quantities(field(value, member.name), (*names, member.name))
    elif is_a(value, *NUMBERS, "bool", "Vec", "Map", "[]", "Option") or (not names and _is_a_counter(value)):
        yield names


def _restored(values: Locals, unchanged: list[tuple[Place, Carried]]) -> Locals:
    """What turned out not to change is again what it was."""
    values = values.copy()
    for (slot, names), carried in unchanged:
        if (whole := values[slot]) and _at_place(whole, names) is carried:
            values[slot] = _with_place(whole, names, carried.initial)
    return values


def _start_of_round(
    frame: Frame, before: Path, round: Round, places: list[Place], families: list[Family]
) -> tuple[Path, list[Carried]]:
    values, carried = before.locals.copy(), list[Carried]()
    for slot, names in places:
        whole = values[slot] or UNIT
        initial = _at_place(whole, names)
        carried.append(make(Carried, round, len(carried), initial, initial.type))
        carried[-1].name = ".".join([frame.summary.body.names.get(slot, ""), *names])
        values[slot] = _with_place(whole, names, carried[-1])
    rewritten = {each: opaque("earlier rounds", [round, frame.version(each, before.state)]) for each in families}
    if EVERY_FAMILY in families:
        enclosing = frame.version(EVERY_FAMILY, before.state).parts()
        rewritten = dict.fromkeys(families, opaque("earlier rounds", [round, *enclosing]))
    conditions = before.conditions if round.over is None else (*before.conditions, make(Left, round))
    return Path(UNIT, conditions, values, before.state | rewritten if families else before.state, before.known), carried


def _follow(frame: Frame, loop: OpenLoop, start: Path, each_round: Callable[[Term], object]) -> list[Step]:
    body: list[Step] = []
    frame.steps = body
    frame.locals, frame.state, frame.known = start.locals.copy(), start.state, start.known.copy()
    frame.conditions, loop.broken, loop.continued = start.conditions, [], []
    frame.loops.append(loop)
    try:
        each_round(UNIT if loop.round.over is None else at(loop.round.over, loop.round))
        loop.continued.append(frame.here(UNIT))
    except Diverged:
        pass
    frame.loops.pop()
    return body


def _changes(
    frame: Frame, start: Path, continued: list[Path], places: list[Place], families: list[Family]
) -> tuple[list[Place], list[Family]]:
    """What a round hands to the next, and was not known to."""
    found: dict[Place, None] = {}
    for path in continued:
        for slot, (old, new) in enumerate(zip(start.locals, path.locals, strict=False)):
            if old and new and old is not new:
                found |= dict.fromkeys((slot, names) for names in _differences(old, new, ()))
    fresh = [each for each in found if not any(_is_within(each, known) for known in places)]
    fresh = [each for each in fresh if not any(other != each and _is_within(each, other) for other in fresh)]
    written = [each for each in _written(start, continued) if each not in families]
    if EVERY_FAMILY in families:  # only a write from before the loop can have been seen in place of a round's
        afresh = start.state[EVERY_FAMILY], UNKNOWN
        written = [each for each in written if each[0] in TIERS and frame.version(each, start.state) not in afresh]
    return fresh, written


def _written(start: Path, continued: list[Path]) -> list[Family]:
    changed = (each for path in continued for each, now in path.state.items() if now is not start.state.get(each))
    return [each for each in dict.fromkeys(changed) if each[0] != "calls"]


def _differences(old: Term, new: Term, names: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Of a struct, only the fields that change, so that the others stay what they are."""
    if old is new:
        return
    has_fields = new.type and (isinstance(new.type.head, Struct) or new.type.head == "()")
    base, listed = (old.base, old.names) if type(old) is Record else (old, ())
    if type(new) is Record and has_fields and new.base is base and len(names) < _DEEPEST_FIELD:
        for name in dict.fromkeys((*listed, *new.names)):
            yield from _differences(field(old, name), field(new, name), (*names, name))
    else:
        yield names


def _is_within(place: Place, wider: Place) -> bool:
    return place[0] == wider[0] and place[1][: len(wider[1])] == wider[1]


def _at_place(whole: Term, names: tuple[str, ...]) -> Term:
    return _at_place(field(whole, names[0]), names[1:]) if names else whole


def _with_place(whole: Term, names: tuple[str, ...], value: Term) -> Term:
    return with_field(whole, names[0], _with_place(field(whole, names[0]), names[1:], value)) if names else value


def _close(carried: list[Carried], places: list[Place], continued: list[Path]) -> None:
    decision = decision_among(continued) if continued else None
    for each, (slot, names) in zip(carried, places, strict=True):
        values = [_at_place(path.locals[slot] or UNIT, names) for path in continued]
        each.next = each if decision is None else selected(decision, values)
        each.type = fuller(each.type, each.next and each.next.type)


def _calls_made(loop: OpenLoop) -> dict[Family, Term]:
    return {each: count for path in loop.continued for each, count in path.state.items() if each[0] == "calls"}
