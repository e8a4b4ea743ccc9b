"""Steps in general form, and the types that a summary learns of entries and replies."""

from collections.abc import Iterator

from msgspec.structs import replace

from ..rust.types import Type, fuller
from .facts import (
    compared_by,
    is_a_match,
    tests_in,
)
from .normal import is_op, is_variant, sides_of
from .sources import general, is_given, is_recovered, leaves, options, signers, slots_of, stored_in
from .steps import (
    Authorize,
    Branch,
    Compare,
    Compute,
    Deploy,
    Emit,
    Extend,
    Fail,
    Ignore,
    Invoke,
    Movement,
    Read,
    Require,
    Row,
    Sign,
    Step,
    Unseen,
    Upgrade,
    Verify,
    Write,
)
from .terms import Load, Payload, Record, Reply, Tagged, Term, is_a


def general_forms(step: Step) -> Iterator[Step]:
    """One for each place or party that the step may be about."""
    line = step.line
    match step:
        case Read():
            yield from (Read(line, slot, step.verb, slot) for slot in slots_of(step.slot))
        case Write():
            yield from (
                Write(line, slot, step.verb, step.value and general(step.value)) for slot in slots_of(step.slot)
            )
        case Extend():
            yield from (replace(step, slot=slot) for slot in (slots_of(step.slot) if step.slot else [None]))
        case Require() | Branch():
            yield from _comparisons(step.condition, line)
        case Ignore():
            test = step.value if is_a(step.value, "bool") else is_variant(step.value, "Some")
            yield from (*_comparisons(test, line), Ignore(line, test))
        case Fail() if step.error:
            yield from (Fail(line, each) for each in options(general(step.error)) if isinstance(each, Tagged))
        case Sign():
            yield from (Sign(line, each, step.arguments) for each in signers(step.signer))
        case Row():  # only a map in storage, under an address that the caller gives, holds someone's entry
            key = general(step.key)
            if stored_in(step.table) and any(is_given(each) and is_a(each, "Address") for each in leaves(key)):
                yield Row(line, general(step.table), key, step.writes, step.value and general(step.value))
        case Invoke():
            moved = step.movement and _general_movement(step.movement)
            reply = general(step.reply)
            assert isinstance(reply, Reply)
            step = replace(step, movement=moved, holder=step.holder and general(step.holder))
            yield replace(step, address=reply.address, arguments=reply.arguments, reply=reply)
        case Emit():
            yield replace(step, topics=general(step.topics))
        case Authorize():
            yield step
        case Verify():
            yield replace(step, key=general(step.key))
        case Deploy() | Upgrade():
            yield replace(step, code=general(step.code))
        case Authorize() | Compute():
            yield step
        case Unseen():
            yield replace(step, arguments=tuple(map(general, step.arguments)))
        case _:
            pass


def _general_movement(moved: Movement) -> Movement:
    signer, sender, recipient = (each and general(each) for each in (moved.signer, moved.sender, moved.recipient))
    return Movement(moved.method, signer, sender, recipient, general(moved.amount))


def _comparisons(condition: Term, line: int) -> Iterator[Compare]:
    pairs = (pair for test in tests_in(condition) for pair in compared_by(test))
    named = ((subject, other) for subject, other in pairs if is_given(subject) or is_recovered(subject))
    return (Compare(line, subject, other) for subject, other in named if is_a_match(other))


def learned_types(typed: list[Term]) -> dict[Term, Type]:
    found: dict[Term, Type] = {}
    for term in typed:
        for option in sides_of(term):
            if (
                isinstance(option, Tagged)
                or (isinstance(option, Record) and is_a(option, "()"))
                or is_op(option, "and", "or")
            ):
                typed += option.parts()
            elif isinstance(option, Reply) and option.type:
                found.setdefault(general(option), option.type)
            elif isinstance(load := option.whole if isinstance(option, Payload) else option, Load):
                kind = option.type if isinstance(option, Payload) else option.type and option.type.argument(0)
                found |= {slot: fuller(found.get(slot), kind) or kind for slot in slots_of(load.slot) if kind}
    return found
