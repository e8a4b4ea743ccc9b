"""Terms as text, close to how Rust spells them. A long one goes by its name, so no text grows without bound."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..flow.digests import digest
from ..flow.normal import is_op, negate
from ..flow.terms import (
    SPREAD,
    THIS,
    Carried,
    Choice,
    Const,
    Context,
    Elided,
    Field,
    Is,
    Items,
    Left,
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
    is_a,
    tag_name,
)
from ..rust.items import Struct
from .glossary import Glossary
from .names import Names, bare, identity, round_of
from .reshape import exit_condition
from .stored import Storage, defaulted, is_nothing, without_marks

SHORT = 28  # characters; inside another term, a longer one gives way to the variable that holds it
STORED = 44  # the same for a stored value
LONG = 64  # a longer one goes by the field that it fills, or the helper that returns it
LONGEST = 96  # a longer one gets a name even if the source has none for it
MOST_ELEMENTS = 12
OWN_ADDRESS = "this contract"

CHOICE, OR, AND, NOT, COMPARISON, BITS, SUM, PRODUCT, CAST, ATOM = range(10)
_INFIX = dict.fromkeys(["&", "|", "^", "<<", ">>"], BITS) | {"+": SUM, "-": SUM} | dict.fromkeys("*/%", PRODUCT)
_NEGATED = {"==": "!=", "!=": "==", "<": ">=", "<=": ">"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_PREDICATES = {  # as it holds, and as it does not
    "has_key": ("{1} in {0}", "{1} not in {0}"),
    "contains": ("{1} in {0}", "{1} not in {0}"),
    "has_index": ("{1} < len({0})", "{1} >= len({0})"),
    "succeeds": ("{0} succeeded", "{0} failed"),
    "decodes": ("{0} decodes", "{0} does not decode"),
}
_CONTEXT = {"timestamp": "ledger.timestamp", "sequence": "ledger.sequence", "handle": "env"}


class Phrase(NamedTuple):
    text: str
    binds: int = ATOM

    def within(self, binds: int) -> str:
        return self.text if self.binds >= binds else f"({self.text})"


class Phrases:
    """For one contract's part of a trace. In a callee's, `arguments` are in the words of the first caller."""

    def __init__(
        self, names: Names, glossary: Glossary, callee: str = "", arguments: Mapping[str, Phrase] | None = None
    ) -> None:
        self.names, self._glossary = names, glossary
        self._callee, self._arguments = callee, arguments or {}
        self._spelt: dict[Term, Phrase] = {}
        self.storage = Storage(self.key)
        self.counters: dict[Round, str] = {}

    def short(self, term: Term) -> Phrase:
        """As a part of something else."""
        return self._named(term, SHORT)

    def whole(self, term: Term) -> Phrase:
        """As the subject of a step, where there is more room."""
        return self._named(term, LONG)

    def spelt_out(self, term: Term) -> Phrase:
        """By what it is made of, though the source has a name for it."""
        return self._spell(bare(term))

    def listed(self, terms: Iterable[Term]) -> str:
        shown = [term for term in terms if not _is_handle(term)]
        more = [f"and {len(shown) - MOST_ELEMENTS} more"] if len(shown) > MOST_ELEMENTS else []
        return ", ".join([self.short(term).text for term in shown[:MOST_ELEMENTS]] + more)

    def condition(self, term: Term, holds: bool = True) -> Phrase:
        """Spelt out, whatever the source calls it."""
        if asked := self.storage.presence(term):
            return Phrase(f"{asked[0].text} is {'set' if asked[1] == holds else 'not set'}", COMPARISON)
        match term:
            case Op(operator="not"):
                return self.condition(term.operands[0], not holds)
            case Op(operator="and" | "or") if among := _among(term):
                relation = "is one of" if (term.operator == "or") == holds else "is none of"
                return Phrase(f"{self.short(among[0]).within(SUM)} {relation} {self.listed(among[1:])}", OR)
            case Op(operator="and" | "or"):
                word, binds = ("and", AND) if (term.operator == "and") == holds else ("or", OR)
                first, *rest = clauses = [self._clause(each, holds) for each in _clauses(term)]
                return Phrase(f" {word} ".join(each.within(NOT) for each in clauses), binds) if rest else first
            case Op() if term.operator in _NEGATED:
                return self._comparison(term.operator if holds else _NEGATED[term.operator], *term.operands)
            case Op() if term.operator in _PREDICATES:
                parts = (self.short(each).within(BITS) for each in term.operands)
                return Phrase(_PREDICATES[term.operator][not holds].format(*parts), COMPARISON)
            case Op(operator="fits", operands=(value,)):
                verb = "fits" if holds else "does not fit"
                return Phrase(f"{self.short(value).within(BITS)} {verb} {value.type or 'its type'}", COMPARISON)
            case Opaque(name="", kind="unknown"):
                return Phrase("a condition that is not modelled" + ("" if holds else " fails"), COMPARISON)
            case Is():
                return Phrase(f"{self._subject(term.value).within(BITS)} is {_state(term, holds)}", COMPARISON)
            case _:
                return self.whole(term) if holds else Phrase(f"not {self.whole(term).within(CAST)}", NOT)

    def key(self, slot: Slot) -> str:
        key = slot.key
        if isinstance(key, Const):
            text = key.name or _literal(key)
        elif isinstance(key, Tagged) or (isinstance(key, Record) and is_a(key, "()")):
            text = self._variant_key(key) if isinstance(key, Tagged) else self._spell(key).text
        else:
            text = f"{slot.tier}[{self.whole(key).text}]"
        if self.names.is_in_several_tiers(slot) and not text.startswith(f"{slot.tier}["):
            text = f"{slot.tier}[{text}]"
        return f"{self._callee}.{text}" if self._callee else text

    def key_with_value(self, slot: Slot) -> str:
        return self.key(slot) + (f" ({_literal(slot.key)})" if isinstance(slot.key, Const) and slot.key.name else "")

    def reply_name(self, reply: Reply) -> str | None:
        name = self.names.given(reply)
        return name and self._glossary.placeholder((self, identity(reply)), name, None)

    def _variant_key(self, key: Tagged) -> str:
        """A struct that only carries a key's parts is left out."""
        match key.payload:
            case (Record(base=None) as parts,) if parts.values:
                return f"{tag_name(key.tag)}({self.listed(parts.values)})"
            case _:
                return self._spell(key).text

    def _clause(self, term: Term, holds: bool) -> Phrase:
        """One side of `and` or `or`."""
        if len(self._spell(term).text) <= LONGEST:
            return self.condition(term, holds)
        return self.short(term) if holds else Phrase(f"not {self.short(term).within(ATOM)}", NOT)

    def _subject(self, term: Term) -> Phrase:
        """What is asked for its variant: there `Some` and its content are two things."""
        return self._spell(term) if isinstance(term, Tagged) else self.short(term)

    def _named(self, term: Term, room: int) -> Phrase:
        term = bare(term)
        name = self.names.given(term)
        if name and isinstance(term, Reply):
            return Phrase(self.reply_name(term) or name)
        round = round_of(term.whole if isinstance(term, Field) else term)
        if name and round and term in self.names.elements(round):
            return Phrase(self._glossary.placeholder((name, self._spell(term).text), name, None))
        spelt = self._spell(term)
        if not name:
            room = LONG if self.names.nearest(term) else LONGEST
        elif isinstance(term, Carried) or self.storage.part(term):  # a key says more than the variable that holds it
            room = max(room, STORED)
        is_a_position = name and isinstance(term, Field) and term.name.isdigit()
        if (len(spelt.text) <= room and not is_a_position) or isinstance(term, Param | Const):
            return spelt
        name, text = name or self.names.nearest(term) or "value", without_marks(spelt.text)
        return Phrase(self._glossary.placeholder((name, text), name, lambda: text))

    def _spell(self, term: Term) -> Phrase:
        if term not in self._spelt:
            reading = self.storage.reading(term)
            self._spelt[term] = Phrase(reading.text) if reading else self._spelling(term)
        return self._spelt[term]

    def _spelling(self, term: Term) -> Phrase:
        match term:
            case Param():
                return self._arguments.get(term.name) or Phrase(term.name)
            case Const():
                return Phrase(f"{term.name} ({_literal(term)})" if term.name else _literal(term))
            case Context():
                return Phrase(self._callee or OWN_ADDRESS if term is THIS else _CONTEXT.get(term.name, term.name))
            case Reply():
                again = f" (call {term.repeat + 1})" if term.repeat else ""
                target = self.short(term.address).within(ATOM)
                return Phrase(f"{target}.{term.method or 'invoke'}({self.listed(term.arguments)}){again}")
            case Field():
                return Phrase(f"{self.short(term.whole).within(ATOM)}.{term.name}")
            case Payload(tag="Err"):
                return Phrase(f"the error of {self.short(term.whole).within(ATOM)}", CAST)
            case Payload():
                return Phrase(f"{self.short(term.whole).within(ATOM)}.{tag_name(term.tag)}.{term.position}")
            case Tagged():
                return Phrase(tag_name(term.tag) + (f"({self.listed(term.payload)})" if term.payload else ""))
            case Record():
                return self._record(term)
            case Items() if term.type == SPREAD:
                return Phrase(f"..{self.short(term.elements[0]).within(ATOM)}")
            case Items():
                return Phrase(f"[{self.listed(term.elements)}]")
            case Is():
                return self.condition(term)
            case Op():
                return self._operation(term)
            case Choice():
                return self._choice(term)
            case Round():
                return Phrase(self.counters.get(term, "round"))
            case Carried():
                return Phrase(
                    self._glossary.placeholder(
                        (self, term), term.name.removeprefix("self.") or "value", lambda: self._course(term)
                    )
                )
            case Left():
                return self._left(term.round)
            case Opaque(inputs=(), kind="pure") if term.name.isupper():  # a constant whose source is not here
                return Phrase(term.name)
            case Opaque() if term.name:
                inputs = (each for each in term.inputs if not (isinstance(each, Const) and each.value == term.name))
                return Phrase(f"{term.name}({self.listed(inputs)})")
            case Elided():
                return self._too_long(term)
            case _:
                return Phrase("<unknown>")

    def _too_long(self, term: Elided) -> Phrase:
        def define() -> str:
            sources = without_marks(self.listed(sorted(term.inputs, key=lambda each: (each.depth, digest(each)))))
            return f"too long to show; it depends on {sources or 'no input'}"

        name = self.names.given(term) or self.names.nearest(term) or "value"
        return Phrase(self._glossary.placeholder((self, term), name, define))

    def _course(self, carried: Carried) -> str:
        later = bare(carried.next or carried)
        is_named = isinstance(later, Reply) or round_of(later)
        then = f", and after each round {(self.whole if is_named else self._spell)(later).text}"
        then += f", for {self._rounds(carried.round)}" if carried.round.over else ""
        stop = self._exit(carried.round)
        until = f", until {self.whole(stop).text}" if stop else ""
        return without_marks(f"at first {self.whole(carried.initial).text}{then}{until}")

    def _exit(self, round: Round) -> Term | None:
        """A loop that only calculates is folded, so its terms tell where it stops."""
        stop = exit_condition(loop) if (loop := self.names.loops.get(round)) else None
        return None if isinstance(stop, Const) else stop

    def _left(self, round: Round) -> Phrase:
        if round.over is None or (stop := self._exit(round)) is None:
            return Phrase("the loop was left early", COMPARISON)
        return Phrase(f"any({self._rounds(round)}: {self.whole(stop).text})")

    def _rounds(self, round: Round) -> str:
        elements, over = self.names.elements(round), self.short(round.over or round).text
        return f"{self.listed(elements)} in {over}" if elements else f"{self.short(round).text} over {over}"

    def _record(self, record: Record) -> Phrase:
        if is_a(record, "()") and not record.base:
            return Phrase(f"({self.listed(record.values)})")
        fields = declared_fields(record)
        if record.type and not record.base and fields and [*fields] == [str(at) for at in range(len(fields))]:
            return Phrase(f"{record.type.name}({self.listed(list(fields.values()))})")
        told = [self.field(name, value) for name, value in fields.items() if not _is_handle(value)]
        told += [f"..{self.short(record.base).within(ATOM)}"] if record.base else []
        name = record.type.name if record.type else ""
        return Phrase(f"{name} {{ {', '.join(told)} }}".lstrip() if told else name)

    def field(self, name: str, value: Term) -> str:
        """As Rust abbreviates it, where the value goes by the field's name."""
        text = self.short(value).text
        return text if name in (text, self._glossary.plain_name(text)) else f"{name}: {text}"

    def _choice(self, choice: Choice) -> Phrase:
        if (found := defaulted(choice)) is not None:
            if self.storage.part(choice):
                return self._spell(found)
            return Phrase(f"{self.short(found).within(ATOM)} ?? {self.short(choice.otherwise).within(ATOM)}", CHOICE)
        then, otherwise = self.short(choice.then).within(OR), self.short(choice.otherwise).text
        return Phrase(f"if {self._clause(choice.condition, True).within(OR)} then {then} else {otherwise}", CHOICE)

    def _comparison(self, relation: str, left: Term, right: Term) -> Phrase:
        if isinstance(left, Const) and not isinstance(right, Const):
            relation, left, right = _MIRRORED.get(relation, relation), right, left
        return Phrase(f"{self.short(left).within(SUM)} {relation} {self.short(right).within(SUM)}", COMPARISON)

    def _operation(self, term: Op) -> Phrase:
        operator, parts = term.operator, [self.short(each) for each in term.operands]
        if operator in ("not", "and", "or", "fits") or operator in _NEGATED or operator in _PREDICATES:
            return self.condition(term)
        if binds := _INFIX.get(operator):
            left, right = (CAST, CAST) if binds == BITS else (binds, binds + 1)
            return Phrase(f"{parts[0].within(left)} {operator} {parts[1].within(right)}", binds)
        match operator:
            case "at" | "lookup":
                return Phrase(f"{parts[0].within(ATOM)}[{parts[1].text}]")
            case "neg" | "~":
                return Phrase(f"{'-' if operator == 'neg' else '!'}{parts[0].within(ATOM)}", CAST)
            case "as":
                return Phrase(f"{parts[0].within(CAST)} as {term.type or '_'}", CAST)
            case "range":
                return Phrase(f"{parts[0].within(SUM)}..{parts[1].within(SUM)}", CHOICE)
            case "mul_div_floor" | "mul_div_ceil":
                product = f"{parts[0].within(PRODUCT)} * {parts[1].within(CAST)} / {parts[2].within(CAST)}"
                return Phrase(f"{operator.removeprefix('mul_div_')}({product})")
            case "empty_map":
                return Phrase("{}")
            case _:
                return Phrase(f"{operator}({', '.join(part.text for part in parts)})")


def declared_fields(record: Record) -> dict[str, Term]:
    """In the order of its struct."""
    head, fields = record.type and record.type.head, record.fields
    order = [each.name for each in head.members if each.name in fields] if isinstance(head, Struct) else []
    return {name: fields[name] for name in (*order, *fields)}


def _among(junction: Op) -> list[Term] | None:
    """The one subject that all its clauses compare, and then the constants."""
    relation = "==" if junction.operator == "or" else "!="
    sides = [tuple(each.parts()) for each in junction.operands if is_op(each, relation)]
    is_one_test = all(left is sides[0][0] and isinstance(right, Const) for left, right in sides)
    return (
        [sides[0][0], *(right for _, right in sides)]
        if is_one_test and 2 < len(sides) == len(junction.operands)
        else None
    )


def _clauses(junction: Op) -> list[Term]:
    """`x == Some(y)` reads as one test: where a clause tests the content, none asks whether there is any."""
    asked = {each: each if junction.operator == "and" else negate(each) for each in junction.operands}
    tested = [
        side
        for each in asked.values()
        if not (is_op(each, "==") and any(map(is_nothing, each.parts())))  # an absent entry would seem to pass
        for side in (each.parts() if isinstance(each, Is) or is_op(each, "==") else [each])
    ]
    unwrapped = {side.whole for side in tested if isinstance(side, Payload)}
    return [
        each
        for each, test in asked.items()
        if not (isinstance(test, Is) and test.tag == "Some" and test.value in unwrapped)
    ]


def _is_handle(term: Term) -> bool:
    return isinstance(term, Context) and term.name == "handle"


def _state(asked: Is, holds: bool) -> str:
    name = tag_name(asked.tag)
    return name if holds else {"Some": "None", "Ok": "Err"}.get(name, f"not {name}")


def _literal(constant: Const) -> str:
    value = constant.value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return '"' + repr(value[:200])[1:-1] + ('…"' if len(value) > 200 else '"')
    if value.bit_length() > 512:
        return f"<{value.bit_length()} bits>"
    if value > 1 << 60 and not value & (value + 1):
        return f"2^{value.bit_length()} - 1"
    if power := re.fullmatch(r"(-?[1-9])(0{6,})", str(value)):
        return f"{power[1]}e{len(power[2])}"
    return f"{value:_}" if abs(value) >= 10_000 else str(value)
