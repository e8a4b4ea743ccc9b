"""Copies of an entry that a call holds: those that go out of date, and those that it changes in vain."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ....base.data import grouped
from ...flow.digests import digest
from ...flow.effects import Effect
from ...flow.gathering import gathering
from ...flow.normal import is_op
from ...flow.queries import before
from ...flow.sources import CLOCK, caller_controls, sources, stored_in
from ...flow.state import Family, family_of
from ...flow.steps import Edit, Invoke, Read, Unseen, Verify, Write
from ...flow.terms import Elided, Load, Op, Slot, Term, inputs
from ...soroban.contract import Entry, per_entry
from ...soroban.keys import Key
from .amounts import chosen_in
from .places import Part, Place, inside, loads_in, part_of, terms_under
from .updates import Update, go_together, is_of, updaters, updates


class Overtaken(NamedTuple):
    """`second` stores what it made of `read`, though `first` wrote under the same kind of key in between."""

    read: Effect[Read]
    first: Effect[Write]
    second: Effect[Write]


@per_entry
def overtaken(entry: Entry) -> list[Overtaken]:
    families: dict[Family, list[Effect[Write]]] = {}
    for write in entry.writes:
        families.setdefault(family_of(write.exact.slot), []).append(write)
    return [each for writes in families.values() if writes[1:] for each in _among(entry, writes)]


def _among(entry: Entry, writes: list[Effect[Write]]) -> Iterator[Overtaken]:
    for second in writes[1:]:
        slot, value, reads = second.exact.slot, second.exact.value, _first_reads(entry)
        copies = [each for each in loads_in(value) if is_of(each, slot)] if value else []
        found = [reads.get((each.slot, each.version)) for each in copies if not each.is_vague]
        if not found or len(found) < len(copies) or None in found:
            continue
        read = max(filter(None, found), key=lambda each: each.position)
        between = (each for each in writes if before(read, each) and before(each, second))
        yield from (Overtaken(read, first, second) for first in between if go_together(first, second))


@per_entry
def _first_reads(entry: Entry) -> dict[tuple[Slot, Term], Effect[Read]]:
    """For each version of each slot, the read that first found it."""
    loads = ((each, read) for read in reversed(entry.reads) for each in inputs(read.exact.value))
    return {(each.slot, each.version): read for each, read in loads if isinstance(each, Load)}


@per_entry
def lost_edits(entry: Entry) -> list[tuple[Effect[Edit], Part]]:
    """The changes to copies that an action, as opposed to a getter, never stores."""
    if not (entry.changes or entry.signers) or entry.of(Unseen):
        return []
    edits = [(edit, part) for edit in entry.found.edits if (part := part_of(edit.exact.old))]
    return [(edit, part) for edit, part in edits if _is_lost(entry, edit.exact, part) and not _catches_up(edit, edits)]


def is_edited_in_vain(entry: Entry, place: Place) -> bool:
    return any(part.place(entry.contract).overlaps(place) for _, part in lost_edits(entry))


def _is_lost(entry: Entry, edit: Edit, part: Part) -> bool:
    new, place = edit.new, part.place(entry.contract)
    stored = [each.value for each in _updates_by_key(entry).get(place.key, ()) if each.place.overlaps(place)]
    if new in stored or (stored and not (is_op(new, "+", "-") and caller_controls(new))):
        return False
    is_a_sum = not edit.is_a_field and is_op(new, "+", "-")
    if is_a_sum and (stored or not any(each.shifts for _, each in updaters(entry.contract, place))):
        return False  # a calculation that starts from a stored number
    if any(each is None or each.is_vague for each in stored) or any(map(_lost_track_in, filter(None, stored))):
        return False  # we cannot tell what went into it
    return not sources(new) - {CLOCK} or digest(new) not in _passed_on(entry)


@per_entry
def _updates_by_key(entry: Entry) -> dict[Key, list[Update]]:
    return grouped((each.place.key, each) for each in updates(entry))


@gathering
def _lost_track_in(term: Term) -> tuple[Iterable[bool], Iterable[Term]]:
    return ([True], ()) if type(term) is Elided or term.is_vague else ((), inside(term))


def _catches_up(edit: Effect[Edit], edits: list[tuple[Effect[Edit], Part]]) -> bool:
    """The copy is brought up to date by the clock, which the next call can do as well."""
    load = next(part.load for each, part in edits if each is edit)
    together = [each.exact.new for each, part in edits if part.load.slot is load.slot]
    is_timed = any(CLOCK in sources(new) and stored_in(new) for new in together)
    return is_timed and CLOCK in sources(edit.exact.new) and not chosen_in(edit.exact.new)


@per_entry
def _passed_on(entry: Entry) -> set[str]:
    values: list[Term | None] = [write.exact.value for write in entry.writes]
    values += [each for call in entry.all(Invoke) for each in call.exact.arguments]
    values += [each for check in entry.all(Verify) for each in check.exact.arguments]  # a message is built to be signed
    keys = terms_under([write.exact.slot.key for write in entry.writes])
    values += [
        each.operands[0] for each in keys if isinstance(each, Op) and each.operator == "at"
    ]  # a list to work off
    return set(map(digest, terms_under(values if entry.changes else [*values, entry.found.result])))
