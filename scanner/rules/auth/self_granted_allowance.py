"""An allowance is set on the word of the one who spends it."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.sources import caller_controls
from ...flow.steps import Write
from ...flow.terms import TRUE, Term
from ...model import Rule
from ...soroban.contract import Entry
from ..queries.harms import Harm
from ..queries.parties import consents, given_addresses, is_paid, owners
from ..queries.stranger import Stranger
from ..queries.values import answers

RULE = Rule(
    "self-granted-allowance",
    "auth",
    "warn",
    "A spender can grant itself an allowance",
    "An entry under two addresses lets one of them spend what the other owns, and here it is set or raised with only "
    "the spender's signature.",
    "Call `require_auth()` on the owner, or put the two addresses into the key in the order that spending reads them.",
)
REPLACES = ("open-payout",)
EXAMPLE = """
  pub fn approve(env: Env, owner: Address, spender: Address, amount: i128) {
-     spender.require_auth();
+     owner.require_auth();
      env.storage().persistent().set(&Key::Allowance(owner, spender), &amount);
  }
  pub fn burn_from(env: Env, spender: Address, owner: Address, amount: i128) {
      spender.require_auth();
      let allowed: i128 = env.storage().persistent().get(&Key::Allowance(owner.clone(), spender)).unwrap();
      assert!(0 <= amount && amount <= allowed);
      let balance: i128 = env.storage().persistent().get(&Key::Balance(owner.clone())).unwrap();
      env.storage().persistent().set(&Key::Balance(owner), &(balance - amount));
  }
"""


def check(stranger: Stranger) -> Iterator[Harm]:
    entry = stranger.entry
    for write in stranger.writes:
        pair, value = given_addresses(write.step.slot.key), write.step.value
        if len(pair) != 2 or value is None or write.lowers or is_paid(entry, write):
            continue
        agree = [consents(entry, write, each) for each in pair]
        if agree.count(True) != 1 or not (value is TRUE or caller_controls(value)) or answers(write):
            continue
        if spent_by := next(_spenders(stranger, write, agree.index(True)), None):
            owner, key = stranger.describe(pair[agree.index(False)]), entry.key(write).short
            yield Harm(RULE, write, f"set their own `{key}`", f" over any `{owner}`, and spend it with `{spent_by}`")


def _spenders(stranger: Stranger, write: Effect[Write], signer_at: int) -> Iterator[str]:
    """The entry points in which this key lets the address at `signer_at` take from the other one."""
    for entry, read in stranger.contract.readers.get(stranger.entry.key(write), ()):
        pair = given_addresses(read.step.slot.key)
        if entry is stranger.entry or len(pair) != 2 or not entry.examines(read.step.slot):
            continue
        debits = (each for each in entry.writes if not stranger.gates.is_gated(entry, each.guards))
        if any(_is_on_the_spenders_word(entry, each, pair[signer_at], pair[1 - signer_at]) for each in debits):
            yield entry.name


def _is_on_the_spenders_word(entry: Entry, write: Effect[Write], spender: Term, owner: Term) -> bool:
    if not write.lowers or owners(entry, write.step.slot) != [owner] or is_paid(entry, write) or answers(write):
        return False
    return consents(entry, write, spender) and not consents(entry, write, owner)
