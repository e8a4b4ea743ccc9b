"""Anyone can replace the contract's code."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.sources import (
    caller_controls,
    is_from_state,
    sources,
)
from ...flow.steps import (
    Deploy,
    Step,
    Upgrade,
)
from ...model import Rule
from ...soroban.contract import Entry
from ..queries.harms import Harm
from ..queries.stranger import Stranger
from ..queries.values import (
    answers,
    tested_slots,
    waits_for_the_clock,
)

RULE = Rule(
    "open-upgrade",
    "auth",
    "warn",
    "Anyone can replace the code",
    "Whoever replaces a contract's code owns its state and its funds. Applying stored code is not reported where it "
    "waits for a delay or an approval.",
    "Load the administrator from storage and call `require_auth()` on it before the upgrade.",
)
REPLACES = ("open-call",)
EXAMPLE = """
  pub fn upgrade(env: Env, code: BytesN<32>) {
+     let admin: Address = env.storage().instance().get(&Key::Admin).unwrap();
+     admin.require_auth();
      env.deployer().update_current_contract_wasm(code);
  }
"""


def check(stranger: Stranger) -> Iterator[Harm]:
    entry = stranger.entry
    for upgrade in [*entry.of(Upgrade), *(each for each in entry.of(Deploy) if each.step.replaces)]:
        if not stranger.can_reach(upgrade):
            continue
        code = f"`{stranger.describe(upgrade.step.code)}`"
        if caller_controls(upgrade.step.code):
            yield Harm(RULE, upgrade, "replace the code with their own", f" {code}", is_total=True)
        elif is_from_state(upgrade.step.code) and not _was_approved(entry, upgrade):
            yield Harm(RULE, upgrade, f"replace the code with the stored {code}, at once", is_total=True)


def _was_approved(entry: Entry, upgrade: Effect[Step]) -> bool:
    """A count of votes or a status was tested. A flag under a fixed key is only a pause switch."""
    is_counted = any(
        sources(each.key) or not entry.contract.is_a(each, "bool", "Address") for each in tested_slots(upgrade)
    )
    return is_counted or waits_for_the_clock(upgrade) or bool(answers(upgrade))
