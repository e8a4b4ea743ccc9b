"""Works out, within one summary, what holds before each step and what must hold after it for the call to succeed.

A call is atomic, so a check that follows a write guards it as well as one that precedes it.
"""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from .arithmetic import quotients_in
from .facts import (
    NO_FACTS,
    RETURNED,
    Facts,
    after_all_rounds,
    facts_of,
    for_any_round,
    heeded_by,
    if_counted,
    join,
    within_bounds,
)
from .normal import is_variant, negate
from .step_facts import facts_after
from .steps import Branch, Break, Call, Compute, Continue, Fail, Loop, Require, Return, Step, Summary
from .terms import FALSE, TRUE, Const, Items, Left, Round, Tagged, Term, make

Exit = tuple[type[Step], Round | None] | None  # a kind of jump, with its loop; None for the end of a block
Outcomes = dict[Exit, Facts]  # each way out of some steps, with what holds once it is taken
_RETURN, _ERROR = (Return, None), (Fail, None)  # the second returns an `Err`, which a caller may yet handle
_GOES_ON: Outcomes = {None: NO_FACTS}


class Placed(Struct):
    step: Step
    before: Facts
    after: Facts | None  # from the step to the summary's return; None if it is only on the way to a failure
    always: bool  # it happens whenever the summary returns without an error
    repeats: bool  # it is in a loop


class Analysed(NamedTuple):
    facts: Facts | None  # what holds when it returns
    steps: list[Placed]  # in running order
    heeded: Facts  # all such facts in it, on any path


def analysed(summary: Summary) -> Analysed:
    if summary.analysed is None:
        walk = _Walk(summary)
        outcomes = walk.outcomes(summary.steps)
        walk.place(summary.steps, NO_FACTS, {_RETURN: NO_FACTS, _ERROR: NO_FACTS}, True)
        facts = join([outcomes.get(_RETURN), outcomes.get(_ERROR)])
        summary.analysed = Analysed(facts and within_bounds(facts), walk.placed[::-1], walk.heeded)
    assert isinstance(summary.analysed, Analysed)
    return summary.analysed


class _Walk:
    def __init__(self, summary: Summary) -> None:
        self._result = summary.value
        self._outcomes: dict[Step, Outcomes] = {}
        self._loops = 0
        self.heeded = NO_FACTS
        self.placed: list[Placed] = []  # the last step first

    def outcomes(self, steps: Sequence[Step], held: Facts = NO_FACTS) -> Outcomes:
        ways: list[Outcomes] = []
        for step in steps:
            own = self._of(step)
            if own is _GOES_ON:
                continue
            if len(own) > 1 or None not in own:
                ways.append({way: held | facts for way, facts in own.items() if way is not None})
            if None not in own:
                return _joined(ways)
            held |= own[None]
        return _joined([*ways, {None: held}])

    def _of(self, step: Step) -> Outcomes:
        if type(step) is Compute:
            return _GOES_ON
        if (found := self._outcomes.get(step)) is None:
            found = self._outcomes[step] = self._work_out(step)
        return found

    def _work_out(self, step: Step) -> Outcomes:
        match step:
            case Call():
                facts, _, heeded = analysed(step.summary)
                self.heeded |= heeded
                return {} if facts is None else {None: facts} if facts else _GOES_ON
            case Return():
                is_an_error = type(step.value) is Tagged and step.value.tag == "Err"
                return {_ERROR if is_an_error else _RETURN: self._returned(step.value)}
            case Require():
                heeded = self._heed(step.condition)
                return {None: facts_of(step.condition) | heeded if heeded else facts_of(step.condition)}
            case Branch():
                return self._of_branch(step)
            case Loop():
                return self._of_loop(step)
            case Break() | Continue():
                return {(type(step), step.round): NO_FACTS}
            case Fail():
                return {}
            case _:
                return {None: facts} if (facts := facts_after(step)) else _GOES_ON

    def _heed(self, condition: Term) -> Facts:
        if heeded := heeded_by(condition):
            self.heeded |= heeded
        return heeded

    def _of_branch(self, branch: Branch) -> Outcomes:
        """What goes on after it has heeded all that either arm did, and the condition too if an arm can leave."""
        condition = branch.condition
        arms = [
            self.outcomes(branch.then, facts_of(condition)),
            self.outcomes(branch.otherwise, facts_of(negate(condition))),
        ]
        joined = _joined(arms)
        can_leave = any(not arm or _RETURN in arm or _ERROR in arm for arm in arms)
        heeded = self._heed(condition) if can_leave else NO_FACTS
        if self.heeded and None in joined:
            joined[None] |= heeded.union(*(self.heeded & arm.get(None, NO_FACTS) for arm in arms))
        return joined

    def _returned(self, value: Term) -> Facts:
        """Ties a way of returning to the condition by which the caller tells it from the others."""
        result = self._result
        if result is None or result is value:
            return NO_FACTS
        if value is TRUE or value is FALSE:
            return frozenset([(RETURNED, result if value is TRUE else negate(result))])
        if type(value) is Tagged and isinstance(value.tag, str) and (test := is_variant(result, value.tag)) is not TRUE:
            return frozenset([(RETURNED, test)])
        return NO_FACTS

    def _of_loop(self, loop: Loop) -> Outcomes:
        over, body = loop.round.over, self.outcomes(loop.body)
        continued = join([body.pop(None, None), body.pop((Continue, loop.round), None)])
        broken = body.pop((Break, loop.round), None)
        if type(over) is Items and continued is not None:
            ended = for_any_round(continued)
        elif over is not None:
            ended = after_all_rounds(join([continued, broken]) or NO_FACTS)
        else:
            ended = None
        counts = [each for each in loop.carried if type(each.initial) is Const and continued]
        counted = NO_FACTS.union(*(if_counted(each, continued or NO_FACTS) for each in counts))
        left = NO_FACTS if over is None else frozenset([make(Left, loop.round)])
        ways = {way: facts | left for way, facts in body.items()}
        ended = None if ended is None else ended | {negate(make(Left, loop.round))}
        if over is None and broken is not None and continued is not None:
            broken |= after_all_rounds(continued)
        if (after := join([None if broken is None else broken | left, ended])) is not None:
            ways[None] = after | counted | (self.heeded & (continued or NO_FACTS))
        return ways

    def place(self, steps: Sequence[Step], before: Facts, ends: Outcomes, always: bool) -> None:
        """`ends` holds, for each way out of these steps, the facts from there to the summary's return."""
        starts: list[tuple[Step, Outcomes, Facts, bool]] = []
        for step in steps:
            if type(step) is not Compute or step.wraps or quotients_in(step.value):  # no rule looks at the others
                starts.append((step, own := self._of(step), before, always))
                if own is not _GOES_ON:
                    before = before | own.get(None, NO_FACTS)
                    always = always and all(way in (None, _ERROR) for way in own)
        for step, own, before, always in reversed(starts):
            after = ends.get(None) if own is _GOES_ON else _onward(own, ends)
            self._place_within(step, before, ends, always)
            self.placed.append(Placed(step, before, after, always, self._loops > 0))
            if own is not _GOES_ON:
                ends = {way: facts for way, facts in ends.items() if way is not None}
                ends |= {} if after is None else {None: after}

    def _place_within(self, step: Step, before: Facts, ends: Outcomes, always: bool) -> None:
        if isinstance(step, Require):
            self.place(step.otherwise, before, {}, False)
        elif isinstance(step, Branch):
            arms = (step.otherwise, negate(step.condition)), (step.then, step.condition)
            for (arm, condition), (other, _) in zip(arms, arms[::-1], strict=True):
                if arm:
                    is_the_only_way = always and self.outcomes(other).keys() <= {_ERROR}
                    self.place(arm, before | facts_of(condition), ends, is_the_only_way)
        elif isinstance(step, Loop):
            inner: Outcomes = {way: for_any_round(facts) for way, facts in ends.items() if way is not None}
            if None in ends:
                inner[Break, step.round] = for_any_round(ends[None])
            if (later := _onward(self._of(step), ends)) is not None:
                endings = {each for facts in self._of(step).values() for each in facts if isinstance(each, Term)}
                inner[None] = inner[Continue, step.round] = for_any_round(later - endings)
            self._loops += 1
            self.place(step.body, before, inner, always and step.round.over is None)
            self._loops -= 1


def _onward(own: Outcomes, ends: Outcomes) -> Facts | None:
    ways = [facts | ends[way] for way, facts in own.items() if way in ends]
    return ways[0] if len(ways) == 1 else join(ways)


def _joined(ways: list[Outcomes]) -> Outcomes:
    if len(ways) == 1:
        return ways[0]
    exits = dict.fromkeys(way for each in ways for way in each)
    return {way: join([each.get(way) for each in ways]) or NO_FACTS for way in exits}
