"""Runs the rules that read effects. Each harm is told once, and none hides another."""

from collections.abc import Iterator

from ..effects.effects import Effect, Unseen
from ..effects.trace import Seen
from ..model import Finding, Rule
from ..soroban.authority import Gates
from ..soroban.contract import Contract
from ..soroban.results import Claim
from .auth import (
    compared_not_signed,
    dropped_check,
    first_caller_wins,
    foreign_entry,
    initialize_again,
    no_visible_gate,
    not_seen_through,
    open_call,
    open_config,
    open_mint,
    open_payout,
    open_relay,
    open_switch,
    open_upgrade,
    role_never_signs,
    role_overwritten,
    self_granted_allowance,
    signed_not_compared,
    signed_off_path,
    wrong_party_debited,
)
from .auth.phases import ends_the_first_phase
from .auth.stranger import Cause, Harm, Stranger
from .ttl import extension_traps, never_extended, temporary_balance, temporary_guard, tier_mismatch
from .value import any_token_accepted, gated_supply

# What a stranger can do, the worst first. Of two rules that see one change, the first tells it.
_HARMS = (
    *(open_upgrade, open_call, wrong_party_debited, self_granted_allowance, open_payout),
    *(open_mint, open_config, foreign_entry, open_switch),
)
# How a gate that was meant to be there fails. Where one of these can say, it makes the better warning.
_CAUSES = dropped_check, signed_off_path, compared_not_signed, initialize_again, role_never_signs, signed_not_compared
_NOTES = first_caller_wins, not_seen_through
_OF_PAYMENTS = any_token_accepted, gated_supply
_OF_KEYS = extension_traps, tier_mismatch, temporary_balance


def judge(contract: Contract, gates: Gates) -> Iterator[Claim]:
    contract.machine.problems += no_visible_gate.cut_short(contract, gates)
    for stranger in (Stranger(entry, gates) for entry in contract.entries if not entry.is_hook):
        told: set[str] = set()
        if not ends_the_first_phase(stranger):
            harms = _harms(stranger)
            explained = _explained(stranger, harms)
            told = {stranger.subject(each.seen) for _, group in explained for each in group}
            yield from (Claim(stranger.report(*each)) for each in explained)
            yield from map(Claim, _unexplained(stranger, harms, explained))
        if stranger.entry.of(Unseen):
            wary = Stranger(stranger.entry, gates, trusts_unseen=False)
            yield from map(Claim, () if ends_the_first_phase(wary) else no_visible_gate.check(wary, _harms(wary)))
        yield from open_relay.claims(stranger, told)
        yield from (Claim(found) for rule in (role_overwritten, *_OF_PAYMENTS) for found in rule.check(stranger))
        yield from (Claim(found) for rule in _NOTES if (found := rule.check(stranger)))
    yield from (Claim(found) for rule in _OF_KEYS for found in rule.check(contract))
    yield from temporary_guard.claims(contract)
    yield from map(Claim, never_extended.check(contract))


def _harms(stranger: Stranger) -> list[Harm]:
    found = [harm for rule in _HARMS for harm in rule.harms(stranger)] if stranger.changes else []
    worst: dict[Seen[Effect], Rule | None] = {}
    return [harm for harm in found if worst.setdefault(harm.seen, harm.rule) is harm.rule]


def _explained(stranger: Stranger, harms: list[Harm]) -> list[tuple[Cause, list[Harm]]]:
    """Each broken gate, with all that it lets through."""
    subjects = {stranger.subject(harm.seen) for harm in harms}
    changes = [stranger.change(seen) for seen in stranger.changes if stranger.subject(seen) not in subjects]
    explained: dict[Rule, tuple[Cause, list[Harm]]] = {}
    for harm in harms + changes:
        causes = [cause for rule in _CAUSES if (cause := rule.explain(stranger, harm))]
        if cause := min(causes, key=lambda each: each.rule not in explained, default=None):
            explained.setdefault(cause.rule, (cause, []))[1].append(harm)
    return list(explained.values())


def _unexplained(stranger: Stranger, harms: list[Harm], explained: list[tuple[Cause, list[Harm]]]) -> Iterator[Finding]:
    """Where no gate was meant to be, each subject has a warning of its own."""
    worst: dict[str, Rule] = {}
    groups: dict[tuple[Rule, str], list[Harm]] = {}
    for harm in harms:
        if harm.rule and not any(harm in group for _, group in explained):
            subject = stranger.subject(harm.follows or harm.seen)
            rule = worst.setdefault(subject, harm.rule)
            is_total = rule in (open_upgrade.RULE, open_call.RULE)  # these give away everything, whatever the subject
            groups.setdefault((rule, "" if is_total else subject), []).append(harm)
    return (stranger.warn(rule, group, about) for (rule, about), group in groups.items())
