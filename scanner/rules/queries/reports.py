"""Makes a finding of what a stranger can do: the calls that do it, its steps, and the sibling that has a gate."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from ....base.data import grouped
from ...flow.effects import Effect, Line
from ...flow.facts import SIGNS
from ...flow.sources import is_trusted, sources, stored_in
from ...flow.steps import Invoke, Sign, Step, Write
from ...model import Finding, Rule, finding_id
from ...model.findings import BrokenCheck
from ...soroban.authority import Gates
from ...soroban.contract import Contract, Entry, per_contract
from ...soroban.keys import Key
from .faults import Sibling, story
from .harms import Cause, Harm, deeds, harm_names, names
from .parties import actors, is_ours, owners
from .stranger import Stranger


def report(stranger: Stranger, cause: Cause, harms: Sequence[Harm], about: str = "") -> Finding:
    entry, first = stranger.entry, harms[0].effect
    signers = names(entry, actors(entry, first))
    how = cause.how or (f"with an address of your own as {signers}" if signers else "with no signature")
    writes = [write for harm in harms for write in stranger.writes if write is harm.effect]
    sequel = next((each for write in writes for each in _sequels(stranger, write)), None)
    steps = [step for harm in harms for step in (*harm.leads, (harm.effect, f"anyone can {harm.told}"))]
    told = story(
        entry,
        [(entry, how), *([sequel] if sequel else ())],
        [*([cause.flaw] if cause.flaw else ()), *steps],
        next(_siblings(stranger, first), None),
    )
    finding = cause.rule.finding(entry.node, f"{cause.opening} {deeds(harms)}.", told, about)
    return replace(finding, harms=harm_names(entry, harms))


def _sequels(stranger: Stranger, write: Effect[Write]) -> Iterator[tuple[Entry, str]]:
    """The calls in which a write takes effect, the most telling first."""
    key = stranger.entry.key(write)
    if write.step.value and (gated := stranger.user_of_role(write)):
        yield gated, f"as the one whom `{key.short}` now names"
    spending = (entry for entry, each in stranger.siblings(write) if each.lowers and not entry.is_hook)
    if write.raises and (spender := next(spending, None)):
        yield spender, f"to spend what `{key.short}` now holds"
    if not write.lowers and (dependant := stranger.dependant(write)):
        yield dependant, f"or wait for someone to: it goes by `{key.short}`"


@per_contract
def _signed_writes(contract: Contract, key: Key) -> list[tuple[Entry, Effect[Write]]]:
    return [(entry, write) for entry, write in contract.writers[key] if entry.signers]


def _siblings(stranger: Stranger, effect: Effect[Step]) -> Iterator[Sibling]:
    """Those that make the same kind of change behind a gate. Failing that, any that shows the contract's gate."""
    contract, step = stranger.contract, effect.step
    signed = _having(contract, Sign)
    is_personal = isinstance(step, Write) and bool(owners(stranger.entry, step.slot))
    if isinstance(step, Write):
        writers = _signed_writes(contract, contract.key(step.slot))
        alike = ((entry, write) for entry, write in writers if write.step.value or not step.value)
    elif isinstance(step, Invoke):
        alike = ((entry, call) for entry in signed for call, movement in entry.movements if is_ours(movement))
    else:
        alike = ((entry, each) for entry in signed for each in entry.of(type(step)))
    firsts = ((each, each.changes[0], False) for each in (() if is_personal else signed) if each.changes)
    for entry, change, is_alike in chain(((one, effect, True) for one, effect in alike), firsts):
        if entry is stranger.entry or entry.is_hook or not entry.signers:
            continue
        named = owners(entry, change.step.slot) if is_personal and isinstance(change.step, Write) else []
        for sign in (each for each in entry.of(Sign) if change.guards.holds(each.step.signer, SIGNS)):
            who = sign.step.signer
            if not is_alike and any(sources(each.key) for each in stored_in(who)):
                continue  # the party to some record, who guards nothing else
            if is_trusted(who) or who in named:
                yield Sibling(entry, f"has {names(entry, [who])} sign", sign)
            elif roles := stranger.gates.roles(entry, who, change.guards):
                yield Sibling(
                    entry, f"has {names(entry, [who])} sign, and checks it against {names(entry, roles)}", sign
                )


@per_contract
def _having(contract: Contract, kind: type[Step]) -> list[Entry]:
    return [each for each in contract.entries if each.of(kind)]


def broken_checks(gates: Gates, causes: Sequence[tuple[Entry, Cause]]) -> Iterator[BrokenCheck | None]:
    """For each cause, the innermost helper with its flaw, if no entry point with a gate runs that helper."""
    contract = gates.contract
    sound: dict[Rule, set[object]] = {}
    for rule, faulty in grouped((cause.rule, entry) for entry, cause in causes).items():
        others = {each for each in contract.entries if gates.is_gated(each, each.on_success)}.difference(faulty)
        sound[rule] = {function for each in others for function in each.found.calls}
    for entry, cause in causes:
        lines = cause.flaw[0].lines[1:] if cause.flaw else ()
        helpers = (each.item for each in reversed(lines) if isinstance(each, Line))
        helper = next((one for one in helpers if one not in sound[cause.rule]), None)
        if helper is None or helper is entry.export.function:
            yield None
        else:
            own_id = finding_id(cause.rule.id, contract.node.id, helper.qualified)
            yield BrokenCheck(own_id, helper.name, helper.origin.path, helper.origin.line)
