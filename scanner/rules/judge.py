"""Runs the rules that read steps. Each harm that they see is told once, and none hides another."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..flow.effects import Effect
from ..flow.steps import Invoke, Step, Unseen
from ..flow.terms import THIS
from ..model import Finding, Problem, Rule, finding_id
from ..model.findings import BrokenCheck
from ..soroban.authority import Gates
from ..soroban.contract import Contract
from ..soroban.results import Claim
from .catalog import replaced_by, run
from .queries.faults import Fault, findings
from .queries.harms import Cause, Harm, Opening, Unvouched, change, subject
from .queries.reports import broken_checks, report
from .queries.stranger import Stranger

FOLDERS = "auth", "value", "state", "growth", "ttl"  # those whose rules read steps

Explained = list[tuple[Cause, list[Harm]]]


def judge(contract: Contract, gates: Gates) -> Iterator[Claim]:
    faults: list[Fault] = []
    gaps: list[tuple[Stranger, Cause, list[Harm]]] = []
    for entry in (each for each in contract.entries if not each.is_hook):
        said = _told_once(run(stranger := Stranger(entry, gates), *FOLDERS))
        faults += _faults(said)
        harms = [] if stranger.ends_the_first_phase else _worst(said)
        explained = [] if stranger.ends_the_first_phase else _explained(stranger, harms)
        gaps += [(stranger, *each) for each in explained]
        yield from _unexplained(stranger, said, harms, {harm.effect for _, group in explained for harm in group})
        yield from _claims(said)
        if stranger.trusts_unseen and not (wary := Stranger(entry, gates, trusts_unseen=False)).ends_the_first_phase:
            yield from _claims(run(Unvouched(wary, _worst(run(wary, *FOLDERS))), *FOLDERS))
    checks = broken_checks(gates, [(stranger.entry, cause) for stranger, cause, _ in gaps])
    for (stranger, cause, harms), check in zip(gaps, checks, strict=True):
        yield _claim(replace(report(stranger, cause, harms), check=check), harms)
    yield from _claims(said := [*run(contract, *FOLDERS), *run(gates, *FOLDERS)])
    yield from _claims(findings([*faults, *_faults(said)]))


def _told_once(said: Iterable[object]) -> list[object]:
    """Without the faults that only follow from a missing gate, and without what a fault's rule replaces."""
    said = list(said)
    ungated = {each.effect.position for each in said if isinstance(each, Harm) and each.rule and not each.callee}
    said = [each for each in said if not (isinstance(each, Fault) and each.if_open and ungated & each.positions)]
    told = {(rule, at) for each in _faults(said) for rule in replaced_by(each.rule) for at in each.positions}

    def is_told(each: object) -> bool:
        if isinstance(each, Harm):
            return each.rule is not None and (each.rule.id, each.effect.position) in told
        return isinstance(each, Fault) and any((each.rule.id, at) in told for at in each.positions)

    return [each for each in said if not is_told(each)]


def _faults(said: Iterable[object]) -> list[Fault]:
    return [each for each in said if isinstance(each, Fault)]


def _claims(said: Iterable[object]) -> Iterator[Claim]:
    return (each if isinstance(each, Claim) else Claim(each) for each in said if isinstance(each, Claim | Finding))


def _worst(said: Iterable[object]) -> list[Harm]:
    """Of two rules that see one effect, the first tells it."""
    first: dict[Effect[Step], Rule | None] = {}
    harms = (each for each in said if isinstance(each, Harm) and not each.callee)
    return [harm for harm in harms if first.setdefault(harm.effect, harm.rule) is harm.rule]


def _explained(stranger: Stranger, harms: list[Harm]) -> Explained:
    """Each broken gate, with all that it lets through."""
    entry = stranger.entry
    subjects = {subject(entry, harm.effect) for harm in harms}
    changes = [change(entry, each) for each in stranger.changes if subject(entry, each) not in subjects]
    explained: dict[Rule, tuple[Cause, list[Harm]]] = {}
    for harm in harms + changes:
        causes: list[Cause] = list(run(Opening(stranger, harm, harms), *FOLDERS))
        if cause := min(causes, key=lambda each: each.rule not in explained, default=None):
            explained.setdefault(cause.rule, (cause, []))[1].append(cause.retold or harm)
    return list(explained.values())


def _unexplained(stranger: Stranger, said: list[object], harms: list[Harm], told: set[Effect[Step]]) -> Iterator[Claim]:
    """Where no gate was meant to be, each subject has a warning of its own, so that it can be accepted alone."""
    entry, worst = stranger.entry, dict[str, Rule]()
    groups: dict[tuple[Rule, str], list[Harm]] = {}
    for harm in harms:
        if harm.rule and harm.effect not in told:
            about = "" if harm.is_total else subject(entry, harm.follows or harm.effect)
            groups.setdefault((worst.setdefault(about or harm.rule.id, harm.rule), about), []).append(harm)
    yield from (_warning(stranger, rule, group, about) for (rule, about), group in groups.items())
    subjects = {subject(entry, effect) for effect in told}
    for harm in (each for each in said if isinstance(each, Harm) and each.callee):
        if harm.rule and (about := subject(entry, harm.effect)) not in subjects:
            yield _warning(stranger, harm.rule, [harm], about)


def _warning(stranger: Stranger, rule: Rule, harms: list[Harm], about: str) -> Claim:
    entry, opening = stranger.entry, f"Through `{stranger.entry.name}`, anyone can"
    check = BrokenCheck(finding_id(rule.id, entry.node.id, "no gate"), entry.name, *entry.site, opening)
    return _claim(replace(report(stranger, Cause(rule, opening), harms, about), check=check), harms)


def _claim(finding: Finding, harms: list[Harm]) -> Claim:
    """Where all that it tells is done by another contract, it stands only if that one obeys this one."""
    callee, call = harms[0].callee or harms[0].obeyer, harms[0].effect.step
    if not callee or harms[1:] or not isinstance(call, Invoke):
        return Claim(finding)
    ours = tuple(at for at, each in enumerate(call.arguments) if each is THIS)
    return Claim(finding, callee, ours, hands_over=harms[0].hands_over)


def cut_short(contract: Contract, gates: Gates) -> Iterator[Problem]:
    """Where we gave up on code that anyone can run, no rule can tell what it does."""
    for entry in contract.entries:
        cuts = (each for each in entry.of(Unseen) if each.step.is_past_a_limit)
        if cut := next((each for each in cuts if not gates.is_closed(entry, each.guards)), None):
            path, line = entry.site
            message = (
                f"{path}:{line}: `{entry.name}` has no gate that we could see, and makes {cut.step.name}. "
                "Simplify it, or ask for the signature before that call."
            )
            yield Problem("limit", path, message, line)
