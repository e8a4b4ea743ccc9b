"""Anyone can send the contract's funds to an address that they choose."""

from collections.abc import Iterator

from ...effects.effects import Invoke
from ...effects.trace import Seen
from ...effects.values import is_given, known_options
from ...model import Rule
from .backing import is_backed
from .stranger import Harm, Stranger

RULE = Rule(
    "open-payout",
    "auth",
    "warn",
    "Anyone can have funds paid to an address that they choose",
    "The contract's own tokens go to an address in the arguments, which has no entry here and pays nothing. A claim "
    "that pays only the recorded party is not reported.",
    "Require the signature of whoever owns the funds, or pay only the address on record.",
)


def harms(stranger: Stranger) -> Iterator[Harm]:
    for seen, movement in stranger.movements:
        recipients = known_options(movement.recipient) if movement.recipient and stranger.is_ours(movement) else []
        for to in recipients:
            if is_given(to) and not is_backed(stranger, seen, to, movement.amount):
                yield Harm(
                    RULE, seen, "send the contract's tokens", f"{_token(stranger, seen)} to any {stranger.names([to])}"
                )
    for seen in filter(stranger.can_reach, stranger.entry.of(Invoke)):
        if seen.effect.method == "approve" and len(seen.effect.arguments) == 4:
            owner, spender, amount, _ = seen.effect.arguments
            if owner is stranger.universe.this and is_given(spender) and not is_backed(stranger, seen, spender, amount):
                detail = f" {stranger.names([spender])} spend the contract's tokens{_token(stranger, seen)}"
                yield Harm(RULE, seen, "let any", detail)


def _token(stranger: Stranger, seen: Seen[Invoke]) -> str:
    """Named only where the function deals in several."""
    is_alone = all(each.effect.address is seen.effect.address for each in stranger.entry.of(Invoke))
    return "" if is_alone else f" at `{stranger.describe(seen.effect.address)}`"
