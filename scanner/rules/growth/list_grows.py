"""Strangers can add to one stored list or map without end."""

from collections.abc import Iterator
from itertools import takewhile

from ...flow.effects import Effect
from ...flow.facts import PRESENT
from ...flow.normal import is_op
from ...flow.sources import general, is_calculated, leaves, options, sources
from ...flow.steps import Write
from ...flow.terms import Carried, Const, Op, Term
from ...model import Rule
from ..queries.books import payouts
from ..queries.faults import Fault
from ..queries.limits import is_capped, is_one_of_many
from ..queries.parties import consents, is_paid, owners
from ..queries.places import ROW, Place
from ..queries.stranger import Stranger
from ..queries.updates import APPENDING, Update, is_old, updates_of

RULE = Rule(
    "list-grows",
    "growth",
    "warn",
    "Strangers can grow one stored list without bound",
    "A list or a map is one ledger entry of at most 64 KiB. Whoever fills it makes every later addition fail, and "
    "every call that loads it dearer. A list under the signer's own address is not reported. One that belongs to a "
    "single record is a note, unless a payout has to load it or it is under someone else's address.",
    "Give each element a key of its own, or refuse past a fixed length.",
)
EXAMPLE = """
  pub fn sign(env: Env, guest: Address) {
      guest.require_auth();
      let mut guests: Vec<Address> = env.storage().persistent().get(&Key::Guests).unwrap_or(vec![&env]);
+     assert!(guests.len() < 100);
      guests.push_back(guest);
      env.storage().persistent().set(&Key::Guests, &guests);
  }
"""


def check(stranger: Stranger) -> Iterator[Fault]:
    entry = stranger.entry
    for write in stranger.writes:
        slot, value = write.step.slot, write.exact.value
        if value is None or slot not in sources(value):
            continue
        names = [each for each in leaves(slot.key) if not isinstance(each, Const)]
        if slot.tier != "instance" and any(consents(entry, write, each) or is_calculated(each) for each in names):
            continue  # the caller's own list, or one page of a list
        changes = updates_of(entry, write)
        grown = next((each for each in changes if _adds(stranger, each)), None)
        if grown and all(each.value for each in changes) and not is_capped(stranger, write):
            is_anothers = bool(owners(entry, slot)) and len(names) == 1 and not is_paid(entry, write)
            is_alone = not names and all(len(options(each)) == 1 for each in slot.key.parts())
            is_shared = is_alone or slot.tier == "instance" or is_anothers or _blocks_a_payout(stranger, grown.place)
            name = str(Place(grown.place.key, tuple(takewhile(ROW.__ne__, grown.place.path))))
            message = f"lets anyone add to `{name}`, which is one ledger entry, with no limit"
            steps, calls = [(write, "the longer list is stored")], [(entry, "many times, until the entry is full")]
            fault = Fault(RULE, entry, message, name, steps, calls, if_open=True, of_key=True)
            yield fault._replace(severity=None if is_shared and _is_ever_started(stranger, write) else "info")


def _is_ever_started(stranger: Stranger, write: Effect[Write]) -> bool:
    """If every write needs the entry to be there already, only earlier code can have made it."""
    writes = stranger.contract.writers[stranger.entry.key(write)]
    return not (
        stranger.contract.is_seen_whole and all(each.guards.holds(each.step.slot, PRESENT) for _, each in writes)
    )


def _adds(stranger: Stranger, update: Update) -> bool:
    value, write = update.value, update.write
    if isinstance(value, Op) and value.operator in APPENDING and _extends(value, update):
        wanted = {write.step.slot, *sources(value.operands[-1])}
        searches = (each for each in stranger.entry.found.tests if is_op(each, "contains", "=="))
        is_a_set = any(wanted <= sources(each) and all(map(sources, each.parts())) for each in searches)
        return not is_a_set or is_one_of_many(stranger, write, general(value.operands[-1]))
    if value is None or any(sign < 0 for sign, _ in update.shifts):
        return False
    return any(is_one_of_many(stranger, write, leaf) for row in update.rows for leaf in leaves(general(row)))


def _extends(listed: Term, update: Update) -> bool:
    """It is the whole stored list and more, and not one that is built anew or cut down."""
    while isinstance(listed, Carried) or is_op(listed, *APPENDING):
        listed = listed.initial if isinstance(listed, Carried) else next(iter(listed.parts()))
    return is_old(listed, update.write.exact.slot, update.place.path)


def _blocks_a_payout(stranger: Stranger, listed: Place) -> bool:
    """Another entry point loads it to pay. A history of payouts grows only as they are made."""
    if payouts(stranger.entry):
        return False
    readers = (entry for entry, _ in stranger.contract.readers[listed.key] if entry is not stranger.entry)
    return any(map(payouts, readers))
