"""What must come first before an entry point that anyone may call does anything: a vote, a queued change, a delay."""

from collections.abc import Iterator

from ..flow.assuming import assuming
from ..flow.facts import PRESENT, Guards
from ..flow.normal import is_op
from ..flow.sources import CLOCK, HASH, general, given_in, in_order, options, root, sources, stored_in
from ..flow.steps import Deploy, Invoke, Step, Upgrade, Write
from ..flow.terms import FALSE, Const, Field, Is, Op, Record, Slot, Tagged, Term, is_a
from .contract import Entry, per_entry

_MOST = 4
_MOST_SETTERS = 3


def preconditions(entry: Entry) -> list[str]:
    """Clauses that hold in every call that changes something. There may be further ones."""
    acts = [each.guards for each in entry.changes or entry.of(Invoke)]
    if not acts:
        return []
    common = in_order(set(acts[0].conditions).intersection(*(each.conditions for each in acts[1:])))
    states = [clause for each in common if (clause := _state(entry, each))]
    staged = [clause for slot, clause in _consumed(entry) if all(each.holds(slot, PRESENT) for each in acts)]
    times = [clause for each in common if (clause := _time(entry, each))]
    counts = [clause for each in common if (clause := _count(entry, each))]
    told = list(dict.fromkeys(clause for kind in (staged, states, times, counts) for clause in sorted(kind)))
    return told if len(told) <= _MOST else [*told[:_MOST], "further conditions hold"]


@per_entry
def orders_carried_out(entry: Entry) -> list[Slot]:
    """As in a timelock: it changes an entry that is filed under a hash of all that the caller passes, and does more."""
    filed = dict.fromkeys(each.step.slot for each in entry.writes if HASH in sources(each.step.slot.key))
    if not filed:
        return []
    deeds = [each.step for each in (*entry.changes, *entry.of(Invoke)) if getattr(each.step, "slot", None) not in filed]
    chosen = {each for step in deeds for term in _terms_of(step) for each in given_in(term)}
    return [slot for slot in filed if deeds and chosen <= given_in(slot.key)]


def needs_entry(guards: Guards, slot: Slot) -> bool:
    """Also where an absent entry reads as a default that is then refused."""
    tests = (each for each in guards.conditions if slot in stored_in(each))
    return guards.holds(slot, PRESENT) or any(assuming(each, {slot: None}) is FALSE for each in tests)


def _terms_of(step: Step) -> list[Term]:
    if isinstance(step, Write):
        return [step.slot.key, *filter(None, [step.value])]
    if isinstance(step, Invoke):
        return [step.address, *step.arguments]
    assert isinstance(step, Upgrade | Deploy)
    return [step.code]


def _consumed(entry: Entry) -> Iterator[tuple[Slot, str]]:
    """Entries that another call stages, and this one uses up."""
    for slot in dict.fromkeys(write.step.slot for write in entry.writes if write.step.value is None):
        if setters := _setters(entry, slot, None):
            yield slot, f"`{entry.contract.describe(slot)}` is set{setters}"


def _state(entry: Entry, condition: Term) -> str | None:
    """A stored status or flag has the value that another call gives it."""
    if isinstance(condition, Is) and not isinstance(condition.tag, str):
        subject, wanted = condition.value, condition.tag.name
    elif isinstance(condition, Op) and condition.operator == "==":
        subject, fixed = sorted(condition.operands, key=lambda each: _fixed(each) is not None)
        wanted = _fixed(fixed)
    else:
        subject, wanted = condition, "true" if is_a(condition, "bool") else None
    place = _place(subject) if wanted else None
    setters = place and _setters(entry, place, wanted)
    return f"`{entry.contract.describe(place)}` is `{wanted}`{setters}" if place and setters else None


def _time(entry: Entry, condition: Term) -> str | None:
    if not (isinstance(condition, Op) and is_op(condition, "<", "<=")):
        return None
    earlier, later = condition.operands
    counts_down = isinstance(later, Op) and later.operator == "-" and CLOCK in sources(later.operands[1])
    if CLOCK not in sources(later) or CLOCK in sources(earlier) or counts_down or not stored_in(condition):
        return None
    if (place := _place(earlier)) and not stored_in(later):
        return f"the time in `{entry.contract.describe(place)}` has come"
    keys = ", ".join(f"`{key.short}`" for key in entry.contract.keys_in(condition))
    return f"a time that depends on {keys} has come"


def _count(entry: Entry, condition: Term) -> str | None:
    """Something that other calls add to, such as votes or approvals, has reached a stored limit."""
    if not (isinstance(condition, Op) and is_op(condition, "<", "<=")):
        return None
    limit, amount = condition.operands
    is_a_length = isinstance(amount, Op) and amount.operator == "len"
    counted, least = _place(next(iter(amount.parts())) if is_a_length else amount), _place(limit)
    if not (counted and least and (setters := _setters(entry, counted, None))):
        return None
    name, relation = entry.contract.describe(counted), "is above" if condition.operator == "<" else "has reached"
    return f"{'the length of ' * is_a_length}`{name}`{setters} {relation} `{entry.contract.describe(least)}`"


def _place(term: Term) -> Term | None:
    """The entry, or the field of one, that it is. A default for an absent entry is passed over."""
    found = [each for each in options(general(term)) if sources(each)]
    place = found[0] if len(found) == 1 else None
    whole = place
    while isinstance(whole, Field):
        whole = whole.whole
    return place if isinstance(whole, Slot) else None


def _fixed(term: Term) -> str | None:
    if isinstance(term, Tagged) and not isinstance(term.tag, str):
        return term.tag.name
    if isinstance(term, Const):
        return str(term.value).lower() if isinstance(term.value, bool) else str(term.value)
    return None


def _setters(entry: Entry, place: Term, wanted: str | None) -> str:
    """Names the other entry points that may give `place` that value, or any new one. Empty if there are none."""
    slot = root(place)
    assert isinstance(slot, Slot)
    names = dict.fromkeys(
        f"`{other.name}`"
        for other, write in entry.contract.writers.get(entry.contract.key(slot), ())
        if other is not entry and not other.is_hook and write.step.value
        for value in _values_of(place, write.step.value, write.step.slot)
        if wanted is None or _fixed(value) in (None, wanted)
    )
    shown = [*names][:_MOST_SETTERS] + ["others"] * (len(names) > _MOST_SETTERS)
    return f" (by {' or '.join(shown)})" if names else ""


def _values_of(place: Term, written: Term, slot: Slot) -> list[Term]:
    """What a write puts in that part of its entry, other than what was there."""
    if not isinstance(place, Field):
        return [each for each in options(written) if each is not slot]
    found: list[Term] = []
    for whole in _values_of(place.whole, written, slot):
        if not isinstance(whole, Record):
            found += [] if root(whole) is slot else [whole]
        elif value := whole.fields.get(place.name):
            found += [each for each in options(value) if root(each) is not slot]
        elif whole.base and root(whole.base) is not slot:
            found.append(whole.base)
    return found
