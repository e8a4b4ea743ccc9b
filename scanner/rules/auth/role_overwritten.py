"""A role is given to an argument first, and only then loaded and asked to sign."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.queries import before
from ...flow.sources import sources
from ...flow.steps import Sign, Write
from ...flow.terms import TRUE
from ...model import Rule
from ...soroban.contract import Entry, per_entry
from ..queries.grants import Grant, early_grants
from ..queries.harms import Cause, Harm, Opening, change
from ..queries.stranger import Stranger
from ..queries.values import dictated

RULE = Rule(
    "role-overwritten",
    "auth",
    "warn",
    "A role is overwritten before it signs",
    "The address that signs is read after the write, so it is the caller's own and the old holder is never asked. "
    "The same goes for a role that is granted first, and only then looked up.",
    "Load the role and call `require_auth()` on it before the write.",
)
REPLACES = ("dropped-check", "signed-not-compared")
EXAMPLE = """
  pub fn set_admin(env: Env, new_admin: Address) {
-     env.storage().instance().set(&Key::Admin, &new_admin);
      let admin: Address = env.storage().instance().get(&Key::Admin).unwrap();
      admin.require_auth();
+     env.storage().instance().set(&Key::Admin, &new_admin);
  }
"""


def check(opening: Opening) -> Iterator[Cause]:
    stranger, entry = opening.stranger, opening.stranger.entry
    for written, sign in _overwritten(entry):
        for write in stranger.meets([written]):
            name = stranger.describe(write.step.slot)
            start = f"`{entry.name}` overwrites `{name}` and then asks the new holder to sign, so anyone can"
            signature = sign, f"`{name}` signs, but is already the argument"
            taken = Harm(RULE, write, "take it", words=f"overwrites `{name}`")
            harm = taken if opening.harm.effect is write else change(entry, opening.harm.effect)
            yield Cause(RULE, start, signature, retold=harm)
    for grant in early_grants(entry):
        if stranger.meets([grant.write]) and _is_an_office(stranger, grant):
            name = entry.key(grant.write).short
            start = f"`{entry.name}` grants `{name}` and then looks its signer up there, so anyone can"
            yield Cause(RULE, start, (grant.sign, f"the signer may be the one who was just put in `{name}`"))


def _is_an_office(stranger: Stranger, grant: Grant) -> bool:
    """It passes for a role, or would if this call did not hand it out: others grant it only behind a gate."""
    write = grant.write
    is_reserved = stranger.is_guarded_elsewhere(write) and stranger.gated_sibling(write) is not None
    return stranger.is_a_role(write) or (is_reserved and not sources(write.step.value or TRUE))


@per_entry
def _overwritten(entry: Entry) -> list[tuple[Effect[Write], Effect[Sign]]]:
    return [(write, sign) for write in entry.writes if (sign := _signature_by_the_new_holder(entry, write))]


def _signature_by_the_new_holder(entry: Entry, write: Effect[Write]) -> Effect[Sign] | None:
    """What is written is read back, and then signs."""
    reads = (each for each in entry.reads if each.step.slot is write.step.slot and before(write, each))
    signs = (each for each in entry.of(Sign) if each.step.signer in dictated(write))
    first = next(signs, None)
    return first if first and any(before(read, first) and read.step.verb == "get" for read in reads) else None
