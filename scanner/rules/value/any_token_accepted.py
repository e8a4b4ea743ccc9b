"""A payment in a token of the caller's choosing earns something real."""

from collections.abc import Iterator
from dataclasses import replace

from ...effects import facts
from ...effects.effects import Effect, Invoke, Movement
from ...effects.trace import Seen
from ...effects.values import Reply, Value, is_given, root
from ...model import Finding, Rule
from ..auth.stranger import Stranger

RULE = Rule(
    "any-token-accepted",
    "value",
    "warn",
    "A payment in any token is credited",
    "The caller names the token, so it can be a worthless one of their own. The credit neither checks that token nor "
    "records it, and so counts like a payment in the real one.",
    "Compare the token with a stored one or a list, or put it in the key of what is credited.",
)


def check(stranger: Stranger) -> Iterator[Finding]:
    entry = stranger.entry
    for seen, payment in stranger.movements:
        token = seen.effect.address
        is_payment = payment.recipient is not None and not stranger.chooses(payment.recipient)
        if not (is_given(token) and is_payment and payment.sender and is_given(payment.sender)):
            continue
        credits = [] if _is_known(stranger, seen, token) else [*map(stranger.change, _credits(stranger, payment))]
        if credits:
            name = stranger.describe(token)
            message = (
                f"`{entry.name}` takes payment in any `{name}` that the caller names, and goes on to "
                f"{stranger.deeds(credits)} without checking or recording that token."
            )
            story = entry.story(f"the payment is in `{name}`", seen)
            story += [entry.evidence("it is credited here", each.seen) for each in credits]
            yield replace(RULE.finding(entry.node, message, story), harms=stranger.harm_names(credits))


def _is_known(stranger: Stranger, seen: Seen[Invoke], token: Value) -> bool:
    entry = stranger.entry
    kept = entry.kept + [read.effect.entry.key for read in entry.reads]
    kept += [each for call in entry.all(Invoke) for each in call.effect.arguments if call.effect.address is not token]
    kept += [row.effect.key for row in entry.rows_of(token)]
    is_checked = entry.holds(seen.guards, token, facts.IS_LISTED) or _is_compared(stranger, seen, token)
    return is_checked or any(stranger.carries(each, token) for each in kept)


def _is_compared(stranger: Stranger, seen: Seen[Invoke], token: Value) -> bool:
    """With a constant, say. What the token answers about itself proves nothing."""
    tested = stranger.tested(seen)
    return root(token) in tested and not any(isinstance(each, Reply) and each.address is token for each in tested)


def _credits(stranger: Stranger, payment: Movement) -> Iterator[Seen[Effect]]:
    """Everything of the contract's own that the payer gets: a real token, or an entry."""
    for seen, movement in stranger.movements:
        is_ours = movement.sender is stranger.universe.this or movement.method == "mint"
        if is_ours and not stranger.chooses(seen.effect.address):
            yield seen
    for write in stranger.writes:
        stored, value = write.effect.entry, write.effect.value
        names_the_payer = value and payment.sender and value.taint & payment.sender.taint
        adds_the_amount = value and write.effect.raises and value.taint & payment.amount.taint
        settles_it = payment.amount.taint & stored.taint  # the record that named the price
        if value and (stranger.owners(stored) or names_the_payer or adds_the_amount or settles_it):
            yield write
