"""Which differences of one entry point to show. Each cause is told where it starts, and what follows is counted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ...base.data import grouped
from ..model.changes import BehaviourChange
from ..model.traces import Place
from .actions import TELLING, Action
from .causes import Origin, Origins, Way
from .forms import Form, hashed
from .matching import Difference
from .phrases import LEFT_OUT
from .side import Side
from .verdicts import Verdict, verdict_on
from .words import Contrast, Words, contrast

MOST_TOLD = 5  # for one cause and entry point
_THROUGH_A_CALL = 2  # of the steps that come or go with one call of a helper
_FAR = 20  # levels: a step whose own value differs says more than one whose branch does
_READABLE = 200  # characters of the part that differs
_FEW = 2  # parts in which one edit of a rewrite may make a step differ, for each to be told with confidence
_MOST_READ = 40  # rows of one cause, in search of one that can be read
_NEAR = 3  # levels of a value


@dataclass(eq=False, repr=False)
class _Row:
    """A difference, as far as one cause accounts for it."""

    found: Difference
    verdict: Verdict
    way: Way | None
    line: Place | None  # the edited line that makes the value which differs
    words: tuple[Words, Words]
    is_in_a_rewrite: bool

    @property
    def is_own(self) -> bool:
        """Its statement was edited."""
        return self.way is not None and not self.way.calls

    @property
    def site(self) -> Place | None:
        return self.way and self.way.site

    @property
    def through(self) -> str:
        """The helper with whose call it comes or goes. One that holds the very statement is mostly a mere wrapper."""
        return self.way.helper if self.way and self.way.calls > 1 and not self.found.roots else ""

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
        is_tangled = len(self.found.roots if self.found.roles else self.found.conditions) > _FEW
        if self.is_in_a_rewrite and not self.is_own and (is_tangled or self.is_cut):
            return False
        is_small = all(each is None or each.label != "if" for each in self.found.roots[0][:2])
        return bool(self.is_own or self.line or (self.way and is_small)) and len(self.texts.detail) <= _READABLE

    @property
    def is_opaque(self) -> bool:
        return not self.is_own and any(each.is_opaque for each in self.found.roots[:1])

    @property
    def is_cut(self) -> bool:
        return LEFT_OUT in (self.texts.after or self.texts.before or "")

    @property
    def is_an_echo(self) -> bool:
        """It shows only that something which it rests on has changed."""
        if self.is_own or not self.found.roots:
            return False
        root, is_of_another_loop = self.found.roots[0], "variable" in self.found.roles
        is_remote = root.is_renumbered or root.is_a_matter_of_time or self.is_opaque or is_of_another_loop
        return is_remote or not self.texts.differs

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
        plain = self.way.calls if self.way else 0, telling, len(action.when), action.order
        return not self.verdict.lost, not self.is_harmful, self.is_minor, *near, *plain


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
        shown = {form.digest for rows in chosen.values() for row in rows for form in _differing(row, 0)}
        unclear: dict[Origin, str] = {}
        for origin in (each for each, rows in chosen.items() if not rows):
            function, rows = self._origins.function_at(origin), causes[origin]
            beside = [each for each in told if self._origins.function_at(each) == function]
            first = min(rows[:_MOST_READ], key=lambda each: (each.is_an_echo, each.is_cut))
            is_a_guess = first.is_an_echo or not (first.way or self._origins.is_built_by(origin, first.found))
            is_a_guess = is_a_guess or any(each.digest in shown for each in _differing(first, _NEAR))
            host = next(iter(beside or (told if is_a_guess else ())), None)
            if not host and function and (len(causes) > 1 or first.is_opaque):
                host = next(iter(unclear), None) if first.is_in_a_rewrite else None
                unclear[origin] = function
            if host:
                told[host][0] = replace(told[host][0], follows=told[host][0].follows + len(rows))
            else:
                told[origin] = self._changes(origin, [first], rows)
        for origin in unclear.keys() & told.keys():
            is_opaque = all(each.is_opaque for each in causes[origin] if each.found.roots)
            told[origin] = [self._inside(told[origin][0], unclear, origin, is_opaque=is_opaque)]
        return [change for changes in told.values() for change in changes]

    def _inside(
        self, change: BehaviourChange, functions: dict[Origin, str], origin: Origin, *, is_opaque: bool
    ) -> BehaviourChange:
        """Of a rewrite it is said once, for all the functions that no clear step speaks for."""
        if not (self._origins.is_a_rewrite or is_opaque):
            return replace(change, reason=f"changed inside `{functions[origin]}`", inside="")
        names = ", ".join(f"`{each}`" for each in dict.fromkeys(functions.values()))
        detail = "rewritten, and not proved to give the same values"
        return replace(change, reason=f"changed inside {names}", detail=detail, inside="", through="")

    def _rows(self, found: Difference) -> Iterator[tuple[Origin, _Row]]:
        origins = grouped((self._origins.of(found, root), root) for root in found.roots)
        for origin, roots in (origins or {self._origins.of(found, None): []}).items():
            part = found.without({each.key for each in found.roots} - {each.key for each in roots})
            way, is_a_rewrite = self._origins.way_through(origin, found), self._origins.is_a_rewrite
            line = self._origins.line_of(roots[0]) if roots else None
            row = _Row(part, verdict_on(part), way, line, self._words, is_a_rewrite)
            if row.verdict.lost and is_a_rewrite and _is_in_doubt(row, found):
                row.verdict = verdict_on(part, is_in_doubt=True)
            yield origin, row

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
                inside=self._origins.helper_at(origin, row.way),
                through=row.through,
            )
            for row in shown
        ]
        return [replace(changes[0], follows=len(rows) - len(shown)), *changes[1:]]

    def _id(self, found: Difference) -> str:
        return hashed(self._function, *(each.id if each else "" for each in (found.old, found.new)))


def _is_in_doubt(row: _Row, whole: Difference) -> bool:
    """Whether the two steps differ in too much to tell that one part took the place of another."""
    if "loop 0" in whole.roles:
        return True
    return not row.is_own and (len(whole.roles) + len(whole.conditions) > 1 or not row.is_clear)


def _differing(row: _Row, levels: int) -> list[Form]:
    """The first value that is new, and its parts. A constant is part of too much to count."""
    found = level = [root.new for root in row.found.roots[:1] if root.new]
    for _ in range(levels):
        level = [part for each in level for part in each.parts]
        found = found + level
    return [each for each in found if each.parts]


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
        is_told = any(_is_one_with(row, each) for each in shown)
        if is_new and not is_told and (row.is_own or row.found.roots or _is_worth_adding(row, shown)):
            shown.append(row)
    return shown


def _is_one_with(row: _Row, shown: _Row) -> bool:
    """It is the same statement once more, or a step deep in a helper whose call has been told of."""
    found, other = row.found, shown.found
    if found.old and found.new:
        is_alike = row.verdict == shown.verdict or (bool(other.roots) and not row.is_harmful)
        return row.is_in_a_rewrite and not row.is_own and is_alike
    kind, calls = found.action.kind, row.way.calls if row.way else 0
    if kind == "extends" and found.action.sites[-1] == other.action.sites[-1]:
        return True
    is_deep = calls > 1 + row.is_harmful and bool(found.new) == bool(other.new)
    return is_deep and (kind == "requires" or (row.is_in_a_rewrite and kind == other.action.kind))


def _adds_to(row: _Row, shown: _Row) -> bool:
    if row is shown or (row.is_minor and not (row.is_own and row.found.action.kind != "requires")):
        return False
    roots, told = row.found.roots, shown.found.roots
    if roots and not row.is_own:
        return roots[0].key not in {each.key for each in told} and (row.line is None or row.line != shown.line)
    if roots and told and roots[0].key == told[0].key:
        return False
    is_the_same_edit = shown.is_own and bool(told) and (row.site, row.verdict) == (shown.site, shown.verdict)
    return row.texts[:2] != shown.texts[:2] and not is_the_same_edit


def _is_worth_adding(row: _Row, shown: list[_Row]) -> bool:
    """A step that comes or goes with a call of a helper. The checks inside that say little beside what it does."""
    action, alike = (
        row.found.action,
        [each for each in shown if not each.found.roots and bool(each.found.new) == bool(row.found.new)],
    )
    same_call = [each for each in alike if each.site == row.site]
    is_new = all(
        (each.found.action.kind, each.found.action.head) != (action.kind, action.head)
        for each in alike
        if not each.is_own
    )
    if action.kind == "requires":
        return not same_call and all(each.found.action.sites[-1] != action.sites[-1] for each in alike)
    return is_new and len(same_call) < _THROUGH_A_CALL
