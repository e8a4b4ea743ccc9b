"""Which edit a difference comes from. A wrong guess groups a change badly, and never hides it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import astuple

from ..flow import steps as flow
from ..flow.digests import digest
from ..flow.normal import negate
from ..flow.terms import Const, Field, Record, Term
from ..model.changes import NEW, OLD
from ..model.traces import Place
from ..rust.items import Constant, Function, Item, Struct
from ..trace.names import bare
from .actions import Action
from .edits import Edits, Hunk
from .matching import Difference
from .roots import Root
from .side import Side
from .verdicts import named_constant, renaming

_LEVELS = 4  # of a value that one statement is taken to have built
_STATEMENT = 6  # lines
_REWRITE = 30  # lines, removed or added, of the functions that an entry point runs


class Origin(NamedTuple):
    name: str  # the same for every entry point that the edit reaches
    place: Place
    hunk: Hunk | None = None
    reshaping: str = ""  # in words, if the edit gives a struct other fields


class Way(NamedTuple):
    """An edited line that is a step's statement, or a call on the way there."""

    site: Place
    calls: int  # between it and the statement
    helper: str  # that it calls on that way


class Origins:
    def __init__(self, sides: tuple[Side, Side], edits: Edits, elsewhere: Sequence[Hunk]) -> None:
        """`elsewhere` are the edits to declarations."""
        self._sides, self._edits, self._elsewhere = sides, edits, elsewhere
        self.edited = [{each: self._hunks_of(at, each) for each in side.functions} for at, side in enumerate(sides)]
        self._by_root: dict[tuple[str, str], Hunk] = {}
        self._hunks = list(dict.fromkeys(hunk for side in self.edited for each in side.values() for hunk in each))
        self.is_a_rewrite = sum(len(lines) for each in self._hunks for lines in each.lines) > _REWRITE

    def of(self, found: Difference, root: Root | None) -> Origin:
        if root and (constant := named_constant(root)):
            return Origin(constant.qualified, self._place_of(constant) or found.action.sites[-1])
        if root and (names := renaming(root.old, root.new)):
            return Origin(" to ".join(names), self._declaration_of(root) or found.action.sites[-1])
        if root and (origin := self._reshaping(root)):
            return origin
        hunk = self._hunk_of(found, root)
        if root and hunk:
            hunk = self._by_root.setdefault(root.key, hunk)
        return origin_at(hunk) if hunk else Origin("", found.action.sites[-1])

    def line_of(self, root: Root) -> Place | None:
        """The edited line that makes the value."""
        forms = [
            (NEW, root.new),
            (NEW, root.around and root.around[NEW]),
            (OLD, root.old if root.new is None else None),
        ]
        marks = ((side, digest(each.term)) for side, each in forms if each and each.parts)
        return next((self._edits.now(mark[0], self._built[0][mark]) for mark in marks if mark in self._built[0]), None)

    def is_built_by(self, origin: Origin, found: Difference) -> bool:
        """Whether the function that holds the edit is known to work with a value that differs."""
        marks = (
            (side, digest(each.term))
            for root in found.roots
            for side, each in enumerate(root[:2])
            if each and each.parts
        )
        return any(self._built[1].get(mark) == origin.hunk for mark in marks)

    def way_through(self, origin: Origin, found: Difference) -> Way | None:
        actions = [(NEW, found.new), (OLD, found.old), *enumerate(found.overtaken or ())]
        for side, action in actions:
            for up, site in enumerate(reversed(action.sites) if action and action.head != "becomes" else ()):
                if action and origin.hunk and self._edits.hunk_at(side, site) == origin.hunk:
                    called = (name for sites, name in action.helpers if up and sites >= len(action.sites) - up)
                    return Way(site, up, next(called, ""))
        return None

    def helper_at(self, origin: Origin, way: Way | None) -> str:
        """The name of the function that holds the edit, unless that is the entry point."""
        path, line = way.site if way else ("", 0)
        edited = [each for side in reversed(self.edited) for each, hunks in side.items() if origin.hunk in hunks]
        around = (each for each in edited if each.origin.path == path and each.origin.line <= line <= each.end_line)
        function = next(around, edited[0] if len({each.name for each in edited}) == 1 else None)
        return function.name if function and all(function is not each.functions[0] for each in self._sides) else ""

    def function_at(self, origin: Origin) -> str | None:
        edited = (pair for side in reversed(self.edited) for pair in side.items())
        return next((function.name for function, hunks in edited if origin.hunk in hunks), None)

    def edits_under(self, function: Function) -> bool:
        """Whether it, or anything that it runs, was edited."""
        under = flow.summaries_under(*(each for each in self._sides[NEW].summaries if each.function is function))
        return any(self.edited[NEW][each.function] for each in under if each.function)

    def passed_by(self, found: Difference) -> list[Hunk]:
        """The edited lines on the way to its statement, the nearest first."""
        actions = [(side, each) for side, each in enumerate((found.old, found.new)) if each]
        actions += list(enumerate(found.overtaken or ()))
        hunks = [
            (up, hunk)
            for side, action in actions
            for up, site in enumerate(reversed(action.sites))
            if (hunk := self._edits.hunk_at(side, site))
        ]
        return [hunk for _, hunk in sorted(hunks, key=lambda pair: pair[0])]

    def _hunk_of(self, found: Difference, root: Root | None) -> Hunk | None:
        if len(self._hunks) == 1 and not self._elsewhere:
            return self._hunks[0]
        passed = self.passed_by(found)
        terms = (
            [(side, each.term) for forms in (root[:2], root.around or ()) for side, each in enumerate(forms) if each]
            if root
            else []
        )
        marks = [(side, digest(term)) for side, term in terms if term.depth]
        lines, functions = self._built
        on_a_line = filter(None, (self._edits.hunk_at(mark[0], lines[mark]) for mark in marks if mark in lines))
        in_a_function = (functions[mark] for mark in marks if mark in functions)
        guesses = (
            *on_a_line,
            *passed,
            *self._close_to(found, _STATEMENT),
            *in_a_function,
            *self._close_to(found, None),
        )
        return next(iter((*guesses, *self._elsewhere[: not self._hunks], *self._hunks)), None)

    def _close_to(self, found: Difference, within: int | None) -> Iterator[Hunk]:
        """Edits to the functions on the way to its statement; `within` that many lines below the way."""
        for side, action in ((NEW, found.new), (OLD, found.old)):
            for path, line in reversed(action.sites) if isinstance(action, Action) else ():
                for function, hunks in self.edited[side].items():
                    if hunks and function.origin.path == path and function.origin.line <= line <= function.end_line:
                        near = sorted(hunks, key=lambda each: abs(each.lines[side].start - line))
                        yield from (each for each in near if not within or 0 <= each.lines[side].start - line <= within)

    @cached_property
    def _built(self) -> tuple[dict[tuple[int, str], Place], dict[tuple[int, str], Hunk]]:
        """By side and digest: the values that edited lines work with, and those that edited functions do."""
        on_a_line, in_a_function = dict[tuple[int, str], Place](), dict[tuple[int, str], Hunk]()
        for side, version in enumerate(self._sides):
            for summary in reversed(version.summaries):
                if hunks := summary.function and self.edited[side][summary.function]:
                    for line, terms in sorted(_terms_by_line(summary), key=lambda pair: pair[0]):
                        place = hunks[0].path, line
                        for each in _digests(terms) if self._edits.hunk_at(side, place) else ():
                            on_a_line.setdefault((side, each), place)
                    own = _digests([*summary.names, *summary.tested, *filter(None, [summary.value])])
                    in_a_function |= {(side, each): hunks[0] for each in own if (side, each) not in in_a_function}
        return on_a_line, in_a_function

    def _hunks_of(self, side: int, function: Function) -> list[Hunk]:
        """The line above it may hold a guard attribute."""
        if function.module.crate.is_library:
            return []
        return self._edits.hunks_within(side, function.origin.path, function.origin.line - 1, function.end_line)

    def _reshaping(self, root: Root) -> Origin | None:
        """The struct with other fields that the root builds, or picks a field from that only its version has."""
        for side, form in enumerate(root[:2]) if self._elsewhere else ():
            term = form and form.term
            whole = term.whole if isinstance(term, Field) else term if isinstance(term, Record) else None
            struct = whole and whole.type and whole.type.head
            if isinstance(struct, Struct) and (other := self._structs[1 - side].get(struct.qualified)):
                old, new = (struct, other) if side == OLD else (other, struct)
                was, now = ([each.name for each in one.members] for one in (old, new))
                added, dropped = [each for each in now if each not in was], [each for each in was if each not in now]
                if (added or dropped) and (not isinstance(term, Field) or term.name in (*added, *dropped)):
                    lists = (("gains", added), ("loses", dropped))
                    words = " and ".join(f"{verb} `{', '.join(names)}`" for verb, names in lists if names)
                    return Origin(new.qualified, new.origin[:2], reshaping=f"`{new.name}` {words}")
        return None

    @cached_property
    def _structs(self) -> list[dict[str, Struct]]:
        closures = (side.behaviour.summary.body.module.crate.closure() for side in self._sides)
        return [
            {each.qualified: each for crate in crates for each in crate.items if isinstance(each, Struct)}
            for crates in closures
        ]

    def _declaration_of(self, root: Root) -> Place | None:
        term = root.new and root.new.term
        item = term.whole.type and term.whole.type.head if isinstance(term, Field) else getattr(term, "tag", None)
        return item.origin[:2] if isinstance(item, Item) else None

    def _place_of(self, constant: Const) -> Place | None:
        crates = self._sides[NEW].behaviour.summary.body.module.crate.closure()
        items = (item for crate in crates if not crate.is_library for item in crate.by_name.get(constant.name, ()))
        return next(
            (each.origin[:2] for each in items if isinstance(each, Constant) and each.qualified == constant.qualified),
            None,
        )


def origin_at(hunk: Hunk) -> Origin:
    return Origin("{}:{}".format(*hunk.start), hunk.start, hunk)


def _terms_by_line(summary: flow.Summary) -> Iterator[tuple[int, list[Term]]]:
    waiting = list(summary.steps)
    for step in waiting:
        waiting += flow.inner_steps(step)
        values = list(astuple(step))
        values += step.arguments if isinstance(step, flow.Call | flow.Invoke | flow.Unseen) else ()
        values += [negate(step.condition)] if isinstance(step, flow.Branch | flow.Require) else ()
        yield step.line, [each for each in values if isinstance(each, Term)]
    for line, callee in summary.resolved:
        yield line, [each.value for each in summary.ran if each.function is callee and each.value]


def _digests(terms: Iterable[Term]) -> set[str]:
    found, level = set[Term](), set(terms)
    for _ in range(_LEVELS):
        found |= level
        level = {part for each in level for part in bare(each).parts()} - found
    return {digest(bare(each)) for each in found}
