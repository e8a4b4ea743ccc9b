"""A number for which the contract pays out tokens moves the caller's way, and nothing is paid for that."""

from collections.abc import Iterator

from ...flow.sources import general, leaves, sources, stored_in
from ...flow.steps import Invoke
from ...flow.terms import Reply
from ...model import Rule
from ...soroban.contract import Entry
from ..queries.amounts import chosen_in, first_chosen, held_against
from ..queries.books import Payment, Posting, Redemption, openings, payouts, postings, receipts, redemption, steps_of
from ..queries.faults import Fault, Sibling
from ..queries.outsiders import is_open_to_users, unvetted
from ..queries.parties import is_an_allowance
from ..queries.stranger import Stranger
from ..queries.values import carries

RULE = Rule(
    "unpaid-credit",
    "value",
    "warn",
    "A credit has no payment",
    "The caller raises a balance, opens a record or lowers a debt, by an amount of their choice. No tokens come in, no "
    "other entry goes down, and another entry point pays real tokens against that number.",
    "Transfer the amount from the caller to the contract in the same call.",
)
REPLACES = ("open-mint", "negative-amount")
EXAMPLE = """
  pub fn deposit(env: Env, from: Address, amount: i128) {
      from.require_auth();
      assert!(amount > 0);
+     Self::coin(&env).transfer(&from, &env.current_contract_address(), &amount);
      env.storage().instance().update(&Key::Funds, |old: Option<i128>| old.unwrap_or(0) + amount);
  }
  pub fn collect(env: Env) {
      let payee: Address = env.storage().instance().get(&Key::Payee).unwrap();
      let funds: i128 = env.storage().instance().get(&Key::Funds).unwrap();
      env.storage().instance().set(&Key::Funds, &0i128);
      Self::coin(&env).transfer(&env.current_contract_address(), &payee, &funds);
  }
  fn coin(env: &Env) -> token::Client<'_> {
      token::Client::new(env, &env.storage().instance().get(&Key::Coin).unwrap())
  }
"""


def check(stranger: Stranger) -> Iterator[Fault]:
    entry = stranger.entry
    astray = [each for each in receipts(entry) if _goes_astray(stranger, each)]
    if len(entry.of(Invoke)) > len(payouts(entry)) + len(astray):
        return  # another contract may collect the payment, or vouch for it
    for posting in (each for each in (*postings(entry), *openings(entry)) if chosen_in(each.amount)):
        paid = redemption(entry.contract, posting.account)
        if not paid or paid.sign != posting.sign or paid.entry is entry or is_an_allowance(entry, posting.write):
            continue
        if is_open_to_users(stranger, posting.write) and not _is_earned(entry, posting):
            yield _fault(entry, posting, paid)
            return


def _goes_astray(stranger: Stranger, paid: Payment) -> bool:
    """The caller names the recipient, which may be the caller, and the books do not say who it was."""
    to = paid.movement.recipient and unvetted(stranger, paid.call, paid.movement.recipient)
    return to is not None and not any(carries(each, to) for each in stranger.entry.kept)


def _is_earned(entry: Entry, credit: Posting) -> bool:
    """Something is given up for it, or it is held against what a record allows."""
    own = {credit.write.step.slot}
    gains = {each.write for each in postings(entry) if _is_a_gain(entry, each)}
    gives_up = any((each.lowers and each not in gains) or each.step.value is None for each in entry.writes)
    is_moved = any(each.account == credit.account and each.sign != credit.sign for each in postings(entry))
    limits = (limit for amount in chosen_in(credit.amount) for limit in held_against(entry, amount))
    is_allowed = any(sources(slot.key) for limit in limits for slot in stored_in(limit) - own)
    return gives_up or is_moved or is_allowed or any(isinstance(each, Reply) for each in sources(credit.amount))


def _is_a_gain(entry: Entry, posting: Posting) -> bool:
    paid = redemption(entry.contract, posting.account)
    return paid is not None and paid.sign == posting.sign


def _fault(entry: Entry, posting: Posting, paid: Redemption) -> Fault:
    account, name = posting.account, entry.contract.describe(general(first_chosen(posting.amount)))
    verb = "raises" if posting.sign > 0 else "lowers"
    careful = (
        Sibling(other, "takes a payment for the same change", receipts(other)[0].call)
        for other in entry.contract.entries
        if other is not entry
        and receipts(other)
        and any((each.account, each.sign) == (account, posting.sign) for each in postings(other))
    )
    return Fault(
        RULE,
        entry,
        f"{verb} `{account}` by the caller's `{name}` and takes no tokens in, "
        f"while `{paid.entry.name}` pays out real ones against `{account}`",
        str(account),
        steps_of(entry, posting, "it changes, with nothing paid"),
        [(entry, f"with any `{name}`"), (paid.entry, "to have tokens paid out that others put in")],
        next(careful, None),
        in_entry=True,
        if_open=set(entry.signers).isdisjoint(leaves(posting.write.step.slot.key)),
    )
