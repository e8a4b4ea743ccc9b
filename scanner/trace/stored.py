"""Which terms are values read from storage, and whether their key has been written since."""

import re
from collections.abc import Callable
from typing import NamedTuple

from ..flow.digests import digest
from ..flow.normal import cases, choice, constant, equal, is_op, is_variant, negate, payload
from ..flow.state import AFTER_UNSEEN_CODE, family_of
from ..flow.steps import Loop, Read, Write, steps_under
from ..flow.terms import FALSE, Choice, Const, Field, Is, Items, Load, Op, Opaque, Record, Slot, Term
from .names import bare, identity

# A term's text is made once, and its age differs from step to step. So the text holds a mark, which each step resolves.
_MARK = re.compile("\ue001([\ue100-\uf8ff])")
_FIRST_MARK, _LAST_MARK = 0xE100, 0xF8FF


class Reading(NamedTuple):
    key: str
    mark: str

    @property
    def text(self) -> str:
        return f"\ue001{self.mark}{self.key}"


class Part(NamedTuple):
    """A stored value, or a field or a row within it."""

    reading: Reading
    path: tuple[str | Term, ...] = ()


class Storage:
    """Is told each read and write in running order."""

    def __init__(self, key_text: Callable[[Slot], str]) -> None:
        self._key_text = key_text
        self._marks: dict[object, str] = {}
        self._keys: dict[str, str] = {}  # by mark
        self._read: dict[object, dict[Reading, Slot]] = {}  # by family
        self._joined: dict[str, Reading] = {}  # by digest: what was read from a key that only some paths had written
        self._presence: dict[Term, tuple[Reading, bool]] = {}
        self.overwritten: dict[
            str, str
        ] = {}  # by mark, a key written since that is or may be its own; never changed in place

    def read(self, step: Read) -> None:
        found = [self._of_load(each) for each in cases(step.value) if isinstance(each, Load)]
        if found and any(map(_follows_unseen_code, cases(step.value))):
            earlier = (each for each in self._read.get(family_of(step.slot), {}) if each.key == found[0].key)
            self.overwritten = self.overwritten | {each.mark: each.key for each in earlier if each not in found}
        if found and isinstance(step.value, Choice):
            found.insert(0, self._join(step))
        self._read.setdefault(family_of(step.slot), {}).update(dict.fromkeys(found, step.slot))
        if found and found[0].mark in self.overwritten:
            self.overwritten = {mark: key for mark, key in self.overwritten.items() if mark != found[0].mark}

    def write(self, slot: Slot) -> None:
        key = self._key_text(slot)
        hit = {
            reading.mark: key
            for reading, other in self._read.get(family_of(slot), {}).items()
            if self.overwritten.get(reading.mark) != reading.key and equal(other.key, slot.key) is not FALSE
        }
        self.overwritten = self.overwritten | hit

    def repeat(self, loop: Loop) -> None:
        """From its second round on, all of a loop comes after its writes."""
        for step in steps_under(loop.body) if self._read else ():
            if isinstance(step, Write) and not step.slot.varies and family_of(step.slot) in self._read:
                self.write(step.slot)

    def aged(self, text: str) -> str:
        """A value is `old` once its key has been written."""
        return _MARK.sub(lambda found: "old " if self._is_old(found[1]) else "", text)

    def reading(self, term: Term) -> Reading | None:
        if isinstance(term, Load):
            return self._of_load(term)
        return self._joined.get(digest(term)) if self._joined and isinstance(term, Choice) else None

    def presence(self, condition: Term) -> tuple[Reading, bool] | None:
        """If it only asks whether a key is set, or (with False) whether it is not."""
        if isinstance(condition, Is) and isinstance(condition.value, Load):
            return self._of_load(condition.value), True
        return self._presence.get(condition)

    def part(self, term: Term) -> Part | None:
        """Where it was read from. An absent entry that counts as nothing is the entry still."""
        if reading := self.reading(term := bare(term)):
            return Part(reading)
        match term:
            case Field():
                return (whole := self.part(term.whole)) and Part(whole.reading, (*whole.path, term.name))
            case Op(operator="lookup" | "at", operands=(table, row)):
                return (whole := self.part(table)) and Part(whole.reading, (*whole.path, row))
            case Choice() if is_nothing(term.otherwise) and (found := defaulted(term)):
                return self.part(found)
            case _:
                return None

    def _is_old(self, mark: str) -> bool:
        return mark in self.overwritten and self.overwritten[mark] == self._keys[mark]

    def _of_load(self, load: Load) -> Reading:
        return self._reading(self._key_text(load.slot), load.version)

    def _reading(self, key: str, version: object) -> Reading:
        mark = self._marks.setdefault((key, version), chr(min(_FIRST_MARK + len(self._marks), _LAST_MARK)))
        self._keys[mark] = key
        return Reading(key, mark)

    def _join(self, step: Read) -> Reading:
        """To the reader it is simply what the key holds now."""
        reading = self._reading(self._key_text(step.slot), digest(step.value))
        is_set, content = is_variant(step.value, "Some"), payload(step.value, "Some")
        self._presence |= {is_set: (reading, True), negate(is_set): (reading, False)}
        for each in (step.value, content, choice(is_set, content, constant(0))):
            self._joined[digest(each)] = reading
        return reading


def _follows_unseen_code(value: Term) -> bool:
    return isinstance(value, Load) and isinstance(value.version, Opaque) and value.version.name == AFTER_UNSEEN_CODE


def without_marks(text: str) -> str:
    return _MARK.sub("", text)


def defaulted(chosen: Choice) -> Term | None:
    """The entry, or the field of it, that is chosen if the entry is there, as by `unwrap_or`."""
    entry = then = bare(chosen.then)
    while isinstance(entry, Field):
        entry = bare(entry.whole)
    match chosen.condition:
        case Is(tag="Some" | "Ok") as asked:
            return then if identity(bare(asked.value)) in (identity(then), identity(entry)) else None
        case Op(operator="has_key" | "has_index", operands=operands):
            return then if is_op(entry, "lookup", "at") and tuple(entry.parts()) == operands else None
        case _:
            return None


def is_nothing(term: Term) -> bool:
    """Zero, false or empty: what an absent entry is taken for without saying."""
    match term:
        case Const():
            return not term.value
        case Record(base=None):
            return all(map(is_nothing, term.values))
        case Items(elements=()) | Op(operator="empty_map") | Opaque(name="default", inputs=()):
            return True
        case _:
            return False
