"""Which steps a contract's users can bring about, and whether a contract that they name has been vetted."""

from ...flow.effects import Effect
from ...flow.facts import HANDED, LISTED, SIGNS, UNSEEN
from ...flow.sources import general, is_given, known_options, sources, stored_in
from ...flow.steps import Step
from ...flow.terms import Opaque, Term
from .amounts import is_held_against
from .stranger import Stranger


def is_open_to_users(stranger: Stranger, effect: Effect[Step]) -> bool:
    """It has no gate, or only the signature of a party to a record that anyone can make."""
    if stranger.can_reach(effect):
        return True
    entry, gates = stranger.entry, stranger.gates
    signed = [who for who in entry.signers if effect.guards.holds(who, SIGNS)]
    named = [role for who in signed for role in (gates.roles(entry, who, effect.guards) or [who])]
    records = [slot for each in named for slot in stored_in(each)]
    are_anyones = (sources(each.key) and gates.writers(entry.contract.key(each)).open for each in records)
    return bool(records) and UNSEEN not in effect.guards and all(are_anyones)


def unvetted(stranger: Stranger, effect: Effect[Step], address: Term) -> Term | None:
    """The argument that this address may be, if nothing on the way to the effect limits what that is."""
    given = (each for each in known_options(general(address)) if is_given(each))
    return next((each for each in given if not _is_vetted(stranger, effect, each)), None)


def _is_vetted(stranger: Stranger, effect: Effect[Step], address: Term) -> bool:
    entry, guards = stranger.entry, effect.guards
    if guards.holds(address, LISTED, HANDED) or stranger.gates.roles(entry, address, guards) is not None:
        return True
    return is_held_against(entry, address, lambda each: isinstance(each, Opaque) and not sources(each))  # a literal
