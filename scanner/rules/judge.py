"""Runs the rules that read steps. Each harm that they see is told once, and none hides another."""

from collections.abc import Iterable, Iterator

from ..flow.effects import Effect
from ..flow.steps import Invoke, Step, Unseen
from ..flow.terms import THIS
from ..model import Finding, Problem, Rule
from ..soroban.authority import Gates
from ..soroban.contract import Contract, Entry
from ..soroban.results import Claim
from .catalog import replaced_by, run
from .queries.faults import Fault, findings
from .queries.harms import Cause, Harm, Opening, Unvouched, change, report, subject
from .queries.stranger import Stranger

FOLDERS = "auth", "value", "state", "growth", "ttl"  # those whose rules read steps

Explained = list[tuple[Cause, list[Harm]]]


def judge(contract: Contract, gates: Gates) -> Iterator[Claim]:
    faults: list[Fault] = []
    for entry in (each for each in contract.entries if not each.is_hook):
        said = list(run(stranger := Stranger(entry, gates), *FOLDERS))
        faults += _faults(said)
        yield from _judge_entry(stranger, said)
        if entry.of(Unseen) and not (wary := Stranger(entry, gates, trusts_unseen=False)).ends_the_first_phase:
            yield from _claims(run(Unvouched(wary, _worst(run(wary, *FOLDERS))), *FOLDERS))
    yield from _claims(said := list(run(contract, *FOLDERS)))
    yield from _claims(findings([*faults, *_faults(said)]))


def _faults(said: Iterable[object]) -> list[Fault]:
    """Without those at whose steps a rule speaks that replaces theirs."""
    faults = [each for each in said if isinstance(each, Fault)]
    told = {(rule, effect) for each in faults for rule in replaced_by(each.rule) for effect, _ in each.steps}
    return [each for each in faults if not any((each.rule.id, effect) in told for effect, _ in each.steps)]


def _judge_entry(stranger: Stranger, said: list[object]) -> Iterator[Claim]:
    entry = stranger.entry
    harms = [] if stranger.ends_the_first_phase else _worst(said)
    explained = [] if stranger.ends_the_first_phase else _explained(stranger, harms)
    yield from (Claim(report(entry, *each)) for each in explained)
    told = {harm.effect for _, group in explained for harm in group}
    yield from map(Claim, _unexplained(entry, [harm for harm in harms if harm.effect not in told]))
    subjects = {subject(entry, effect) for effect in told}
    for harm in (each for each in said if isinstance(each, Harm) and each.callee):
        if (
            harm.rule
            and isinstance(call := harm.effect.step, Invoke)
            and (about := subject(entry, harm.effect)) not in subjects
        ):
            ours = tuple(at for at, each in enumerate(call.arguments) if each is THIS)
            yield Claim(_warning(entry, harm.rule, [harm], about), harm.callee, ours)
    yield from _claims(said)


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


def _unexplained(entry: Entry, harms: list[Harm]) -> Iterator[Finding]:
    """Where no gate was meant to be, each subject has a warning of its own."""
    worst: dict[str, Rule] = {}
    groups: dict[tuple[Rule, str], list[Harm]] = {}
    for harm in harms:
        if harm.rule:
            about = "" if harm.is_total else subject(entry, harm.follows or harm.effect)
            groups.setdefault((worst.setdefault(about or harm.rule.id, harm.rule), about), []).append(harm)
    return (_warning(entry, rule, group, about) for (rule, about), group in groups.items())


def _warning(entry: Entry, rule: Rule, harms: list[Harm], about: str) -> Finding:
    return report(entry, Cause(rule, f"Through `{entry.name}`, anyone can"), harms, about)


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
