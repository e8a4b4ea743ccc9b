"""An amount is rounded down by a division, and what was lost is then multiplied."""

from collections.abc import Iterator

from ...flow.arithmetic import number_of, quotients_in
from ...flow.effects import Effect
from ...flow.normal import is_op, sides_of
from ...flow.sources import CLOCK, sources
from ...flow.steps import Compute, Step
from ...flow.terms import Carried, Op, Opaque, Term
from ...model import Rule
from ...soroban.contract import Entry
from ..queries.amounts import goes_into, identity, is_held_against, made_of, unconverted
from ..queries.books import amounts, redemption
from ..queries.faults import Fault
from ..queries.stranger import Stranger
from ..queries.updates import updates

RULE = Rule(
    "divide-before-multiply",
    "value",
    "warn",
    "A division before a multiplication loses value",
    "Division drops the remainder, so `part / whole * pot` is zero for every part short of the whole. A quotient that "
    "was scaled up first, whose remainder is dealt with, or that counts whole periods or units is not reported. Where "
    "it may be a change of units, this is a note.",
    "Multiply first and divide last.",
)
EXAMPLE = """
  pub fn claim(env: Env, holder: Address) {
      let shares: i128 = env.storage().persistent().get(&Key::Shares(holder.clone())).unwrap();
      env.storage().persistent().remove(&Key::Shares(holder.clone()));
      let total: i128 = env.storage().instance().get(&Key::Total).unwrap();
      let pot: i128 = env.storage().instance().get(&Key::Pot).unwrap();
-     let due = shares / total * pot;
+     let due = shares * pot / total;
      let coin: Address = env.storage().instance().get(&Key::Coin).unwrap();
      token::Client::new(&env, &coin).transfer(&env.current_contract_address(), &holder, &due);
  }
"""
_SCALE = 1_000  # a factor from here on is there to keep digits


def check(stranger: Stranger) -> Iterator[Fault]:
    entry = stranger.entry
    for step in entry.of(Compute):
        product = step.step.value
        lossy = [each for each in quotients_in(product) if not _is_meant(entry, each, product)]
        if not lossy:
            continue
        for effect, _, what in [each for each in _results(entry) if goes_into(product, each[1])][:1]:
            yield Fault(
                RULE,
                entry,
                f"divides and then multiplies to work out {what}, so the remainder is lost many times over",
                "",
                [(step, f"a rounded quotient is multiplied, and used at {effect.site.path}:{effect.site.line}")],
                [(entry, "when the division leaves a remainder; below the divisor, the result is zero")],
                severity="info" if _changes_units(product, lossy) else None,
            )


def _results(entry: Entry) -> Iterator[tuple[Effect[Step], Term, str]]:
    """With the numbers that it stores for another entry point to pay out."""
    yield from amounts(entry)
    for update in updates(entry):
        if update.value and not update.shifts and redemption(entry.contract, update.place):
            yield update.write, update.value, f"`{update.place}`"


def _changes_units(product: Term, quotients: list[Op]) -> bool:
    """Both numbers are fixed, and the factor is the greater by far: whole days become a number with 18 decimals.
    Or the divisor is ten to the power of a token's decimals."""
    divisors = [unconverted(each.operands[1]) for each in quotients]
    if all(is_op(each, "pow") and number_of(next(iter(each.parts()))) == 10 for each in divisors):
        return True
    divisor = number_of(divisors[0])
    return divisor is not None and any((number_of(each) or 0) >= 10 * divisor for each in product.parts())


def _is_meant(entry: Entry, quotient: Op, product: Term) -> bool:
    """Nothing is lost, or the rounding is the point."""
    dividend, divisor = quotient.operands
    factors = [each for each in list(product.parts())[:2] if not goes_into(quotient, each)]
    rounds_to_a_step = not factors or identity(divisor) in map(identity, factors)
    if rounds_to_a_step or _keeps_digits(quotient):
        return True
    counts_periods = CLOCK in sources(dividend) and not _is_below(entry, dividend, divisor)
    counts_units = any(identity(amount) == identity(quotient) for _, amount, _ in amounts(entry))
    return counts_periods or counts_units or _is_exact(entry, quotient)


def _keeps_digits(quotient: Op) -> bool:
    """It was multiplied first. A finished `a * b / c` is an amount in its own right, however it is rounded."""
    dividend, divisor = map(unconverted, quotient.operands)
    while isinstance(dividend, Op) and is_op(dividend, "+", "-") and sources(dividend.operands[1]) <= sources(divisor):
        dividend = unconverted(dividend.operands[0])
    factors = (unconverted(each) for part in made_of(dividend) if is_op(part, "*") for each in part.parts())
    is_scaled = any((number_of(each) or 0) >= _SCALE or is_op(each, "pow") for each in factors)
    return is_scaled or is_op(dividend, "*")


def _is_exact(entry: Entry, quotient: Op) -> bool:
    """The remainder is tested or put to use, or the divisor was searched for, as a common one is."""
    dividend, divisor = quotient.operands
    used = [*entry.found.comparisons, *(amount for _, amount, _ in amounts(entry))]
    rests = (list(map(identity, each.parts())) for value in used for each in made_of(value) if is_op(each, "%"))
    is_searched = any(isinstance(each, Carried | Opaque) for each in sides_of(divisor))
    return [identity(dividend), identity(divisor)] in rests or (is_searched and sources(dividend) <= sources(divisor))


def _is_below(entry: Entry, dividend: Term, divisor: Term) -> bool:
    """The time that has passed is capped at the divisor, so this is a share of one span and no count of periods."""
    capped = [each for each in made_of(dividend) if is_op(each, "min") and goes_into(divisor, each)]
    return bool(capped) or is_held_against(entry, dividend, lambda each: identity(each) == identity(divisor))
