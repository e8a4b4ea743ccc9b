"""What a path gains from one step that signs, calls, verifies or runs unseen code."""

from collections.abc import Iterable

from .facts import (
    DEBITED,
    GATED,
    HANDED,
    HOLDER_SIGNS,
    NO_FACTS,
    PAID,
    PROVED,
    RETURNED,
    SIGNED,
    SIGNS,
    UNSEEN,
    Facts,
    join,
)
from .normal import negate
from .sources import caller_controls, general, is_from_state, is_given, is_trusted, leaves, signers, stored_in
from .steps import Invoke, Sign, Step, Unseen, Verify
from .terms import BOOL, THIS, Op, Term, make


def facts_after(step: Step) -> Facts:
    """What a step that is no branch, loop or helper adds."""
    if isinstance(step, Sign):
        return join(map(_signed_by, signers(step.signer))) or NO_FACTS
    if isinstance(step, Invoke):
        gained = frozenset(_of_a_call(step))
        succeeds = make(Op, "succeeds", (step.reply,), BOOL)
        return (
            join([gained | {(RETURNED, succeeds)}, frozenset([(RETURNED, negate(succeeds))])]) or gained
            if step.is_tried
            else gained
        )
    if isinstance(step, Verify):
        is_vouched = is_from_state(step.key) or not caller_controls(step.key)
        return frozenset([PROVED] if is_vouched else [SIGNED, (SIGNS, general(step.key))])
    return frozenset([UNSEEN]) if isinstance(step, Unseen) else NO_FACTS


def _signed_by(signer: Term) -> Facts:
    if caller_controls(signer):
        return frozenset([SIGNED, (SIGNS, signer)])
    # Stored, fixed, or one that we lost track of: the caller did not pick it.
    return frozenset([SIGNED, (SIGNS, signer), GATED, *((HOLDER_SIGNS, each) for each in stored_in(signer))])


def _of_a_call(call: Invoke) -> Iterable[object]:
    is_known = not caller_controls(call.address)
    if movement := call.movement:
        signer, sender = movement.signer and general(movement.signer), movement.sender
        if signer and signer is not THIS and is_known:
            yield from [(DEBITED, signer), GATED] if is_trusted(signer) else [(DEBITED, signer)]
        if sender and signer and not (signer is THIS and is_trusted(sender)):
            yield PAID
    elif not call.token and not call.holder and is_known:
        yield from ((HANDED, leaf) for each in call.arguments for leaf in leaves(general(each)) if is_given(leaf))
