"""The function that sets a contract up can run a second time."""

from ...effects.effects import Access
from ...model import Rule
from . import open_config, open_switch
from .stranger import Cause, Harm, Stranger

RULE = Rule(
    "initialize-again",
    "auth",
    "warn",
    "Set-up can run again",
    "This is the only way to give a role its first holder, and nothing stops a second call from replacing that holder. "
    "A guard in temporary storage does not count, since it expires.",
    "Move set-up to `__constructor`, or fail when the role's key is already set.",
)


def explain(stranger: Stranger, harm: Harm) -> Cause | None:
    """The settings that set-up writes beside the role have the same cause."""
    is_a_setting = harm.rule in (open_config.RULE, open_switch.RULE)
    together = [harm, *(open_config.harms(stranger) if is_a_setting else ())]
    if harm.rule and any(_is_set_up(stranger, each) for each in together):
        return Cause(RULE, f"`{stranger.entry.name}` sets the contract up and can run again, so anyone can")
    return None


def _is_set_up(stranger: Stranger, harm: Harm) -> bool:
    gates, write = stranger.gates, harm.seen.effect
    if not isinstance(write, Access) or write.entry.key.taint or write.value is None:
        return False
    key = stranger.contract.key(write.entry)
    if key not in gates.role_keys or stranger.from_state(write.value):
        return False
    others = [(entry, seen) for entry, seen in stranger.contract.writers[key] if entry is not stranger.entry]
    return not any(entry.is_hook or gates.first_time_guard(entry, seen.guards) for entry, seen in others)
