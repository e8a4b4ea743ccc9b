"""Anyone can have this contract order a payment from another one that trusts it."""

from collections.abc import Iterator

from ...flow.sources import is_given
from ...flow.terms import is_a
from ...model import Rule
from ..queries.harms import Harm
from ..queries.parties import holds_no_rights_at, is_address, is_on_record, is_paid
from ..queries.stranger import Stranger

RULE = Rule(
    "open-relay",
    "auth",
    "warn",
    "Anyone can order a payment through this contract",
    "A contract that calls another directly counts as having signed. So a gate in the callee that names this contract "
    "is open to whoever can make this call with their own address and amount.",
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
        if to and has_an_amount and not is_on_record(entry, to) and not is_paid(entry, call):
            for name, callee in stranger.contract.directory.callees(call.step.client, call.step.method):
                yield Harm(RULE, call, f"have `{name}` move funds on this contract's authority", callee=callee)
