"""A given address is held against a stored role, and never asked to sign."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.facts import LISTED, MATCHED
from ...flow.sources import caller_controls, root, stored_in
from ...flow.steps import Compare, Step, Write
from ...flow.terms import Slot, Term
from ...model import Rule
from ...soroban.contract import Entry, per_entry
from ..queries.harms import Cause, Harm, Opening
from ..queries.parties import consents, has_a_part, is_address, is_allowed_by, is_called, owners
from ..queries.stranger import Stranger
from ..queries.values import passes_on

RULE = Rule(
    "compared-not-signed",
    "auth",
    "warn",
    "An address is compared with a role, but never signs",
    "A role's address is public, so anyone can pass it as an argument. Only `require_auth` shows that its owner "
    "agrees.",
    "Call `require_auth()` on the argument as well as comparing it.",
)
REPLACES = ("initialize-again",)
EXAMPLE = """
  pub fn set_fee(env: Env, caller: Address, fee: u32) {
      let admin: Address = env.storage().instance().get(&Key::Admin).unwrap();
      assert!(caller == admin);
+     caller.require_auth();
      env.storage().instance().set(&Key::Fee, &fee);
  }
"""


def check(opening: Opening) -> Iterator[Cause]:
    stranger, harm, entry = opening.stranger, opening.harm, opening.stranger.entry
    for who, compared in _checked(entry).items():
        if consents(entry, harm.effect, who) or (not harm.rule and who in _objects(entry)):
            continue
        if is_allowed_by(entry, harm.effect, who):
            continue
        roles = stranger.gates.roles(entry, who, harm.effect.guards) or ()
        roles = [each for each in roles if not _is_edited_by_its_owner(entry, each, harm.effect)]
        if role := next((each for each in roles if _is_a_role(stranger, each, who, harm)), None):
            name = stranger.describe(who)
            start = (
                f"`{entry.name}` checks `{name}` against `{stranger.describe(role)}` but never asks it to sign, so "
                "anyone can pass that address and"
            )
            how = f"with the address in `{stranger.describe(role)}`, which is public, as `{name}`"
            yield Cause(RULE, start, (compared, f"`{name}` is only compared"), how)


@per_entry
def _checked(entry: Entry) -> dict[Term, Effect[Step]]:
    """The given addresses that are compared or looked up, each with the first place where it is."""
    checks: dict[Term, Effect[Step]] = {}
    for compared in entry.all(Compare):
        checks.setdefault(compared.step.subject, compared)
    for read in entry.reads:
        checks |= {who: read for who in owners(entry, read.step.slot) if who not in checks}
    return {who: check for who, check in checks.items() if is_address(who) and not is_called(entry, who)}


@per_entry
def _objects(entry: Entry) -> set[Term | None]:
    """The addresses that the call is for, and not by: they are paid, or their entries are brought up to date."""
    payees = {each.recipient for _, each in entry.movements if not caller_controls(each.amount)}
    return payees | {who for write in entry.writes for who in owners(entry, write.step.slot)}


def _is_edited_by_its_owner(entry: Entry, stored: Term, effect: Effect[Step]) -> bool:
    """Whoever keeps a list looks a member up in order to change it."""
    step = effect.step
    if not isinstance(step, Write) or step.slot not in stored_in(stored):
        return False
    return any(consents(entry, effect, each) for each in owners(entry, step.slot))


def _is_a_role(stranger: Stranger, stored: Term, who: Term, harm: Harm) -> bool:
    """It is one elsewhere, or else the argument serves for nothing but this comparison with a stored address."""
    entry, gates = stranger.entry, stranger.gates
    if gates.is_role(stored):
        return True
    if entry.signers or not isinstance(root(stored), Slot) or has_a_part(entry, who) or gates.is_a_contract(stored):
        return False
    is_listed = entry.on_success.holds(who, LISTED) and not passes_on(entry, stored)
    return harm.rule is not None or entry.on_success.holds(who, MATCHED) or is_listed
