"""A grave change has no gate in sight, though code that we could not read runs with it."""

from collections.abc import Iterator
from dataclasses import replace

from ...effects import facts
from ...effects.effects import Access, Invoke, Unseen, Upgrade
from ...effects.trace import Seen
from ...effects.values import Value, is_a, leaves
from ...model import NO_VISIBLE_GATE, Finding, Problem, Rule
from ...rust.items import Foreign
from ...soroban.authority import Gates
from ...soroban.contract import Contract
from .parties import is_address
from .stranger import Cause, Harm, Stranger

RULE = Rule(
    NO_VISIBLE_GATE,
    "auth",
    "warn",
    "A role, the code or funds change hands with no gate in sight",
    "The function also calls code whose source is not in the project, so a gate may be there. It is a warning if it "
    "writes a role or upgrades, the contract keeps its roles itself, and that code is never shown one. Otherwise it "
    "is a note, which fails `check --against` when it is new.",
    "Load the administrator and call `require_auth()` on it. If the code out of sight is the gate, accept this.",
)


def check(stranger: Stranger, harms: list[Harm]) -> Iterator[Finding]:
    """`stranger` takes no unseen code for a gate, and `harms` are what such a one can do."""
    entry = stranger.entry
    harms = harms + [stranger.change(seen) for seen in stranger.writes if _is_a_role(stranger, seen)]
    by_subject: dict[str, list[Harm]] = {}
    for harm in harms:
        if harm.seen.guards & facts.UNSEEN and _is_grave(stranger, harm):
            group = by_subject.setdefault(stranger.subject(harm.seen), [])
            group += [harm] if harm.rule or not group else []
    unseen = entry.of(Unseen)
    names = ", ".join(sorted({f"`{seen.effect.name}`" for seen in unseen})[:3])
    opening = f"`{entry.name}` has no gate that we could see. Unless there is one in {names}, anyone can"
    cause = Cause(RULE, opening, (entry.evidence(f"`{unseen[0].effect.name}` was not seen through", unseen[0]),))
    for subject, group in by_subject.items():
        finding = stranger.report(cause, group, subject)
        is_open = any(_takes_control(stranger, harm) for harm in group) and not _may_be_gated_elsewhere(stranger)
        yield finding if is_open else replace(finding, severity="info")


def cut_short(contract: Contract, gates: Gates) -> Iterator[Problem]:
    """Where we gave up on code that anyone can run, no rule can tell what it does."""
    for entry in contract.entries:
        cuts = (seen for seen in entry.of(Unseen) if seen.effect.is_past_a_limit)
        if cut := next((seen for seen in cuts if not gates.is_closed(entry, seen.guards)), None):
            path, line = entry.site
            message = (
                f"{path}:{line}: `{entry.name}` has no gate that we could see, and makes {cut.effect.name}. "
                "Simplify it, or ask for the signature before that call."
            )
            yield Problem("limit", path, message, line)


def _is_grave(stranger: Stranger, harm: Harm) -> bool:
    """An address under a fixed key counts: it may be a role that only the unseen code asks to sign."""
    write = harm.seen.effect
    is_a_users = bool(stranger.actors(harm.seen))  # whose account the unseen code may keep
    if not isinstance(write, Access):
        return not (isinstance(write, Invoke) and write.movement and is_a_users)
    parts = leaves(write.value) if write.value else []
    appoints = not write.entry.key.taint and any(is_a(each, "Address") for each in parts)
    is_an_amount = (write.raises or write.lowers) and not is_a_users
    return appoints or is_an_amount or stranger.contract.key(write.entry) in stranger.gates.role_keys


def _is_a_role(stranger: Stranger, write: Seen[Access]) -> bool:
    return not write.effect.entry.key.taint and stranger.gates.is_role(write.effect.entry)


def _takes_control(stranger: Stranger, harm: Harm) -> bool:
    effect = harm.seen.effect
    is_a_role = isinstance(effect, Access) and stranger.contract.key(effect.entry) in stranger.gates.role_keys
    return harm.rule is not None and (is_a_role or isinstance(effect, Upgrade))


def _may_be_gated_elsewhere(stranger: Stranger) -> bool:
    """A library can be the gate only if it learns who may pass, or is a macro, which can write anything."""
    entry, contract = stranger.entry, stranger.contract
    if contract.declared.unseen or not stranger.gates.role_keys:
        return True
    if not all(seen.effect.follows or _is_a_library_call(seen.effect, contract) for seen in entry.of(Unseen)):
        return True

    def is_only_the_appointee(who: Value) -> bool:
        return who not in entry.signers and any(who in leaves(each) for each in entry.kept)

    return any(
        is_address(who) and not (other is entry and is_only_the_appointee(who))
        for other in contract.entries
        if other is entry or other.is_hook or not other.signers or stranger.gates.first_time_guard(other)
        for seen in other.of(Unseen)
        for argument in seen.effect.arguments
        for who in leaves(argument)
    )


def _is_a_library_call(call: Unseen, contract: Contract) -> bool:
    """A function of an absent crate, as against a macro, or code of the project's own that we lost track of."""
    crate = Foreign((call.name.partition("::")[0],))
    return "::" in call.name and any(
        crate in each.externs.values() for each in contract.declared.struct.module.crate.closure()
    )
