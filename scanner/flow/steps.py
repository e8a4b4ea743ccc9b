"""Steps: what a function does, as a tree in running order. All their terms are in the entry point's own words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from ..rust import ir
from ..rust.items import Function, Path, Struct
from ..rust.types import Type
from .terms import UNIT, Carried, Const, Reply, Round, Slot, Term


class Site(NamedTuple):
    path: str
    line: int


class Step(msgspec.Struct, eq=False):
    line: int  # in the file of the summary that holds it


class Read(Step):
    slot: Slot
    verb: str  # "get", "has", "update" or "try_update"
    value: Term  # the `Option` that it finds: a `Load`, or what this call wrote before


class Write(Step):
    slot: Slot
    verb: str  # "set", "remove", "update" or "try_update"
    value: Term | None  # None for a removal


class Row(Step):
    """One row of a map is looked up or changed. It reaches storage only with a `Write` of that map."""

    table: Term
    key: Term
    writes: bool
    value: Term | None


class Extend(Step):
    """In ledgers. The host traps if `low` is above `high`, or the entry is absent."""

    slot: Slot | None  # None for the instance
    low: Term  # the threshold; with limits, the least extension
    high: Term  # the TTL to extend to; with limits, the greatest extension
    target: Term | None = None  # only with limits: the TTL to extend to


class Sign(Step):
    signer: Term
    arguments: Term | None  # of `require_auth_for_args`


class Authorize(Step):
    """The contract signs for calls that others make beneath its next one."""

    entries: Term


class Verify(Step):
    """Traps unless a signature is right."""

    key: Term
    arguments: tuple[Term, ...]


class Fail(Step):
    """The whole call ends here, and all that it did is undone."""

    error: Term | None  # None for a panic, which has no code
    message: str = ""


class Require(Step):
    condition: Term
    otherwise: Sequence[Step]  # they always end in failure, and are most often one `Fail`

    @property
    def failure(self) -> Fail | None:
        """None where that depends on a further condition."""
        last = self.otherwise[-1] if self.otherwise else None
        while isinstance(last, Call) and last.summary.steps:
            last = last.summary.steps[-1]
        return last if isinstance(last, Fail) else None


class Compute(Step):
    """Arithmetic that traps if it divides by zero, or if its result does not fit its type."""

    value: Term
    is_checked: bool  # False for a plain operator, which wraps in a build without overflow checks
    wraps: bool = False  # and this is such a build


class Ignore(Step):
    """A `bool`, an `Option` or a `Result` is thrown away."""

    value: Term


class Compare(Step):
    """A condition holds an argument against stored state. It is among the effects, and never in the tree."""

    subject: Term
    stored: Term


class Edit(Step):
    """A copy of something stored is changed in memory. It is kept beside the tree, and has no guards."""

    old: Term
    new: Term
    is_a_field: bool  # and not a whole local


class Movement(NamedTuple):
    method: str
    signer: Term | None  # whom the token asks to sign; None where that is its admin
    sender: Term | None
    recipient: Term | None
    amount: Term


class Invoke(Step):
    """A call to another contract. With a `movement`, it moves the token at `address`."""

    client: Type | None  # None for `invoke_contract`
    address: Term
    method: str | None
    arguments: tuple[Term, ...]
    reply: Reply
    movement: Movement | None
    is_tried: bool  # a `try_` call, whose failure is a value: see the operator "succeeds"
    token: str | None  # "token" or "stellar-asset", for the clients of those interfaces
    holder: Term | None = None  # whose holding a token is asked for


class Emit(Step):
    topics: Term  # a tuple or a list
    data: Term  # for a declared event, the whole struct
    declared: Struct | None
    names: tuple[tuple[str, Term], ...] = ()  # the variables that hold its parts, where it is published


class Deploy(Step):
    code: Term
    deployer: Term | None = None  # the address that the new one derives from, which must sign
    replaces: bool = False  # it changes the code of contracts that follow one of our executable tags


class Upgrade(Step):
    code: Term


TOO_NESTED = "code past our limits"  # the name of what stands for a body that we gave up on


class Unseen(Step):
    """Code whose source is absent, and which could sign or touch storage."""

    name: str
    owner: Path | Type | None = None  # the path or the type that it was looked for in
    follows: bool = False  # it is called on what other unseen code returned
    arguments: tuple[Term, ...] = ()
    is_past_a_limit: bool = False  # its source is here, and we gave up


class Recur(Step):
    """A recursive call that has gone round twice. Its steps are those of the calls around it."""

    name: str
    arguments: tuple[Term, ...]


class Branch(Step):
    condition: Term
    then: Sequence[Step]
    otherwise: Sequence[Step]


class Loop(Step):
    """Runs `body` once for each element of `round.over`, or with no list until it is left.

    Each of `carried` starts as its `initial`. After a round, all take their `next` at once.
    """

    round: Round
    carried: Sequence[Carried]
    body: Sequence[Step]


class Break(Step):
    round: Round


class Continue(Step):
    round: Round


class Return(Step):
    """Leaves the summary that holds it."""

    value: Term


class Call(Step):
    """A helper, a closure or a guard attribute. Its steps already have the arguments put in."""

    summary: Summary
    arguments: tuple[Term, ...]


class Summary(msgspec.Struct, eq=False):
    """What one function does with certain arguments. Calls that are alike share one, so never unfold a tree blindly."""

    function: Function | None  # None for a closure or an attribute
    body: ir.Body  # for those, that of the function around them
    attribute: str | None = None  # such as `only_owner`
    steps: list[Step] = []
    value: Term | None = None  # None if it never returns
    names: dict[Term, str] = {}  # what the source calls its longer terms
    typed: list[tuple[Term, Term]] = []  # before and after a declared type
    constants: set[Const] = set()  # the named strings that it mentions
    ran: dict[Summary, None] = {}  # all that it called, with steps or without
    resolved: set[tuple[int, object]] = set()  # calls, by line and callee
    unresolved: set[tuple[int, object]] = set()
    tested: list[Term] = []  # its conditions, also those that only select a value
    edits: list[Edit] = []
    analysed: object = None  # kept for `guards.py`
    prepared: object = None  # and for `effects.py`

    __repr__ = object.__repr__

    def gives(self, value: Term) -> bool:
        """Whether returning that is a result. A last call with no semicolon hands on a reply that holds nothing."""
        return bool(self.body.written_returns) and value is not UNIT

    @property
    def path(self) -> str | None:
        """None inside the sketch of a library, whose lines mean nothing to a reader."""
        return None if self.body.module.crate.is_library else self.body.origin.path


def inner_steps(step: Step) -> Sequence[Step]:
    """Those that a step holds within its own function."""
    if isinstance(step, Branch):
        return [*step.then, *step.otherwise]
    if isinstance(step, Require):
        return step.otherwise
    return step.body if isinstance(step, Loop) else ()


def walk(summary: Summary, chain: tuple[Site, ...] = ()) -> Iterator[tuple[Step, tuple[Site, ...]]]:
    """Each step in running order, with its sites from the entry point down. A shared summary is entered only once."""
    entered = {summary}
    waiting = [(step, summary.path, chain) for step in reversed(summary.steps)]
    while waiting:
        step, path, outer = waiting.pop()
        sites = with_site(outer, path, step.line)
        yield step, sites
        if isinstance(step, Call) and step.summary not in entered:
            entered.add(step.summary)
            waiting += [(each, step.summary.path, sites) for each in reversed(step.summary.steps)]
        else:
            waiting += [(each, path, outer) for each in reversed(inner_steps(step))]


def steps_under(steps: Sequence[Step]) -> list[Step]:
    """They, and all within them and their helpers, in no order. A shared summary is entered only once."""
    found, entered = list(steps), set[Summary]()
    for step in found:
        if isinstance(step, Call) and step.summary not in entered:
            entered.add(step.summary)
            found += step.summary.steps
        else:
            found += inner_steps(step)
    return found


def with_site(chain: tuple[Site, ...], path: str | None, line: int) -> tuple[Site, ...]:
    return chain if path is None or (chain and chain[-1] == (path, line)) else (*chain, Site(path, line))


def summaries_under(*summaries: Summary) -> list[Summary]:
    """They, and all that ran for them, each once."""
    found, known = list(summaries), set(summaries)
    for each in found:
        fresh = [inner for inner in each.ran if inner not in known]
        known.update(fresh)
        found += fresh
    return found
