"""Actions and their differences, in the words of a trace."""

import json
from functools import cached_property
from typing import NamedTuple

from ...base.dates import ledgers_as_time
from ...base.secrets.redact import redact
from ..flow import steps as flow
from ..flow.normal import all_of
from ..flow.terms import Const, Context, Load, Slot, Term, inputs
from ..model.changes import NEW, OLD
from ..trace import wording
from ..trace.changes import write_text
from ..trace.phrases import AND
from ..trace.stored import without_marks
from .actions import Action, conjuncts
from .forms import Form
from .matching import Difference
from .phrases import PlainPhrases
from .roots import Root
from .side import Side
from .verdicts import named_constant, renaming

_A_DAY = 86_400  # seconds
_BRIEF = 80  # characters of a condition that is worth showing beside its step
_CLAUSES = 3  # of the branches around a step that differ
_LONGEST = 400  # characters


class Words:
    """For one version of an entry point."""

    def __init__(self, side: Side) -> None:
        self._side = side

    @cached_property
    def _phrases(self) -> PlainPhrases:
        return PlainPhrases(self._side.behaviour)

    def action(self, action: Action) -> str:
        return _finished(self._action(action))

    def with_condition(self, action: Action) -> str:
        """With the innermost branch that it stands in."""
        text, branches = self.action(action), [each for each in action.path if each is not action.test]
        if action.kind == "loop" or not branches or (action.kind == "requires" and not action.test):
            return text
        condition = _finished(self._phrases.condition(branches[-1]).text)
        return f"{text}, if {condition}" if len(condition) <= _BRIEF else f"{text}, in some cases"

    def condition(self, *forms: Form, holds: bool = True) -> str:
        clauses = [self._phrases.condition(each.term, holds) for each in forms]
        return _finished(" and ".join(each.within(AND) if forms[1:] else each.text for each in clauses))

    def value(self, form: Form, *, in_full: bool = False) -> str:
        phrases, term = self._phrases, form.term
        if isinstance(term, Slot):
            return _finished(f"{term.tier} {phrases.key(term)}")
        if form.label == "load" and isinstance(term, Load) and in_full:
            keys = [self.value(each) for version in form.parts[1:] for each in version.parts]
            when = (
                f"after the write to {', '.join(keys)}"
                if keys
                else "after other writes"
                if form.parts[1:]
                else "at the start"
            )
            return _finished(f"{phrases.key(term.slot)}, as it is {when}")
        if form.label == "after":
            return f"a read after the write to {', '.join(map(self.value, form.parts)) or 'some key'}"
        return _finished((phrases.spelt_out(term) if in_full else phrases.whole(term)).text)

    def _action(self, action: Action) -> str:
        phrases, step = self._phrases, action.step
        if action.kind == "loop":
            return f"ends if {phrases.condition(action.path[-1]).text}" if action.path else "ends after one round"
        match step:
            case flow.Write():
                return (
                    write_text(phrases, step.slot, step.value) if step.value else f"{phrases.key(step.slot)} is removed"
                )
            case flow.Sign():
                stored = "the stored " if phrases.storage.part(step.signer) else ""
                scoped = f", for {phrases.whole(step.arguments).text}" if step.arguments else ""
                return stored + phrases.whole(step.signer).text + scoped
            case flow.Fail() | flow.Compute():
                failure = wording.failure_text(phrases, step) if isinstance(step, flow.Fail) else "panic"
                test = action.test or all_of(action.path[-1:])
                return (
                    f"always fails: {failure}"
                    if isinstance(test, Const)
                    else f"{phrases.condition(test, False).text}, else {failure}"
                )
            case flow.Invoke():
                return (
                    wording.move_text(phrases, step, step.movement)
                    if step.movement
                    else wording.call_text(phrases, step, None)
                )
            case flow.Emit():
                return wording.event_text(phrases, step)
            case flow.Extend():
                return wording.extension_text(phrases, step)
            case flow.Verify():
                return f"a signature by {phrases.short(step.key).text} verifies ({phrases.listed(step.arguments)})"
            case flow.Authorize():
                return f"as this contract, beneath its next call: {phrases.whole(step.entries).text}"
            case flow.Deploy():
                return f"a contract with the code {phrases.whole(step.code).text}"
            case flow.Upgrade():
                return f"its own code to {phrases.whole(step.code).text}"
            case flow.Unseen() | flow.Recur():
                return f"{step.name}({phrases.listed(step.arguments)})"
            case _:
                return phrases.whole(action.terms["value"]).text


class Contrast(NamedTuple):
    before: str | None
    after: str | None
    detail: str = ""  # the part that differs, if the steps do not show it
    differs: bool = True  # False if only labels of ours tell the two apart


def contrast(words: tuple[Words, Words], found: Difference) -> Contrast:
    old, new = found.old, found.new
    if not (old and new):
        return Contrast(old and words[OLD].with_condition(old), new and words[NEW].with_condition(new))
    if new.head == "becomes" and new.user:  # each version may have needed that variable first for another step
        before = after = words[NEW].action(new.user)
    else:
        before, after = words[OLD].action(old), words[NEW].action(new)
    if found.overtaken:
        first, second = (words[side].action(each) for side, each in enumerate(found.overtaken))
        return Contrast(f"{before}, before {first}", f"{after}, after {second}")
    if not found.roots:
        return (
            Contrast(before, after)
            if before != after
            else Contrast(f"{before}, as {old.head}", f"{after}, as {new.head}")
        )
    root, own = found.roots[0], {each for action in (old, new) if action.own for each in conjuncts(action.own)}
    detail = _constant_change(root, new) if named_constant(root) else ""
    detail = "`{}` to `{}`".format(*names) if (names := renaming(root.old, root.new)) else detail
    pair = next((pair for pair, roots in found.conditions.items() if roots[0].key == root.key), None)
    if pair and not found.roles and (before == after or own.isdisjoint(pair)):
        branches = [each for each in found.conditions if own.isdisjoint(each)] if None in pair else []
        branches = branches or [pair, *(each for each in found.conditions if None in each and own.isdisjoint(each))]
        tests = [[form for each in branches[:_CLAUSES] if (form := each[side])] for side in (OLD, NEW)]
        was, now = (f", if {words[side].condition(*each)}" if each else "" for side, each in enumerate(tests))
        if was != now and own.isdisjoint(pair):
            return Contrast(before + was, after + now, detail)
    if before != after:
        is_under_a_name = " then " not in before + after
        detail = detail or (_special_case(words, root) if is_under_a_name else "")
        return Contrast(before, after, detail or _behind_a_name(words, root, before, after))
    if not (root.old and root.new):
        side, form = (OLD, root.old) if root.old else (NEW, root.new)
        assert form
        via = f" (via {words[side].value(form)})"
        return Contrast(before + via * (side == OLD), after + via * (side == NEW))
    was, now = _parts(words, root)
    if was == now:
        return Contrast(f"{before} (as it was worked out)", f"{after} (worked out another way)", differs=False)
    return Contrast(
        f"{before} (via {was})", f"{after} (via {now})", detail or _special_case(words, root) or f"`{was}` to `{now}`"
    )


def _special_case(words: tuple[Words, Words], root: Root) -> str:
    """In words, if one version is the other but for one case."""
    for side, whole, rest in ((NEW, root.new, root.old), (OLD, root.old, root.new)):
        if whole and rest and whole.label == "if" and rest.digest in (each.digest for each in whole.parts[1:]):
            test, then, otherwise = whole.parts
            holds = otherwise.digest == rest.digest
            case, usual = words[side].value(then if holds else otherwise), words[1 - side].value(rest)
            if case != usual:
                start = "now" if side == NEW else "no longer"
                return f"{start} `{case}` in place of `{usual}` if `{words[side].condition(test, holds=holds)}`"
    return ""


def _behind_a_name(words: tuple[Words, Words], root: Root, before: str, after: str) -> str:
    """The new step shows only the name of a variable, which says nothing of what was done to the old value."""
    if not (root.old and root.new and root.old.digest in (each.digest for each in root.new.parts)):
        return ""
    was, now = words[OLD].value(root.old), words[NEW].value(root.new, in_full=True)
    return f"`{was}` to `{now}`" if was in before and was not in after and len(now) <= 2 * _BRIEF else ""


def _parts(words: tuple[Words, Words], root: Root) -> tuple[str, str]:
    """The two sides of a root, with as much around and within them as it takes to tell them apart."""
    assert root.old
    assert root.new
    pair = root.old, root.new
    is_a_bare_number = all(isinstance(each.term, Const) and not each.term.name for each in pair)
    is_short = root.around and all(len(each.parts) <= 3 for each in root.around)
    texts = "", ""
    for old, new in (
        (root.around, pair) if root.around and is_a_bare_number and is_short else (pair, root.around or pair)
    ):
        for in_full in (bool(old.parts and new.parts) and (old.label == "load") == (new.label == "load"), True):
            texts = words[0].value(old, in_full=in_full), words[1].value(new, in_full=in_full)
            if texts[0] != texts[1]:
                return texts
    return texts


def _constant_change(root: Root, action: Action) -> str:
    """In days, where it is clear that it counts seconds or ledgers."""
    old, new = (each and each.term for each in (root.old, root.new))
    assert isinstance(old, Const)
    assert isinstance(new, Const)
    values, clocks = [old.value, new.value], _clocks(root.around[1].term) if root.around else set[str]()
    numbers = [each for each in values if type(each) is int and 0 <= each < 1 << 64]
    if len(numbers) == 2 and (action.kind == "extends" or clocks == {"sequence"}):
        texts = [f"{ledgers_as_time(each)} ({each:,} ledgers)" for each in numbers]
    elif len(numbers) == 2 and clocks == {"timestamp"} and not any(each % _A_DAY for each in numbers):
        texts = [f"{each // _A_DAY:,} day{'s' * (each != _A_DAY)}" for each in numbers]
    else:
        texts = [f"{each:_}" if type(each) is int else f"`{_finished(json.dumps(each))}`" for each in values]
    return f"`{new.name}`: {texts[0]} to {texts[1]}"


def _clocks(term: Term) -> set[str]:
    return {each.name for each in inputs(term) if isinstance(each, Context)} - {"this"}


def _finished(text: str) -> str:
    """It may be posted on a pull request."""
    text = redact(without_marks(text)).replace("`", "'")
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
