"""Two entry points pay out one stored amount, and one ignores the status by which the other pays only once."""

from collections.abc import Iterator

from ...flow.steps import Unseen
from ...model import Rule
from ...soroban.contract import Contract, Entry, per_entry
from ..queries.amounts import addends
from ..queries.books import Payment, payouts, receipts
from ..queries.faults import Fault, Sibling
from ..queries.places import Place, looks_at, parts_of, refuses
from ..queries.updates import Update, updates

RULE = Rule(
    "paid-twice",
    "state",
    "warn",
    "An amount that one entry point has paid out can be paid again by another",
    "One entry point pays a record's amount once, by setting a status that it then refuses, and leaves the amount as "
    "it was. This one pays the same amount and never looks at that status, as a refund after a release does.",
    "Refuse the same status here.",
)
EXAMPLE = """
  #[contracttype]
  pub struct Deal { pub buyer: Address, pub seller: Address, pub price: i128, pub released: bool }
  pub fn release(env: Env) {
      let deal: Deal = env.storage().instance().get(&Key::Deal).unwrap();
      deal.buyer.require_auth();
      assert!(!deal.released);
      Self::pay(&env, &deal.seller, deal.price);
      env.storage().instance().set(&Key::Deal, &Deal { released: true, ..deal });
  }
  pub fn refund(env: Env) {
      let deal: Deal = env.storage().instance().get(&Key::Deal).unwrap();
      deal.seller.require_auth();
+     assert!(!deal.released);
      Self::pay(&env, &deal.buyer, deal.price);
      env.storage().instance().remove(&Key::Deal);
  }
  fn pay(env: &Env, to: &Address, amount: i128) {
      let coin: Address = env.storage().instance().get(&Key::Coin).unwrap();
      token::Client::new(env, &coin).transfer(&env.current_contract_address(), to, &amount);
  }
"""


def check(contract: Contract) -> Iterator[Fault]:
    payers = [each for each in contract.entries if _paid(each)]
    for sibling in payers:
        for amount in _paid(sibling):
            ending = _ending(sibling, amount)
            if ending is None or _is_staked_by_several(contract, amount):
                continue
            for entry in (each for each in payers if amount in _paid(each) and _is_heedless(each, sibling)):
                status = ending.place
                message = f"pays out `{amount}` and never looks at `{status}`, so it pays after `{sibling.name}` has"
                steps = [(_paid(entry)[amount].call, f"this is paid whatever `{status}` is")]
                calls = (sibling, f"and `{amount}` is paid"), (entry, "and it is paid again")
                contrast = Sibling(sibling, "refuses the status that it sets", ending.write)
                yield Fault(RULE, entry, message, str(amount), steps, calls, contrast, in_entry=True)


@per_entry
def _paid(entry: Entry) -> dict[Place, Payment]:
    """The fields of records that it pays out, less any fee."""
    firsts = ((each, first) for each in payouts(entry) for _, first in addends(each.amount)[:1])
    return {part.place(entry.contract): each for each, first in firsts for part in parts_of(first) if part.path}


def _ending(entry: Entry, amount: Place) -> Update | None:
    """The status in the same record that it sets and refuses, if nothing else keeps the amount from being paid."""
    changes = [each for each in updates(entry) if each.place.key == amount.key]
    if any(each.place.overlaps(amount) for each in changes):
        return None
    needs = _paid(entry)[amount].call.guards.conditions
    return next(
        (one for one in changes if one.constant and refuses(entry.contract, needs, one.place, one.constant)), None
    )


def _is_staked_by_several(contract: Contract, amount: Place) -> bool:
    """Each side of a bet pays the amount in, and so each may be paid it."""
    users = {entry for entry, _ in (*contract.writers.get(amount.key, ()), *contract.readers.get(amount.key, ()))}
    staking = (each for each in users if any(_is_a_stake(each, paid, amount) for paid in receipts(each)))
    return len(list(staking)) > 1


def _is_a_stake(entry: Entry, paid: Payment, amount: Place) -> bool:
    is_stored = any(each.place == amount and each.value is paid.amount for each in updates(entry))
    return is_stored or any(each.place(entry.contract) == amount for each in parts_of(paid.amount))


def _is_heedless(entry: Entry, sibling: Entry) -> bool:
    return not entry.of(Unseen) and not any(looks_at(entry, each.place) for each in updates(sibling))
