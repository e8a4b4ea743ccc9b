"""Why a call fails, what an error means, and which error stands for what went wrong."""

import re
from dataclasses import replace

from ....base.data import grouped
from ....scanner.model import ErrorNode, FunctionNode, only
from ....scanner.model.symbols import Symbol
from ....scanner.model.traces import Trace, TraceStep, all_steps
from ...search.nearest import Entry
from ...text import plural, shortened
from ..authority import who_may_call
from ..links import touched
from ..statements import Fact, Section, at_node
from ..traces.story import trace_caveats, traced_sections
from ..traces.turned import own_steps
from ..value import raisers
from ..wording import label, some
from .inquiry import MOST_IN_FULL, Inquiry, Subjects
from .passages import Answer, Passage, passage
from .phrasings import FAILING
from .places import of_place, place_passage

_LONGEST_CONDITION = 110


def of_message(asked: Inquiry) -> Answer | None:
    """A panic's message, or any other words in quotes."""
    for quoted in re.findall(r'["“]([^"”]{4,})["”]', asked.question):
        found = [
            each for each in asked.code.index.symbols if any(quoted.lower() in r.text.lower() for r in each.remarks)
        ]
        if found:
            passages = [place_passage(asked.code, each, quoted.split()) for each in found[:8]]
            return Answer(f"where the code says “{quoted}” ({plural(len(found), 'place')})", passages)
    return None


def of_variant(asked: Inquiry) -> Answer | None:
    """By its code, or by a name that is not just an ordinary word of the question."""
    variants, errors = asked.named.variants, only(ErrorNode, asked.named.parts)
    is_meant = asked.named.codes or asked.says(FAILING) or any(name.endswith(tuple(variants)) for name in asked.spelt)
    is_of_function = asked.exactly(FunctionNode) and not asked.spelt and not asked.named.codes
    if variants and is_meant and not is_of_function:
        passages = [_variants(asked, error, variants, len(errors) <= MOST_IN_FULL) for error in errors]
        return Answer(f"what raises {some(variants)}", passages)
    if codes := asked.named.codes:
        where = some(map(label, asked.named.contracts)) or "this project"
        nothing = f"No error enum of {where} was seen to have it. A contract that is called may have raised it."
        return Answer(
            f"the error with the code {some(codes)}", [passage("Errors", [Section("Codes", [Fact(nothing)])])]
        )
    return None


def _variants(asked: Inquiry, error: ErrorNode, names: list[str], with_conditions: bool) -> Passage:
    by_variant = raisers(asked.snapshot, error)
    declared = {each.name: each for each in _declared(asked, error)}
    facts: list[Fact] = []
    for variant in (each for each in error.variants if each.name in names):
        raised = some(by_variant.get(variant.name, []), 12)
        told = f"raised by {raised}" if raised else "no entry point was seen to raise it"
        fact, symbol = at_node(f"{variant.name} = {variant.code}: {told}", error), declared.get(variant.name)
        facts.append(replace(fact, line=symbol.line) if symbol else fact)
        facts += [Fact(f"Its comment: {shortened(symbol.summary, 200)}")] if symbol and symbol.summary else []
    traced = traced_sections(asked.snapshot, error, asked.tracer, names) if with_conditions else []
    unraised = (declared[name] for name in names if name in declared and name not in by_variant)
    uses = [use for each in unraised for use in asked.code.references(each)]
    named = [Fact(f"{asked.code.title(use.user)}: {use.target.name}", use.user.id, use.path, use.line) for use in uses]
    return passage(error, [Section("Variants", facts), *traced, Section("Named in", named)])


def _declared(asked: Inquiry, error: ErrorNode) -> list[Symbol]:
    enum = asked.code.of_node(error)
    return [each for each in asked.code.members(enum) if each.kind == "variant"] if enum else []


def of_symptom(asked: Inquiry) -> Answer | None:
    """For what went wrong in plain words: the nearest variant, or else all that the contracts raise."""
    if not asked.words or any(each.title in asked.spelt for each in asked.exactly(FunctionNode).items):
        return None
    if nearest := _nearest_variants(asked, MOST_IN_FULL):
        return nearest
    if asked.exactly(FunctionNode) or not (errors := touched(asked.snapshot, asked.contracts, ErrorNode)):
        return None
    facts = [
        at_node(f"{each.title}: {some((f'{v.name} = {v.code}' for v in each.variants), 60)}", each) for each in errors
    ]
    reading = f"which error means “{' '.join(asked.words)}”. None is named or described so, and these are all"
    return Answer(reading, [passage("Errors", [Section("Raised", facts)])])


def of_guard(asked: Inquiry) -> Answer | None:
    """Whether something is refused: the nearest errors, and then the nearest code."""
    errors, code = _nearest_variants(asked, 2), of_place(asked, is_check=True)
    if errors and code:
        return Answer(f"{errors.reading}, and the checks nearest to it", errors.passages + code.passages[:2])
    return errors or code


def _nearest_variants(asked: Inquiry, most: int) -> Answer | None:
    def entry(error: ErrorNode, variant: Symbol) -> Entry[tuple[ErrorNode, Symbol]]:
        uses = asked.code.references(variant)
        said = (each.text for use in uses for each in use.user.remarks if -4 <= each.line - use.line <= 0)
        texts = (0.7, variant.doc), (0.6, " ".join(said)), (0.4, " ".join(use.user.name for use in uses))
        return Entry((error, variant), variant.name, texts)

    entries = (entry(error, each) for error in asked.snapshot.of_kind(ErrorNode) for each in _declared(asked, error))
    found = asked.guess(entries, lambda pair: asked.has_in_scope(pair[1]))
    by_error = grouped((error.id, (error, variant.name)) for error, variant in found.items[:most])
    passages = [_variants(asked, same[0][0], [name for _, name in same], True) for same in by_error.values()]
    shown = replace(found, items=found.items[:most])
    return Answer(shown.reading("what raises {}", lambda pair: pair[1].name), passages) if passages else None


def of_function(asked: Inquiry) -> Answer | None:
    found = asked.functions()
    shown = found.items[: 1 if found.guess else MOST_IN_FULL]
    traces = asked.tracer([each.id for each in shown])
    passages = [passage(each, _failures(each, traces[each.id], found)) for each in shown if each.id in traces]
    others = [at_node(label(each), each) for each in found.items[len(shown) :]]
    passages += [passage("Not told here", [Section("Ask by its full name", others)])] if others and passages else []
    return Answer(replace(found, items=shown).reading("why {} can fail", label), passages) if passages else None


def _failures(function: FunctionNode, trace: Trace, found: Subjects[FunctionNode]) -> list[Section]:
    own = dict(own_steps(trace.steps, ()))
    failing = [step for step in all_steps(trace.steps) if step.raises]
    told = [step for step in failing if not step.is_plumbing or _failure(step) != "panic"]
    checks = _by_failure([step for step in told if step in own], {step for step in own if own[step]})
    checks = checks or ([] if found.guess or failing else [Fact("No check of its own was seen.")])
    others = [f"its signatures: {who_may_call(function)}"] if function.authority else []
    if any(step.kind in ("calls", "moves") and step.is_other_contract for step in own):
        others.append("a contract or token that it calls")
    others.append("an overflow, or a value that is missing")
    if function.not_seen_through:
        others.append(f"what is not seen through: {some(function.not_seen_through, 4)}")
    return [
        Section("It fails with, in running order", checks),
        Section("In the contracts that it calls", _by_failure([step for step in told if step not in own], set(told))),
        Section("It may also fail on", [Fact("; ".join(others)), *map(Fact, trace_caveats(function))]),
    ]


def _by_failure(steps: list[TraceStep], conditional: set[TraceStep]) -> list[Fact]:
    """One fact for each error, at the first place that raises it. Bare panics come last."""
    facts: list[Fact] = []
    by_name = grouped((_failure(step), step) for step in steps)
    for name in sorted(by_name, key=lambda name: name == "panic"):
        first, places = by_name[name][0], {step.sites[-1:] for step in by_name[name]}
        when = shortened(first.raises.when if first.raises else "", _LONGEST_CONDITION) or "it gets there"
        paths = ", on some paths" if first in conditional else ""
        more = f" (and at {plural(len(places) - 1, 'other place')})" if len(places) > 1 else ""
        facts.append(
            Fact(f"{name}: when {when}{paths}{more}", None, *(first.sites[-1] if first.sites else (None, None)))
        )
    return facts


def _failure(step: TraceStep) -> str:
    if step.raises and step.raises.variant:
        return f"{step.raises.variant} = {step.raises.code}"
    return shortened(step.text.rpartition(", else ")[2], 80)
