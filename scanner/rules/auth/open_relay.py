"""Anyone can have this contract order a payment from another one that trusts it."""

from collections.abc import Iterator

from ...effects.effects import Invoke
from ...effects.values import is_a, is_given
from ...model import Rule
from ...soroban.results import Claim
from .parties import is_address
from .stranger import Harm, Stranger

RULE = Rule(
    "open-relay",
    "auth",
    "warn",
    "Anyone can order a payment through this contract",
    "A contract that calls another directly counts as having signed. So a gate in the callee that names this contract "
    "is open to whoever can make this call with their own address and amount.",
    "Gate this function too: the callee sees only the contract, not its caller.",
)


def claims(stranger: Stranger, told: set[str]) -> Iterator[Claim]:
    """`told` are the subjects that have their warning."""
    entry = stranger.entry
    for seen in entry.of(Invoke):
        given = [each for each in seen.effect.arguments if is_given(each)]
        to = next(filter(is_address, given), None)
        if not to or not any(is_a(each, "i128", "u128") for each in given) or not stranger.can_reach(seen):
            continue
        if stranger.is_on_record(to) or stranger.is_paid(seen) or stranger.subject(seen) in told:
            continue
        ours = tuple(at for at, each in enumerate(seen.effect.arguments) if each is stranger.universe.this)
        for name, callee in stranger.contract.callees(seen.effect):
            harm = Harm(RULE, seen, f"have `{name}` move funds on this contract's authority")
            yield Claim(stranger.warn(RULE, [harm], stranger.subject(seen)), callee, ours)
