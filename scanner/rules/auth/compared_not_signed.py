"""A given address is held against a stored role, and never asked to sign."""

from ...effects import facts
from ...effects.effects import Compare, Effect, Invoke
from ...effects.trace import Seen
from ...effects.values import Stored, Value, root
from ...model import Rule
from .parties import is_address
from .stranger import Cause, Harm, Stranger

RULE = Rule(
    "compared-not-signed",
    "auth",
    "warn",
    "An address is compared with a role, but never signs",
    "A role's address is public, so anyone can pass it as an argument. Only `require_auth` shows that its owner "
    "agrees.",
    "Call `require_auth()` on the argument as well as comparing it.",
)


def explain(stranger: Stranger, harm: Harm) -> Cause | None:
    entry = stranger.entry
    checks: list[tuple[Seen[Effect], Value]] = [(seen, seen.effect.subject) for seen in entry.all(Compare)]
    checks += [(seen, who) for seen in entry.reads for who in stranger.owners(seen.effect.entry)]
    for who in dict.fromkeys(who for _, who in checks if is_address(who) and not stranger.is_called(who)):
        if (_is_the_object(stranger, who) and not harm.rule) or _may_sign(stranger, harm.seen, who):
            continue
        roles = stranger.gates.roles(entry, who, harm.seen.guards) or ()
        if role := next((each for each in roles if _is_a_role(stranger, each, who, harm)), None):
            name, compared = stranger.describe(who), next(seen for seen, subject in checks if subject is who)
            opening = (
                f"`{entry.name}` checks `{name}` against `{stranger.describe(role)}` but never asks it to sign, so "
                "anyone can pass that address and"
            )
            return Cause(RULE, opening, (entry.evidence(f"`{name}` is only compared", compared),))
    return None


def _may_sign(stranger: Stranger, change: Seen[Effect], who: Value) -> bool:
    return stranger.consents(change, who) or stranger.is_allowed_by(change, who)


def _is_the_object(stranger: Stranger, who: Value) -> bool:
    """The call is for this address, not by it: it is paid, or its entry is brought up to date."""
    is_paid = any(not stranger.chooses(each.amount) for each in stranger.pays(who))
    return is_paid or any(who in stranger.owners(each.effect.entry) for each in stranger.entry.writes)


def _is_a_role(stranger: Stranger, stored: Value, who: Value, harm: Harm) -> bool:
    """It is one elsewhere, or else the argument serves for nothing but this comparison with a stored address."""
    entry, contract = stranger.entry, stranger.contract
    if stranger.gates.is_role(stored):
        return True
    if entry.signers or not isinstance(root(stored), Stored) or stranger.has_a_part(who):
        return False
    called = (seen.effect.address for each in contract.entries for seen in each.all(Invoke))
    name = stranger.describe(stored).removesuffix("[]")
    is_a_contract = any(stranger.describe(each).removesuffix("[]") == name for each in called)
    is_required = entry.holds(entry.facts, who, facts.IS_MATCHED) or (
        entry.holds(entry.facts, who, facts.IS_LISTED) and not stranger.passes_on(stored)
    )
    return not is_a_contract and (harm.rule is not None or is_required)
