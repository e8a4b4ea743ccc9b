"""Steps in another shape that does the same, and is easier to read."""

from collections.abc import Sequence

from ..flow.normal import all_of, any_of, cases, is_op, negate
from ..flow.steps import Branch, Break, Fail, Loop, Require, Return, Step
from ..flow.terms import Choice, Is, Term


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


def as_a_while(loop: Loop) -> tuple[Term | None, Sequence[Step]]:
    """The condition on which it goes on, if its body is nothing but that test; and the steps of a round."""
    match loop.body if loop.round.over is None else ():
        case [Branch(otherwise=[Break(round=left)]) as test] if left is loop.round:
            return test.condition, test.then
        case [Branch(then=[Break(round=left)]) as test] if left is loop.round:
            return negate(test.condition), test.otherwise
        case _:
            return None, loop.body


def with_the_rest(branch: Branch, rest: Sequence[Step]) -> Branch | None:
    """After an early return, the rest of a helper is the other arm."""
    if _always_returns(branch.then):
        return Branch(branch.line, branch.condition, branch.then, [*branch.otherwise, *rest])
    if _always_returns(branch.otherwise):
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


def _always_returns(steps: Sequence[Step]) -> bool:
    last = steps[-1] if steps else None
    if isinstance(last, Branch):
        return _always_returns(last.then) and _always_returns(last.otherwise)
    return isinstance(last, Return)
