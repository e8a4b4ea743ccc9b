"""A holding changes, and what accrues on it is not settled first."""

from collections.abc import Iterable, Iterator

from ....base.data import grouped
from ...flow.arithmetic import number_of
from ...flow.gathering import gathering
from ...flow.queries import before
from ...flow.sources import CLOCK, caller_controls, sources
from ...flow.terms import Op, Term
from ...model import Rule
from ...soroban.contract import Contract, Entry, per_entry
from ..queries.amounts import chosen_in
from ..queries.copies import is_edited_in_vain
from ..queries.faults import Fault, Sibling
from ..queries.parties import is_address, is_called
from ..queries.places import Part, Place, inside, parts_in, places_in, places_of_parts
from ..queries.updates import Update, updaters, updates

RULE = Rule(
    "bookkeeping-skipped",
    "state",
    "warn",
    "A holding changes without the bookkeeping that goes with it elsewhere",
    "Other entry points that change a holding, or the total of all, first update what accrues on it, such as rewards "
    "or an index. This one does not, so the new amount counts as if it had been there all along.",
    "Settle that entry in the same way before the holding changes.",
)
EXAMPLE = """
  fn settle(env: &Env, who: &Address) {
      let (store, now) = (env.storage().persistent(), env.ledger().timestamp());
      let held: u64 = store.get(&Key::Points(who.clone())).unwrap_or(0);
      let since: u64 = store.get(&Key::Since(who.clone())).unwrap_or(0);
      let earned: u64 = store.get(&Key::Earned(who.clone())).unwrap_or(0);
      store.set(&Key::Earned(who.clone()), &(earned + held * (now - since)));
      store.set(&Key::Since(who.clone()), &now);
  }
  fn add(env: &Env, who: &Address, points: u64) {
      env.storage().instance().get::<_, Address>(&Key::Admin).unwrap().require_auth();
      let held: u64 = env.storage().persistent().get(&Key::Points(who.clone())).unwrap_or(0);
      env.storage().persistent().set(&Key::Points(who.clone()), &(held + points));
  }
  pub fn grant(env: Env, who: Address, points: u64) {
      Self::settle(&env, &who);
      Self::add(&env, &who, points);
  }
  pub fn welcome(env: Env, who: Address) {
+     Self::settle(&env, &who);
      Self::add(&env, &who, 100);
  }
"""
_PRODUCTS = ("*", "mul_div_floor", "mul_div_ceil")


def check(contract: Contract) -> Iterator[Fault]:
    entries = [each for each in contract.entries if not each.is_hook]
    duties: dict[tuple[Place, Place], dict[Entry, Update]] = {}
    for entry in entries:
        for holding, settled in (*_settlements(entry), *_accruals(entry)):
            duties.setdefault((holding.place, settled.place), {}).setdefault(entry, settled)
    for (held, kept), dutiful in duties.items():
        lapses = {entry: each for entry in entries for each in _shifted(entry) if _skips(entry, each, held, kept)}
        sibling = next((each for each in dutiful if each not in lapses), None)
        if sibling is None or len(lapses) > len(dutiful) or not _is_a_holding(contract, held):
            continue
        for entry, holding in lapses.items():
            who = " and ".join(f"`{contract.describe(each)}`" for each in holding.names)
            message = (
                f"changes `{held}`{who and ' of '}{who} and leaves `{kept}`, which is worked out from it, as it was"
            )
            steps = [(holding.write, f"`{held}` changes, with no update of `{kept}`")]
            calls = (entry, ""), (sibling, f"and `{kept}` counts the new `{held}` for the time before")
            contrast = Sibling(sibling, "updates both", dutiful[sibling].write)
            yield Fault(RULE, entry, message, str(held), steps, calls, contrast, in_entry=True)


@per_entry
def _shifted(entry: Entry) -> list[Update]:
    return [each for each in updates(entry) if any(number_of(amount) != 0 for _, amount in each.shifts)]


@per_entry
def _holdings(entry: Entry) -> list[Update]:
    return [each for each in _shifted(entry) if any(map(is_address, each.names))]


def _accruals(entry: Entry) -> Iterator[tuple[Update, Update]]:
    """Each total that shifts, with an index that has first grown with the time and that total."""
    shared = [each for each in _shifted(entry) if not each.names]
    for index in shared:
        rates = [amount for _, amount in index.shifts if CLOCK in sources(amount) and not caller_controls(amount)]
        inputs = places_in(entry.contract, rates) - {index.place}
        totals = (each for each in shared if each.place in inputs and before(index.write, each.write))
        yield from ((each, index) for each in totals if any(caller_controls(amount) for _, amount in each.shifts))


def _settlements(entry: Entry) -> Iterator[tuple[Update, Update]]:
    """Each holding that shifts, with an update for the same party that multiplies it by a rate."""
    by_parties = grouped((_parties(each), each) for each in _holdings(entry))
    for update in (each for each in updates(entry) if by_parties and not each.rows):
        same = [each for each in by_parties.get(_parties(update), ()) if each.place != update.place]
        held = places_of_parts(entry.contract, _multiplied(update.value)) if same and update.value else ()
        yield from ((each, update) for each in same if each.place in held)


@gathering
def _multiplied(term: Term) -> tuple[Iterable[Part], Iterable[Term]]:
    """The stored parts that go into a product with a rate that the caller does not pick."""
    pairs = (term.operands[:2], term.operands[1::-1]) if type(term) is Op and term.operator in _PRODUCTS else ()
    factors = [factor for factor, rate in pairs if sources(rate) and not caller_controls(rate)]
    return parts_in(factors) if factors else (), inside(term)


def _parties(update: Update) -> frozenset[Term]:
    return frozenset(filter(is_address, update.names))


def _is_a_holding(contract: Contract, held: Place) -> bool:
    """It is the whole contract's, or a user's. A pool or a token is called, or has users beneath it."""
    changes = [(entry, update) for entry, update in updaters(contract, held) if update.shifts]
    if not any(update.names for _, update in changes):
        return True
    if any(_rises_with_a_part(entry, update) for entry, update in changes):
        return False
    if any(each in entry.signers for entry, update in changes for each in update.names):
        return True
    return not any(
        is_called(entry, name) or any(set(update.names) < set(other.names) for other in updates(entry))
        for entry, update in changes
        for name in update.names
    )


def _rises_with_a_part(entry: Entry, total: Update) -> bool:
    raised = {amount for sign, amount in total.shifts if sign > 0}
    finer = (each for each in _holdings(entry) if set(total.names) < set(each.names))
    return any(amount in raised for each in finer for _, amount in each.shifts)


def _skips(entry: Entry, holding: Update, held: Place, kept: Place) -> bool:
    is_settled = (each.place.overlaps(kept) and _parties(each) == _parties(holding) for each in updates(entry))
    if holding.place != held:
        return False
    is_a_deal = holding.names or any(chosen_in(amount) for _, amount in holding.shifts)  # and no recount of a total
    return bool(is_a_deal) and not any(is_settled) and not is_edited_in_vain(entry, kept)
