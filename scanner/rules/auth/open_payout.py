"""Anyone can send the contract's funds to an address that they choose."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.sources import is_given, known_options
from ...flow.steps import Invoke
from ...flow.terms import THIS
from ...model import Rule
from ...soroban.contract import Entry
from ..queries.backing import is_backed
from ..queries.harms import Harm, names
from ..queries.parties import is_ours
from ..queries.stranger import Stranger

RULE = Rule(
    "open-payout",
    "auth",
    "warn",
    "Anyone can have funds paid to an address that they choose",
    "The contract's own tokens go to an address in the arguments, which has no entry here and pays nothing. A claim "
    "that pays only the recorded party is not reported.",
    "Require the signature of whoever owns the funds, or pay only the address on record.",
)
REPLACES = ("open-mint",)
EXAMPLE = """
  pub fn sweep(env: Env, to: Address, amount: i128) {
+     let admin: Address = env.storage().instance().get(&Key::Admin).unwrap();
+     admin.require_auth();
      let token: Address = env.storage().instance().get(&Key::Token).unwrap();
      token::Client::new(&env, &token).transfer(&env.current_contract_address(), &to, &amount);
  }
"""


def check(stranger: Stranger) -> Iterator[Harm]:
    entry = stranger.entry
    for call, movement in stranger.movements:
        for to in known_options(movement.recipient) if movement.recipient and is_ours(movement) else ():
            if is_given(to) and not is_backed(entry, call, to, movement.amount):
                yield Harm(
                    RULE, call, "send the contract's tokens", f"{_token(entry, call)} to any {names(entry, [to])}"
                )
    for call in stranger.calls:
        if call.step.method == "approve" and len(call.step.arguments) == 4:
            owner, spender, amount, _ = call.step.arguments
            if owner is THIS and is_given(spender) and not is_backed(entry, call, spender, amount):
                detail = f" {names(entry, [spender])} spend the contract's tokens{_token(entry, call)}"
                yield Harm(RULE, call, "let any", detail)


def _token(entry: Entry, call: Effect[Invoke]) -> str:
    """Named only where the function deals in several."""
    is_alone = all(each.step.address is call.step.address for each in entry.of(Invoke))
    return "" if is_alone else f" at `{entry.contract.describe(call.step.address)}`"
