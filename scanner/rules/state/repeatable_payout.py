"""A payout rests on a stored entitlement, and changes nothing that it rests on."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.facts import PROVED
from ...flow.sources import CLOCK, caller_controls, is_from_state, sources, stored_in
from ...flow.steps import Invoke, Read, Step, Unseen, Verify
from ...flow.terms import THIS, Reply, Term
from ...model import Rule
from ...soroban.contract import Entry
from ..queries.copies import lost_edits
from ..queries.faults import Fault, Sibling
from ..queries.outsiders import is_administered
from ..queries.parties import is_paid
from ..queries.places import EXISTS, ROW, Part, Place, parts_in, places_in, tested_places
from ..queries.stranger import Stranger
from ..queries.updates import Update, updates, updates_of

RULE = Rule(
    "repeatable-payout",
    "state",
    "warn",
    "A payout can be repeated",
    "Tokens leave, or a stored amount is credited, on the strength of a record or a signature. The call changes "
    "nothing that it requires, or sets a mark that it never tests, so the next call passes as well.",
    "Remove or lower the record, or set a mark and refuse when it is set.",
)
EXAMPLE = """
  pub fn draw(env: Env, winner: Address) {
      winner.require_auth();
      let prize: i128 = env.storage().persistent().get(&Key::Prize(winner.clone())).unwrap();
+     env.storage().persistent().remove(&Key::Prize(winner.clone()));
      let coin: Address = env.storage().instance().get(&Key::Coin).unwrap();
      token::Client::new(&env, &coin).transfer(&env.current_contract_address(), &winner, &prize);
  }
"""
_OF_A_FEED = "lastprice", "x_last_price", "decimals"  # SEP-40


def check(stranger: Stranger) -> Iterator[Fault]:
    entry = stranger.entry
    if entry.of(Unseen) or not all(_keeps_no_account(call.step) for call in entry.of(Invoke)):
        return  # other code may keep the account
    for payout, amount, deed in _payouts(entry):
        replies = (each for each in sources(amount) if isinstance(each, Reply))
        if is_paid(entry, payout) or any(each.method not in _OF_A_FEED for each in replies):
            continue
        grounds = _grounds(entry, payout, amount)
        if grounds is None or lost_edits(entry) or _uses_something_up(entry, amount):
            continue
        if (by_an_administrator := is_administered(stranger.gates, entry, payout)) and caller_controls(amount):
            continue
        message = f"{deed} on the strength of {grounds}, and changes nothing that it requires, so it can be repeated"
        calls = (entry, ""), (entry, "again, with the same arguments")
        steps = [(payout, "this happens each time"), *((each, "this is not used up") for each in _reads(entry, amount))]
        is_marked = any(each.names and each.constant for each in updates(entry))  # so it was meant to happen once
        severity = "info" if by_an_administrator and not is_marked else None
        yield Fault(RULE, entry, message, "", steps, calls, _sibling(entry, amount), True, severity, if_open=True)


def _keeps_no_account(call: Invoke) -> bool:
    return bool(call.token or call.movement) or call.method in _OF_A_FEED


def _payouts(entry: Entry) -> Iterator[tuple[Effect[Step], Term, str]]:
    for call, _ in entry.movements:
        if (moved := call.exact.movement) and moved.recipient not in (None, THIS) and moved.sender in (None, THIS):
            yield call, moved.amount, "pays out"
    for update in () if entry.movements else updates(entry):
        for sign, amount in update.shifts:
            if sign > 0 and is_from_state(amount) and not caller_controls(amount):
                yield update.write, amount, f"adds to `{update.place}`"


def _is_a_record(part: Part) -> bool:
    return bool(sources(part.load.slot.key)) or ROW in part.path


def _grounds(entry: Entry, payout: Effect[Step], amount: Term) -> str | None:
    """What entitles to it. The funds of a contract with a single record simply run out."""
    parts = parts_in([amount])
    records = list(filter(_is_a_record, parts))
    if not records and isinstance(payout.step, Invoke):
        records = list(parts if CLOCK in sources(amount) else filter(_is_a_record, parts_in(payout.guards.conditions)))
    if names := sorted({each.place(entry.contract).key.short for each in records}):
        return " and ".join(f"`{each}`" for each in names)
    is_proved = PROVED in payout.guards and (entry.of(Verify) or caller_controls(amount))
    return "a proof" if is_proved and isinstance(payout.step, Invoke) else None


def _uses_something_up(entry: Entry, amount: Term) -> bool:
    signed = [each for proof in entry.of(Verify) for each in proof.exact.arguments]
    decisive = places_in(entry.contract, [amount, *signed])
    for update in updates(entry):
        is_taken = any(sign < 0 for sign, _ in update.shifts)
        if (update.names and is_taken) or any(_changes(update, each) for each in decisive):
            return True
        if (update.names or not is_taken) and any(_changes(update, each) for each in tested_places(entry)):
            return True  # a shared fund that it lowers only runs dry
    return False


def _changes(update: Update, place: Place) -> bool:
    if place.path[-1:] != (EXISTS,) or update.value is None:
        return update.place.overlaps(place)
    is_there = Place(place.key, place.path[:-1])  # a write creates it, unless it starts from what was there
    return update.place.overlaps(is_there) and not update.shifts and update.write.step.slot not in _copied(update)


def _copied(update: Update) -> frozenset[Term]:
    value = update.write.exact.value
    return frozenset(stored_in(value) if value and not update.rows else ())


def _reads(entry: Entry, amount: Term) -> list[Effect[Read]]:
    return [each for each in entry.reads if each.step.slot in stored_in(amount)][:1]


def _sibling(entry: Entry, amount: Term) -> Sibling | None:
    for key in entry.contract.keys_in(amount):
        for other, write in entry.contract.writers.get(key, ()):
            is_used_up = write.lowers or any(each.value is None for each in updates_of(other, write))
            if other is not entry and other.movements and is_used_up:
                return Sibling(other, f"uses `{key.short}` up", write)
    return None
