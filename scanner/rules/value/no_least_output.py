"""A swap succeeds whatever it gives, so whoever moves the price first takes the difference."""

from collections.abc import Iterator

from ...flow.arithmetic import number_of
from ...flow.effects import Effect
from ...flow.normal import is_op
from ...flow.queries import before
from ...flow.sources import sources, stored_in
from ...flow.steps import Authorize, Invoke
from ...flow.terms import THIS, Reply, Term, is_a
from ...model import Rule
from ...soroban.contract import Entry
from ..queries.amounts import chosen_in, goes_into, held_against, is_about_zero, is_balance, made_of
from ..queries.books import Payment, payouts, receipts
from ..queries.faults import Fault
from ..queries.stranger import Stranger

RULE = Rule(
    "no-least-output",
    "value",
    "warn",
    "A swap has no least output",
    "Whoever trades just before can move the pool's price, and take the difference back just after. This swap passes "
    "a limit of zero, or one that the same pool quotes in the same call, and never tests what it got; or it is a "
    "pool's own swap, and lets the trader set no limit.",
    "Take the least output as an argument, or from an oracle, and fail below it.",
)
EXAMPLE = """
  pub fn sell(env: Env, shop: Address, takings: i128, at_least: i128) -> i128 {
      shop.require_auth();
      let pool: Address = env.storage().instance().get(&Key::Pool).unwrap();
-     env.invoke_contract(&pool, &symbol_short!("swap"), (shop, takings, 0i128).into_val(&env))
+     env.invoke_contract(&pool, &symbol_short!("swap"), (shop, takings, at_least).into_val(&env))
  }
"""
_HOW = "just after someone has moved the pool's price, who then moves it back and keeps the difference"
_NO_CEILING = 2**63 - 1
_DIVISIONS = "/", "mul_div_floor", "mul_div_ceil"


def check(stranger: Stranger) -> Iterator[Fault]:
    entry = stranger.entry
    for call in _swaps(entry):
        if (limit := _idle_limit(entry, call)) and not _is_tested(entry, call):
            pool, method = stranger.describe(call.step.address), call.step.method or ""
            message = f"calls `{pool}.{method}()` with {limit}, and never tests what it gets"
            yield Fault(RULE, entry, message, method, [(call, "any price is accepted")], [(entry, _HOW)])
    for paid, payout in _trades(entry):
        if _moves_the_price(paid, payout) and not _has_a_limit(entry, paid):
            message = "pays out at a price that each trade moves, and lets the trader set no least output"
            steps = [(paid.call, "the trader pays"), (payout.call, "and gets whatever the reserves then give")]
            yield Fault(RULE, entry, message, "", steps, [(entry, _HOW)])


def _swaps(entry: Entry) -> list[Effect[Invoke]]:
    """Exchanges publish their interfaces with `swap` in the function's name, and the limit next after the amount."""
    named = (each for each in entry.of(Invoke) if "swap" in (each.step.method or "").split("_"))
    can_pay = bool(entry.signers or entry.changes or entry.of(Authorize))  # else it only asks for a quote
    return [each for each in named if can_pay or THIS in each.step.arguments]


def _idle_limit(entry: Entry, call: Effect[Invoke]) -> str | None:
    arguments = call.exact.arguments
    at = next((at for at, each in enumerate(arguments) if _is_an_amount(each)), len(arguments))
    is_prepaid = any(moved.recipient is call.step.address and before(each, call) for each, moved in entry.movements)
    if not arguments[at + 1 :] or (is_prepaid and at == 0 and len(arguments) == 3):
        return None  # a pair that is paid first is told the two amounts to give out
    limit = arguments[at + 1]
    if (number := number_of(limit)) is not None and not is_a(limit, "u32"):
        return f"a least output of {number}" if number <= 1 else "no greatest input" if number >= _NO_CEILING else None
    asked = [each for each in sources(limit) - sources(arguments[at]) if isinstance(each, Reply)]
    is_quoted = asked and all(each.address is call.step.address for each in asked)
    return "a limit that it quotes itself in the same call" if is_quoted and not is_op(limit, "max") else None


def _is_an_amount(argument: Term) -> bool:
    is_unknown = argument.type is None and any(isinstance(each, Reply) for each in sources(argument))
    return number_of(argument) is None and (is_unknown or is_a(argument, "i128", "u128"))


def _is_tested(entry: Entry, swap: Effect[Invoke]) -> bool:
    """What it gives is held against a limit: at once, as a balance, or after a further swap."""
    later = [each for each in entry.of(Invoke) if before(swap, each)]
    results = [swap.exact.reply, *(each.exact.reply for each in later if is_balance(each.step.reply))]
    limits = (each for result in results for each in held_against(entry, result, ("<",)))
    if any(not (is_about_zero(each) or is_op(each, "len") or is_balance(each)) for each in limits):
        return True
    further = (each for each in _swaps(entry) if each in later)
    fed = (each for each in further if any(goes_into(one, part) for one in results for part in each.exact.arguments))
    return any(not _idle_limit(entry, each) or _is_tested(entry, each) for each in fed)


def _trades(entry: Entry) -> list[tuple[Payment, Payment]]:
    """Someone pays the contract one token, and gets another."""
    pairs = ((paid, out) for paid in receipts(entry) if paid.movement.recipient is THIS for out in payouts(entry))
    mutual = (each for each in pairs if each[1].movement.recipient is each[0].movement.sender)
    return [(paid, out) for paid, out in mutual if paid.call.exact.address is not out.call.exact.address]


def _moves_the_price(paid: Payment, payout: Payment) -> bool:
    """The amount that comes in is added to a reserve, which divides what goes out."""
    divisors = (list(each.parts())[-1] for each in made_of(payout.amount) if is_op(each, *_DIVISIONS))
    return any(_has_a_reserve(each) and goes_into(one, each) for each in divisors for one in chosen_in(paid.amount))


def _has_a_reserve(value: Term) -> bool:
    return bool(stored_in(value)) or any(map(is_balance, sources(value)))


def _has_a_limit(entry: Entry, paid: Payment) -> bool:
    """Another number of the caller's is held against something that the reserves decide."""
    chosen = (each for test in entry.found.comparisons for each in chosen_in(test))
    others = (each for each in chosen if not goes_into(each, paid.amount))
    return any(_has_a_reserve(limit) for each in others for limit in held_against(entry, each, ("<",)))
