"""The tokens that move and the change to the books are two different amounts, at the contract's cost."""

from collections.abc import Iterator

from ...flow.normal import is_op
from ...flow.sources import general, is_given, is_trusted, sources
from ...flow.steps import Invoke
from ...flow.terms import THIS, Term
from ...model import Rule
from ...soroban.contract import Entry
from ..queries.amounts import (
    addends,
    chosen_in,
    goes_into,
    held_against,
    identity,
    is_about_zero,
    is_balance,
    nearest_first,
    net,
)
from ..queries.books import Payment, Posting, accounts_in, openings, payouts, postings, receipts, redemption
from ..queries.faults import Fault, Sibling
from ..queries.outsiders import is_open_to_users
from ..queries.stranger import Stranger
from ..queries.updates import is_old

RULE = Rule(
    "amount-mismatch",
    "value",
    "warn",
    "A credit or a debit differs from what is paid",
    "The caller picks the payout and the debit is another amount, or picks the credit and pays another amount; or a "
    "fee leaves the contract and stays in the caller's balance. The difference comes out of other users' funds.",
    "Work the payment and the change to the balance out from one amount, and book a fee on both sides.",
)
EXAMPLE = """
  pub fn withdraw(env: Env, to: Address, shares: i128, amount: i128) {
      to.require_auth();
      let held: i128 = env.storage().persistent().get(&Key::Shares(to.clone())).unwrap_or(0);
      assert!(0 < shares && shares <= held);
+     assert!(amount <= shares);
      env.storage().persistent().set(&Key::Shares(to.clone()), &(held - shares));
      let coin: Address = env.storage().instance().get(&Key::Coin).unwrap();
      token::Client::new(&env, &coin).transfer(&env.current_contract_address(), &to, &amount);
  }
"""
Mismatch = tuple[Posting, Payment, str, str]  # with what is wrong, and how to call it


def check(stranger: Stranger) -> Iterator[Fault]:
    entry = stranger.entry
    found = (each for kind in (_free_payouts, _free_credits, _one_sided_caps, _unbooked_fees) for each in kind(entry))
    for posting, payment, message, how in found if entry.movements else ():
        if is_open_to_users(stranger, payment.call):
            steps = [(posting.write, f"`{posting.account}` changes by one amount"), (payment.call, "another is paid")]
            steps.sort(key=lambda each: each[0].position)
            yield Fault(RULE, entry, message, str(posting.account), steps, [(entry, how)], _at_par(entry, posting))
            return


def _free_payouts(entry: Entry) -> Iterator[Mismatch]:
    debits = [each for each in postings(entry) if each.sign < 0 and sources(each.write.step.slot.key)]
    for payout in payouts(entry) if debits else ():
        booked = [*(each.exact.value for each in entry.writes), *(each.amount for each in receipts(entry))]
        for name in _free(entry, payout.amount, debits[0], booked):
            message = f"pays out the caller's `{name}`, but takes an unrelated amount from `{debits[0].account}`"
            yield debits[0], payout, message, f"with a `{name}` far above what is debited"


def _free_credits(entry: Entry) -> Iterator[Mismatch]:
    paid = receipts(entry)
    for credit in (*postings(entry), *openings(entry)) if paid else ():
        given_up = [part for each in postings(entry) if each.sign != credit.sign for _, part in each.change]
        for name in _free(entry, credit.amount, credit, [*(each.amount for each in paid), *given_up]):
            if (
                (out := redemption(entry.contract, credit.account))
                and out.sign == credit.sign
                and out.entry is not entry
            ):
                message = (
                    f"changes `{credit.account}` by the caller's `{name}`, but takes an unrelated amount of tokens, "
                    f"and `{out.entry.name}` pays out against that entry"
                )
                yield credit, paid[0], message, f"with a `{name}` far above what is paid"


def _free(entry: Entry, amount: Term, posting: Posting, others: list[Term | None]) -> Iterator[str]:
    """The arguments that raise an amount, have no limit, and go into none of the others."""
    told = [each for call in entry.of(Invoke) if not call.step.movement for each in call.exact.arguments]

    def is_free(chosen: Term) -> bool:
        if any(each and goes_into(chosen, each) for each in (*others, *told)):
            return False
        limits = (each for each in held_against(entry, chosen) if not is_about_zero(each) and not is_balance(each))
        return all(accounts_in(entry.contract, each) == [posting.account] for each in limits)

    for part in (part for sign, part in addends(amount) if sign > 0):
        free = set(filter(is_free, chosen_in(part)))
        yield from (entry.contract.describe(general(each)) for each in nearest_first(free, part))


def _one_sided_caps(entry: Entry) -> Iterator[Mismatch]:
    """Of one payment and one account, the side that the contract gains is kept within the side that it loses."""
    accounts = [each for each in postings(entry) if sources(each.write.step.slot.key)]
    if len(accounts) != 1 or len(entry.movements) != 1 or len(accounts[0].change) != 1:
        return
    posting, name = accounts[0], accounts[0].account
    for paid in receipts(entry) if posting.sign > 0 else ():
        if _is_capped_at(paid.amount, posting.amount) and _at_par(entry, posting):
            yield posting, paid, f"caps what is paid, but credits `{name}` in full", "with more than the cap"
    for payout in payouts(entry) if posting.sign < 0 else ():
        if _is_capped_at(posting.amount, payout.amount):
            yield posting, payout, f"caps what it takes from `{name}`, but pays in full", "with more than the cap"
        elif is_given(posting.amount) and is_old(payout.amount, posting.write.exact.slot, name.path):
            yield posting, payout, f"pays out all of `{name}`, but takes only a part from it", "with a small amount"


def _is_capped_at(amount: Term, whole: Term) -> bool:
    return is_op(amount, "min") and bool(chosen_in(whole)) and identity(whole) in map(identity, amount.parts())


def _unbooked_fees(entry: Entry) -> Iterator[Mismatch]:
    moves = [(1, each) for each in receipts(entry) if each.movement.recipient is THIS]
    moves += [(-1, each) for each in payouts(entry)]
    if len({each.token for _, each in moves}) != 1:
        return
    inflow = [part for sign, each in moves for part in addends(each.amount, sign)]
    for posting in (each for each in postings(entry) if sources(each.write.step.slot.key)):
        alike = [each for each in postings(entry) if each.account == posting.account]
        gap = net([*posting.change, *((-sign, part) for sign, part in inflow)])
        main = [each for _, each in moves if goes_into(posting.amount, each.amount)]
        is_short = len(alike) == len(gap) == 1 and gap[0][0] > 0
        if is_short and main and _is_a_fee(entry, gap[0][1], posting, main[0]) and _at_par(entry, posting):
            does, than = ("credits more to", "keeps") if posting.sign > 0 else ("takes less from", "pays out")
            message = f"{does} `{posting.account}` than the contract {than}: a fee is counted on one side only"
            yield posting, main[0], message, "again and again; each call leaves the contract short by the fee"


def _is_a_fee(entry: Entry, gap: Term, posting: Posting, main: Payment) -> bool:
    """It is cut from the amount, or paid to a third party. Interest or a bonus is added, and is meant."""
    cut = [part for sign, part in (*addends(main.amount), *net(posting.change)) if sign < 0] if posting.sign > 0 else []
    cut += [part for sign, part in posting.change if sign > 0 > posting.sign]
    others = (each for each in payouts(entry) if each.movement.recipient is not main.movement.recipient)
    cut += [each.amount for each in others if each.movement.recipient and is_trusted(each.movement.recipient)]
    debited = (part for each in postings(entry) if each.sign < 0 and each is not posting for _, part in each.change)
    return identity(gap) in set(map(identity, cut)) - {identity(posting.amount), *map(identity, debited)}


def _at_par(entry: Entry, faulty: Posting) -> Sibling | None:
    """Another entry point changes the account by just what it receives or pays."""
    for other in (each for each in entry.contract.entries if each is not entry):
        for posting in (each for each in postings(other) if each.account == faulty.account and len(each.change) == 1):
            for payment in receipts(other) if posting.sign > 0 else payouts(other):
                if identity(payment.amount) == identity(posting.amount):
                    return Sibling(other, f"changes `{faulty.account}` by just what is paid", payment.call)
    return None
