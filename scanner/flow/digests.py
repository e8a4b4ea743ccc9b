"""A digest of what a term means. Lines, the names of constants and locals, and inferred types stay out."""

from hashlib import blake2b

from .terms import (
    Carried,
    Const,
    Context,
    Elided,
    Field,
    Is,
    Op,
    Opaque,
    Param,
    Payload,
    Record,
    Reply,
    Round,
    Slot,
    Tagged,
    Term,
    remembered,
    tag_name,
)

_SYMMETRIC = ("==", "!=", "+", "*", "min", "max")


@remembered
def digest(term: Term) -> str:
    if isinstance(term, Elided) and term.digest:
        return term.digest
    parts = list(map(digest, term.parts()))
    if isinstance(term, Op) and term.operator in _SYMMETRIC:
        parts.sort()
    words = [type(term).__name__, repr(_own(term)), *parts]
    return blake2b(" ".join(words).encode(errors="replace"), digest_size=10).hexdigest()


def _own(term: Term) -> object:
    """What tells a term from another of its class with the same parts."""
    match term:
        case Const():
            return term.value
        case Param() | Context() | Field() | Opaque():
            return term.name
        case Op():
            return (term.operator, str(term.type)) if term.operator == "as" else term.operator
        case Tagged() | Is():
            return tag_name(term.tag)
        case Payload():
            return tag_name(term.tag), term.position
        case Record():
            return term.names
        case Slot():
            return term.tier
        case Reply():
            return term.method, term.repeat
        case Round():
            return term.nesting, term.over and digest(term.over)
        case Carried():
            return digest(term.round), term.position, digest(term.initial)
        case Elided():
            return sorted(map(digest, term.inputs))
        case _:
            return None
