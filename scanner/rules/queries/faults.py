"""A fault in an entry point's logic, and how the faults that have one cause become one finding."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...flow.effects import Effect, Line
from ...flow.steps import Step
from ...model import Evidence, Finding, Rule, Severity, finding_id
from ...rust.items import Item
from ...soroban.contract import Entry


class Sibling(NamedTuple):
    """An entry point that does it right."""

    entry: Entry
    does: str  # completes "`withdraw` …"
    effect: Effect[Step] | None = None


class Fault(NamedTuple):
    rule: Rule
    entry: Entry
    message: str  # completes "`transfer` …", with no full stop
    about: str  # what is harmed, such as a key. It goes into the id, so it names no parameter or line.
    steps: Sequence[tuple[Effect[Step], str]]  # each with what happens there
    calls: Sequence[tuple[Entry, str]] = ()  # those that do the harm; each text completes "call `transfer` …"
    sibling: Sibling | None = None
    in_entry: bool = False  # the entry point leaves something out, so no helper that holds the steps is to blame
    severity: Severity | None = None  # where it is not the rule's
    if_open: bool = False  # it is not told where a rule about gates says that strangers must not get here at all
    of_key: bool = False  # the cause is how the key is kept, whichever function writes it

    @property
    def positions(self) -> set[int]:
        return {effect.position for effect, _ in self.steps}


def findings(faults: Iterable[Fault]) -> Iterator[Finding]:
    """One for each cause: a rule, what it harms and the function at fault."""
    causes: dict[tuple[Rule, str, Item | None], dict[Entry, Fault]] = {}
    for fault in sorted(faults, key=lambda each: (each.severity or each.rule.severity) != "warn"):
        causes.setdefault((fault.rule, fault.about, _culprit(fault)), {}).setdefault(fault.entry, fault)
    for (_, _, culprit), by_entry in causes.items():
        yield _finding(culprit, list(by_entry.values()))


def _culprit(fault: Fault) -> Item | None:
    """The innermost function within which all the steps happen."""
    if fault.of_key:
        return None
    culprit: Item = fault.entry.export.function
    chains = [] if fault.in_entry else [effect.lines for effect, _ in fault.steps]
    for lines in zip(*chains, strict=False):
        items = {each.item if isinstance(each, Line) else None for each in lines}
        if len(items) == 1:  # one line may call two helpers
            culprit = items.pop() or culprit
        if len(set(lines)) > 1:
            break
    return culprit


def _finding(culprit: Item | None, faults: list[Fault]) -> Finding:
    fault = next((each for each in faults if each.entry.export.function is culprit), faults[0])
    rule, entry = fault.rule, fault.entry
    sentences = [f"`{entry.name}` {fault.message}."]
    if others := ", ".join(f"`{each.entry.name}`" for each in faults if each is not fault):
        cause = f"The cause is in `{culprit.name}`, also reached from" if culprit else "The same goes for"
        sentences.append(f"{cause} {others}.")
    if fault.sibling:
        sentences.append(f"`{fault.sibling.entry.name}` {fault.sibling.does}.")
    told = story(entry, fault.calls, fault.steps, fault.sibling)
    found = rule.finding(entry.node, " ".join(sentences), told, fault.about)
    found.severity = fault.severity or rule.severity
    if culprit is entry.export.function:
        return found
    if culprit is None:
        return replace(found, id=finding_id(rule.id, entry.contract.node.id, fault.about))
    # The helper gives the id and the place, so that both stay when its callers come and go.
    own_id = finding_id(rule.id, entry.contract.node.id, f"{culprit.name} {fault.about}")
    return replace(found, id=own_id, path=culprit.origin.path, line=culprit.origin.line)


def story(
    entry: Entry,
    calls: Sequence[tuple[Entry, str]],
    steps: Sequence[tuple[Effect[Step], str]],
    sibling: Sibling | None = None,
) -> list[Evidence]:
    """The calls that do the harm, the steps of `entry` that let them, and the entry point that does it right."""
    told = [
        called.evidence(f"{'then call' if at else 'call'} `{called.name}` {how}".rstrip())
        for at, (called, how) in enumerate(calls)
    ]
    told += [each for effect, text in steps for each in entry.story(text, effect)]
    if sibling:
        told.append(sibling.entry.evidence(f"by contrast, `{sibling.entry.name}` {sibling.does}", sibling.effect))
    return list(dict.fromkeys(told))
