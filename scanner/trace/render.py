"""Unfolds an entry point's steps into its trace, through helpers and into the project's other contracts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from ..behaviour import Behaviour
from ..flow import steps as flow
from ..flow.normal import is_op, is_variant, negate
from ..flow.terms import Const, Is, Slot, Term
from ..model import StorageNode
from ..model.traces import Place, Raised, StepKind, Trace, TraceStep, all_steps
from ..rust.items import Variant
from ..soroban.directory import item_id
from . import wording
from .arrange import JUMPS, arranged, shown
from .changes import write_text
from .glossary import Glossary
from .keys import KeyIds
from .names import Names, bare
from .phrases import OWN_ADDRESS, Phrase, Phrases
from .reshape import always_returns, as_a_while, as_one_test, one_for_each_error, runs_once, unwrapped, with_the_rest

IN_FULL = 5_000  # steps; past these, a helper that ran before and another contract are only named
MOST_STEPS = 30_000
_HOLDERS = ("if", "else if", "else", "loop", "block", "runs")  # they do nothing of their own
_BRIEF = 6  # steps of a helper that is cheaper to repeat than to refer to


def render(function_id: str, behaviours: Mapping[str, Behaviour], keys: Iterable[StorageNode] = ()) -> Trace:
    """`keys` are the graph's, for steps to link to."""
    entry = behaviours[function_id]
    parameters = [each.name for each in entry.parameters]
    shared = _Shared(behaviours, KeyIds(keys), Glossary(parameters), parameters)
    steps = arranged(_Renderer(shared, entry, ()).steps(()), shared.glossary)
    return Trace(function_id, parameters, (entry.site.path, entry.site.line), steps, shared.glossary.definitions())


@dataclass
class _Shared:
    behaviours: Mapping[str, Behaviour]
    key_ids: KeyIds
    glossary: Glossary
    parameters: list[str]
    loops: list[Term] = field(default_factory=list[Term])  # those around the present step
    blocks: set[Term] = field(default_factory=set[Term])  # the loops that run only once
    made: int = 0


@dataclass(frozen=True)
class _Scope:
    """The function whose steps are being told."""

    summary: flow.Summary
    sites: tuple[Place, ...]  # of the calls that led to it
    helper: str | None = None
    via: str | None = None  # that of the call

    @property
    def library(self) -> str | None:
        crate = self.summary.body.module.crate
        return crate.manifest.name if crate.is_sketch else None

    def via_at(self, line: int) -> str | None:
        crate, function = self.summary.body.module.crate, self.summary.function
        if crate.is_downloaded:
            return self.via or f"{crate.manifest.name} {crate.manifest.version}"
        return self.via or (function.macro_at(line) if function else None)

    def at(self, line: int) -> tuple[Place, ...]:
        path = self.summary.path
        return self.sites if path is None or self.sites[-1:] == ((path, line),) else (*self.sites, (path, line))


class _Renderer:
    """For one contract's part of a trace."""

    def __init__(
        self, shared: _Shared, entry: Behaviour, callers: tuple[str, ...], arguments: Mapping[str, Phrase] | None = None
    ) -> None:
        self._shared, self._entry, self._callers = shared, entry, callers
        self._contract = _contract_of(entry.id)
        callee = self._contract.rpartition(".")[2] if callers else ""
        self._phrases = Phrases(
            Names(entry.names, entry.summary, shared.parameters), shared.glossary, callee, arguments
        )
        self._storage = self._phrases.storage
        self._recursive: set[str] = set()
        self._told: dict[flow.Summary, TraceStep] = {}

    def steps(self, sites: tuple[Place, ...]) -> list[TraceStep]:
        summary = self._entry.summary
        if summary.path is None:  # a library's function has only the place where the contract takes it in
            sites = *sites, (self._entry.site.path, self._entry.site.line)
        return self._block(summary.steps, _Scope(summary, sites), is_last=True)

    def _block(self, steps: Sequence[flow.Step], scope: _Scope, *, is_last: bool) -> list[TraceStep]:
        """`is_last`: nothing of the function follows these steps."""
        told = list[TraceStep]()
        steps = [each for step in steps for plain in unwrapped(step) for each in one_for_each_error(plain)]
        for at, step in enumerate(steps):
            if self._shared.made >= MOST_STEPS:
                if not (told and told[-1].kind == "unseen"):
                    told.append(self._step("unseen", "the rest: there are too many steps to show", step, scope))
                break
            ends_here = is_last and all(_is_silent(steps[each], scope) for each in range(at + 1, len(steps)))
            step = as_one_test(step) if isinstance(step, flow.Branch) else step
            if isinstance(step, flow.Branch):
                if is_last and scope.helper and not ends_here and (whole := with_the_rest(step, steps[at + 1 :])):
                    return told + self._branch(whole, scope, is_last=True)
                told += self._branch(step, scope, is_last=ends_here)
            elif isinstance(step, flow.Require):
                before = steps[at - 1] if at else None
                told += self._require(step, scope, told[-1] if _unwraps(step, before) else None)
            elif isinstance(step, flow.Return):
                told += self._return(step, scope, is_last=is_last)
            elif found := self._other(step, scope):
                told.append(found)
        return told

    def _step(self, kind: StepKind, text: str, step: flow.Step, scope: _Scope, verb: str = "") -> TraceStep:
        self._shared.made += 1
        is_plumbing = kind in ("reads", "extends")
        told = TraceStep(kind, self._now(text), scope.at(step.line), verb=verb, is_plumbing=is_plumbing)
        told.library, told.via = scope.library, scope.via_at(step.line)
        return told

    def _now(self, text: str) -> str:
        return self._storage.aged(text)

    def _other(self, step: flow.Step, scope: _Scope) -> TraceStep | None:
        phrases = self._phrases

        def told(kind: StepKind, text: str, verb: str = "") -> TraceStep:
            return self._step(kind, text, step, scope, verb)

        match step:
            case flow.Read():
                self._storage.read(step)
                text = ("whether {} is set" if step.verb == "has" else "{}").format(phrases.key_with_value(step.slot))
                return self._on_key(told("reads", text), step.slot)
            case flow.Write():
                key = phrases.key(step.slot)
                text = write_text(phrases, step.slot, step.value) if step.value else f"{key} is removed"
                written = self._on_key(told("writes", text), step.slot)
                self._storage.write(step.slot)
                return written
            case flow.Extend():
                return self._on_key(told("extends", wording.extension_text(phrases, step)), step.slot)
            case flow.Sign():
                signer = self._now(phrases.whole(step.signer).text)
                stored = (
                    ("the " if signer.startswith("old ") else "the stored ") if self._storage.part(step.signer) else ""
                )
                scoped = f", for {phrases.whole(step.arguments).text}" if step.arguments else ""
                return told("signs", stored + signer + scoped)
            case flow.Authorize():
                return told("signs", f"as this contract, beneath its next call: {phrases.whole(step.entries).text}")
            case flow.Verify():
                text = f"a signature by {phrases.short(step.key).text} verifies ({phrases.listed(step.arguments)})"
                return replace(told("requires", f"{text}, else panic"), raises=Raised("the signature is wrong"))
            case flow.Fail():
                failure = told("requires", wording.failure_text(phrases, step), "fails")
                return replace(failure, raises=self._raised(step, ""))
            case flow.Compute() if trap := wording.trap_text(phrases, step):
                trapping = told("requires", f"{trap[0]}, else panic")
                return replace(trapping, is_plumbing=True, raises=Raised(self._now(trap[1])))
            case flow.Invoke():
                return self._invoke(step, scope)
            case flow.Emit():
                return told("emits", wording.event_text(phrases, step))
            case flow.Deploy() if not step.replaces:
                return told("calls", f"a contract with the code {phrases.whole(step.code).text}", "deploys")
            case flow.Deploy():
                return told(
                    "writes", f"the contracts that follow its tag to {phrases.whole(step.code).text}", "upgrades"
                )
            case flow.Upgrade():
                return told("writes", f"its own code to {phrases.whole(step.code).text}", "upgrades")
            case flow.Unseen():
                return told("unseen", wording.unseen_text(phrases, step))
            case flow.Recur():
                self._recursive.add(step.name)
                return told("unseen", f"{step.name}({phrases.listed(step.arguments)}), and so on", "repeats")
            case flow.Loop() if runs_once(step):
                block = told("loop", "that runs once", "block")
                self._shared.blocks.add(step.round)
                last = step.body[-1]
                ends_itself = isinstance(last, flow.Break) and last.round is step.round
                block.steps = self._block(step.body[:-1] if ends_itself else step.body, scope, is_last=False)
                return _settled(block, idle=("breaks",))
            case flow.Break() if step.round in self._shared.blocks:
                return told("loop", "out of the block", "breaks")
            case flow.Loop():
                phrases.counters.setdefault(step.round, phrases.names.counter(len(self._shared.loops)))
                condition, body = as_a_while(step)
                loop = told("loop", wording.loop_text(phrases, step, condition))
                self._storage.repeat(step)
                self._shared.loops.append(step.round)
                loop.steps = self._block(body, scope, is_last=False)
                self._shared.loops.pop()
                return _settled(loop, idle=("breaks", "skips"))
            case flow.Break() | flow.Continue():
                which = "the loop" if self._shared.loops[-1:] == [step.round] else "the outer loop"
                if isinstance(step, flow.Break):
                    return told("loop", f"out of {which}", "breaks")
                return told("loop", f"to the next round of {which}", "skips")
            case flow.Call():
                return self._helper(step, scope)
            case _:
                return None

    def _on_key(self, told: TraceStep, slot: Slot | None) -> TraceStep:
        told.node_ids = self._shared.key_ids.of(self._contract, slot) if slot else ()
        return told

    def _return(self, step: flow.Return, scope: _Scope, *, is_last: bool) -> list[TraceStep]:
        if scope.helper:
            return [] if is_last else [self._step("returns", scope.helper, step, scope, "leaves")]
        if not scope.summary.gives(bare(step.value)):
            return [] if is_last else [self._step("returns", "early", step, scope)]
        return [self._step("returns", self._phrases.short(step.value).text, step, scope)]

    def _require(self, step: flow.Require, scope: _Scope, read: TraceStep | None) -> list[TraceStep]:
        """`read` is the step before, if this only unwraps what that found. In a getter that is plumbing."""
        holds, fails = (self._now(self._phrases.condition(step.condition, each).text) for each in (True, False))
        failure = step.failure
        if read and failure and failure.error is None:
            read.text += ", which must be set"
            return []
        told = self._step("requires", holds, step, scope)
        before, inner = self._storage.overwritten, self._block(step.otherwise, scope, is_last=False)
        self._storage.overwritten = before
        if failure is None or sum(not each.is_plumbing and bool(each.raises) for each in all_steps(inner)) > 1:
            return [replace(told, text=f"{holds}, else:", steps=inner, condition=fails)]
        told.text += f", else {self._now(wording.failure_text(self._phrases, failure))}"
        told.raises = self._raised(failure, fails)
        is_a_getter = bool(read and scope.helper and "(" not in holds)
        told.is_plumbing = is_a_getter or (failure.error is None and _is_an_unwrap(step.condition, failure))
        return [told]

    def _raised(self, fail: flow.Fail, when: str) -> Raised:
        error = fail.error and wording.error_variant(fail.error)
        if error and isinstance(error.tag, Variant):
            enum = item_id("error", error.tag.enum, self._entry.directory.labels)
            return Raised(when, error.tag.name, error.tag.number, enum)
        code = fail.error.value if isinstance(fail.error, Const) else None
        return Raised(when, None, code if isinstance(code, int) else None)

    def _branch(self, step: flow.Branch, scope: _Scope, *, is_last: bool) -> list[TraceStep]:
        """One `if` for each arm that does something, in the order of the source. Arms of a `match` are siblings."""
        sides = [(step.condition, step.then), (negate(step.condition), step.otherwise)]
        sides.sort(key=lambda side: (not side[1], _is_a_branch(side[1]), side[1][0].line if side[1] else 0))
        before, written, arms = self._storage.overwritten, dict[str, str](), list[TraceStep]()
        for condition, steps in sides:
            self._storage.overwritten = before
            arm = self._step("if", self._phrases.condition(condition).text, step, scope)
            arm.condition, arm.steps = arm.text, self._block(steps, scope, is_last=is_last)
            arms.append(_settled(arm))
            if scope.helper or not always_returns(steps):
                written |= self._storage.overwritten
        self._storage.overwritten = written or before
        first, second = sorted(arms, key=lambda arm: (arm.is_plumbing, not arm.steps))
        if not second.steps:
            return [first]
        if second.is_plumbing != first.is_plumbing:
            return [first, second]
        if _is_a_chain(second.steps) and second.steps[0].is_plumbing == first.is_plumbing:
            later = [replace(each, text="none of the above") if each.verb == "else" else each for each in second.steps]
            later = [replace(each, condition=_both(second.condition, each.condition)) for each in later]
            return [first, replace(later[0], verb="else if"), *later[1:]]
        return [first, replace(second, verb="else")]

    def _helper(self, call: flow.Call, scope: _Scope) -> TraceStep | None:
        summary = call.summary
        name = (
            summary.function.name
            if summary.function
            else f"#[{summary.attribute}]"
            if summary.attribute
            else "a closure"
        )
        told = self._step("calls", name, call, scope, "runs")
        earlier = self._told.get(summary)
        if earlier and self._shared.made > IN_FULL and any(islice(all_steps(earlier.steps), _BRIEF, None)):
            return replace(told, text=f"{name}, with the same steps as before", is_plumbing=earlier.is_plumbing)
        told.steps = self._block(summary.steps, _Scope(summary, told.sites, name, told.via), is_last=True)
        self._told.setdefault(summary, told)
        idle = (*JUMPS, "repeats") if name in self._recursive else JUMPS
        return _settled(told, idle) if told.steps else None

    def _invoke(self, call: flow.Invoke, scope: _Scope) -> TraceStep:
        callees = [id for _, id in self._entry.callees(call) if id in self._shared.behaviours]
        only = _contract_of(callees[0]).rpartition(".")[2] if len(callees) == 1 else None
        if call.movement:
            told = self._step("moves", wording.move_text(self._phrases, call, call.movement), call, scope)
        else:
            told = self._step("calls", wording.call_text(self._phrases, call, only), call, scope)
        told.node_ids = tuple(callees)
        for id in callees:
            steps = self._callee(id, call, told.sites)
            if only:
                told.steps = steps
            elif steps:
                told.steps.append(replace(self._step("if", f"it is a {_contract_of(id)}", call, scope), steps=steps))
        return told

    def _callee(self, id: str, call: flow.Invoke, sites: tuple[Place, ...]) -> list[TraceStep]:
        callers = *self._callers, self._entry.id
        if id in callers or self._shared.made > IN_FULL:
            return []
        callee = self._shared.behaviours[id]
        given = [self._phrases.short(each) for each in call.arguments]
        caller = self._contract.rpartition(".")[2]
        arguments = {
            parameter.name: Phrase(self._now(value.text).replace(OWN_ADDRESS, caller), value.binds)
            for parameter, value in zip(callee.parameters, given, strict=False)
        }
        return _Renderer(self._shared, callee, callers, arguments).steps(sites)


def _both(*conditions: str) -> str:
    return " and ".join(f"({each})" if " or " in each or each.startswith("if ") else each for each in conditions)


def _contract_of(function_id: str) -> str:
    return function_id.removeprefix("function:").rpartition(".")[0]


def _settled(holder: TraceStep, idle: Sequence[str] = ()) -> TraceStep:
    """It is plumbing if all within it is. Jumps among plumbing, which are `idle`, are plumbing too."""
    if not _does_something(holder.steps, idle):
        for each in all_steps([holder]) if shown(holder.steps) else [holder]:
            each.is_plumbing = True
    return holder


def _does_something(steps: list[TraceStep], idle: Sequence[str]) -> bool:
    return any(
        _does_something(each.steps, idle) if each.steps and each.word in _HOLDERS else each.verb not in idle
        for each in shown(steps)
    )


def _is_silent(step: flow.Step, scope: _Scope) -> bool:
    return isinstance(step, flow.Return) and (scope.helper is not None or not scope.summary.gives(bare(step.value)))


def _is_a_branch(steps: Sequence[flow.Step]) -> bool:
    return len(steps) == 1 and isinstance(steps[0], flow.Branch)


def _is_a_chain(steps: list[TraceStep]) -> bool:
    """One `if`, with its `else`s."""
    return steps[0].kind == "if" and all(each.verb.startswith("else") for each in steps[1:])


def _unwraps(require: flow.Require, before: flow.Step | None) -> bool:
    return (
        isinstance(before, flow.Read) and before.verb != "has" and require.condition is is_variant(before.value, "Some")
    )


def _is_an_unwrap(condition: Term, failure: flow.Fail) -> bool:
    """A panic that the source did not ask for in words of its own."""
    first = next(iter(condition.parts())) if is_op(condition, "and") else condition
    if is_op(first, "fits", "decodes") or is_op(condition, "has_index"):
        return True
    return not failure.message and (
        (isinstance(condition, Is) and isinstance(condition.tag, str)) or is_op(condition, "has_key")
    )
