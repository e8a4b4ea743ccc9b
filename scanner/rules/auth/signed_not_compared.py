"""A given address signs for a privileged change, and nothing says who it must be."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.sources import sources
from ...flow.steps import Sign, Write
from ...model import Rule
from ..queries.harms import Cause, Opening
from ..queries.parties import actors, has_a_part
from ..queries.stranger import Stranger
from ..queries.values import answers, creates, waits_for_the_clock
from . import fee_for_a_gate, self_granted_allowance, wrong_party_debited

RULE = Rule(
    "signed-not-compared",
    "auth",
    "warn",
    "The signer can be anyone",
    "`require_auth` on an argument shows that the caller controls that address, not that the address has any right "
    "here.",
    "Compare the signer with the stored role, or load the role and have it sign.",
)
EXAMPLE = """
  pub fn set_fee(env: Env, caller: Address, fee: u32) {
      caller.require_auth();
+     let admin: Address = env.storage().instance().get(&Key::Admin).unwrap();
+     assert!(caller == admin);
      env.storage().instance().set(&Key::Fee, &fee);
  }
"""


def check(opening: Opening) -> Iterator[Cause]:
    stranger, harm, entry = opening.stranger, opening.harm, opening.stranger.entry
    if harm.rule in (wrong_party_debited.RULE, self_granted_allowance.RULE, fee_for_a_gate.RULE):
        return
    if not harm.rule and not any(each is harm.effect and _acts_on_a_record(stranger, each) for each in stranger.writes):
        return
    for sign in (each for each in entry.of(Sign) if each.step.signer in actors(entry, harm.effect)):
        name = stranger.describe(sign.step.signer)
        lookups = [each for each in entry.looked_up(sign.step.signer) if entry.examines(each)]
        flaw = (
            f"checks it only against `{stranger.describe(lookups[0])}`, which anyone can get"
            if lookups and not stranger.gates.is_granted(stranger.contract.key(lookups[0]))
            else "never checks who that is"
        )
        start = f"`{entry.name}` has `{name}` sign but {flaw}, so anyone can"
        yield Cause(RULE, start, (sign, f"`{name}` signs, and can be any address"))


def _acts_on_a_record(stranger: Stranger, write: Effect[Write]) -> bool:
    """The signer has no part in the call, and it changes a record whose owner signs in other functions."""
    entry, signers = stranger.entry, actors(stranger.entry, write)
    has_an_owner = sources(write.step.slot.key) and stranger.is_a_role(write)
    is_due = waits_for_the_clock(write) or answers(write) or creates(entry, write) or stranger.has_a_quorum(write)
    return bool(has_an_owner and signers) and not is_due and not any(has_a_part(entry, each) for each in signers)
