"""Anyone can make the contract call any function of any contract."""

from collections.abc import Iterator

from ...effects.effects import Invoke
from ...effects.values import is_given
from ...model import Rule
from .stranger import Harm, Stranger

RULE = Rule(
    "open-call",
    "auth",
    "warn",
    "Anyone can act as this contract",
    "A contract that calls another directly counts as having signed. A call whose target and function the caller picks "
    "can therefore move this contract's tokens and use its roles. A forwarder that keeps no state is not reported.",
    "Require the signature of the stored administrator, or of the contract itself, before the call.",
)


def harms(stranger: Stranger) -> Iterator[Harm]:
    entry = stranger.entry
    if not stranger.contract.writers or entry.writes or entry.movements:
        return  # with state of its own, the call is carrying out something that was decided
    for seen in filter(stranger.can_reach, entry.of(Invoke)):
        target = seen.effect.address
        is_listed = stranger.is_on_record(target) or any(each.taint & target.taint for each in stranger.tested(seen))
        if seen.effect.method is None and is_given(target) and not is_listed and not stranger.has_a_stake(seen):
            yield Harm(RULE, seen, "call any function of any", f" `{stranger.describe(target)}` as this contract")
