"""An argument lands in state that everyone shares."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.normal import field
from ...flow.sources import (
    caller_controls,
    sources,
)
from ...flow.steps import (
    Write,
)
from ...flow.terms import Record, Reply
from ...model import Rule
from ..queries.harms import Harm
from ..queries.parties import (
    actors,
    has_a_part,
    has_a_stake,
    is_paid,
    owners,
)
from ..queries.stranger import Stranger
from ..queries.values import (
    answers,
    creates,
    dictated,
    is_vetted,
)

RULE = Rule(
    "open-config",
    "auth",
    "warn",
    "Anyone can overwrite shared state",
    "An argument is written to a key that belongs to no one address, with no gate. Totals that follow a user's own "
    "deposit, and entries that are only ever created, are not reported.",
    "Load the administrator from storage and call `require_auth()` on it before the write.",
)
REPLACES = ("foreign-entry",)
EXAMPLE = """
  pub fn set_fee(env: Env, fee: u32) {
+     let admin: Address = env.storage().instance().get(&Key::Admin).unwrap();
+     admin.require_auth();
      env.storage().instance().set(&Key::Fee, &fee);
  }
"""


def check(stranger: Stranger) -> Iterator[Harm]:
    exposed = [write for write in stranger.writes if _is_exposed(stranger, write)]
    exposed.sort(key=lambda write: not stranger.is_a_role(write))
    return (Harm(RULE, write, f"set `{stranger.entry.key(write).short}`") for write in exposed)


def _is_exposed(stranger: Stranger, write: Effect[Write]) -> bool:
    entry, slot, value = stranger.entry, write.step.slot, write.step.value
    if value is None or owners(entry, slot) or not caller_controls(value):
        return False
    is_a_role = stranger.is_a_role(write) and not sources(slot.key)
    if has_a_stake(entry, write):
        return not is_paid(entry, write) and (
            (is_a_role and _appoints(stranger, write)) or _is_a_setting(stranger, write)
        )
    is_reserved = stranger.is_guarded_elsewhere(write) and not actors(entry, write)
    if creates(entry, write):
        return is_reserved and not stranger.is_a_role(write)
    if is_vetted(write) or _is_won(stranger, write):
        return False
    if _appoints(stranger, write) or any(each not in actors(entry, write) for each in dictated(write)):
        return True
    is_reported = answers(write) or any(isinstance(each, Reply) for each in sources(value))
    return is_a_role or (is_reserved and not is_reported)


def _is_won(stranger: Stranger, write: Effect[Write]) -> bool:
    """The signer goes on record, if what is there allows it: an open job is taken, or a best score beaten."""
    entry, signers = stranger.entry, actors(stranger.entry, write)
    takes_a_place = bool(sources(write.step.slot.key)) and dictated(write) == signers
    is_a_contest = not any(map(stranger.is_a_role, stranger.writes)) and not stranger.gated_sibling(write)
    is_conditional = any(each.step.slot in write.guards.tested for each in stranger.writes)
    return is_conditional and any(has_a_part(entry, each) for each in signers) and (takes_a_place or is_a_contest)


def _is_a_setting(stranger: Stranger, write: Effect[Write]) -> bool:
    """An argument is the whole value of a fixed key that is otherwise set only behind a gate."""
    is_whole = not sources(write.step.slot.key) and dictated(write) == [write.step.value]
    return is_whole and stranger.gated_sibling(write) is not None and stranger.is_guarded_elsewhere(write)


def _appoints(stranger: Stranger, write: Effect[Write]) -> bool:
    """An argument becomes the holder of a role, as the whole entry or as one field of it."""
    slot, value, chosen = write.step.slot, write.step.value, dictated(write)
    fields = value.fields if isinstance(value, Record) else {}
    places = [field(slot, name) for name, each in fields.items() if each in chosen]
    return any(map(stranger.gates.is_role, [slot] if value in chosen else places))
