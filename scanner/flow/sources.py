"""Where values come from, and their general form, in which questions about parties and places are asked.

The general form of a term forgets when it was read, which round of a loop it belongs to and why one option was taken.
So `Admin` is one term wherever it is loaded: its `Slot`. What is calculated stays as it is.
"""

from collections.abc import Iterable

from ..rust.types import NUMBERS
from .digests import digest
from .normal import constant, equal, field, is_op, is_variant, items, payload, record, sides_of, tagged
from .state import writes_in
from .terms import (
    FALSE,
    NONE,
    THIS,
    UNKNOWN,
    Carried,
    Choice,
    Const,
    Context,
    Field,
    Items,
    Load,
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
    data_parts,
    inputs,
    is_a,
    make,
    remembered,
)

Sources = frozenset[Term]  # each a `Param`, a `Slot`, a `Reply`, or one of these four
CLOCK, HASH, UNSEEN_CODE, DEPLOYED = (make(Context, name, None) for name in ("clock", "hash", "unseen", "deployed"))
NOTHING = Sources()

ROUNDS = 3  # how far a variable is followed from one round into the next, or into a loop within
_MARKS: dict[str, Term] = {
    "timestamp": CLOCK,
    "sequence": CLOCK,
    "hash": HASH,
    "unseen": UNSEEN_CODE,
    "deployed": DEPLOYED,
}
_SAME_ELEMENTS = ("reverse", "slice", "skip", "take", "step_by", "remove_at")
_GROWING = ("push_back", "push_front", "set_at", "insert_at", "append")
_PARSERS = "Address::from_string", "Address::from_str", "Address::from_string_bytes"
_PLACES = (Param, Slot, Reply, Field, Payload)
# What these give is no longer an entry's old value, more or less something.
_CALCULATIONS = ("*", "/", "%", "neg", "abs", "pow", "min", "max", "<<", ">>", "mul_div_floor", "mul_div_ceil")
_LOOKUPS = ("at", "lookup", "len")


def general(term: Term, rounds: int = ROUNDS) -> Term:
    key = general, rounds if term.varies else 0
    if (found := term.cache.get(key)) is None:
        found = term.cache[key] = _general(term, rounds)
    return found


def _general(term: Term, rounds: int) -> Term:
    def each(part: Term) -> Term:
        return general(part, rounds)

    match term:
        case Const():
            return constant(term.value, term.type)
        case Slot():
            return one_of(slots_of(term, rounds))
        case Load():
            return one_of([tagged("Some", each(term.slot)), NONE])
        case Reply():
            return make(Reply, each(term.address), term.method, tuple(map(each, term.arguments)), 0, None)
        case Tagged():
            return tagged(term.tag, *map(each, term.payload))
        case Items():
            return items(list(map(each, term.elements)), term.type)
        case Record():
            fields = {name: each(value) for name, value in term.fields.items()}
            return one_of(
                record(term.type, fields, base) for base in (options(each(term.base)) if term.base else [None])
            )
        case Field() | Payload():
            return one_of(found for whole in options(each(term.whole)) if (found := _part(whole, term)))
        case Choice() if not _is_an_amount(term):
            return one_of(map(each, sides_of(term)))
        case Carried() if term.next is term or not _is_an_amount(term):
            later = [general(term.next, rounds - 1)] if rounds and term.next else []
            return one_of([each(term.initial), *later])
        case Op() if term.operator in ("at", "lookup"):
            return one_of(_elements(term, rounds))
        case Op() if term.operator in _GROWING or term.operator in _SAME_ELEMENTS:
            return _list(term, rounds)
        case _:
            return term


def slots_of(slot: Slot, rounds: int = ROUNDS) -> list[Slot]:
    """In general form, each place that it may be."""
    name = slots_of, rounds if slot.varies else 0
    if (found := slot.cache.get(name)) is None:
        found = slot.cache[name] = [make(Slot, slot.tier, key) for key in known_options(general(slot.key, rounds))]
    return found


def _is_an_amount(term: Term) -> bool:
    """Amounts are not told apart, unless all are fixed."""
    possible = [term.initial] if isinstance(term, Carried) else sides_of(term)
    are_fixed = [type(each) is Const and type(each.value) is int for each in possible]
    return (is_a(term, *NUMBERS) or any(are_fixed)) and (isinstance(term, Carried) or not all(are_fixed))


def _part(whole: Term, part: Field | Payload) -> Term | None:
    if isinstance(part, Payload):
        if isinstance(whole, Tagged):
            is_it = whole.tag == part.tag or {whole.tag, part.tag} == {"Some", "Ok"}
            return whole.payload[part.position] if is_it and whole.payload[part.position :] else None
        return make(Payload, whole, part.tag, part.position, part.type)
    if isinstance(whole, Record):
        return whole.fields.get(part.name) or (whole.base and _part(whole.base, part))
    return make(Field, whole, part.name, part.type)


def _elements(element: Op, rounds: int) -> Iterable[Term]:
    for whole in options(general(element.operands[0], rounds)):
        while isinstance(whole, Op) and whole.operator == "remove_at":
            whole = options(general(whole.operands[0], 0))[0]
        if isinstance(whole, Items):
            yield from whole.elements
        elif isinstance(whole, Op) and whole.operator in ("keys", "values"):
            listed = make(Op, whole.operator, (general(whole.operands[0], rounds),), None)
            yield make(Op, "at", (listed,), element.type)
        elif not is_op(whole, "empty_map"):
            yield make(Op, element.operator, (whole,), element.type)


def _list(term: Op, rounds: int) -> Term:
    """A list that the call builds is its elements. One that it was given and changes is calculated."""
    wholes = options(general(term.operands[0], rounds))
    if not all(isinstance(each, Items) for each in wholes):
        return one_of(wholes) if term.operator in _SAME_ELEMENTS[:-1] else term
    elements = [element for each in wholes for element in each.parts()]
    if term.operator == "append":
        elements.append(general(make(Op, "at", term.operands[1:], None), rounds))
    elif term.operator in _GROWING:
        elements.append(general(term.operands[-1], rounds))
    return items(list(dict.fromkeys(elements)), term.type)


def one_of(terms: Iterable[Term]) -> Term:
    *earlier, found = list(dict.fromkeys(option for each in terms for option in options(each))) or [UNKNOWN]
    for each in reversed(earlier):
        found = make(Choice, UNKNOWN, each, found, each.type or found.type)
    return found


def options(term: Term) -> list[Term]:
    """What a term in general form may be."""
    found: list[Term] = []
    while type(term) is Choice and term.condition is UNKNOWN:
        found.append(term.then)
        term = term.otherwise
    return [*found, term]


def known_options(term: Term) -> list[Term]:
    """Without those that stand for nothing, such as the element of an empty default list."""
    possible = options(term)
    return [each for each in possible if not is_calculated(each) or inputs(each)] or possible


def signers(signer: Term) -> list[Term]:
    """In general form, whom it may be. A stored one may be what this call wrote, in a loop or to an equal key."""
    planted = [one for each in _written_before(signer) for one in options(general(each)) if is_given(one)]
    return known_options(one_of([general(signer), *planted]))


def _written_before(term: Term) -> list[Term]:
    match term:
        case Load():
            writes = (each for each in writes_in(term.version) if equal(each.key, term.slot.key) is not FALSE)
            return [each.value for each in writes]
        case Field():
            return [field(each, term.name) for each in _written_before(term.whole)]
        case Payload():
            wholes = (each for each in _written_before(term.whole) if is_variant(each, term.tag) is not FALSE)
            return [payload(each, term.tag, term.position) for each in wholes]
        case _:
            return []


@remembered
def leaves(term: Term) -> tuple[Term, ...]:
    """What a term in general form is put together from, without any calculation."""
    parts = term.parts() if isinstance(term, Tagged | Record | Items) else options(term)
    return (term,) if parts == [term] else tuple(dict.fromkeys(leaf for part in parts for leaf in leaves(part)))


def root(term: Term) -> Term:
    """What a field or an element is part of, or the argument that spells an address."""
    while True:
        if type(term) is Field or type(term) is Payload:
            term = term.whole
        elif type(term) is Op and term.operator in ("at", "lookup", "keys", "values"):
            term = term.operands[0]
        elif type(term) is Opaque and term.name in _PARSERS and term.inputs and is_given(term.inputs[-1]):
            term = term.inputs[-1]
        else:
            return term


def is_given(term: Term) -> bool:
    """An argument of the entry point, or a part of one."""
    return type(root(term)) is Param


def is_recovered(term: Term) -> bool:
    """It is made from the public key that a signature was recovered to."""
    return any(type(each) is Opaque and each.name.endswith("_recover") for each in inputs(term))


def is_calculated(term: Term) -> bool:
    whole = root(term)
    is_built = isinstance(whole, Const | Tagged | Record | Items) or len(options(whole)) > 1
    return not (isinstance(whole, _PLACES) or whole is THIS or is_built)


@remembered
def sources(term: Term) -> Sources:
    """The arguments, entries and replies that a value depends on. Whoever picks a contract picks its reply."""
    return NOTHING.union(*map(_own_sources, inputs(term)))


def _of_all_rounds(variable: Term) -> Sources:
    found: set[Term] = set()
    waiting, seen = [variable], {variable}
    for each in waiting:
        if isinstance(each, Carried):
            further = inputs(each.initial) | inputs(each.next or each)
        elif isinstance(each, Round):
            further = inputs(each.over) if each.over and is_op(each.over, "range") else NOTHING
        else:
            found |= _own_sources(each)
            continue
        waiting += further - seen
        seen |= further
    return frozenset(found)


@remembered
def _own_sources(term: Term) -> Sources:
    if isinstance(term, Carried | Round):
        return _of_all_rounds(term)
    if isinstance(term, Load | Slot):
        return frozenset(slots_of(term.slot) if isinstance(term, Load) else [term])
    if isinstance(term, Reply):
        return frozenset((general(term), *(each for each in inputs(general(term.address)) if type(each) is Param)))
    if isinstance(term, Context | Opaque):
        mark = _MARKS.get(term.name if isinstance(term, Context) else term.kind)
        return frozenset((mark,)) if mark else NOTHING
    return frozenset((term,))


def sources_of(terms: Iterable[Term | None]) -> Sources:
    return NOTHING.union(*(sources(each) for each in terms if each))


def in_order(terms: Iterable[Term]) -> list[Term]:
    """The same order in every run."""
    return sorted(terms, key=digest)


@remembered
def given_in(term: Term) -> Sources:
    return frozenset(each for each in sources(term) if type(each) is Param)


@remembered
def stored_in(term: Term) -> frozenset[Slot]:
    return frozenset(each for each in sources(term) if type(each) is Slot)


def caller_controls(term: Term) -> bool:
    return bool(given_in(term))


def is_from_state(term: Term) -> bool:
    """Something that is stored goes into it, or a reply."""
    return any(type(each) is Slot or type(each) is Reply for each in sources(term))


def is_trusted(term: Term) -> bool:
    """It comes from the contract's state, and the caller cannot choose it."""
    return term is THIS or (is_from_state(term) and not caller_controls(term))


def lowered(term: Term) -> Sources:
    """The entries whose old value, less something, is in it."""
    return _changed(term, 2)[0]


def raised(term: Term) -> Sources:
    return _changed(term, 2)[1]


def _changed(term: Term, rounds: int) -> tuple[Sources, Sources]:
    key = _changed, rounds if term.varies else 0
    if (found := term.cache.get(key)) is None:
        found = term.cache[key] = _changes(term, rounds)
    return found


def _changes(term: Term, rounds: int) -> tuple[Sources, Sources]:
    if isinstance(term, Op) and term.operator in ("+", "-"):
        left, right = term.operands
        down, up = _changed(left, rounds)
        if (term.operator == "-") != _is_negative(right):
            return down | stored_in(left), up
        return down, up | stored_in(left) | (stored_in(right) if term.operator == "+" else NOTHING)
    if isinstance(term, Load | Slot | Reply) or is_op(term, *_CALCULATIONS, *_LOOKUPS):
        return NOTHING, NOTHING
    if isinstance(term, Carried):
        parts = [_changed(term.initial, rounds), *([_changed(term.next, rounds - 1)] if rounds and term.next else [])]
    else:
        parts = [_changed(each, rounds) for each in data_parts(term)]
    shrunk = (
        stored_in(term.operands[0]) if isinstance(term, Op) and term.operator in ("delete", "remove_at") else NOTHING
    )
    return shrunk.union(*(down for down, _ in parts)), NOTHING.union(*(up for _, up in parts))


def _is_negative(term: Term) -> bool:
    if isinstance(term, Op) and term.operator in ("neg", "convert", "as"):
        return _is_negative(term.operands[0]) != (term.operator == "neg")
    return type(term) is Const and type(term.value) is int and term.value < 0
