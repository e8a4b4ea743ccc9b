"""Terms: values in the words of an entry point's arguments, its storage and the replies that it gets.

`make` builds each term once, so equal terms are one object and compare with `is`. Use the functions of `normal.py`
and `arithmetic.py`, which also put a term into normal form.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from functools import cache, wraps
from operator import attrgetter
from typing import Any, TypeVar

from ..rust.items import Variant
from ..rust.types import Type

BOOL, U32, ADDRESS, SYMBOL = Type("bool"), Type("u32"), Type("Address"), Type("Symbol")
SPREAD = Type("..")  # of `Items` whose one element is the list of all a call's arguments

Tag = Variant | str  # one of the project's variants, or "Some", "None", "Ok" or "Err"
T = TypeVar("T", bound="Term")
Result = TypeVar("Result")


class Term:
    __slots__ = ("__weakref__", "cache", "depth", "is_vague", "varies")

    type: Type | None
    depth: int
    is_vague: bool  # it may be another value each time that it occurs, so it does not even equal itself
    varies: bool  # it depends on the round of a loop
    cache: dict[object, Any]

    def parts(self) -> Iterable[Term]:
        return ()

    def __reduce__(self) -> tuple[Any, ...]:
        return make, arguments_of(type(self))(self)


@cache
def arguments_of(kind: Any) -> Callable[[Term], tuple[Any, ...]]:
    """Gives what `make` takes to build a term of this kind again."""
    return attrgetter("__class__", *[each.name for each in fields(kind) if each.init])


@dataclass(slots=True, eq=False)
class Param(Term):
    """An argument of the entry point."""

    name: str
    type: Type | None


@dataclass(slots=True, eq=False)
class Const(Term):
    value: int | str  # or a bool
    type: Type | None
    qualified: str  # the constant that it came from, or ""

    @property
    def name(self) -> str:
        return self.qualified.rpartition("::")[2]


@dataclass(slots=True, eq=False)
class Context(Term):
    """What the host supplies: "this" contract, the ledger's "timestamp" or "sequence", or a "handle" such as `Env`."""

    name: str
    type: Type | None


@dataclass(slots=True, eq=False)
class Slot(Term):
    """A place in storage."""

    tier: str
    key: Term
    type: Type | None = field(default=None, init=False)

    def parts(self) -> Iterable[Term]:
        return (self.key,)


@dataclass(slots=True, eq=False)
class Load(Term):
    """The `Option` that a slot holds. A read after a write to the very same key is no `Load`, but what was written."""

    slot: Slot
    version: Term  # `UNTOUCHED`, or the earlier writes of this call to keys that may be the same
    type: Type | None

    def parts(self) -> Iterable[Term]:
        return self.slot, self.version


@dataclass(slots=True, eq=False)
class Written(Term):
    """A version of storage: `older`, and then `key` was given the `Option` in `value`."""

    key: Term
    value: Term
    older: Term
    type: Type | None = field(default=None, init=False)

    def parts(self) -> Iterable[Term]:
        return self.key, self.value, self.older


@dataclass(slots=True, eq=False)
class Reply(Term):
    """What another contract returned."""

    address: Term
    method: str | None
    arguments: tuple[Term, ...]
    repeat: int  # how often the very same call was made before
    type: Type | None

    def parts(self) -> Iterable[Term]:
        return self.address, *self.arguments


@dataclass(slots=True, eq=False)
class Field(Term):
    """A field of a struct, or a position in a tuple."""

    whole: Term
    name: str
    type: Type | None

    def parts(self) -> Iterable[Term]:
        return (self.whole,)


@dataclass(slots=True, eq=False)
class Payload(Term):
    """What `whole` holds at this position, given that it is the variant `tag`."""

    whole: Term
    tag: Tag
    position: int
    type: Type | None

    def parts(self) -> Iterable[Term]:
        return (self.whole,)


@dataclass(slots=True, eq=False)
class Tagged(Term):
    """A variant, with what it holds."""

    tag: Tag
    payload: tuple[Term, ...]
    type: Type | None

    def parts(self) -> Iterable[Term]:
        return self.payload


@dataclass(slots=True, eq=False)
class Record(Term):
    """A struct, a tuple or a client. Fields that are not listed are those of `base`."""

    names: tuple[str, ...]
    values: tuple[Term, ...]
    base: Term | None
    type: Type | None

    @property
    def fields(self) -> dict[str, Term]:
        return dict(zip(self.names, self.values, strict=True))

    def parts(self) -> Iterable[Term]:
        return (*self.values, self.base) if self.base else self.values


@dataclass(slots=True, eq=False)
class Items(Term):
    """A list of exactly these elements."""

    elements: tuple[Term, ...]
    type: Type | None

    def parts(self) -> Iterable[Term]:
        return self.elements


@dataclass(slots=True, eq=False)
class Op(Term):
    """An operator whose meaning is known exactly. docs/analysis.md lists them."""

    operator: str
    operands: tuple[Term, ...]
    type: Type | None

    def parts(self) -> Iterable[Term]:
        return self.operands


@dataclass(slots=True, eq=False)
class Is(Term):
    """Whether a value is this variant. "None" and "Err" are told as not "Some" and not "Ok"."""

    value: Term
    tag: Tag
    type: Type | None = field(default=BOOL, init=False)

    def parts(self) -> Iterable[Term]:
        return (self.value,)


@dataclass(slots=True, eq=False)
class Choice(Term):
    """`if condition { then } else { otherwise }`. Only the side that is taken has a value."""

    condition: Term
    then: Term
    otherwise: Term
    type: Type | None

    def parts(self) -> Iterable[Term]:
        return self.condition, self.then, self.otherwise


@dataclass(slots=True, eq=False)
class Opaque(Term):
    """The result of a function that is not modelled, such as a hash."""

    name: str
    inputs: tuple[Term, ...]
    kind: str  # "pure", "unknown" (its inputs do not decide it), "unseen", "hash" or "deployed"
    type: Type | None

    def parts(self) -> Iterable[Term]:
        return self.inputs


@dataclass(slots=True, eq=False)
class Elided(Term):
    """A term that grew past a bound. It keeps what it was made from and its digest, so a change inside still shows."""

    inputs: frozenset[Term]
    digest: str  # "" where it stands for the arguments of many calls; each `Call` then has its own
    type: Type | None


@dataclass(slots=True, eq=False)
class Round(Term):
    """How many rounds of one loop are over: 0 during the first."""

    over: Term | None
    nesting: int
    identity: object = field(repr=False)
    type: Type | None = field(default=U32, init=False)


@dataclass(slots=True, eq=False)
class Carried(Term):
    """A variable that a loop changes, as it is at the start of a round, or once all rounds are over."""

    round: Round
    position: int
    initial: Term
    type: Type | None
    next: Term | None = field(default=None, repr=False)  # for the round that follows; set once the body was followed
    name: str = ""

    def __reduce__(self) -> tuple[Any, ...]:
        """Its `next` may hold the variable itself, so that is set afterwards."""
        return make, (Carried, self.round, self.position, self.initial, self.type), (None, {"next": self.next})


@dataclass(slots=True, eq=False)
class Left(Term):
    """Whether a loop over a list was left by `break` or `return`, before its end."""

    round: Round
    type: Type | None = field(default=BOOL, init=False)

    def parts(self) -> Iterable[Term]:
        return (self.round,)


_made: dict[tuple[object, ...], weakref.ref[Any]] = {}
_kept = 0  # how many were left when the unused ones were last forgotten


def make(kind: Callable[..., T], *given: object) -> T:
    """No field that it takes may have a default: a term that is unpickled must be found under the same key."""
    key = kind, *given
    known = _made.get(key)
    term = known and known()
    if term is None:
        term = kind(*given)
        _measure(term)
        _made[key] = weakref.ref(term)
    return term


def _measure(term: Term) -> None:
    depth, is_vague, varies = 0, False, False
    if type(term) is Round or type(term) is Carried:
        varies = True
    elif type(term) is Opaque:
        is_vague = term.kind in ("unknown", "unseen")
    elif type(term) is Elided:
        is_vague, varies = not term.digest, any(each.varies for each in term.inputs)
    for part in term.parts():
        if part.depth >= depth:
            depth = part.depth + 1
        if part.is_vague:
            is_vague = True
        if part.varies:
            varies = True
    term.depth, term.is_vague, term.varies, term.cache = depth, is_vague, varies, {}


def forget_unused() -> None:
    """Newest first, since the entry of a term that is gone still holds on to its parts."""
    global _kept
    if len(_made) < 2 * _kept + 200_000:
        return
    keys = list(_made)
    while keys:
        key = keys.pop()
        if (known := _made.get(key)) and known() is None:
            del _made[key]
    _kept = len(_made)


def remembered(compute: Callable[[Term], Result]) -> Callable[[Term], Result]:
    """Terms share their parts, so a walk that forgets its answers takes exponential time."""

    @wraps(compute)
    def recall(term: Term) -> Result:
        found = term.cache.get(compute)
        if found is None:
            found = term.cache[compute] = compute(term)
        return found

    return recall


_FROM_OUTSIDE = frozenset((Param, Load, Reply, Carried, Slot, Round))
_NO_INPUTS = frozenset[Term]()


@remembered
def inputs(term: Term) -> frozenset[Term]:
    """The terms from outside that its value is made of. What only selects a value is not among them."""
    if type(term) in _FROM_OUTSIDE or (type(term) is Context and term.name != "handle"):
        return frozenset((term,))
    if type(term) is Elided:
        return term.inputs
    if type(term) is Opaque and term.kind == "deployed":  # whoever picks the code picks the contract
        return frozenset([term, *(each for code in term.inputs[:-1] for each in inputs(code) if type(each) is Param)])
    found = frozenset((term,)) if type(term) is Opaque and term.kind not in ("pure", "unknown") else _NO_INPUTS
    for part in data_parts(term):
        more = inputs(part)
        if not more <= found:
            found = more if found <= more else found | more
    return found


def data_parts(term: Term) -> Iterable[Term]:
    if type(term) is Op:
        return term.operands[:1] if term.operator in ("at", "lookup") else term.operands
    return (term.then, term.otherwise) if type(term) is Choice else term.parts()


def is_from_unseen_code(value: Term) -> bool:
    return value.is_vague and any(type(each) is Opaque and each.kind == "unseen" for each in inputs(value))


def is_a(term: Term, *heads: str) -> bool:
    return term.type is not None and term.type.head in heads


def tag_name(tag: Tag) -> str:
    return tag if isinstance(tag, str) else tag.name


TRUE, FALSE = make(Const, True, BOOL, ""), make(Const, False, BOOL, "")
UNIT = make(Record, (), (), None, Type("()"))
NONE = make(Tagged, "None", (), Type("Option"))
THIS = make(Context, "this", ADDRESS)
ENV = make(Context, "handle", Type("Env"))
UNTOUCHED = make(Context, "untouched", None)  # the version of storage that the call starts with
UNKNOWN = make(Opaque, "", (), "unknown", None)
