"""Tokens are lent for the length of a call to the borrower, and nothing makes them come back."""

from collections.abc import Iterator

from ...flow.arithmetic import number_of
from ...flow.effects import Effect
from ...flow.normal import is_op, op
from ...flow.queries import before
from ...flow.sources import caller_controls, general, is_trusted, sources
from ...flow.steps import Invoke
from ...flow.terms import THIS, Op, Term
from ...model import Rule
from ...soroban.contract import Entry
from ..queries.amounts import addends, chosen_in, first_chosen, goes_into, held_against, identity, is_balance, made_of
from ..queries.books import Payment, payouts, receipts
from ..queries.faults import Fault
from ..queries.outsiders import is_open_to_users, unvetted
from ..queries.stranger import Stranger

RULE = Rule(
    "loan-not-repaid",
    "value",
    "warn",
    "A flash loan need not come back",
    "The contract sends its tokens to the caller's contract and calls it. After that it neither takes the amount "
    "back, nor finds its own balance restored, nor has it recorded a debt.",
    "After the call, transfer the amount back from the borrower, or fail unless the balance is what it was before "
    "the loan.",
)
REPLACES = ("open-payout",)
EXAMPLE = """
  pub fn lend(env: Env, borrower: Address, amount: i128) {
      let coin = token::Client::new(&env, &env.storage().instance().get(&Key::Coin).unwrap());
      let this = env.current_contract_address();
+     let before = coin.balance(&this);
      coin.transfer(&this, &borrower, &amount);
      env.invoke_contract::<()>(&borrower, &symbol_short!("on_loan"), vec![&env]);
+     assert!(coin.balance(&this) >= before);
  }
"""


def check(stranger: Stranger) -> Iterator[Fault]:
    entry = stranger.entry
    calls = [each for each in entry.of(Invoke) if not each.step.token and not each.step.movement]
    calls = [each for each in calls if caller_controls(each.step.address)]
    for loan in (each for each in payouts(entry) if calls and chosen_in(each.amount)):
        to = loan.movement.recipient and unvetted(stranger, loan.call, loan.movement.recipient)
        theirs = (each for each in calls if before(loan.call, each) and unvetted(stranger, each, each.step.address))
        callback = next(theirs, None)
        if not (to and callback and is_open_to_users(stranger, loan.call)):
            continue
        if not _is_covered(entry, loan) and not _is_measured(entry, loan, callback):
            name, amount = stranger.describe(to), stranger.describe(general(first_chosen(loan.amount)))
            yield Fault(
                RULE,
                entry,
                f"sends the contract's tokens to any `{name}` and calls back, and succeeds though they never come back",
                "|".join(key.short for key in entry.contract.keys_in(loan.token)),
                [(loan.call, "the tokens are lent"), (callback, "the borrower is called, and may keep them")],
                [(entry, f"with a `{name}` that repays nothing, and all that the contract holds as `{amount}`")],
            )


def _is_covered(entry: Entry, loan: Payment) -> bool:
    """It is taken back or paid for, or it goes on someone's account."""
    for payment in receipts(entry):
        succeeds = op("succeeds", payment.call.exact.reply)
        is_sure = not payment.call.step.is_tried or identity(succeeds) in map(identity, loan.call.guards.conditions)
        is_only_a_fee = payment.token is loan.token and not _is_all_of(loan.amount, payment.amount)
        if is_sure and not is_only_a_fee:
            return True
    records = (each for each in entry.writes if sources(each.step.slot.key) or each.lowers)
    told = [
        each
        for call in entry.of(Invoke)
        if is_trusted(call.step.address) and not call.step.token
        if not call.step.movement
        for each in call.exact.arguments
    ]
    booked = [*(each.exact.value for each in records), *told]
    return any(each and goes_into(amount, each) for each in booked for amount in chosen_in(loan.amount))


def _is_all_of(loan: Term, amount: Term) -> bool:
    """It is the loan and perhaps more, as `x + fee` and `x * (10_000 + fee) / 10_000` are, and no mere share of it."""
    sums = (each for each in made_of(amount) if is_op(each, "+") and not goes_into(loan, each))
    parts = [part for sign, part in addends(amount) if sign > 0]
    return identity(loan) in map(identity, parts) or (goes_into(loan, amount) and (any(sums) or _is_scaled_up(amount)))


def _is_scaled_up(amount: Term) -> bool:
    """As `x * 1_003 / 1_000` is."""
    if not (isinstance(amount, Op) and amount.operator == "/" and is_op(amount.operands[0], "*")):
        return False
    divisor = number_of(amount.operands[1])
    return divisor is not None and any((number_of(each) or 0) >= divisor for each in amount.operands[0].parts())


def _is_measured(entry: Entry, loan: Payment, callback: Effect[Invoke]) -> bool:
    """Its balance after the call is held against something other than what was left once the loan had gone out."""
    balances = [each for each in entry.of(Invoke) if is_balance(each.step.reply) and THIS in each.step.arguments]
    emptied = [each.exact.reply for each in balances if before(loan.call, each) and before(each, callback)]
    for after in (each.exact.reply for each in balances if before(callback, each)):
        for limit in held_against(entry, after):
            signs = [sign for sign, part in addends(limit) if identity(part) == identity(loan.amount)]
            if signs == [1] or not (signs or any(goes_into(each, limit) for each in emptied)):
                return True
    return False
