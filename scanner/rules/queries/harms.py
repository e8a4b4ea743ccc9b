"""What a stranger can do, how the gate against it fails, and how both are put into words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...flow.effects import Effect
from ...flow.steps import Deploy, Invoke, Step, Upgrade, Write
from ...flow.terms import Const, Term
from ...model import Rule
from ...soroban.contract import Contract, Entry
from .stranger import Stranger
from .writes import changed_fields


class Harm(NamedTuple):
    """Something that a stranger should not be able to do."""

    rule: Rule | None  # None for a change that is a fault only behind a broken gate
    effect: Effect[Step]
    deed: str  # completes "anyone can …"
    detail: str = ""
    follows: Effect[Step] | None = None  # the change that it is only a result of
    callee: str | None = None  # it is a harm only if this function of another contract obeys and moves funds
    is_total: bool = False  # it gives away everything, so one warning tells it whatever its subject
    words: str = ""  # an acceptance that lists no harms is matched on these; by default, on the deed
    obeyer: str | None = None  # as `callee`, for a harm that a broken gate may explain
    hands_over: bool = False  # the callee must instead give up its own role, or pass on any call
    leads: Sequence[tuple[Effect[Step], str]] = ()  # the steps on the way to it, each with what happens there

    @property
    def told(self) -> str:
        return self.deed + self.detail


class Opening(NamedTuple):
    """One change that a stranger can make. Rules that tell how a gate fails look at this."""

    stranger: Stranger
    harm: Harm
    harms: Sequence[Harm]  # all those of the entry point


class Unvouched(NamedTuple):
    """An entry point that runs unseen code, as a stranger meets it if that code is no gate."""

    stranger: Stranger
    harms: Sequence[Harm]


class Cause(NamedTuple):
    """How a gate that was meant to be there fails."""

    rule: Rule
    opening: str  # the message, up to the deeds
    flaw: tuple[Effect[Step], str] | None = None  # the step at which it fails, and what happens there
    how: str = ""  # completes "call `set_fee` …"; by default, that says who signs
    retold: Harm | None = None  # the harm in this rule's own words


def names(entry: Entry, addresses: Iterable[Term]) -> str:
    return " and ".join(dict.fromkeys(f"`{entry.contract.describe(each)}`" for each in addresses))


def change(entry: Entry, effect: Effect[Step], rule: Rule | None = None, detail: str = "") -> Harm:
    """A change in plain words."""
    step = effect.step
    if isinstance(step, Write):
        deed = f"{'remove' if step.value is None else 'write'} `{entry.contract.key(step.slot).short}`"
    elif isinstance(step, Invoke):
        deed = f"call `{step.method or 'a function'}` on `{entry.contract.describe(step.address)}` as this contract"
    else:
        deed = "deploy or replace code"
    return Harm(rule, effect, deed, detail)


def subject(entry: Entry, effect: Effect[Step]) -> str:
    """What a change acts on. It goes into ids, so it names no parameter, helper or line."""
    step, contract = effect.step, entry.contract
    if isinstance(step, Write):
        return contract.key(step.slot).short
    if isinstance(step, Invoke):
        return f"{_source(contract, step.address)}.{step.method or '*'}"
    assert isinstance(step, Upgrade | Deploy)
    return f"{'upgrade' if isinstance(step, Upgrade) else 'deploy'}:{_source(contract, step.code)}"


def _source(contract: Contract, term: Term) -> str:
    keys = "|".join(key.short for key in contract.keys_in(term))
    return keys or (str(term.value) if isinstance(term, Const) else "*")


def harm_names(entry: Entry, harms: Sequence[Harm]) -> dict[str, str]:
    """For `Finding.harms`."""
    found: dict[str, str] = {}
    for harm in harms:
        name = f"{harm.rule.id if harm.rule else 'change'} {subject(entry, harm.effect)}"
        for part in [f"{name}.{field}" for field in changed_fields(harm.effect)] or [name]:
            found.setdefault(part, harm.words or harm.deed)
    return found


def deeds(harms: Sequence[Harm]) -> str:
    fields: dict[str, list[str]] = {}
    for harm in harms:
        fields.setdefault(harm.told, []).extend(f"`{field}`" for field in changed_fields(harm.effect))
    *most, last = (f"{told} ({', '.join(sorted(set(each)))})" if each else told for told, each in fields.items())
    return f"{', '.join(most)} and {last}" if most else last
