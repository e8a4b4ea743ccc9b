"""What the source calls the terms of one entry point."""

from collections.abc import Collection, Mapping

from ..flow.normal import field
from ..flow.state import TIERS, family_of
from ..flow.steps import Loop, Read, Summary, Write, steps_under, summaries_under
from ..flow.terms import Choice, Field, Load, Op, Payload, Record, Reply, Round, Slot, Tagged, Term, tag_name
from ..rust.items import Struct

_DEEPEST_FIELD = 3


class Names:
    def __init__(self, given: Mapping[Term, str], entry: Summary, parameters: Collection[str]) -> None:
        self._given: dict[object, str] = {}
        self._borrowed: dict[Term, str] = {}
        self._rounds: dict[Round, dict[str, Term]] = {}
        self._letters = [each for each in "ijkmnpq" if each not in parameters and each not in given.values()]
        steps = steps_under(entry.steps)
        self.loops = {each.round: each for each in steps if isinstance(each, Loop)}
        self._families = {family_of(each.slot) for each in steps if isinstance(each, Read | Write)}
        named = sorted(given.items(), key=lambda pair: pair[1] == "self")
        for term, name in named:
            if name != "self" and not (isinstance(term, Tagged) and term.tag in ("Some", "Ok")):
                self._given.setdefault(identity(bare(term)), name)
            self._lend_to_fields(bare(term), "" if name == "self" else f"{name}.", _DEEPEST_FIELD)
            self._note_element(bare(term))
        for summary in summaries_under(entry)[1:]:
            if summary.function and summary.value:
                self._borrowed.setdefault(bare(summary.value), summary.function.name)
        for term, name in [*named, *self._borrowed.items()]:
            for option in (term.then, term.otherwise) if isinstance(term, Choice) and name != "self" else ():
                self._borrowed.setdefault(bare(option), name)

    def _shared_by_sides(self, term: Term) -> str | None:
        """A variable that branches set has no name of its own afterwards."""
        return (self.given(bare(term.then)) or self.given(bare(term.otherwise))) if isinstance(term, Choice) else None

    def given(self, term: Term) -> str | None:
        """The variable that holds it."""
        if isinstance(term, Choice):  # a variable that both branches set, before any later alias of it
            name = self._given.get(identity(bare(term.then)))
            if name and name == self._given.get(identity(bare(term.otherwise))):
                return name
        return self._given.get(identity(term))

    def is_in_several_tiers(self, slot: Slot) -> bool:
        """Then its key alone does not tell which entry is meant."""
        return sum((tier, *family_of(slot)[1:]) in self._families for tier in TIERS) > 1

    def counter(self, depth: int) -> str:
        """A letter for the rounds of a loop within `depth` others."""
        return self._letters[depth] if depth < len(self._letters) else f"i{depth}"

    def nearest(self, term: Term) -> str | None:
        """For a term that is too long to go without a name: the field that it fills, or the helper that returns it."""
        return self._borrowed.get(term) or self._shared_by_sides(term)

    def elements(self, round: Round) -> list[Term]:
        """A loop's variable, or the parts of its pattern."""
        found = self._rounds.get(round, {})
        return [found[""]] if "" in found else [found[position] for position in sorted(found)]

    def _lend_to_fields(self, term: Term, prefix: str, depth: int) -> None:
        head = term.type and term.type.head
        if depth and isinstance(term, Record | Choice) and isinstance(head, Struct):
            for member in head.members:
                value = field(term, member.name)
                if bare(value) not in self._borrowed:
                    self._borrowed[bare(value)] = prefix + member.name
                    self._lend_to_fields(value, f"{prefix}{member.name}.", depth - 1)

    def _note_element(self, term: Term) -> None:
        whole, position = (term.whole, term.name) if isinstance(term, Field) and term.name.isdigit() else (term, "")
        if round := round_of(whole):
            self._rounds.setdefault(round, {}).setdefault(position, term)


def round_of(term: Term) -> Round | None:
    """The loop whose present element it is."""
    if isinstance(term, Op) and term.operator == "at":
        over, index = term.operands
        if isinstance(index, Round) and index.over is over:
            return index
    return None


def bare(term: Term) -> Term:
    """Without what a reader need not see: an unwrapping, a `Some` or an `Ok`, a conversion that keeps the value."""
    while True:
        match term:
            case Payload() if tag_name(term.tag) in ("Some", "Ok"):
                term = term.whole
            case Tagged(tag="Some" | "Ok", payload=(held,)):
                term = held
            case Op(operator="convert"):
                term = term.operands[0]
            case _:
                return term


def identity(term: Term) -> object:
    """What is read or replied is one value before and after a declaration gives it a type."""
    if isinstance(term, Load):
        return term.slot, term.version
    return (term.address, term.method, term.arguments, term.repeat) if isinstance(term, Reply) else term
