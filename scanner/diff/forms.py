"""Terms as labelled trees that can be compared across two versions of the source.

`flow.digests` tells terms apart within one run. Across versions more must stay out: the names of parameters, the
order of a loop's variables, and which helper holds a loop.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from itertools import chain, count

from ..flow import terms
from ..flow.arithmetic import compare, length, number_of, range_of
from ..flow.interpreter.functions import Uncalled
from ..flow.normal import field, is_op, negate, op, record
from ..flow.state import writes_in
from ..flow.steps import Loop
from ..flow.terms import TRUE, UNTOUCHED, Carried, Choice, Field, Op, Record, Round, Term, is_a
from ..rust.items import Item, Struct, Variant
from ..trace.names import bare

_Tag = tuple[str, int]  # the name of a loop's variable, and how many of that name came before
UNORDERED = frozenset(("==", "!=", "+", "*", "min", "max", "and", "or", "&", "|", "^", "abs_diff", "after", "blurred"))


class Form:
    __slots__ = ("digest", "is_blurred", "label", "parts", "term")

    def __init__(self, label: str, parts: Sequence["Form"], term: Term, *, is_blurred: bool = False) -> None:
        self.label, self.parts, self.term = label, parts, term
        digests: list[str] = []
        for part in parts:
            digests.append(part.digest)
            is_blurred = is_blurred or part.is_blurred
        self.is_blurred = is_blurred  # some of it was not followed exactly, so an equal digest proves nothing
        self.digest = hashed(label, *(sorted(digests) if label in UNORDERED else digests))


def hashed(*words: str) -> str:
    return blake2b(" ".join(words).encode(errors="replace"), digest_size=8).hexdigest()


class Forms:
    """Those of one entry point."""

    def __init__(self, positions: Mapping[str, int], helpers: Mapping[str, str], earlier: "Forms | None") -> None:
        """`positions` stand for the names of parameters, and `helpers` for those of functions whose result is opaque.

        `earlier` are the other version's, whose numbers for the variables of loops are kept where names agree.
        """
        self._positions, self._helpers = positions, helpers
        self._forms: dict[Term, Form] = {}
        self._versions: dict[Term, Form] = {}
        self._loops: dict[Round, tuple[Loop, int]] = {}
        self._tags: dict[Carried, _Tag] = {}
        self._uses = Counter[str]()
        self.numbered: dict[str, dict[int, _Tag]] = {}  # for each list and first value, the variables by number
        self._hints = earlier.numbered if earlier else {}
        self.opaque_helpers: set[str] = set()  # the names of those that were met
        self.met: list[Form] = []  # rounds and variables of loops, whose own course is yet to be looked at

    def enter(self, loop: Loop, outer: Iterable[Round]) -> None:
        over = loop.round.over
        self._loops.setdefault(loop.round, (loop, sum(each.over is over for each in outer)))
        for each in (each for each in loop.carried if each not in self._tags):
            self._tags[each] = each.name, self._uses[each.name]
            self._uses[each.name] += 1

    def digests(self) -> set[str]:
        return {each.digest for each in self._forms.values()}

    def rival_keys(self) -> set[str]:
        """The digests of the keys that were written before a read that may see them."""
        return {key.digest for version in self._versions.values() for key in version.parts}

    def of(self, term: Term) -> Form:
        found = self._forms.get(term)
        if found is None:
            plain = _simplified(term)
            found = self._forms[term] = self._build(term) if plain is term else self.of(plain)
        return found

    def _build(self, term: Term) -> Form:
        if isinstance(term, terms.Load):
            after = () if term.version is UNTOUCHED else (self._version(term.version),)
            return Form("load", (self.of(term.slot), *after), term)
        if isinstance(term, Round):
            over = () if term.over is None else (self.of(_counted(term.over)),)
            self.met.append(Form(f"round {self._loops[term][1] if term in self._loops else 0}", over, term))
            return self.met[-1]
        if isinstance(term, Carried):
            parts = self.of(term.round), self.of(term.initial)
            self.met.append(Form(f"carried {self._number(term, parts[0].digest + parts[1].digest)}", parts, term))
            return self.met[-1]
        if isinstance(term, terms.Elided):
            given = [self.of(each) for each in term.inputs if not each.varies]
            given += [Form(f"elided {term.digest}", (), term, is_blurred=True)] if term.digest else []
            return Form("blurred", given, term, is_blurred=True)
        parts = [self.of(each) for each in term.parts()]
        if isinstance(term, terms.Opaque):
            if term.name in self._helpers and term.kind != "unseen":
                self.opaque_helpers.add(term.name)
                return Form(f"helper {self._helpers[term.name]}", parts, term, is_blurred=True)
            if term.kind == "unknown" and not parts and not term.name:
                return Form("blurred", parts, term, is_blurred=True)
            return Form(f"opaque {term.name}", parts, term)
        return Form(self._label(term), parts, term)

    def _label(self, term: Term) -> str:
        match term:
            case Op(operator="as" | "fits" | "wrap" | "saturate"):
                subject = term if term.operator != "fits" else term.operands[0]
                is_typed = term.operator != "fits" or is_op(subject, "convert")
                return f"{term.operator} {subject.type}" if is_typed else term.operator
            case Op():
                return term.operator
            case terms.Const():
                return f"const {term.value!r}" + " string" * is_a(term, "String")
            case Field():
                return f"field {term.name}"
            case Choice():
                return "if"
            case terms.Param():
                return f"param {self._positions.get(term.name, term.name)}"
            case terms.Tagged(tag=Variant() as tag) if tag.is_a_number and tag.number is not None:
                return f"const {tag.number}"
            case terms.Tagged():
                return f"variant {tag_of(term.tag)}"
            case terms.Is():
                return f"is {tag_of(term.tag)}"
            case terms.Payload():
                return f"payload {tag_of(term.tag)} {term.position}"
            case Record() if term.base or not all(name.isdigit() for name in term.names):  # a tuple struct is a tuple
                return " ".join(["record", *term.names, *([".."] if term.base else [])])
            case Record() | terms.Items():
                return "list"
            case terms.Slot():
                return f"slot {term.tier}"
            case terms.Reply():
                return f"reply {term.method} {term.repeat}"
            case terms.Context():
                return term.name
            case Uncalled():
                return f"function {term.target.name if isinstance(term.target, Item) else term.target}"
            case _:
                return type(term).__name__.lower()

    def _version(self, version: Term) -> Form:
        """Which keys were written before the read. What was written is compared at those writes."""
        if version not in self._versions:
            keys = {self.of(each.key).digest: self.of(each.key) for each in writes_in(version)}
            self._versions[version] = Form("after", list(keys.values()), version)
        return self._versions[version]

    def _number(self, variable: Carried, group: str) -> int:
        """Any numbering is sound, since each variable's course is compared too. A good one keeps the digests."""
        taken, hints = self.numbered.setdefault(group, {}), self._hints.get(group, {})
        tag = self._tags.get(variable, (variable.name, -1))
        spare = (
            number for number in count() if number not in hints or hints[number][1] >= self._uses[hints[number][0]]
        )
        numbers = chain((number for number, each in hints.items() if each == tag), spare)
        taken[number := next(each for each in numbers if each not in taken)] = tag
        return number


def tag_of(tag: terms.Tag) -> str:
    """What the ledger knows a variant by."""
    if isinstance(tag, str):
        return {"Ok": "Some"}.get(tag, tag)
    return str(tag.number) if tag.code and tag.number is not None else tag.name


def _simplified(term: Term) -> Term:
    """One step towards the plainest spelling; the term itself if it has that."""
    if (inner := bare(term)) is not term:
        return inner
    match term:
        case Op():
            return _plain_operation(term)
        case Choice(condition=Op(operator="<", operands=(small, large))):
            if {term.then, term.otherwise} == {small, large}:
                return op("min" if term.then is small else "max", small, large, type=term.type)
        case Record(base=None) if term.type and isinstance(term.type.head, Struct):
            return _as_an_update(term)
        case Carried() if term.next is term:
            return term.initial
        case _:
            pass
    return term


def _plain_operation(term: Op) -> Term:
    first, last = term.operands[:1], term.operands[-1:]
    match term.operator, *first, *last:
        case "has_index", listed, index:
            is_its_round = (
                isinstance(counter := bare(index), Round) and counter.over and _counted(counter.over) is listed
            )
            return TRUE if is_its_round else compare("<", index, length(listed))
        case "not", inner, _ if (plain := _simplified(inner)) is not inner:
            return negate(plain)
        case "as", inner, _ if (given := range_of(inner.type)) and (wanted := range_of(term.type)):
            return inner if wanted[0] <= given[0] and given[1] <= wanted[1] else term
        case "+" | "-" | "*" | "/", left, right if number_of(right) == (0 if term.operator in "+-" else 1):
            return left
        case "+" | "*", left, right if number_of(left) == (0 if term.operator == "+" else 1):
            return right
        case _:
            return term


def _counted(over: Term) -> Term:
    """The list that has as many elements: `for i in 0..list.len()` has the rounds of `for each in list`."""
    match bare(over):
        case Op(operator="range", operands=(start, end)) if number_of(start) == 0 and is_op(bare(end), "len"):
            return next(iter(bare(end).parts()))
        case Op(operator="enumerate", operands=(listed,)):
            return _counted(listed)
        case _:
            return over


def _as_an_update(struct: Record) -> Term:
    """`S { a: old.a, b: 1 }` is `S { b: 1, ..old }`."""
    for name, value in struct.fields.items():
        base = value.whole if isinstance(value, Field) and value.name == name else None
        if base and base.type and struct.type and base.type.head == struct.type.head and field(base, name) is value:
            return record(struct.type, struct.fields, base)
    return struct
