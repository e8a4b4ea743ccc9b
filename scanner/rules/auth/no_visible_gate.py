"""A grave change has no gate in sight, though code that we could not read runs with it."""

from collections.abc import Iterator
from dataclasses import replace

from ...flow.facts import UNSEEN
from ...flow.sources import leaves, sources
from ...flow.steps import Invoke, Unseen, Upgrade, Write
from ...model import NO_VISIBLE_GATE, Finding, Rule
from ..queries.harms import Cause, Harm, Unvouched, change, subject
from ..queries.parties import actors
from ..queries.reports import report
from ..queries.stranger import Stranger
from ..queries.unseen import addresses_shown, may_be_gated_by_a_library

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
EXAMPLE = """
  pub fn upgrade(env: Env, code: BytesN<32>) {
+     let admin: Address = env.storage().instance().get(&Key::Admin).unwrap();
+     admin.require_auth();
      audit::record(&env);
      env.deployer().update_current_contract_wasm(code);
  }
"""


def check(unvouched: Unvouched) -> Iterator[Finding]:
    stranger, entry = unvouched.stranger, unvouched.stranger.entry
    roles = [
        each for each in stranger.writes if not sources(each.step.slot.key) and stranger.gates.is_role(each.step.slot)
    ]
    by_subject: dict[str, list[Harm]] = {}
    for harm in [*unvouched.harms, *(change(entry, each) for each in roles)]:
        if UNSEEN in harm.effect.guards and _is_grave(stranger, harm):
            group = by_subject.setdefault(subject(entry, harm.effect), [])
            group += [harm] if harm.rule or not group else []
    unseen = entry.of(Unseen)
    hiding = ", ".join(sorted({f"`{each.step.name}`" for each in unseen})[:3])
    start = f"`{entry.name}` has no gate that we could see. Unless there is one in {hiding}, anyone can"
    cause = Cause(RULE, start, (unseen[0], f"`{unseen[0].step.name}` was not seen through"))
    for about, group in by_subject.items():
        finding = report(stranger, cause, group, about)
        is_open = any(_takes_control(stranger, harm) for harm in group) and not _may_be_gated_elsewhere(stranger)
        yield finding if is_open else replace(finding, severity="info")


def _is_grave(stranger: Stranger, harm: Harm) -> bool:
    """An address under a fixed key counts: it may be a role that only the unseen code asks to sign."""
    is_a_users = bool(actors(stranger.entry, harm.effect))  # whose account the unseen code may keep
    write = next((each for each in stranger.writes if each is harm.effect), None)
    if write is None:
        return not (isinstance(harm.effect.step, Invoke) and harm.effect.step.movement and is_a_users)
    parts = leaves(write.step.value) if write.step.value else ()
    appoints = not sources(write.step.slot.key) and any(stranger.contract.is_a(each, "Address") for each in parts)
    return appoints or ((write.raises or write.lowers) and not is_a_users) or stranger.is_a_role(write)


def _takes_control(stranger: Stranger, harm: Harm) -> bool:
    step = harm.effect.step
    is_a_role = isinstance(step, Write) and stranger.contract.key(step.slot) in stranger.gates.role_keys
    return harm.rule is not None and (is_a_role or isinstance(step, Upgrade))


def _may_be_gated_elsewhere(stranger: Stranger) -> bool:
    """Unseen code may have been told who may pass: here, or in set-up."""
    entry, contract = stranger.entry, stranger.contract
    if contract.declared.unseen or not stranger.gates.role_keys or may_be_gated_by_a_library(entry):
        return True
    others = (each for each in contract.entries if each is not entry)
    set_up = (each for each in others if each.is_hook or not each.signers or stranger.gates.first_time_guard(each))
    return any(map(addresses_shown, set_up))
