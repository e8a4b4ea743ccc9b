"""Traces turned round: every place that raises an error, and every write of a key."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ....scanner.model import ErrorNode, FunctionNode, Node, RaisesEdge, StorageNode, WritesEdge
from ....scanner.model.traces import Trace, TraceStep
from ...snapshot import Snapshot
from ...text import shortened
from ..authority import who_may_call
from ..statements import Fact, Section
from ..wording import label, some
from .outline import terms_behind

Traces = Mapping[str, Trace]  # by id; a function whose source is not here has none
Tracer = Callable[[Sequence[str]], Traces]
RAISED, WRITTEN = "Where each is raised", "Each write"
MOST_CONDITIONS = 3
MOST_APART = 8
_LONGEST_CONDITION = 140
_NAMESAKE = re.compile(r"(?<=\w)#\d+")


@dataclass
class _Occurrences:
    """One statement that does the same, wherever it is reached from. It is told in the words of the first."""

    function: FunctionNode
    trace: Trace
    step: TraceStep
    conditions: list[str]  # those that hold on every way to it
    has_others: bool = False  # whether some way to it has further conditions
    callers: dict[str, None] = field(default_factory=dict[str, None])

    def fact(self, text: str) -> Fact:
        path, line = self.step.sites[-1] if self.step.sites else self.trace.site
        return Fact(text, self.function.id, path, line)

    @property
    def where(self) -> str:
        others = [each for each in self.callers if each != label(self.function)]
        return f"{label(self.function)}, step {self.step.number}" + (f"; also {some(others, 4)}" if others else "")

    @property
    def provided(self) -> str:
        told = [shortened(each, _LONGEST_CONDITION) for each in self.conditions[-MOST_CONDITIONS:]]
        is_whole = not self.has_others and len(told) == len(self.conditions)
        return "".join(f", {each}" for each in told) + ("" if is_whole else ", on some paths")

    @property
    def terms(self) -> str:
        names = terms_behind(self.trace, self.step.terms, min(len(self.step.terms), 2))
        told = "; ".join(f"{name} = {shortened(self.trace.terms[name].text, _LONGEST_CONDITION)}" for name in names)
        return f", where {told}" if told else ""


def functions_behind(snapshot: Snapshot, node: Node, variants: Sequence[str] = ()) -> list[str]:
    """The entry points whose traces tell of a node: itself, those that write a key, those that raise an error."""
    if isinstance(node, FunctionNode):
        return [node.id]
    raising = (
        edge for edge in snapshot.incoming(node.id, RaisesEdge) if not variants or set(variants) & set(edge.variants)
    )
    edges = [*snapshot.incoming(node.id, WritesEdge), *raising]
    return list(dict.fromkeys(edge.source for edge in edges if edge.source.startswith("function:")))


def turned_round(snapshot: Snapshot, node: Node, traces: Traces, variants: Sequence[str] = ()) -> list[Section]:
    """For an error enum, or only some `variants` of it; for a key; nothing for any other node."""
    traces = {id: traces[id] for id in functions_behind(snapshot, node, variants) if id in traces}
    if isinstance(node, ErrorNode):
        facts = _raises(snapshot, node, traces, variants)
        return [Section(RAISED, facts)] if facts else []
    facts = _writes(snapshot, node, traces) if isinstance(node, StorageNode) else []
    return [Section(WRITTEN, facts)] if facts else []


def _raises(snapshot: Snapshot, error: Node, traces: Traces, variants: Sequence[str]) -> list[Fact]:
    """One variant is told in more detail than a whole enum: for each entry point, and with its terms."""

    def same(function: Node, step: TraceStep) -> object:
        raised = step.raises
        is_wanted = raised and raised.node_id == error.id and (not variants or raised.variant in variants)
        return raised and is_wanted and (raised.variant, raised.when, function.id if tells_apart else None)

    tells_apart = bool(variants) and len(traces) <= MOST_APART
    found = [(each.step.raises, each) for each in _gathered(snapshot, traces, same) if each.step.raises]
    found.sort(key=lambda pair: pair[0].code or 0)
    return [
        each.fact(
            f"{raised.variant} in {each.where}: when {raised.when or 'it gets there'}{each.provided}"
            + (each.terms if variants or len(found) <= MOST_APART else "")
        )
        for raised, each in found
    ]


def _writes(snapshot: Snapshot, key: Node, traces: Traces) -> list[Fact]:
    def same(function: Node, step: TraceStep) -> object:
        return step.kind == "writes" and key.id in step.node_ids and (function.id, step.text)

    return [
        each.fact(f"{each.where}: {each.step.text}{each.provided}{each.terms}. {who_may_call(each.function)}")
        for each in _gathered(snapshot, traces, same)
    ]


def _gathered(snapshot: Snapshot, traces: Traces, same: Callable[[Node, TraceStep], object]) -> list[_Occurrences]:
    """`same` gives what two steps must share to be told once, and nothing for a step that is not wanted."""
    found: dict[object, _Occurrences] = {}
    for id, trace in traces.items():
        if (function := snapshot.get(id, FunctionNode)) is None:
            continue
        for step, conditions in own_steps(trace.steps, ()):
            if mark := same(function, step):
                identity = _NAMESAKE.sub("", repr(mark)), step.sites[-1:]
                known = found.setdefault(identity, _Occurrences(function, trace, step, list(conditions)))
                here = {_NAMESAKE.sub("", each) for each in conditions}
                shared = [each for each in known.conditions if _NAMESAKE.sub("", each) in here]
                known.has_others |= len(shared) < max(len(known.conditions), len(conditions))
                known.conditions = shared
                known.callers[label(function)] = None
    return list(found.values())


def own_steps(steps: Sequence[TraceStep], conditions: tuple[str, ...]) -> Iterator[tuple[TraceStep, tuple[str, ...]]]:
    """Each with the branches around it, and the early exits before it. Another contract's steps are its own affair."""
    for step in steps:
        yield step, conditions
        if not step.is_other_contract:
            inner = f"if {step.condition}" if step.condition else step.text if step.kind == "loop" else None
            yield from own_steps(step.steps, (*conditions, inner) if inner else conditions)
        if step.kind == "if" and step.steps and _is_an_exit(step.steps[-1]):
            conditions = *conditions, f"unless {step.condition}"


def _is_an_exit(step: TraceStep) -> bool:
    return step.kind == "returns" or step.verb in ("breaks", "skips")
