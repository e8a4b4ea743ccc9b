"""A role can mint or claw back."""

from collections.abc import Iterator
from dataclasses import replace

from ...flow.sources import (
    is_from_state,
)
from ...model import Finding, Rule
from ..queries.harms import subject
from ..queries.parties import (
    is_paid,
)
from ..queries.stranger import Stranger

RULE = Rule(
    "gated-supply",
    "value",
    "info",
    "A role can mint or claw back",
    "This is gated, and often meant. Holders of the token have to trust whoever has that role.",
    "Keep the role's key in a multisig account or behind a timelock, and say so to holders.",
)
EXAMPLE = """
  pub fn mint(env: Env, to: Address, amount: i128) {
      let admin: Address = env.storage().instance().get(&Key::Admin).unwrap();
      admin.require_auth();
+     let reserve: Address = env.storage().instance().get(&Key::Reserve).unwrap();
+     token::Client::new(&env, &reserve).transfer(&to, &env.current_contract_address(), &amount);
      let token: Address = env.storage().instance().get(&Key::Token).unwrap();
      token::StellarAssetClient::new(&env, &token).mint(&to, &amount);
  }
"""


def check(stranger: Stranger) -> Iterator[Finding]:
    entry = stranger.entry
    for call, movement in entry.movements:
        if movement.method in ("mint", "clawback") and stranger.gates.is_gated(entry, call.guards):
            if is_paid(entry, call) or is_from_state(movement.amount):
                continue
            verb = "mint" if movement.method == "mint" else "claw back"
            deed = f"{verb} the token at `{stranger.describe(call.step.address)}`"
            roles = sorted({each.key.short for each in stranger.gates.authority(entry) if each.key})
            who = " or ".join(f"`{name}`" for name in roles) or "its signer"
            story = entry.story(f"`{movement.method}` is called", call)
            finding = RULE.finding(entry.node, f"`{entry.name}` lets {who} {deed}.", story)
            yield replace(finding, harms={subject(entry, call): deed})
