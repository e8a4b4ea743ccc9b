"""A role that a call grants before it looks its own signer up."""

from typing import NamedTuple

from ...flow.effects import Effect
from ...flow.normal import equal, negate
from ...flow.queries import before, holds_on_success
from ...flow.sources import is_given, leaves, sources
from ...flow.steps import Sign, Write
from ...flow.terms import FALSE, Slot
from ...soroban.contract import Entry, per_entry


class Grant(NamedTuple):
    write: Effect[Write]
    sign: Effect[Sign]
    listing: Slot  # the signer's, which the write may have made


@per_entry
def early_grants(entry: Entry) -> list[Grant]:
    marks = [each for each in entry.writes if each.step.value not in (None, FALSE) and _is_a_mark(each)]
    signs = [each for each in entry.of(Sign) if is_given(each.step.signer)] if marks else []
    listings = [(sign, slot) for sign in signs for slot in entry.looked_up(sign.step.signer)]
    return [Grant(write, *each) for write in marks for each in listings if _may_make(entry, write, each[1])]


def _is_a_mark(write: Effect[Write]) -> bool:
    """A flag or a rank, and no amount or record."""
    value = write.step.value
    return value is not None and len(leaves(value)) < 2 and (not sources(value) or is_given(value))


def _may_make(entry: Entry, write: Effect[Write], listing: Slot) -> bool:
    reads = [each for each in entry.reads if each.step.slot is listing]
    if entry.contract.key(listing) != entry.key(write) or not all(before(write, each) for each in reads):
        return False
    same = equal(reads[0].exact.slot.key, write.exact.slot.key)
    return same is not FALSE and not holds_on_success(write, negate(same))
