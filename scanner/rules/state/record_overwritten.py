"""A new record is stored under a key that may be taken."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.sources import CLOCK, general, is_given, leaves, sources, sources_of
from ...flow.steps import Invoke, Write
from ...flow.terms import THIS, Const, Op, Param, Slot, Term
from ...model import Rule
from ...soroban.contract import Entry
from ..queries.faults import Fault, Sibling
from ..queries.outsiders import is_administered
from ..queries.parties import consents, is_address
from ..queries.places import ROW, Place, looks_at
from ..queries.stranger import Stranger
from ..queries.updates import is_old, updates
from ..queries.values import creates

RULE = Rule(
    "record-overwritten",
    "state",
    "warn",
    "A new record can replace an existing one",
    "The key is an id that the caller picks, a count that nothing raises, or the time, which is the same for all calls "
    "in one ledger. Nothing checks that it is free, so someone else's record, or that of an earlier payment, is lost.",
    "Refuse a key that is taken, or take ids from a stored counter.",
)
REPLACES = ("open-config", "open-switch")
EXAMPLE = """
  #[contracttype]
  pub enum Key { Ticket(u32) }
  #[contracttype]
  pub struct Ticket { pub guest: Address, pub coat: Symbol }
  pub fn check_in(env: Env, guest: Address, number: u32, coat: Symbol) {
      guest.require_auth();
+     assert!(!env.storage().persistent().has(&Key::Ticket(number)));
      env.storage().persistent().set(&Key::Ticket(number), &Ticket { guest, coat });
  }
"""


def check(stranger: Stranger) -> Iterator[Fault]:
    entry = stranger.entry
    for write in entry.writes:
        for key, record in _new_records(entry, write):
            names = [each for each in leaves(key) if sources(each)]
            is_timed = CLOCK in sources_of(names)
            if not names or not all(_can_recur(entry, each) for each in sources_of(names)):
                continue
            if _is_vetted(entry, write, names) or (is_administered(stranger.gates, entry, write) and not is_timed):
                continue
            if loss := _loss(stranger, write, names, record):
                name = entry.key(write).short
                chosen = " and ".join(f"`{stranger.describe(each)}`" for each in names)
                under, again = ("the time", "in the same ledger") if is_timed else (chosen, f"with the same {chosen}")
                if stuck := " and ".join(f"`{key.short}`" for each in names for key in entry.contract.keys_in(each)):
                    under, again = f"an id from {stuck}, which nothing raises,", "and it gets the same id"
                message = f"stores `{name}` under {under} and never checks that it is free, so a second call {loss}"
                steps, calls = [(write, "whatever was here is replaced")], [(entry, ""), (entry, f"again, {again}")]
                sibling = _creator(stranger, write)  # then this may be an update, which lacks a gate
                yield Fault(RULE, entry, message, name, steps, calls, sibling, in_entry=True, if_open=bool(sibling))


def _can_recur(entry: Entry, source: Term) -> bool:
    """A later call can have the same: it is an argument, the time, or a count that stands still."""
    contract = entry.contract
    if not (isinstance(source, Slot) and contract.is_seen_whole and not contract.is_a(source, "Address")):
        return isinstance(source, Param) or source is CLOCK
    values = (write.step.value for _, write in contract.writers.get(contract.key(source), ()))
    return not sources(source.key) and all(isinstance(each, Const) for each in values)


def _creator(stranger: Stranger, write: Effect[Write]) -> Sibling | None:
    careful = (each for each in stranger.siblings(write) if each[1].step.value and creates(*each))
    return next((Sibling(other, "takes a key that is free", each) for other, each in careful), None)


def _new_records(entry: Entry, write: Effect[Write]) -> Iterator[tuple[Term, Term]]:
    """In general form, each key with a value that owes nothing to what was there, which is not looked at either."""
    slot, value, key = write.step.slot, write.exact.value, entry.key(write)
    if isinstance(value, Op) and value.operator == "put" and is_old(value.operands[0], write.exact.slot, ()):
        _, row, content = value.operands
        if slot not in sources(content) and not looks_at(entry, Place(key, (ROW,))):
            yield general(row), general(content)
    elif value and slot not in sources(value) and not any(each.step.slot is slot for each in entry.reads):
        yield slot.key, general(value)


def _is_vetted(entry: Entry, write: Effect[Write], names: list[Term]) -> bool:
    """The id is looked up under another key, or shown to a contract that has a say."""
    ids = {each for each in names if not is_address(each)} or set(names)
    looked_up = (slot for each in ids for slot in entry.looked_up(each))
    if any(entry.examines(slot) or entry.looks_for(slot) for slot in looked_up):
        return True
    tests = (each for each in entry.found.tests if isinstance(each, Op) and each.operator in ("has_key", "contains"))
    shown = [each for call in entry.of(Invoke) if not call.step.movement for each in call.step.arguments]
    return any(each in ids for each in (*shown, *(general(test.operands[1]) for test in tests)))


def _loss(stranger: Stranger, write: Effect[Write], names: list[Term], record: Term) -> str | None:
    entry, content = stranger.entry, leaves(record)
    if any(moved.recipient is THIS and moved.amount in content for _, moved in entry.movements):
        accounts = (each for each in updates(entry) if each.shifts and any(map(is_address, each.names)))
        if not any(accounts):  # else the payment is booked there, and this is only a receipt
            return "wipes out the record of the first payment"
    if any(map(is_address, names)) or not stranger.can_reach(write):
        return None
    owners = [each for each in content if is_address(each) and is_given(each) and consents(entry, write, each)]
    return "replaces someone else's record" if owners else None
