"""The changes to one entry point. What could not be followed exactly is never told as the same."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..behaviour import Behaviour
from ..model.changes import NEW, OLD, BehaviourChange
from ..rust.items import Function
from ..rust.macros import TooLarge
from ..soroban.graph.functions import body_hash
from .causes import Origins
from .edits import Edits, Hunk
from .forms import hashed
from .matching import Difference, differences
from .side import Side
from .telling import Teller
from .workings import has_other_constants, works_differently


def changes_between(
    old: Behaviour, new: Behaviour, edits: Edits, declarations: Sequence[Hunk]
) -> list[BehaviourChange]:
    """`declarations` are the edits outside functions that may concern it."""
    before = Side(old)
    comparison = _Comparison(before, Side(new, before), edits, declarations)
    try:
        return comparison.changes()
    except (TooLarge, RecursionError):
        return [comparison.unexplained()]


class _Comparison:
    def __init__(self, old: Side, new: Side, edits: Edits, declarations: Sequence[Hunk]) -> None:
        self._sides, self._edits, self._declarations = (old, new), edits, declarations
        self._origins = Origins(self._sides, edits, declarations)
        self._function = new.behaviour.id

    def changes(self) -> list[BehaviourChange]:
        old, new = (each.actions for each in self._sides)
        found, teller = differences(old, new, self._edits), Teller(self._sides, self._origins)
        if not (old.is_blurred or new.is_blurred):
            return teller.told(found)
        told = teller.told(filter(None, map(self._what_is_sure, found)))
        for change in self._inside(is_all_quiet=not told):
            told += [] if any(each.cause == change.cause for each in told) else [change]
        return told or ([self.unexplained()] if self._may_hide_a_change(found) else [])

    def _may_hide_a_change(self, found: Sequence[Difference]) -> bool:
        is_edited = self._origins.edited[NEW].get(self._sides[NEW].functions[0])
        if is_edited and (found or works_differently(*self._sides)):
            return True
        return bool(self._declarations) and has_other_constants(*self._sides)

    def unexplained(self, helper: Function | None = None) -> BehaviourChange:
        was, now = ((each.behaviour.site[:2],) for each in self._sides)
        id = hashed(self._function, *(body_hash(each) for side in self._sides for each in side.functions))
        reason = f"changed inside `{(helper or self._sides[NEW].functions[0]).name}`"
        steps = "code that was not followed exactly", "other such code"
        return BehaviourChange(id, self._function, "unseen", reason, *steps, was, now, now[0], id)

    def _what_is_sure(self, found: Difference) -> Difference | None:
        """Where calls lose detail depends on how many came before, so a refactoring can move that point."""
        if found.roots:
            sure = found.without({each.key for each in found.roots if each.is_blurred})
            return sure if sure.roots else None
        return found if not found.action.is_blurred or self._origins.passed_by(found) else None

    def _inside(self, *, is_all_quiet: bool) -> Iterator[BehaviourChange]:
        """Compares by itself each helper whose result is opaque; and, before it says "the same", each edited one."""
        earlier = {each.qualified: each for each in self._sides[OLD].functions}
        opaque = self._sides[NEW].actions.forms.opaque_helpers
        for function in self._sides[NEW].functions[1:]:
            if old := earlier.get(function.qualified):
                is_edited = body_hash(old) != body_hash(function)
                if (is_edited and is_all_quiet) or function.name in opaque:
                    yield from self._alone(old, function)

    def _alone(self, old: Function, new: Function) -> Iterator[BehaviourChange]:
        """Only its values count. Its steps were all followed, so no protection can be lost here unnoticed."""
        if not (self._declarations or self._origins.edits_under(new)):
            return
        before = self._sides[OLD].alone(old)
        after = self._sides[NEW].alone(new, before)
        was, now = ([each.type and each.type.name for each in side.behaviour.parameters] for side in (before, after))
        if was != now:
            return  # its callers were edited too, and are compared with it inside them
        found = [each for each in differences(before.actions, after.actions, self._edits) if each.roots]
        if (
            not found
            and after.actions.is_blurred
            and self._origins.edited[NEW][new]
            and works_differently(before, after)
        ):
            yield self.unexplained(new)
        entry = [each.behaviour.site[:2] for each in self._sides]
        for change in Teller((before, after), Origins((before, after), self._edits, self._declarations)).told(found):
            yield replace(
                change,
                id=hashed(self._function, change.id),
                function=self._function,
                reason=change.reason if "`" in change.reason else f"changed inside `{new.name}`: {change.reason}",
                sites_before=(entry[OLD], *change.sites_before),
                sites_after=(entry[NEW], *change.sites_after),
                inside="",
                lost=False,
                breaks_event=False,
                harms=(),
            )
