"""Steps in another shape that does the same, and is easier to read."""

from collections.abc import Sequence

from ..flow.normal import all_of, any_of, cases, choice, is_op, negate
from ..flow.steps import Branch, Break, Continue, Fail, Loop, Require, Return, Step, inner_steps
from ..flow.terms import FALSE, TRUE, UNKNOWN, Choice, Is, Round, Term


def one_for_each_error(step: Step) -> list[Step]:
    """A failure whose error depends on a condition is one requirement for each error."""
    failure = step.failure if isinstance(step, Require) and len(step.otherwise) == 1 else step
    if not (isinstance(failure, Fail) and isinstance(failure.error, Choice)):
        return [step]
    fails = [negate(step.condition)] if isinstance(step, Require) else []
    each = [
        Require(step.line, negate(all_of([when, *fails])), [Fail(failure.line, error)])
        for error, when in cases(failure.error).items()
    ]
    return [*each] if fails else [*each[:-1], *each[-1].otherwise]


def runs_once(loop: Loop) -> bool:
    """A labelled block, or a `loop` that never comes round."""
    return loop.round.over is None and _always_jumps(loop.body) and not _has(Continue, loop.round, loop.body)


def unwrapped(step: Step) -> list[Step]:
    """The steps of a block that runs once, where `if` and `else` can stand for its `break`s."""
    plain = _without_breaks(step.body, step.round) if isinstance(step, Loop) and runs_once(step) else None
    return [step] if plain is None else [each for inner in plain for each in unwrapped(inner)]


def _without_breaks(steps: Sequence[Step], round: Round) -> list[Step] | None:
    at = next((at for at, each in enumerate(steps) if _has(Break, round, [each])), None)
    if at is None or isinstance(step := steps[at], Break):
        return list(steps[:at])
    if not isinstance(step, Branch) or not (_always_jumps(step.then) or _always_jumps(step.otherwise)):
        return None
    arms = (arm if _always_jumps(arm) else [*arm, *steps[at + 1 :]] for arm in (step.then, step.otherwise))
    then, otherwise = (_without_breaks(arm, round) for arm in arms)
    if then is None or otherwise is None:
        return None
    return [*steps[:at], Branch(step.line, step.condition, then, otherwise)]


def _has(jump: type[Break | Continue], round: Round, steps: Sequence[Step]) -> bool:
    return any(
        each.round is round if isinstance(each, jump) else _has(jump, round, inner_steps(each)) for each in steps
    )


def _always_jumps(steps: Sequence[Step]) -> bool:
    last = steps[-1] if steps else None
    if isinstance(last, Branch):
        return _always_jumps(last.then) and _always_jumps(last.otherwise)
    return isinstance(last, Break | Continue | Return | Fail)


def as_a_while(loop: Loop) -> tuple[Term | None, Sequence[Step]]:
    """The condition on which it goes on, if its body is nothing but that test; and the steps of a round."""
    match loop.body if loop.round.over is None else ():
        case [Branch(otherwise=[Break(round=left)]) as test] if left is loop.round:
            return test.condition, test.then
        case [Branch(then=[Break(round=left)]) as test] if left is loop.round:
            return negate(test.condition), test.otherwise
        case _:
            return None, loop.body


def exit_condition(loop: Loop) -> Term:
    """On which a round leaves the loop."""
    return _ways_out(loop.body, loop.round)[0]


def _ways_out(steps: Sequence[Step], round: Round) -> tuple[Term, Term]:
    """When they leave the loop, and when they are run to their end."""
    leaves, goes_on = FALSE, TRUE
    for step in steps:
        if isinstance(step, Branch):
            then, otherwise = _ways_out(step.then, round), _ways_out(step.otherwise, round)
            out, on = (choice(step.condition, *sides) for sides in zip(then, otherwise, strict=True))
        elif isinstance(step, Break | Continue | Return):
            out, on = FALSE if isinstance(step, Continue) and step.round is round else TRUE, FALSE
        else:
            out, on = UNKNOWN if isinstance(step, Loop) and _jumps_past(step, ()) else FALSE, TRUE
        leaves, goes_on = any_of([leaves, all_of([goes_on, out])]), all_of([goes_on, on])
    return leaves, goes_on


def _jumps_past(step: Step, rounds: tuple[Round, ...]) -> bool:
    if isinstance(step, Break | Continue | Return):
        return isinstance(step, Return) or step.round not in rounds
    within = (*rounds, step.round) if isinstance(step, Loop) else rounds
    return any(_jumps_past(each, within) for each in inner_steps(step))


def with_the_rest(branch: Branch, rest: Sequence[Step]) -> Branch | None:
    """After an early return, the rest of a helper is the other arm."""
    if always_returns(branch.then):
        return Branch(branch.line, branch.condition, branch.then, [*branch.otherwise, *rest])
    if always_returns(branch.otherwise):
        return Branch(branch.line, branch.condition, [*branch.then, *rest], branch.otherwise)
    return None


def as_one_test(branch: Branch) -> Branch | Require:
    """A `match` whose arms only pick a value, and whose last arm fails, asks for one thing."""
    allowed, last = list[Term](), branch
    while isinstance(last, Branch) and not last.then and len(last.otherwise) == 1:
        allowed.append(last.condition)
        last = last.otherwise[0]
    if not isinstance(last, Require):
        return branch
    tests = [*allowed, last.condition]
    subjects = {next(iter(each.parts())) if is_op(each, "==") or isinstance(each, Is) else each for each in tests}
    return Require(last.line, any_of(tests), last.otherwise) if len(subjects) == 1 else branch


def always_returns(steps: Sequence[Step]) -> bool:
    last = steps[-1] if steps else None
    if isinstance(last, Branch):
        return always_returns(last.then) and always_returns(last.otherwise)
    return isinstance(last, Return)
