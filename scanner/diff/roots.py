"""The smallest parts in which two values differ. One edit shows as the same root in all that depends on it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...base.data import grouped
from .forms import UNORDERED, Form, hashed
from .logic import CONDITIONS, Prover

MOST_ROOTS = 12  # of one pair of values
_NEAR = 2  # levels above a root at which another spelling may end
_STEPS = 300
_REWRITABLE = frozenset((*CONDITIONS, "+", "-", "*", "if"))


class Root(NamedTuple):
    old: Form | None  # None for a condition that only the other version has
    new: Form | None
    around: tuple[Form, Form] | None = None  # the values that they are direct parts of
    depth: int = 0

    @property
    def key(self) -> tuple[str, str]:
        return self.old.digest if self.old else "", self.new.digest if self.new else ""

    @property
    def is_renumbered(self) -> bool:
        """Two variables of loops. What differs between them shows in their courses."""
        return all(each and each.label.startswith(("carried", "round")) for each in (self.old, self.new))

    @property
    def is_a_matter_of_time(self) -> bool:
        """One entry, read after other writes than before."""
        labels = [each and each.label for each in (self.old, self.new)]
        return labels in (["load", "load"], ["after", "after"])

    @property
    def is_opaque(self) -> bool:
        """It is, or is directly made of, the result of a helper that was not followed."""
        forms = (form for each in (self.old, self.new) if each for form in (each, *each.parts))
        return any(each.label.startswith(("helper", "blurred")) for each in forms)

    @property
    def is_blurred(self) -> bool:
        """It may be only that one version was followed more exactly than the other."""
        labels = [each.label.partition(" ")[0] for each in (self.old, self.new) if each]
        return "blurred" in labels or labels.count("helper") == 1


class Roots:
    def __init__(self, prover: Prover) -> None:
        self._prover = prover
        self._found: dict[tuple[str, str], list[Root]] = {}

    def between(self, old: Form | None, new: Form | None) -> list[Root]:
        """Empty if they are equal."""
        if old is None or new is None:
            return [] if old is new else [Root(old, new)]
        if old.digest == new.digest:
            return []
        if (key := (old.digest, new.digest)) not in self._found:
            self._found[key] = self._between(old, new)
        return self._found[key]

    def _between(self, old: Form, new: Form) -> list[Root]:
        found = [Root(old, new)]
        if old.label == new.label and len(old.parts) == len(new.parts) and old.label != "blurred":
            is_ordered = old.label not in UNORDERED
            pairs = list(zip(old.parts, new.parts, strict=True)) if is_ordered else aligned(old.parts, new.parts)
            inner = distinct(root for one, other in pairs for root in self.between(one, other))
            if len(inner) < 2 or any(each.depth for each in inner) or old.label.startswith(("record", "list")):
                found = [each._replace(around=each.around or (old, new), depth=each.depth + 1) for each in inner]
        elif (before := fields_of(old)) and (after := fields_of(new)):
            shared = (root for name in before if name in after for root in self.between(before[name], after[name]))
            found += [each._replace(around=each.around or (old, new), depth=each.depth + 1) for each in shared]
        may_be_equal = {old.label, new.label} & _REWRITABLE and any(each.depth <= _NEAR for each in found)
        return [] if may_be_equal and self._prover.are_equal([(old, new)], steps=_STEPS) else found


def fields_of(form: Form) -> dict[str, Form]:
    kind, *names = form.label.removesuffix(" ..").split(" ")
    return dict(zip(names, form.parts, strict=False)) if kind == "record" else {}


def distinct(roots: Iterable[Root]) -> list[Root]:
    """Each once, the nearest first."""
    found: dict[tuple[str, str], Root] = {}
    for root in sorted(roots, key=lambda each: each.depth):
        found.setdefault(root.key, root)
    return list(found.values())[:MOST_ROOTS]


def aligned(old: Sequence[Form], new: Sequence[Form]) -> list[tuple[Form | None, Form | None]]:
    """Of two lists in no order, those that differ, each with the likeliest one of the other."""
    gone, added, pairs = list(old), list(new), list[tuple[Form | None, Form | None]]()
    for likeness in (_digest, _outline, outline, _relation, _anything):
        waiting = grouped((likeness(each), each) for each in added) if gone else {}
        for one in list(gone) if added else ():
            if alike := waiting.get(likeness(one)):
                gone.remove(one)
                added.remove(other := alike.pop(0))
                pairs += [] if likeness is _digest else [(one, other)]
    return [*pairs, *((each, None) for each in gone), *((None, each) for each in added)]


@lru_cache(1 << 12)
def outline(form: Form, depth: int = 1) -> str:
    """A digest of its top levels."""
    parts = [outline(each, depth - 1) for each in form.parts] if depth else []
    return hashed(form.label, *(sorted(parts) if form.label in UNORDERED else parts))


def _digest(form: Form) -> str:
    return form.digest


def _outline(form: Form) -> str:
    return outline(form, 3)


def _relation(form: Form) -> str:
    return form.label.replace("<=", "<")


def _anything(_form: Form) -> str:
    return ""
