"""Verifies each invariant against the sources as they are now. The caller holds `building`."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import msgpack

from ...base.collector import collector_paused
from ...scanner.model import ContractNode, Evidence, FunctionNode, Node, StorageNode
from ...scanner.model.changes import Standing
from ...scanner.model.invariants import Invariant, State
from ...scanner.model.traces import Trace, TraceStep
from ...scanner.stack import with_room
from ...scanner.workspace.tree import SourceTree
from ...store import cached
from ...store.invariants import files, identity, writers
from ...store.invariants.records import Claim, Step
from ...store.queries.traces.outline import terms_behind
from ...store.queries.traces.turned import own_steps
from ...store.queries.wording import label, some
from ...store.snapshot import Snapshot
from .code_digests import CodeDigests
from .following import followed
from .stamps import code_stamp, digest


class _Verdict(NamedTuple):
    state: State
    trouble: str = ""
    evidence: Sequence[Evidence] = ()
    is_waiting: bool = False


_HOLDS = _Verdict("holds")
_WAITING = _Verdict("unverified", "A source file is absent or does not parse.", is_waiting=True)


def verified(snapshot: Snapshot, tree: SourceTree) -> list[Invariant]:
    verifier = _Verifier(snapshot, tree)
    with collector_paused():
        invariants = list(map(verifier.verified, files.read_all(snapshot.project)))
    verifier.keep()
    return invariants


def mark_steps(snapshot: Snapshot, tree: SourceTree, traces: Iterable[Trace]) -> None:
    """Puts each invariant that holds on the steps that keep it."""
    claims = {each.id: each.claim for each in files.read_all(snapshot.project)}
    for trace in traces:
        for invariant in snapshot.invariants:
            claim = claims.get(invariant.id) if invariant.node_id == trace.function else None
            if claim and claim.step and invariant.state == "holds":
                for step in _keeping(snapshot, tree, trace, claim.step):
                    step.invariants += (invariant,)


def steps_of(trace: Trace) -> dict[TraceStep, tuple[str, ...]]:
    """Its own, each with the conditions around it."""
    return dict(own_steps(trace.steps, ()))


def step_text(step: TraceStep) -> str:
    return f"{step.word} {step.text}"


def words_of(trace: Trace, step: TraceStep) -> str:
    """A digest of all that the trace says of one of its own steps."""
    terms = (trace.terms[name].text for name in terms_behind(trace, step.terms, len(trace.terms)))
    return digest([step.word, step.text, *steps_of(trace)[step], *terms, *trace.parameters])


def unseen_in(snapshot: Snapshot, contract: ContractNode, subject: Node) -> list[str]:
    """Unseen code in any entry point could write a key."""
    functions = [subject] if isinstance(subject, FunctionNode) else identity.functions_in(snapshot, contract)
    exports = [] if isinstance(subject, FunctionNode) else contract.unseen_exports
    return sorted({*exports, *(name for each in functions for name in each.not_seen_through)})


def release() -> str:
    from importlib.metadata import version

    return version("soroban-memory")


class _Verifier:
    def __init__(self, snapshot: Snapshot, tree: SourceTree) -> None:
        self._snapshot, self._tree, self._code = snapshot, tree, CodeDigests(snapshot, tree)
        self._held_before: list[str] = cached.load(snapshot.project, "invariants") or []
        self._held: list[str] = []  # digests of a step and the code that was shown to keep it

    def keep(self) -> None:
        self._code.keep()
        if self._held != self._held_before:
            cached.save(self._snapshot.project, "invariants", self._held)

    def verified(self, stored: files.Stored) -> Invariant:
        snapshot, claim = self._snapshot, stored.claim
        if claim is None:
            return Invariant(
                stored.id, stored.path, "", stored.why, "unverified", None, f"{stored.path} {stored.damage}."
            )
        find = identity.find_function if claim.step else identity.find_key
        contract = identity.find_contract(snapshot, claim.home)
        node = contract and find(snapshot, contract, claim.home, claim.subject)
        verdict = self._verdict(claim, contract, node) if contract and node else self._gone(claim)
        return Invariant(
            stored.id,
            stored.path,
            claim.statement,
            stored.why,
            verdict.state,
            node.id if node else None,
            verdict.trouble,
            list(verdict.evidence),
            claim.subject.id if node and node.id != claim.subject.id else None,
            claim.proposal,
            verdict.is_waiting,
        )

    def _gone(self, claim: Claim) -> _Verdict:
        if any(each.is_unparsed for each in self._snapshot.problems):
            return _WAITING
        noun = "entry point" if claim.step else "key"
        return _Verdict("unverified", f"The {noun} `{claim.name}` is no longer seen, under that name or a new one.")

    def _verdict(self, claim: Claim, contract: ContractNode, node: FunctionNode | StorageNode) -> _Verdict:
        functions = [node] if isinstance(node, FunctionNode) else identity.functions_in(self._snapshot, contract)
        if node.stale or any(each.stale for each in functions):
            return _WAITING
        if isinstance(node, FunctionNode) and claim.step and claim.step.code == self._code.of(node):
            return _HOLDS
        if unseen := [f"`{name}`" for name in unseen_in(self._snapshot, contract, node) if name not in claim.unseen]:
            where = node if claim.step else contract
            told = f"`{label(where)}` now runs code that is not seen through: {some(unseen, 3)}."
            trouble = f"The invariant on `{claim.name}` cannot be verified, since {told}"
            return _Verdict("unverified", trouble, [Evidence(where.path or "", where.line or 1, told)])
        if isinstance(node, StorageNode):
            found = list(writers.breaches(self._snapshot, contract, node, claim, self._code.of))
            return _Verdict("broken", found[0].text, found) if found else _HOLDS
        assert claim.step
        return self._of_step(claim, claim.step, node)

    def _of_step(self, claim: Claim, step: Step, function: FunctionNode) -> _Verdict:
        proof = digest([code_stamp("scanner"), self._code.of(function), msgpack.encode(claim).hex()])
        if proof not in self._held_before:
            standings = _standings(self._snapshot, self._tree, function.id, step)
            lost = [each for each in standings if each.state != "holds"]
            if lost and not self._reads_the_same(claim, step, function):
                return _broken(function, step, lost[0])
        self._held.append(proof)
        return _HOLDS

    def _reads_the_same(self, claim: Claim, step: Step, function: FunctionNode) -> bool:
        """Another release may make other pins of the same step. Then the words of its trace decide."""
        if claim.release == release():
            return False
        from ...scanner.trace.render import render

        known = followed(self._snapshot.project, self._tree)
        return function.id in known and bool(_worded(with_room(lambda: render(function.id, known)), step))


def _standings(snapshot: Snapshot, tree: SourceTree, function_id: str, step: Step) -> list[Standing]:
    from ...scanner.diff.pins import standings

    known = followed(snapshot.project, tree)
    if function_id not in known or not step.pins:
        return [Standing("gone")]
    return with_room(lambda: standings(known[function_id], step.pins, step.parameters))


def _broken(function: FunctionNode, step: Step, standing: Standing) -> _Verdict:
    name, site = label(function), standing.sites[-1] if standing.sites else (function.path or "", function.line or 1)
    now = f"{step.pins[0].kind} {standing.now}" if standing.now else ""
    if not now:
        told, here = f"`{name}` no longer has the step `{step.text}`.", "Nothing in it does the same now."
    elif standing.now in (each.text for each in step.pins):
        told = f"In `{name}`, `{step.text}` now happens in fewer cases, or rests on other values."
        here = "The step is here."
    else:
        told, here = f"In `{name}`, `{step.text}` has become `{now}`.", "This is what it has become."
    return _Verdict("broken", told, [Evidence(*site, here)])


def _keeping(snapshot: Snapshot, tree: SourceTree, trace: Trace, step: Step) -> list[TraceStep]:
    sites = {each.sites for each in _standings(snapshot, tree, trace.function, step) if each.state == "holds"}
    kinds, worded = {each.kind for each in step.pins}, _worded(trace, step)
    placed = [each for each in steps_of(trace) if each.sites in sites and each.kind in kinds]
    return [each for each in placed if each in worded] or placed or worded


def _worded(trace: Trace, step: Step) -> list[TraceStep]:
    return [each for each in steps_of(trace) if step_text(each) == step.text and words_of(trace, each) == step.words]
