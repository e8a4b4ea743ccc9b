"""Anyone can replace the contract's code."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.sources import caller_controls, given_in, in_order, is_calculated, is_from_state, is_given, sources
from ...flow.steps import Deploy, Step, Upgrade
from ...model import Rule
from ...soroban.contract import Entry
from ..queries.harms import Harm, names
from ..queries.stranger import Stranger
from ..queries.values import answers, tested_slots, waits_for_the_clock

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
    for upgrade in [
        *stranger.meets(entry.of(Upgrade)),
        *stranger.meets(each for each in entry.of(Deploy) if each.step.replaces),
    ]:
        code = f"`{stranger.describe(upgrade.step.code)}`"
        if caller_controls(upgrade.step.code):
            given = names(entry, in_order(given_in(upgrade.step.code)))
            detail = f" {code}" if is_given(upgrade.step.code) else f", which they pick with {given}"
            yield Harm(RULE, upgrade, "replace the code with their own", detail, is_total=True)
        elif is_from_state(upgrade.step.code) and not _was_approved(entry, upgrade):
            kept = " and ".join(f"`{key.short}`" for key in stranger.contract.keys_in(upgrade.step.code))
            code = kept if kept and is_calculated(upgrade.step.code) else code
            yield Harm(RULE, upgrade, f"replace the code with the stored {code}, at once", is_total=True)


def _was_approved(entry: Entry, upgrade: Effect[Step]) -> bool:
    """A count of votes or a status was tested. A flag under a fixed key is only a pause switch."""
    is_counted = any(
        sources(each.key) or not entry.contract.is_a(each, "bool", "Address") for each in tested_slots(upgrade)
    )
    return is_counted or waits_for_the_clock(upgrade) or bool(answers(upgrade))
