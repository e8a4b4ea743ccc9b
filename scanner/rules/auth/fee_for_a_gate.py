"""A payment stands where a gate should."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.sources import caller_controls, is_from_state, is_given, sources
from ...flow.steps import Invoke, Movement, Upgrade, Write
from ...flow.terms import THIS
from ...model import Rule
from ...soroban.contract import Entry
from ..queries.backing import is_owed
from ..queries.harms import Harm, names
from ..queries.parties import is_ours, owners, payments
from ..queries.stranger import Stranger
from ..queries.switches import switches
from ..queries.updates import updates_of
from ..queries.values import creates, waits_for_the_clock
from ..queries.writes import takes_a_turn

RULE = Rule(
    "fee-for-a-gate",
    "auth",
    "warn",
    "A fee is taken for authorization",
    "A token asks the payer to sign, and the payer can be anyone. So whoever pays takes a role, changes a setting or "
    "a pause that is otherwise gated, or draws an amount that the fee does not depend on. A place that is vacant, "
    "outbid, or bought from its holder at a stored price is not reported.",
    "Require the signature of the stored role as well as the payment.",
)
EXAMPLE = """
  pub fn __constructor(env: Env, admin: Address, token: Address) {
      env.storage().instance().set(&Key::Admin, &admin);
      env.storage().instance().set(&Key::Token, &token);
  }
  pub fn succeed(env: Env, heir: Address) {
+     env.storage().instance().get::<_, Address>(&Key::Admin).unwrap().require_auth();
      heir.require_auth();
      let token: Address = env.storage().instance().get(&Key::Token).unwrap();
      token::Client::new(&env, &token).transfer(&heir, &env.current_contract_address(), &1);
      env.storage().instance().set(&Key::Admin, &heir);
  }
  pub fn sweep(env: Env, to: Address, amount: i128) {
      env.storage().instance().get::<_, Address>(&Key::Admin).unwrap().require_auth();
      let token: Address = env.storage().instance().get(&Key::Token).unwrap();
      token::Client::new(&env, &token).transfer(&env.current_contract_address(), &to, &amount);
  }
"""


def check(stranger: Stranger) -> Iterator[Harm]:
    entry, fees = stranger.entry, payments(stranger.entry)
    is_flat = not any(caller_controls(each.amount) for _, each in fees)
    for write in stranger.writes if fees else ():
        key = entry.key(write).short
        if _buys_a_role(stranger, write) or _buys_an_office(stranger, write):
            yield Harm(RULE, write, f"take `{key}`", " by paying a fee", leads=_paid(entry))
        elif is_flat and (_buys_a_setting(stranger, write) or _buys_a_switch(stranger, write)):
            yield Harm(RULE, write, f"set `{key}`", " by paying a fee", leads=_paid(entry))
    for call, movement in stranger.movements if fees and is_flat else ():
        if movement.recipient and _buys_any_amount(entry, call, movement):
            deed = "mint any amount" if movement.method == "mint" else "draw any amount of the contract's tokens"
            yield Harm(
                RULE, call, deed, f" for any {names(entry, [movement.recipient])}, at a flat fee", leads=_paid(entry)
            )


def _paid(entry: Entry) -> tuple[tuple[Effect[Invoke], str]]:
    return ((payments(entry)[0][0], "the fee is paid, which anyone can do"),)


def _buys_a_role(stranger: Stranger, write: Effect[Write]) -> bool:
    entry, slot = stranger.entry, write.step.slot
    if sources(slot.key) or not stranger.appoints(write) or creates(entry, write) or takes_a_turn(entry, write):
        return False
    to_the_holder = (each for _, each in entry.movements if each.recipient and slot in sources(each.recipient))
    is_sold = any(is_from_state(each.amount) for each in to_the_holder)
    return not is_sold and stranger.user_of_role(write) is not None


def _buys_an_office(stranger: Stranger, write: Effect[Write]) -> bool:
    """A listing that is otherwise granted, and that reaches the code or all funds. A membership reaches neither."""
    is_a_listing = write.step.value and owners(stranger.entry, write.step.slot) and stranger.is_guarded_elsewhere(write)
    if not (is_a_listing and (gated := stranger.user_of_role(write))):
        return False
    draws = any(is_ours(each) and is_given(each.amount) for _, each in gated.movements)
    return bool(gated.of(Upgrade)) or (draws and not gated.writes and not payments(gated))


def _buys_a_setting(stranger: Stranger, write: Effect[Write]) -> bool:
    """What only views read, such as a paid notice, sets nothing."""
    return stranger.overrides_a_setting(write) and stranger.dependant(write) is not None


def _buys_a_switch(stranger: Stranger, write: Effect[Write]) -> bool:
    """All that the call changes is a shared flag that stops other entry points, and that is otherwise gated."""
    entry, changes = stranger.entry, updates_of(stranger.entry, write)
    if sources(write.step.slot.key) or any(entry.key(each) != entry.key(write) for each in entry.writes):
        return False
    if waits_for_the_clock(write) or not (stranger.is_guarded_elsewhere(write) or stranger.keeper_of_a_flag(write)):
        return False
    flags = {each.place for each in changes if each.constant or each.value is None or is_given(each.value)}
    return any(each.place in flags for each in switches(stranger.gates))


def _buys_any_amount(entry: Entry, call: Effect[Invoke], movement: Movement) -> bool:
    to, amount = movement.recipient, movement.amount
    if not (is_ours(movement) or movement.method == "mint") or not to or to is THIS or not is_given(to):
        return False
    is_bounded = any(sources(amount) < sources(each) for each in entry.found.comparisons)
    return is_given(amount) and not is_bounded and not is_owed(entry, call, to, amount)
