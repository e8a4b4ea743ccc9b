"""Which differences of one entry point to show. Each cause is told where it starts, and what follows is counted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ...base.data import grouped
from ..model.changes import BehaviourChange
from ..model.traces import Place
from .actions import TELLING, Action
from .causes import Origin, Origins
from .forms import hashed
from .matching import Difference
from .side import Side
from .verdicts import Verdict, verdict_on
from .words import Contrast, Words, contrast

MOST_TOLD = 5  # for one cause and entry point
_THROUGH_A_CALL = 2  # of the steps that come or go with one call of a helper
_FAR = 20  # levels: a step whose own value differs says more than one whose branch does
_READABLE = 200  # characters of the part that differs


@dataclass(eq=False, repr=False)
class _Row:
    """A difference, as far as one cause accounts for it."""

    found: Difference
    verdict: Verdict
    way: Place | None  # the edited line that is its statement, or a call on the way there
    is_own: bool  # that line is its statement
    line: Place | None  # the edited line that makes the value which differs
    words: tuple[Words, Words]

    @cached_property
    def texts(self) -> Contrast:
        return contrast(self.words, self.found)

    @property
    def is_harmful(self) -> bool:
        return self.verdict.lost or self.verdict.breaks_event

    @property
    def is_minor(self) -> bool:
        action = self.found.action
        return action.kind in ("extends", "loop") or action.unwrapped is not None

    @property
    def is_clear(self) -> bool:
        """A reader can see from its text what was edited."""
        if not self.found.roots:
            return self.way is not None
        if self.is_an_echo:
            return False
        is_small = all(each is None or each.label != "if" for each in self.found.roots[0][:2])
        return bool(self.is_own or self.line or (self.way and is_small)) and len(self.texts.detail) <= _READABLE

    @property
    def is_an_echo(self) -> bool:
        """It shows only that something which it rests on has changed."""
        root = self.found.roots[0] if self.found.roots else None
        return (
            root is not None
            and (root.is_renumbered or root.is_a_matter_of_time or not self.texts.differs)
            and not self.is_own
        )

    @property
    def urgency(self) -> tuple[object, ...]:
        action, roots = self.found.action, self.found.roots
        telling = TELLING.index(action.user.kind if action.user else action.kind)
        is_in_a_branch = (
            bool(roots)
            and not self.found.roles
            and not (action.own and self.found.old and self.found.old.subject != action.subject)
        )
        depth = roots[0].depth + _FAR * (is_in_a_branch and roots[0].depth > 0) if roots else 0
        near = not self.is_own, not (self.way or self.line), depth + telling // 2
        return not self.verdict.lost, not self.is_harmful, self.is_minor, *near, telling, len(action.when), action.order


class Teller:
    def __init__(self, sides: tuple[Side, Side], origins: Origins) -> None:
        self._origins, self._function = origins, sides[1].behaviour.id
        self._words = Words(sides[0]), Words(sides[1])

    def told(self, found: Iterable[Difference]) -> list[BehaviourChange]:
        nearest_first = sorted(found, key=lambda each: each.roots[0].depth if each.roots else 0)
        causes = grouped(pair for each in nearest_first for pair in self._rows(each))
        for rows in causes.values():
            rows.sort(key=lambda each: each.urgency)
        chosen = {origin: _chosen(rows, origin) for origin, rows in causes.items()}
        told = {origin: self._changes(origin, rows, causes[origin]) for origin, rows in chosen.items() if rows}
        for origin in (each for each, rows in chosen.items() if not rows):
            function, rows = self._origins.function_at(origin), causes[origin]
            beside = [each for each in told if self._origins.function_at(each) == function]
            first = next((each for each in rows if not each.is_an_echo), rows[0])
            is_a_guess = first.is_an_echo or not (first.way or self._origins.is_built_by(origin, first.found))
            if host := next(iter(beside or (told if is_a_guess else ())), None):
                told[host][0] = replace(told[host][0], follows=told[host][0].follows + len(rows))
            else:
                (change,) = self._changes(origin, [first], rows)
                reason = f"changed inside `{function}`" if function and len(causes) > 1 else change.reason
                told[origin] = [replace(change, reason=reason)]
        return [change for changes in told.values() for change in changes]

    def _rows(self, found: Difference) -> Iterator[tuple[Origin, _Row]]:
        origins = grouped((self._origins.of(found, root), root) for root in found.roots)
        for origin, roots in (origins or {self._origins.of(found, None): []}).items():
            part = found.without({each.key for each in found.roots} - {each.key for each in roots})
            way, is_own = self._origins.way_through(origin, found)
            line = self._origins.line_of(roots[0]) if roots else None
            yield origin, _Row(part, verdict_on(part), way, is_own, line, self._words)

    def _changes(self, origin: Origin, shown: list[_Row], rows: list[_Row]) -> list[BehaviourChange]:
        harms = grouped((each.verdict.lost, self._id(each.found)) for each in rows if each.is_harmful)
        changes = [
            BehaviourChange(
                self._id(row.found),
                self._function,
                _user(row.found.action).kind,
                "fields changed" if origin.reshaping and not row.is_harmful else row.verdict.reason,
                row.texts.before,
                row.texts.after,
                row.found.old.sites if row.found.old else (),
                row.found.new.sites if row.found.new else (),
                origin.place,
                origin.name or self._id(rows[0].found),
                row.verdict.lost,
                row.verdict.breaks_event,
                origin.reshaping or row.texts.detail,
                tuple(sorted(set(harms[row.verdict.lost]))) if row.is_harmful else (),
            )
            for row in shown
        ]
        return [replace(changes[0], follows=len(rows) - len(shown)), *changes[1:]]

    def _id(self, found: Difference) -> str:
        return hashed(self._function, *(each.id if each else "" for each in (found.old, found.new)))


def _user(action: Action) -> Action:
    return action.user if action.head == "becomes" and action.user else action


def _chosen(rows: list[_Row], origin: Origin) -> list[_Row]:
    """Of one cause's rows, the most urgent first. Empty if none is harmful or clear."""
    shown = list[_Row]()
    for is_lost in (True, False):  # each kind of harm is shown, clear or not
        harmful = [each for each in rows if each.is_harmful and each.verdict.lost == is_lost]
        shown += [next((each for each in harmful if each.is_clear), harmful[0])] if harmful else []
    if origin.hunk is None and origin.name:  # a declaration, which its detail tells in full
        return shown or rows[:1]
    for row in rows:
        is_new = (
            len(shown) < MOST_TOLD and all(_adds_to(row, each) for each in shown) and (row.is_clear or not origin.name)
        )
        if is_new and (row.is_own or row.found.roots or _is_worth_adding(row, shown)):
            shown.append(row)
    return shown


def _adds_to(row: _Row, shown: _Row) -> bool:
    if row is shown or (row.is_minor and not (row.is_own and row.found.action.kind != "requires")):
        return False
    roots, told = row.found.roots, shown.found.roots
    if roots and not row.is_own:
        return roots[0].key not in {each.key for each in told} and (row.line is None or row.line != shown.line)
    if roots and told and roots[0].key == told[0].key:
        return False
    is_the_same_edit = shown.is_own and bool(told) and (row.way, row.verdict) == (shown.way, shown.verdict)
    return row.texts[:2] != shown.texts[:2] and not is_the_same_edit


def _is_worth_adding(row: _Row, shown: list[_Row]) -> bool:
    """A step that comes or goes with a call of a helper. The checks inside that say little beside what it does."""
    action, alike = (
        row.found.action,
        [each for each in shown if not each.found.roots and bool(each.found.new) == bool(row.found.new)],
    )
    same_call = [each for each in alike if each.way == row.way]
    is_new = all(
        (each.found.action.kind, each.found.action.head) != (action.kind, action.head)
        for each in alike
        if not each.is_own
    )
    if action.kind == "requires":
        return not same_call and all(each.found.action.sites[-1] != action.sites[-1] for each in alike)
    return is_new and len(same_call) < _THROUGH_A_CALL
