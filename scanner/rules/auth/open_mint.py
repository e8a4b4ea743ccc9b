"""Anyone can create tokens, or take them back from their holders."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.sources import caller_controls, sources
from ...flow.steps import Invoke, Movement, Write
from ...flow.terms import Reply, Slot, is_a
from ...model import Rule
from ...soroban.contract import Entry
from ..queries.backing import is_backed
from ..queries.harms import Harm, change
from ..queries.parties import (
    actors,
    consents,
    has_a_stake,
    holds_no_rights_at,
    is_an_allowance,
    is_on_record,
    is_paid,
    owners,
)
from ..queries.stranger import Stranger
from ..queries.values import answers, waits_for_the_clock

RULE = Rule(
    "open-mint",
    "auth",
    "warn",
    "Anyone can mint or claw back",
    "The contract mints, claws back, hands over its asset or raises a spendable balance at a caller's word, and takes "
    "nothing in return.",
    "Require the signature of the stored administrator, or take a payment for what is minted.",
)
REPLACES = ("open-config",)
EXAMPLE = """
  pub fn mint(env: Env, to: Address, amount: i128) {
+     let admin: Address = env.storage().instance().get(&Key::Admin).unwrap();
+     admin.require_auth();
      let token: Address = env.storage().instance().get(&Key::Token).unwrap();
      token::StellarAssetClient::new(&env, &token).mint(&to, &amount);
  }
"""


def check(stranger: Stranger) -> Iterator[Harm]:
    entry = stranger.entry
    for call, movement in stranger.movements:
        if _is_free(entry, call, movement):
            verb = "mint" if movement.method == "mint" else "claw back"
            deed = f"{verb} the token at `{stranger.describe(call.step.address)}`"
            # One of the project's own may ask nothing of this contract, and sell to whoever signs.
            callees = [] if call.step.token else stranger.contract.directory.callees(call.step.client, movement.method)
            yield Harm(RULE, call, deed, obeyer=callees[0][1] if len(callees) == 1 and actors(entry, call) else None)
    yield from (change(entry, call, RULE) for call in stranger.calls if _rules_the_asset(entry, call))
    for write in stranger.writes:
        if _credits_from_nothing(stranger, write):
            yield Harm(RULE, write, f"raise `{entry.key(write).short}` by any amount, with nothing paid")


def _is_free(entry: Entry, call: Effect[Invoke], movement: Movement) -> bool:
    if not call.step.token and holds_no_rights_at(entry, call):
        return False
    if movement.method == "clawback" and movement.sender:
        is_chosen = caller_controls(movement.sender) and not consents(entry, call, movement.sender)
        return is_chosen and not answers(call) and not waits_for_the_clock(call)
    if movement.method != "mint" or not movement.recipient:
        return False
    is_chosen = caller_controls(movement.amount) or caller_controls(movement.recipient)
    return is_chosen and not is_backed(entry, call, movement.recipient, movement.amount)


def _rules_the_asset(entry: Entry, call: Effect[Invoke]) -> bool:
    if call.step.token != "stellar-asset" or call.step.method not in ("set_admin", "set_authorized"):
        return False
    is_earned = has_a_stake(entry, call) or any(is_on_record(entry, each) for each in call.step.arguments)
    return any(map(caller_controls, call.step.arguments)) and not is_earned and not entry.movements


def _credits_from_nothing(stranger: Stranger, write: Effect[Write]) -> bool:
    entry, slot, value = stranger.entry, write.step.slot, write.step.value
    if not (value and write.raises and owners(entry, slot) and caller_controls(value)):
        return False
    if any(isinstance(each, Slot | Reply) and each is not slot for each in sources(value)):
        return False  # the amount is worked out from other state
    gives_up = any(each.lowers or each.step.value is None for each in entry.writes)
    if gives_up or is_paid(entry, write) or entry.of(Invoke) or is_an_allowance(entry, write):
        return False
    is_spendable = entry.key(write) in stranger.contract.lowering
    return is_spendable or (not actors(entry, write) and is_a(value, "i128"))
