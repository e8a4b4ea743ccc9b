"""The changes to one entry point: each cause is told where it starts, and what only follows from it is counted."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from ...base.data import grouped
from ..behaviour import Behaviour
from ..model.changes import BehaviourChange
from ..model.traces import Place
from ..rust.items import Function
from ..soroban.graph.functions import body_hash
from .actions import TELLING, Action
from .causes import Origin, Origins, origin_at
from .edits import NEW, OLD, Edits, Hunk
from .forms import hashed
from .matching import Difference, differences
from .side import Side
from .verdicts import Verdict, named_constant, renaming, verdict_on
from .words import Words, constant_change, contrast

MOST_TOLD = 6  # for one cause and entry point


class _Judged(NamedTuple):
    found: Difference
    verdict: Verdict
    is_direct: bool  # its statement, or a call on the way there, was edited


def changes_between(
    old: Behaviour, new: Behaviour, edits: Edits, declarations: Sequence[Hunk]
) -> list[BehaviourChange]:
    """`declarations` are the edits outside functions that may concern it."""
    before = Side(old)
    return _Comparison(before, Side(new, before), edits, declarations).changes()


class _Comparison:
    def __init__(self, old: Side, new: Side, edits: Edits, declarations: Sequence[Hunk]) -> None:
        self._sides, self._edits, self._declarations = (old, new), edits, declarations
        self._origins = Origins(self._sides, edits, declarations)
        self._function = new.behaviour.id

    @cached_property
    def _words(self) -> tuple[Words, Words]:
        return Words(self._sides[OLD]), Words(self._sides[NEW])

    def changes(self) -> list[BehaviourChange]:
        old, new = (each.actions for each in self._sides)
        found, is_blurred = differences(old, new, self._edits), old.is_blurred or new.is_blurred
        if is_blurred:
            found = [each for each in found if self._is_sure(each)]
        causes = grouped(pair for each in found for pair in self._by_origin(each))
        told = [change for origin, judged in causes.items() for change in self._told(origin, judged)]
        return told + list(self._inside({origin.hunk for origin in causes})) if is_blurred else told

    def _is_sure(self, found: Difference) -> bool:
        """Where calls lose detail depends on how many came before, so a refactoring can move that point."""
        if found.roots:
            found.roots = [each for each in found.roots if not each.is_blurred]
            return bool(found.roots)
        return not found.action.is_blurred or bool(self._origins.passed_by(found))

    def _by_origin(self, found: Difference) -> Iterator[tuple[Origin, _Judged]]:
        origins = grouped((self._origins.of(found, root), root) for root in found.roots)
        passed = self._origins.passed_by(found)
        for at, (origin, roots) in enumerate((origins or {self._origins.of(found, None): []}).items()):
            part = replace(found, roots=roots, is_kept=found.is_kept or at > 0)  # a loss is told once
            yield origin, _Judged(part, verdict_on(part), origin.hunk in passed)

    def _told(self, origin: Origin, judged: list[_Judged]) -> list[BehaviourChange]:
        judged.sort(key=_urgency)
        shown, lines = list[_Judged](), set[Place | None]([None])
        for each, *_ in grouped((self._statement(each), each) for each in judged).values():
            own_lines = {self._origins.line_of(root) for root in each.found.roots}
            if not shown or _stands_alone(each):
                shown.append(each)
            elif roots := [root for root in each.found.roots if self._origins.line_of(root) not in lines]:
                found = replace(each.found, roots=roots)  # a further edit within the same hunk
                shown.append(each._replace(found=found, verdict=verdict_on(found)))
            lines |= own_lines
        event = [each for each in shown[MOST_TOLD:] if each.verdict.breaks_event][:1]
        changes: dict[object, BehaviourChange] = {}
        harmful = grouped((each.verdict[1:], self._id(each.found)) for each in judged if any(each.verdict[1:]))
        for each in shown[:MOST_TOLD] + event:
            change = self._change(origin, each.found, each.verdict)
            harms = sorted(set(harmful.get(each.verdict[1:], ())))
            changes.setdefault((change.kind, change.before, change.after), replace(change, harms=tuple(harms)))
        told, *others = changes.values()
        return [replace(told, follows=len(judged) - len(changes)), *others]

    def _statement(self, judged: _Judged) -> object:
        side, action = (NEW if judged.found.new else OLD), judged.found.action
        return side, action.kind, action.head, action.sites[-1], judged.verdict, action.own and action.own.label

    def _id(self, found: Difference) -> str:
        return hashed(self._function, *(each.id if each else "" for each in (found.old, found.new)))

    def _change(self, origin: Origin, found: Difference, verdict: Verdict) -> BehaviourChange:
        before, after, detail = self._texts(found)
        action = found.action
        return BehaviourChange(
            self._id(found),
            self._function,
            action.user.kind if action.head == "becomes" and action.user else action.kind,
            verdict.reason,
            before,
            after,
            found.old.sites if found.old else (),
            found.new.sites if found.new else (),
            origin.place,
            origin.name or self._id(found),
            verdict.lost,
            verdict.breaks_event,
            detail,
        )

    def _texts(self, found: Difference) -> tuple[str | None, str | None, str]:
        """Before, after, and the part that differs if those do not show it."""
        words, old, new = self._words, found.old, found.new
        if not (old and new):
            return old and self._with_condition(OLD, old), new and self._with_condition(NEW, new), ""
        before, after = words[OLD].action(old), words[NEW].action(new)
        if found.overtaken:
            first, second = (words[side].action(each) for side, each in enumerate(found.overtaken))
            return f"{before}, before {first}", f"{after}, after {second}", ""
        if not found.roots:
            return (
                (before, after, "") if before != after else (f"{before}, as {old.head}", f"{after}, as {new.head}", "")
            )
        root = found.roots[0]
        detail = constant_change(root, new) if named_constant(root) else ""
        detail = "`{}` to `{}`".format(*names) if (names := renaming(root.old, root.new)) else detail
        for pair in found.conditions:
            if root[:2] == pair and not any(each in (old.own, new.own) for each in pair if each):
                was, now = (f", if {words[side].condition(each)}" if each else "" for side, each in enumerate(pair))
                if was != now:
                    return before + was, after + now, detail
        if not (root.old and root.new):
            return before, after if after != before else f"{after}, {'in' if root.new else 'outside'} a loop", detail
        was, now = contrast(words, root)
        if before == after:
            return f"{before} (via {was})", f"{after} (via {now})", detail or f"`{was}` to `{now}`"
        return before, after, detail

    def _with_condition(self, side: int, action: Action) -> str:
        """With the innermost branch that it stands in."""
        text, branches = self._words[side].action(action), [each for each in action.path if each is not action.test]
        if action.kind == "loop" or not branches or (action.kind == "requires" and not action.test):
            return text
        return f"{text}, if {self._words[side].condition(self._sides[side].actions.forms.of(branches[-1]))}"

    def _inside(self, explained: Iterable[Hunk | None]) -> Iterator[BehaviourChange]:
        """Part of it was not followed exactly. So each edited function that has shown no change is compared alone."""
        earlier = {each.qualified: each for each in self._sides[OLD].functions}
        for function, hunks in self._origins.edited[NEW].items():
            old = earlier.get(function.qualified)
            is_silent = hunks and set(explained).isdisjoint(hunks) and function is not self._sides[NEW].functions[0]
            if old and is_silent and body_hash(old) != body_hash(function):
                yield from filter(None, [self._alone(old, function, hunks[0])])

    def _alone(self, old: Function, new: Function, hunk: Hunk) -> BehaviourChange | None:
        before = self._sides[OLD].alone(old)
        after = self._sides[NEW].alone(new, before)
        comparison = _Comparison(before, after, self._edits, self._declarations)
        found = differences(before.actions, after.actions, self._edits)
        own = [
            each
            for one in found
            for origin, each in comparison._by_origin(one)
            if origin.hunk in self._origins.edited[NEW][new]
        ]
        if not own:
            return None
        first = min(own, key=_urgency)
        change = comparison._change(origin_at(hunk), first.found, first.verdict)
        entry = [tuple(side.behaviour.site) for side in self._sides]
        id = hashed(self._function, change.id)
        return replace(
            change,
            id=id,
            function=self._function,
            reason=f"changed inside `{new.name}`: {change.reason}",
            sites_before=(entry[OLD], *change.sites_before) if change.sites_before else (),
            sites_after=(entry[NEW], *change.sites_after) if change.sites_after else (),
            harms=(id,) if change.lost or change.breaks_event else (),
        )


def _is_minor(action: Action) -> bool:
    return action.kind in ("extends", "loop") or action.unwrapped is not None


def _stands_alone(judged: _Judged) -> bool:
    """It is worth telling beside the first change of its cause."""
    if judged.verdict.lost or judged.verdict.breaks_event:
        return judged.is_direct or not _is_minor(judged.found.action)
    return judged.is_direct and not _is_minor(judged.found.action)


def _urgency(judged: _Judged) -> tuple[object, ...]:
    found, verdict, action = judged.found, judged.verdict, judged.found.action
    depth = found.roots[0].depth if found.roots else 0
    telling = TELLING.index(action.user.kind if action.user else action.kind)
    harm = not verdict.lost, not verdict.breaks_event
    return *harm, _is_minor(action), not judged.is_direct, depth + telling // 2, telling, action.order
