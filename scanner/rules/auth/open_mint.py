"""Anyone can create tokens, or take them back from their holders."""

from collections.abc import Iterator

from ...effects.effects import Access, Invoke, Movement
from ...effects.trace import Seen
from ...effects.values import is_a
from ...model import Rule
from ...soroban.sdk.clients import token_kind
from .backing import is_backed
from .stranger import Harm, Stranger

RULE = Rule(
    "open-mint",
    "auth",
    "warn",
    "Anyone can mint or claw back",
    "The contract mints, claws back, hands over its asset or raises a spendable balance at a caller's word, and takes "
    "nothing in return.",
    "Require the signature of the stored administrator, or take a payment for what is minted.",
)


def harms(stranger: Stranger) -> Iterator[Harm]:
    for seen, movement in stranger.movements:
        if _is_free(stranger, seen, movement):
            verb = "mint" if movement.method == "mint" else "claw back"
            yield Harm(RULE, seen, f"{verb} the token at `{stranger.describe(seen.effect.address)}`")
    for seen in filter(stranger.can_reach, stranger.entry.of(Invoke)):
        if _rules_the_asset(stranger, seen):
            yield stranger.change(seen, RULE)
    for write in stranger.writes:
        if _credits_from_nothing(stranger, write):
            yield Harm(RULE, write, f"raise `{stranger.entry.key(write).short}` by any amount, with nothing paid")


def _is_free(stranger: Stranger, seen: Seen[Invoke], movement: Movement) -> bool:
    if movement.method == "clawback" and movement.sender:
        is_chosen = stranger.chooses(movement.sender) and not stranger.consents(seen, movement.sender)
        return is_chosen and not stranger.asks_others(seen) and not stranger.waits_for_the_clock(seen)
    if movement.method != "mint" or not movement.recipient:
        return False
    is_chosen = stranger.chooses(movement.amount) or stranger.chooses(movement.recipient)
    return is_chosen and not is_backed(stranger, seen, movement.recipient, movement.amount)


def _rules_the_asset(stranger: Stranger, seen: Seen[Invoke]) -> bool:
    call = seen.effect
    is_a_power = token_kind(call.client) == "stellar-asset" and call.method in ("set_admin", "set_authorized")
    is_earned = (
        stranger.has_a_stake(seen) or any(map(stranger.is_on_record, call.arguments)) or stranger.entry.movements
    )
    return is_a_power and any(map(stranger.chooses, call.arguments)) and not is_earned


def _credits_from_nothing(stranger: Stranger, write: Seen[Access]) -> bool:
    stored, value = write.effect.entry, write.effect.value
    if not (value and write.effect.raises and stranger.owners(stored) and stranger.chooses(value)):
        return False
    if value.taint & (stranger.universe.stored | stranger.universe.replies) & ~stored.taint:
        return False  # the amount is worked out from other state
    entry = stranger.entry
    gives_up = any(each.effect.lowers or each.effect.verb == "remove" for each in entry.writes)
    if gives_up or stranger.is_paid(write) or entry.of(Invoke):
        return False
    is_spendable = any(other.effect.lowers for _, other in stranger.other_writers(write))
    return is_spendable or (not stranger.actors(write) and is_a(value, "i128"))
