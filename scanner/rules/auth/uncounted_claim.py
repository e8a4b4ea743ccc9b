"""A contract books what it collects from another, and anyone can have that collected without it."""

from collections.abc import Iterator

from ...flow.sources import sources_of
from ...flow.steps import Invoke
from ...flow.terms import THIS, is_a
from ...model import Rule
from ...rust.types import NUMBERS
from ...soroban.contract import Contract
from ...soroban.results import Claim
from ..queries.faults import story

RULE = Rule(
    "uncounted-claim",
    "auth",
    "warn",
    "Anyone can claim for a contract, past its books",
    "This contract learns what it has collected from the answer to its own call. If anyone can make that call for it, "
    "the tokens arrive and the answer goes to a stranger, so they are never credited.",
    "Have the callee call `require_auth()` on the address that it pays, or count the holding instead of the answer.",
)
EXAMPLE = """
  pub fn harvest(env: Env) {
      let farm: Address = env.storage().instance().get(&Key::Farm).unwrap();
      let gained = ExampleClient::new(&env, &farm).claim(&env.current_contract_address());
      let total: i128 = env.storage().instance().get(&Key::Total).unwrap_or(0);
      env.storage().instance().set(&Key::Total, &(total + gained));
  }
  pub fn claim(env: Env, user: Address) -> i128 {
+     user.require_auth();
      let due: i128 = env.storage().persistent().get(&Key::Due(user.clone())).unwrap_or(0);
      env.storage().persistent().remove(&Key::Due(user.clone()));
      let token: Address = env.storage().instance().get(&Key::Token).unwrap();
      token::Client::new(&env, &token).transfer(&env.current_contract_address(), &user, &due);
      due
  }
"""


def check(contract: Contract) -> Iterator[Claim]:
    for entry in contract.entries:
        calls = entry.of(Invoke)
        if any(each.step.holder is THIS for each in calls):
            continue  # it counts what it holds
        for call in (each for each in calls if _collects(contract, each.step)):
            booked = next((each for each in entry.writes if call.step.reply in sources_of([each.step.value])), None)
            if booked is None:
                continue
            key = entry.key(booked).short
            for name, callee in contract.directory.callees(call.step.client, call.step.method):
                message = (
                    f"`{entry.name}` books in `{key}` what `{name}` says it paid, but anyone can call `{name}` for "
                    "this contract, and what it pays then is never booked."
                )
                calls_made = [(entry, f"after calling `{name}` with this contract's address: nothing is left to book")]
                told = story(
                    entry, calls_made, [(call, f"`{name}` asks nobody to sign"), (booked, "its answer is booked")]
                )
                yield Claim(
                    RULE.finding(entry.node, message, told, name), callee, payee=call.step.arguments.index(THIS)
                )


def _collects(contract: Contract, call: Invoke) -> bool:
    """It names this contract and no amount, so it is no trade, and answers with one."""
    has_an_amount = any(is_a(each, "i128", "u128") for each in call.arguments)
    return THIS in call.arguments and not (call.token or has_an_amount) and contract.is_a(call.reply, *NUMBERS)
