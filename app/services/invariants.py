"""Recording an invariant, and the ones that agents have proposed."""

from difflib import get_close_matches
from typing import NamedTuple

from ...scanner.model import ContractNode, FunctionNode, Json, StorageNode, without_none
from ...scanner.model.traces import Trace, TraceStep
from ...scanner.workspace.disk import DiskTree
from ...store.errors import Misuse, NotFound, Refused
from ...store.invariants import files, identity
from ...store.invariants.records import FORMAT, Claim, Step
from ...store.invariants.writers import writers_of
from ...store.memory.model import Memory
from ...store.memory.store import Memories
from ...store.queries.lookup import find_function, named
from ...store.queries.traces.outline import visible
from ...store.queries.wording import bare_name, label, short_id, some
from ...store.snapshot import Snapshot
from ..pipeline.behaviour import pin
from ..pipeline.code_digests import CodeDigests
from ..pipeline.invariants import release, step_text, steps_of, unseen_in, words_of
from ..pipeline.scanning import shared_graph
from ..pipeline.tracing import trace_of, traces
from ..pipeline.turns import building

TAG = "invariant"  # of a memory that proposes one
Subject = FunctionNode | StorageNode


class Proposal(NamedTuple):
    memory: Memory
    node: Subject
    step: TraceStep | None  # the one that its title quotes, if any does

    @property
    def why(self) -> str:
        return self.memory.what

    def to_json(self) -> Json:
        step = self.step and {"number": self.step.number, "text": step_text(self.step)}
        told = {"id": self.memory.id, "nodeId": self.node.id, "title": self.memory.title, "why": self.why}
        return without_none({**told, "step": step})


def find_subject(snapshot: Snapshot, name: str, *, has_step: bool) -> Subject:
    """An entry point if a step is named, and else a key: by its id, as `Admin`, or as `Payroll.Admin`."""
    keys = [each for each in named(snapshot, name) if isinstance(each, StorageNode)]
    keys = keys or [each for each in snapshot.of_kind(StorageNode) if name.strip().lower() in _spellings(each)]
    keys = [each for each in keys if (own := snapshot.get(each.contract, ContractNode)) and own.is_own] or keys
    if keys[1:] and not has_step:
        ids = [each.id for each in keys]
        raise NotFound(f"{len(keys)} keys are called {name}. Name one: {some(ids, 8)}.", suggestions=ids[:8])
    if keys and not has_step:
        return keys[0]
    try:
        function = find_function(snapshot, name)
    except NotFound as error:
        if keys:
            raise Misuse(f"{name} is a storage key, which has no steps. Leave out --step.") from error
        if has_step:
            raise
        raise NotFound(f"There is no storage key {name}, and an entry point needs --step. {error}") from error
    if not has_step:
        raise Misuse(f"Say with --step N which step must stay. `stellar-memory trace {label(function)}` numbers them.")
    return function


def _spellings(key: StorageNode) -> list[str]:
    names = key.key, key.ledger_name, bare_name(key)
    return [f"{prefix}{name}".lower() for name in names for prefix in ("", f"{short_id(key.contract)}.")]


def why_not(trace: Trace, step: TraceStep) -> str | None:
    """What can be told from the trace alone."""
    if step not in steps_of(trace):
        return f"Step {step.number} belongs to another contract. Record it in the trace of that entry point."
    if step.kind == "reads":
        return f"Step {step.number} only reads. Choose the step that uses what it reads."
    if step.kind in ("if", "loop") or step.verb == "runs":
        inner = [each.number for each in visible(step.steps)]
        return f"Step {step.number} does nothing by itself. Choose one within it: {some(inner, 5) or 'it has none'}."
    return None


def add(
    snapshot: Snapshot, node: Subject, step: TraceStep | None, why: str, proposal: str | None = None
) -> files.Stored:
    """Records what the shared graph says, since every clone must be able to verify it."""
    project = snapshot.project
    with building:
        shared = Snapshot(project, shared_graph(project))
    subject, contract = shared.get(node.id, type(node)), shared.get(node.contract, ContractNode)
    if node.id in snapshot.behind:
        cause = "is seen only through a macro or a downloaded dependency"
        raise Refused(f"{label(node)} {cause}, so other clones could not verify it. Save a memory on it instead.")
    if not (subject and contract) or contract.external:
        raise Refused(f"{label(node)} is not in the project's own source, so other clones could not verify it.")
    if subject.stale or any(each.stale for each in identity.functions_in(shared, contract)):
        raise Refused("A source file is absent or does not parse. Mend that first: `stellar-memory status` says why.")
    code = CodeDigests(shared, DiskTree(project.root))
    is_function = isinstance(subject, FunctionNode)
    claim = Claim(
        format=FORMAT,
        release=release(),
        subject=identity.function_identity(shared, subject) if is_function else identity.key_identity(shared, subject),
        home=identity.home_of(shared, contract, with_keys=not is_function),
        unseen=unseen_in(shared, contract, subject),
        proposal=proposal,
    )
    if isinstance(subject, StorageNode):
        claim.writers = writers_of(shared, subject, code.of)
    elif step:
        claim.step = _recorded(snapshot, subject, step, code.of(subject))
    else:
        raise Misuse(f"Say with --step N which step must stay. `stellar-memory trace {label(node)}` numbers them.")
    _refuse_a_second(snapshot, claim)
    return files.write(project, claim, why)


def _recorded(snapshot: Snapshot, function: FunctionNode, chosen: TraceStep, code: str) -> Step:
    trace = trace_of(snapshot, function)
    step = trace.step(chosen.number)
    if step is None or step_text(step) != step_text(chosen):
        raise Refused("The code has changed since that step was shown. Choose it again.")
    if refusal := why_not(trace, step):
        raise Refused(refusal)
    if not (pins := pin(snapshot.project, function.id, step)):
        cause = f"comes from {step.via}, which other clones may not see" if step.via else "has no effect of its own"
        raise Refused(f"Step {step.number} {cause}, so it cannot be verified. Choose another.")
    return Step(text=step_text(step), pins=pins, parameters=trace.parameters, words=words_of(trace, step), code=code)


def _refuse_a_second(snapshot: Snapshot, claim: Claim) -> None:
    def substance(each: Claim) -> object:
        return each.subject.id, each.lines, each.step and [one.id for one in each.step.pins]

    holding = {each.id for each in snapshot.invariants if each.state == "holds"}
    for stored in files.read_all(snapshot.project):
        if stored.claim and stored.id in holding and substance(stored.claim) == substance(claim):
            raise Refused(f"That is an invariant already. To change its reason, edit {stored.path}.")


def proposals(snapshot: Snapshot, memories: Memories) -> list[Proposal]:
    """Those that nobody has taken up, retired or forgotten."""
    taken = {each.proposal for each in snapshot.invariants}
    tagged = (each for each in memories.listed() if TAG in each.tags and each.recalled and each.id not in taken)
    return [found for each in tagged if (found := proposal_of(snapshot, each))]


def proposal_of(snapshot: Snapshot, memory: Memory) -> Proposal | None:
    """None unless it is anchored to an entry point or a key."""
    nodes = (snapshot.node(target) for target in memory.live_anchors)
    if (node := next((each for each in nodes if isinstance(each, Subject)), None)) is None:
        return None
    trace = traces(snapshot.project, [node.id]).get(node.id) if isinstance(node, FunctionNode) else None
    steps = {step_text(each): each for each in steps_of(trace)} if trace else {}
    title = " ".join(memory.title.split())
    quoted = [text for text in steps if text in title] or get_close_matches(title, steps, 2, 0.8)
    return Proposal(memory, node, steps[quoted[0]] if len(quoted) == 1 else None)
