"""What a write changes: `Balance(from) -= amount`, where the source reads, subtracts and stores."""

from collections.abc import Callable

from ..flow.normal import is_op
from ..flow.terms import Choice, Op, Record, Slot, Term
from .names import bare
from .phrases import LONGEST, Phrases, declared_fields
from .stored import defaulted, is_nothing

MOST_CHANGES = 8
Path = tuple[str | Term, ...]  # fields and rows, from the stored value down


def write_text(phrases: Phrases, slot: Slot, value: Term) -> str:
    write = _Write(phrases, key := phrases.key(slot))
    changes = write.changes((), "", value)
    is_replaced = len(changes) > 1 and all(" = " in each for each in changes) and phrases.names.given(bare(value))
    if len(changes) > MOST_CHANGES or (is_replaced and len("".join(changes)) > LONGEST):
        return f"{key} = {phrases.whole(value).text}"
    text = key + ", ".join(changes) if changes else f"{key}, as it was read"
    return f"{text}, from a read before the write to {write.rival}" if write.rival else text


class _Write:
    def __init__(self, phrases: Phrases, key: str) -> None:
        self._phrases, self._key = phrases, key
        self.rival: str | None = None  # a key that may be this one, and was written after this one was read

    def changes(self, path: Path, label: str, value: Term) -> list[str]:
        """Each starts with the way from the key to what it changes. `label` spells `path`."""
        phrases, value = self._phrases, bare(value)
        if self._is_at(value, path):
            return []
        if isinstance(value, Record) and self._updates(value, path):
            fields = declared_fields(value).items()
            return [each for name, new in fields for each in self.changes((*path, name), f"{label}.{name}", new)]
        if not (isinstance(value, Op) and self._updates(value, path)):
            return [label + self._assignment(value, lambda term: self._is_at(term, path))]
        collection, place, *new = value.operands
        earlier, row = self.changes(path, label, collection), f"{label}[{phrases.short(place).text}]"
        match value.operator:
            case "put" | "set_at" if earlier:  # the two rows may be one, so the stored row may be out of date
                return [*earlier, row + self._assignment(new[0], lambda term: _is_row(term, collection, place))]
            case "put" | "set_at":
                return self.changes((*path, place), row, new[0])
            case "delete" | "remove_at":
                return [*earlier, f"{row} is removed"]
            case _:
                return [*earlier, f"{label}.{value.operator}({phrases.listed([place, *new])})"]

    def _assignment(self, value: Term, is_present_value: Callable[[Term], bool]) -> str:
        if isinstance(value, Op) and value.operator in ("+", "-", "*", "/"):
            left, right = value.operands
            if is_present_value(left):
                return f" {value.operator}= {self._phrases.whole(right).text}"
            if value.operator in "+*" and is_present_value(right):
                return f" {value.operator}= {self._phrases.whole(left).text}"
        return f" = {self._phrases.whole(value).text}"

    def _updates(self, value: Term, path: Path) -> bool:
        """Whether it is what was there, with something changed."""
        match value := bare(value):
            case Record() if value.base:
                return self._is_at(value.base, path)
            case Record():
                return any(self._builds_on(each, (*path, name)) for name, each in value.fields.items())
            case Op(operator="put" | "delete" | "set_at" | "insert_at" | "remove_at" | "push_back" | "push_front"):
                return self._is_at(value.operands[0], path) or self._updates(value.operands[0], path)
            case _:
                return False

    def _builds_on(self, value: Term, path: Path) -> bool:
        parts = value.operands if isinstance(value, Op) else ()
        return any(self._is_at(each, path) for each in (value, *parts))

    def _is_at(self, term: Term, path: Path) -> bool:
        """Whether it is what the key holds there. A value that was overwritten since it was read is not."""
        storage = self._phrases.storage
        part = storage.part(term)
        if part is None or (part.reading.key, part.path) != (self._key, path):
            return False
        written = storage.overwritten.get(part.reading.mark)
        self.rival = written if written and written != self._key else self.rival
        return written != self._key


def _is_row(term: Term, collection: Term, place: Term) -> bool:
    term = bare(term)
    found = (defaulted(term) if is_nothing(term.otherwise) else None) if isinstance(term, Choice) else term
    return found is not None and is_op(found, "lookup", "at") and tuple(found.parts()) == (collection, place)
