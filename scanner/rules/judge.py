"""Runs the rules that read effects. The order matters: a node keeps its first warning, and nothing after it."""

from collections.abc import Iterator

from ..model import Finding
from ..soroban.authority import Gates
from ..soroban.contract import Contract
from ..soroban.results import Claim
from .auth import (
    compared_not_signed,
    dropped_check,
    first_caller_wins,
    foreign_entry,
    initialize_again,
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
from .auth.stranger import Stranger
from .ttl import extension_traps, never_extended, temporary_balance, temporary_guard, tier_mismatch
from .value import any_token_accepted, gated_supply

# What a stranger can do, the worst first.
_HARMS = (
    *(open_upgrade, open_call, wrong_party_debited, self_granted_allowance, open_payout),
    *(open_mint, open_config, foreign_entry, open_switch),
)
# How a gate that was meant to be there fails. Where one of these can say, it makes the better warning.
_CAUSES = dropped_check, signed_off_path, compared_not_signed, initialize_again, role_never_signs, signed_not_compared
_NOTES = first_caller_wins, not_seen_through, gated_supply
_OF_KEYS = extension_traps, tier_mismatch, temporary_balance


def judge(contract: Contract, gates: Gates) -> Iterator[Claim]:
    for stranger in (Stranger(entry, gates) for entry in contract.entries if not entry.is_hook):
        if warning := _auth_warning(stranger):
            yield Claim(warning)
        yield from open_relay.claims(stranger)
        yield from (Claim(found) for rule in (any_token_accepted, *_NOTES) if (found := rule.check(stranger)))
    yield from (Claim(found) for rule in _OF_KEYS for found in rule.check(contract))
    yield from temporary_guard.claims(contract)
    yield from map(Claim, never_extended.check(contract))


def _auth_warning(stranger: Stranger) -> Finding | None:
    if not stranger.changes:
        return role_overwritten.check(stranger)
    if ends_the_first_phase(stranger):
        return None
    harm = next((found for rule in _HARMS if (found := rule.harm(stranger))), None)
    explained = next((found for rule in _CAUSES if (found := rule.check(stranger, harm))), None)
    return explained or (harm and stranger.warn(harm))
