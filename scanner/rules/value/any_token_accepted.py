"""A payment in a token of the caller's choosing earns something real."""

from collections.abc import Iterator
from dataclasses import replace

from ...flow.effects import Effect
from ...flow.facts import (
    LISTED,
    Guards,
)
from ...flow.sources import (
    caller_controls,
    is_given,
    root,
    sources,
    sources_of,
)
from ...flow.steps import (
    Invoke,
    Movement,
    Step,
)
from ...flow.terms import THIS, Reply, Term
from ...model import Finding, Rule
from ...soroban.contract import Entry
from ..queries.harms import change, deeds, harm_names
from ..queries.parties import (
    owners,
)
from ..queries.stranger import Stranger
from ..queries.values import (
    carries,
)

RULE = Rule(
    "any-token-accepted",
    "value",
    "warn",
    "A payment in any token is credited",
    "The caller names the token, so it can be a worthless one of their own. The credit neither checks that token nor "
    "records it, and so counts like a payment in the real one.",
    "Compare the token with a stored one or a list, or put it in the key of what is credited.",
)
EXAMPLE = """
  pub fn deposit(env: Env, from: Address, token: Address, amount: i128) {
      from.require_auth();
+     assert!(env.storage().instance().get(&Key::Token) == Some(token.clone()));
      token::Client::new(&env, &token).transfer(&from, &env.current_contract_address(), &amount);
      env.storage().persistent().update(&Key::Balance(from), |old: Option<i128>| old.unwrap_or(0) + amount);
  }
"""


def check(stranger: Stranger) -> Iterator[Finding]:
    entry = stranger.entry
    for call, payment in stranger.movements:
        token = call.step.address
        is_a_payment = payment.recipient is not None and not caller_controls(payment.recipient)
        if not (is_given(token) and is_a_payment and payment.sender and is_given(payment.sender)):
            continue
        credits = [] if _is_known(entry, call, token) else [change(entry, each) for each in _credits(stranger, payment)]
        if credits:
            name = stranger.describe(token)
            message = (
                f"`{entry.name}` takes payment in any `{name}` that the caller names, and goes on to "
                f"{deeds(credits)} without checking or recording that token."
            )
            story = entry.story(f"the payment is in `{name}`", call)
            story += [entry.evidence("it is credited here", each.effect) for each in credits]
            yield replace(RULE.finding(entry.node, message, story), harms=harm_names(entry, credits))


def _is_known(entry: Entry, payment: Effect[Invoke], token: Term) -> bool:
    kept = entry.kept + [read.step.slot.key for read in entry.reads]
    kept += [each for call in entry.all(Invoke) for each in call.step.arguments if call.step.address is not token]
    kept += [row.step.key for row in entry.rows_of(token)]
    is_checked = payment.guards.holds(token, LISTED) or _is_compared(payment.guards, token)
    return is_checked or any(carries(each, token) for each in kept)


def _is_compared(guards: Guards, token: Term) -> bool:
    """With a constant, say. What the token answers about itself proves nothing."""
    is_asked = any(isinstance(each, Reply) and each.address is token for each in guards.tested)
    return root(token) in guards.tested and not is_asked


def _credits(stranger: Stranger, payment: Movement) -> Iterator[Effect[Step]]:
    """Everything of the contract's own that the payer gets: a real token, or an entry."""
    for call, movement in stranger.movements:
        if (movement.sender is THIS or movement.method == "mint") and not caller_controls(call.step.address):
            yield call
    for write in stranger.writes:
        slot, written = write.step.slot, sources_of([write.step.value])
        names_the_payer = written & sources_of([payment.sender])
        adds_the_amount = write.raises and written & sources(payment.amount)
        settles_it = slot in sources(payment.amount)  # the record that named the price
        if write.step.value and (owners(stranger.entry, slot) or names_the_payer or adds_the_amount or settles_it):
            yield write
