"""A part changes, and the total that moves with it elsewhere does not."""

from collections.abc import Iterator
from typing import NamedTuple

from ....base.data import grouped
from ...flow.arithmetic import number_of
from ...flow.digests import digest
from ...flow.sources import caller_controls, sources
from ...flow.steps import Invoke, Unseen
from ...flow.terms import Op, Term
from ...model import Rule
from ...soroban.contract import Contract, Entry, per_entry
from ..queries.books import payments, receipts
from ..queries.copies import is_edited_in_vain
from ..queries.faults import Fault, Sibling
from ..queries.parties import is_address
from ..queries.places import Place, looks_at, parts_of, places_in, terms_under
from ..queries.updates import Update, updates
from ..queries.values import creates

RULE = Rule(
    "total-out-of-step",
    "state",
    "warn",
    "A total does not move with its parts",
    "Elsewhere an entry and a total change by the same amount. Here the entry changes and the total does not, so "
    "shares, caps and rewards that rest on the total are wrong. A move from one entry to another is not reported, "
    "nor an amount that goes to a total of its own, as each side of a bet does. A total that only ever counts up may "
    "be meant to: that is a note if nothing tests or divides by it, or if another total follows the entry both ways.",
    "Change the total by the same amount.",
)
EXAMPLE = """
  fn add(env: &Env, key: Key, change: i64) {
      let new = env.storage().persistent().get(&key).unwrap_or(0) + change;
      assert!(new >= 0);
      env.storage().persistent().set(&key, &new);
  }
  pub fn issue(env: Env, owner: Address, count: u32) {
      env.storage().instance().get::<_, Address>(&Key::Admin).unwrap().require_auth();
      Self::add(&env, Key::Shares(owner), i64::from(count));
      Self::add(&env, Key::Total, i64::from(count));
  }
  pub fn surrender(env: Env, owner: Address, count: u32) {
      owner.require_auth();
      Self::add(&env, Key::Shares(owner), -i64::from(count));
+     Self::add(&env, Key::Total, -i64::from(count));
  }
  pub fn percent(env: Env, owner: Address) -> i64 {
      let held: i64 = env.storage().persistent().get(&Key::Shares(owner)).unwrap_or(0);
      held * 100 / env.storage().persistent().get::<_, i64>(&Key::Total).unwrap()
  }
"""
_VERBS = {1: "raises", -1: "lowers", 0: "replaces"}
_DIVISIONS = ("/", "div_ceil", "mul_div_floor", "mul_div_ceil")


class Move(NamedTuple):
    update: Update
    sign: int
    amount: Term


def check(contract: Contract) -> Iterator[Fault]:
    entries = [each for each in contract.entries if not each.is_hook]
    pairs: dict[tuple[Place, Place], dict[int, tuple[Entry, Update]]] = {}
    for entry in entries:
        for part, total in _in_step(entry):
            pairs.setdefault((part.update.place, total.update.place), {}).setdefault(part.sign, (entry, total.update))
    summed = {part for (part, _), by_sign in pairs.items() if len(by_sign) > 1}
    lifelong = {total for (part, total), by_sign in pairs.items() if part in summed and len(by_sign) == 1}
    for (part, total), by_sign in pairs.items():
        if any(_moves_them_apart(each, part, total) for each in entries):
            continue
        for entry in (each for each in entries if not each.of(Unseen) and not _keeps_up(each, total)):
            for update, sign in _net_changes(entry, part, len(by_sign) > 1):
                if _reconciles(entry, part, total) or _counts_it_elsewhere(entry, part, total):
                    continue
                sibling, followed = by_sign.get(sign) or next(iter(by_sign.values()))
                is_a_sum = len(by_sign) > 1 or _is_a_divisor(contract, total)
                if not is_a_sum and any(map(is_address, followed.names)):
                    continue  # two accounts of one party, such as a balance and an allowance
                is_in_use = sign in by_sign or any(looks_at(each, total) for each in entries)
                is_sure = is_a_sum or (is_in_use and total not in lifelong)
                message = f"{_VERBS[sign]} `{part}` and leaves `{total}` as it was"
                steps = [(update.write, f"`{part}` changes alone")]
                calls = [(entry, f"and `{total}` is no longer the sum of `{part}`")]
                contrast = Sibling(sibling, "moves both by the same amount", followed.write)
                yield Fault(RULE, entry, message, str(total), steps, calls, contrast, True, None if is_sure else "info")


def _keeps_up(entry: Entry, total: Place) -> bool:
    """It changes the total, or tries to."""
    return any(each.place.overlaps(total) for each in updates(entry)) or is_edited_in_vain(entry, total)


@per_entry
def _moves(entry: Entry) -> list[Move]:
    """A count that goes up by one is no amount. A record's amount also moves when it is opened, and paid out."""
    shifts = ((update, each) for update in updates(entry) for each in update.shifts)
    moves = [Move(update, sign, amount) for update, (sign, amount) in shifts if sources(amount)]
    for update in (each for each in updates(entry) if each.names and not each.shifts):
        if (value := update.value) and any(value is each.amount for each in receipts(entry)):
            moves += [Move(update, 1, value)] if creates(entry, update.write) else []
        elif value is None or number_of(value) == 0:
            for paid in payments(entry):
                places = (each.place(entry.contract) for each in parts_of(paid.amount))
                cleared = filter(update.place.overlaps, places)
                moves += [Move(update._replace(place=each), -1, paid.amount) for each in cleared]
    return moves


@per_entry
def _in_step(entry: Entry) -> list[tuple[Move, Move]]:
    alike = grouped(((each.sign, digest(each.amount)), each) for each in _moves(entry))
    return [
        (part, total)
        for part in _moves(entry)
        if (names := set(part.update.names))
        for total in alike[part.sign, digest(part.amount)]
        if set(total.update.names) < names
    ]


def _totals_of(entry: Entry, part: Place) -> set[Place]:
    return {total.update.place for one, total in _in_step(entry) if one.update.place == part}


def _moves_them_apart(entry: Entry, part: Place, total: Place) -> bool:
    """Both change, by different amounts, while another total follows the part: that one is its sum."""
    followers = _totals_of(entry, part)
    return bool(followers) and total not in followers and any(each.update.place == total for each in _moves(entry))


def _counts_it_elsewhere(entry: Entry, part: Place, total: Place) -> bool:
    """The parts are shared out between totals that never move together, such as the two sides of a bet."""
    beside = (_totals_of(each, part) for each in entry.contract.entries)
    return bool(_totals_of(entry, part).difference(*(each for each in beside if total in each)))


def _reconciles(entry: Entry, part: Place, total: Place) -> bool:
    """It keeps the part within the total, which therefore holds the amount already."""
    sides = ([places_in(entry.contract, [each]) for each in test.operands] for test in entry.found.comparisons)
    return any({part, total} <= left | right and (total in left) != (part in left) for left, right in sides)


def _net_changes(entry: Entry, part: Place, goes_both_ways: bool) -> Iterator[tuple[Update, int]]:
    """Those that no other entry makes up for. The sign is 0 where the part is replaced."""
    keyed = [each for each in _moves(entry) if each.update.names]
    for update, sign, amount in (each for each in keyed if each.update.place == part):
        opposite = (each for each in keyed if each.sign != sign)
        if not any(each.update.place == part or sources(each.amount) == sources(amount) for each in opposite):
            yield update, sign
    if goes_both_ways and not part.path and part.key not in map(entry.key, entry.reads):
        replaced = (each for each in updates(entry) if each.place == part and not creates(entry, each.write))
        yield from ((each, 0) for each in replaced if each.value is None or caller_controls(each.value))


def _is_a_divisor(contract: Contract, total: Place) -> bool:
    for entry in dict.fromkeys(entry for entry, _ in contract.readers.get(total.key, ())):
        values = [entry.found.result, *(write.exact.value for write in entry.writes)]
        values += [each for call in entry.of(Invoke) for each in call.exact.arguments]
        quotients = (each for each in terms_under(values) if isinstance(each, Op) and each.operator in _DIVISIONS)
        if total in places_in(contract, (each.operands[-1] for each in quotients)):
            return True
    return False
