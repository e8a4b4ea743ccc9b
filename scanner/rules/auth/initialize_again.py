"""The function that sets a contract up can run a second time."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.sources import is_from_state, sources
from ...flow.steps import Write
from ...model import Rule
from ..queries.harms import Cause, Opening
from ..queries.stranger import Stranger
from . import open_config, open_switch

RULE = Rule(
    "initialize-again",
    "auth",
    "warn",
    "Set-up can run again",
    "This is the only way to give a role its first holder, and nothing stops a second call from replacing that holder. "
    "A guard in temporary storage does not count, since it expires.",
    "Move set-up to `__constructor`, or fail when the role's key is already set.",
)
REPLACES = ("role-never-signs",)
EXAMPLE = """
  pub fn initialize(env: Env, admin: Address) {
+     assert!(!env.storage().instance().has(&Key::Admin));
      env.storage().instance().set(&Key::Admin, &admin);
  }
  pub fn set_fee(env: Env, fee: u32) {
      let admin: Address = env.storage().instance().get(&Key::Admin).unwrap();
      admin.require_auth();
      env.storage().instance().set(&Key::Fee, &fee);
  }
"""


def check(opening: Opening) -> Iterator[Cause]:
    """The settings that set-up writes beside the role have the same cause."""
    stranger, harm = opening.stranger, opening.harm
    is_a_setting = harm.rule in (open_config.RULE, open_switch.RULE)
    together = [harm, *(each for each in opening.harms if is_a_setting and each.rule is open_config.RULE)]
    writes = (write for write in stranger.writes for each in together if each.effect is write)
    if harm.rule and (roles := [write for write in writes if _is_set_up(stranger, write)]):
        yield Cause(
            RULE,
            f"`{stranger.entry.name}` sets the contract up and can run again, so anyone can",
            how="after the real set-up",
            retold=None if any(harm.effect is each for each in roles) else harm._replace(words="can run again"),
        )


def _is_set_up(stranger: Stranger, write: Effect[Write]) -> bool:
    value = write.step.value
    if value is None or sources(write.step.slot.key) or not stranger.is_a_role(write) or is_from_state(value):
        return False
    once = stranger.gates.first_time_guard
    return not any(entry.is_hook or once(entry, other.guards) for entry, other in stranger.siblings(write))
