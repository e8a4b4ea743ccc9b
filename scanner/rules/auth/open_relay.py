"""Anyone can have this contract order a payment or a handover from another one that trusts it."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.sources import is_given, leaves
from ...flow.steps import Invoke
from ...flow.terms import is_a
from ...model import Rule
from ...soroban.contract import Entry
from ..queries.harms import Harm
from ..queries.parties import actors, holds_no_rights_at, is_address, is_on_record, is_paid, orders
from ..queries.stranger import Stranger
from ..queries.values import answers

RULE = Rule(
    "open-relay",
    "auth",
    "warn",
    "Anyone can give orders through this contract",
    "A contract that calls another directly counts as having signed. So a gate in the callee that names this contract "
    "is open to whoever can make this call with their own address and amount. The same goes for a call that names a "
    "new administrator there, or has it pass on any call.",
    "Gate this function too: the callee sees only the contract, not its caller.",
)
EXAMPLE = """
  pub fn pay(env: Env, to: Address, amount: i128) {
+     let admin: Address = env.storage().instance().get(&Key::Admin).unwrap();
+     admin.require_auth();
      let vault: Address = env.storage().instance().get(&Key::Vault).unwrap();
      ExampleClient::new(&env, &vault).release(&to, &amount);
  }
  pub fn release(env: Env, to: Address, amount: i128) {
      let payer: Address = env.storage().instance().get(&Key::Payer).unwrap();
      payer.require_auth();
      let token: Address = env.storage().instance().get(&Key::Token).unwrap();
      token::Client::new(&env, &token).transfer(&env.current_contract_address(), &to, &amount);
  }
"""


def check(stranger: Stranger) -> Iterator[Harm]:
    entry = stranger.entry
    for call in (each for each in stranger.calls if not holds_no_rights_at(entry, each)):
        given = [each for each in call.step.arguments if is_given(each)]
        to, has_an_amount = next(filter(is_address, given), None), any(is_a(each, "i128", "u128") for each in given)
        if to and has_an_amount and not is_on_record(entry, to) and not _is_paid_for(entry, call):
            for name, callee in stranger.contract.directory.callees(call.step.client, call.step.method):
                yield Harm(RULE, call, f"have `{name}` move funds on this contract's authority", callee=callee)
    for call in (each for each in entry.of(Invoke) if _names_an_heir(entry, each) and stranger.can_order(each)):
        if call.step.token and call.step.method == "set_admin":
            yield Harm(RULE, call, f"name the admin of `{stranger.describe(call.step.address)}` as this contract")
        for name, callee in stranger.contract.directory.callees(call.step.client, call.step.method):
            deed = f"have `{name}` act for an address of their choice, on this contract's authority"
            yield Harm(RULE, call, deed, callee=callee, hands_over=True)


def _is_paid_for(entry: Entry, call: Effect[Invoke]) -> bool:
    """Here, or in another contract that is handed the signer and answers with the amount."""
    signers = set(actors(entry, call))
    earned = (each.reply for each in orders(entry) if signers.intersection(each.arguments))
    return is_paid(entry, call) or any(each in call.step.arguments for each in earned)


def _names_an_heir(entry: Entry, call: Effect[Invoke]) -> bool:
    """A contract on record is passed any address, by a call that asks nothing of its caller and records nothing."""
    if entry.writes or entry.movements or answers(call) or is_given(call.step.address):
        return False
    passed = (each for argument in call.step.arguments for each in leaves(argument))
    return any(is_given(each) and is_address(each) and not is_on_record(entry, each) for each in passed)
