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
    comparison = _Comparison(before, Side(new, before), edits, declarations)
    try:
        return comparison.changes()
    except RecursionError:
        return [comparison.unexplained()]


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
        found = differences(old, new, self._edits)
        if not (old.is_blurred or new.is_blurred):
            return self._all_told(found)
        sure = [each for each in found if self._is_sure(each)]
        told = self._all_told(sure)
        told += self._inside({each.cause for each in told})
        is_edited = self._origins.edited[NEW].get(self._sides[NEW].functions[0])
        return told or ([self.unexplained()] if found and is_edited else [])

    def unexplained(self) -> BehaviourChange:
        """What cannot be told is never told as the same."""
        function, sites = self._sides[NEW].functions[0], [(each.behaviour.site[:2],) for each in self._sides]
        id = hashed(self._function, *(body_hash(each) for side in self._sides for each in side.functions))
        steps = "code that was not followed exactly", "other such code"
        return BehaviourChange(
            id,
            self._function,
            "unseen",
            f"changed inside `{function.name}`",
            *steps,
            sites[OLD],
            sites[NEW],
            sites[NEW][0],
            id,
        )

    def _all_told(self, found: Iterable[Difference]) -> list[BehaviourChange]:
        causes = grouped(pair for each in found for pair in self._by_origin(each))
        return [change for origin, judged in causes.items() for change in self._told(origin, judged)]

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
        shown, lines, keys = list[_Judged](), set[Place | None]([None]), set[tuple[str, str]]()
        for each, *_ in grouped((self._statement(each), each) for each in judged).values():
            own_lines = {self._origins.line_of(root) for root in each.found.roots}
            if not shown or _stands_alone(each):
                shown.append(each)
            elif roots := [
                one for one in each.found.roots if one.key not in keys and self._origins.line_of(one) not in lines
            ]:
                found = replace(each.found, roots=roots)  # a further edit within the same hunk
                shown.append(each._replace(found=found, verdict=verdict_on(found)))
            lines |= own_lines
            keys.update(root.key for root in each.found.roots)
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

    def _inside(self, told: set[str]) -> Iterator[BehaviourChange]:
        """Some values were not followed exactly, so helpers that may differ are also compared by themselves.

        Their steps were all followed, so no protection can be lost here unnoticed. `told` are the causes so far.
        """
        earlier = {each.qualified: each for each in self._sides[OLD].functions}
        opaque = self._sides[NEW].actions.forms.opaque_helpers if self._declarations else set[str]()
        for function, hunks in list(self._origins.edited[NEW].items())[1:]:
            if old := earlier.get(function.qualified):
                is_silent = body_hash(old) != body_hash(function) and told.isdisjoint(
                    origin_at(each).name for each in hunks
                )
                for change in self._alone(old, function) if is_silent or function.name in opaque else ():
                    yield from () if change.cause in told else [change]
                    told.add(change.cause)

    def _alone(self, old: Function, new: Function) -> Iterator[BehaviourChange]:
        before = self._sides[OLD].alone(old)
        after = self._sides[NEW].alone(new, before)
        if len(before.behaviour.parameters) != len(after.behaviour.parameters):
            return  # its callers were edited too, and are compared with it inside them
        found = (each for each in differences(before.actions, after.actions, self._edits) if each.roots)
        entry = [each.behaviour.site[:2] for each in self._sides]
        for change in _Comparison(before, after, self._edits, self._declarations)._all_told(found):
            yield replace(
                change,
                id=hashed(self._function, change.id),
                function=self._function,
                reason=f"changed inside `{new.name}`: {change.reason}",
                sites_before=(entry[OLD], *change.sites_before),
                sites_after=(entry[NEW], *change.sites_after),
                lost=False,
                breaks_event=False,
                harms=(),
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
