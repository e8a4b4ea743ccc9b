"""One entry point as a stranger meets it: what no gate covers, and how to tell of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from ...effects import facts
from ...effects.effects import Access, Deploy, Effect, Invoke, Movement, Upgrade, Verify
from ...effects.trace import Seen
from ...effects.values import Constant, Record, Value
from ...model import Evidence, Finding, Rule
from ...soroban.authority import Gates
from ...soroban.contract import Entry
from .parties import Parties, is_address


class Harm(NamedTuple):
    """Something that a stranger should not be able to do."""

    rule: Rule | None  # None for a change that is a fault only behind a broken gate
    seen: Seen[Effect]
    deed: str  # completes "anyone can …"; an acceptance that lists no harms is matched on it
    detail: str = ""
    follows: Seen[Effect] | None = None  # the change that it is only a result of

    @property
    def told(self) -> str:
        return self.deed + self.detail


class Cause(NamedTuple):
    """How a gate that was meant to be there fails."""

    rule: Rule
    opening: str  # the message, up to the deeds
    evidence: tuple[Evidence, ...] = ()


class Stranger(Parties):
    def __init__(self, entry: Entry, gates: Gates, *, trusts_unseen: bool = True) -> None:
        super().__init__(entry)
        self._unseen = facts.UNSEEN if trusts_unseen else 0
        self.gates, self.describe = gates, entry.contract.describe

    def can_reach(self, seen: Seen[Effect]) -> bool:
        """The gate may also be in code that we could not read, or in a contract that is shown the caller."""
        if seen.guards & (self._unseen | self._proofs) or self.gates.is_closed(self.entry, seen.guards):
            return False
        return not any(self.entry.holds(seen.guards, who, facts.IS_HANDED) for who in self._only_shown)

    @cached_property
    def _proofs(self) -> int:
        """The facts that work was shown, or that signatures come from a set of keys whose hash is on file."""
        hashed, reads = self.universe.hashed, self.entry.reads if self.entry.of(Verify) else []
        on_file = self.universe.blur(seen.effect.entry for seen in reads if seen.effect.entry.key.taint & hashed)
        return facts.tested(hashed) | on_file.taint << facts.PRESENT

    @cached_property
    def _only_shown(self) -> list[Value]:
        """Addresses whose one use is a call that takes nothing else of the caller's, and gives nothing back."""
        shown = [chosen[0] for call in self._orders if len(chosen := list(filter(self.chooses, call.arguments))) == 1]
        kept = self.entry.kept.copy()
        kept += [each for _, movement in self.entry.movements for each in (movement.sender, movement.recipient) if each]
        return [who for who in shown if is_address(who) and not any(self.carries(each, who) for each in kept)]

    @cached_property
    def writes(self) -> list[Seen[Access]]:
        return [seen for seen in self.entry.writes if self.can_reach(seen)]

    @cached_property
    def movements(self) -> list[tuple[Seen[Invoke], Movement]]:
        return [each for each in self.entry.movements if self.can_reach(each[0])]

    @cached_property
    def changes(self) -> list[Seen[Effect]]:
        """With the calls that other contracts may obey because this one makes them."""
        calls = (seen for seen in self.entry.of(Invoke) if not seen.effect.movement)
        commands = [seen for seen in calls if not self.is_question(seen.effect)]
        return [seen for seen in [*self.entry.changes, *commands] if self.can_reach(seen)]

    def other_writers(self, seen: Seen[Access]) -> Iterator[tuple[Entry, Seen[Access]]]:
        return (each for each in self.contract.writers[self.entry.key(seen)] if each[0] is not self.entry)

    def is_guarded_elsewhere(self, seen: Seen[Access]) -> bool:
        """Other entry points write this key, and no stranger can make them."""
        closed = [self.gates.is_closed(entry, write.guards) for entry, write in self.other_writers(seen)]
        return bool(closed) and all(closed)

    def names(self, addresses: list[Value]) -> str:
        return " and ".join(dict.fromkeys(f"`{self.describe(each)}`" for each in addresses))

    def change(self, seen: Seen[Effect], rule: Rule | None = None, detail: str = "") -> Harm:
        """A change in plain words."""
        effect = seen.effect
        if isinstance(effect, Access):
            deed = f"{'remove' if effect.verb == 'remove' else 'write'} `{self.contract.key(effect.entry).short}`"
        elif isinstance(effect, Invoke):
            deed = f"call `{effect.method or 'a function'}` on `{self.describe(effect.address)}` as this contract"
        else:
            deed = "deploy or replace code"
        return Harm(rule, seen, deed, detail)

    def subject(self, seen: Seen[Effect]) -> str:
        """What a change acts on. It goes into ids, so it names no parameter, helper or line."""
        effect = seen.effect
        if isinstance(effect, Access):
            return self.contract.key(effect.entry).short
        if isinstance(effect, Invoke):
            return f"{self._source(effect.address)}.{effect.method or '*'}"
        assert isinstance(effect, Upgrade | Deploy)
        return f"{'upgrade' if isinstance(effect, Upgrade) else 'deploy'}:{self._source(effect.code)}"

    def _source(self, value: Value) -> str:
        keys = "|".join(key.short for key in self.contract.stored_in(value))
        return keys or (str(value.value) if isinstance(value, Constant) else "*")

    def fields(self, seen: Seen[Effect]) -> list[str]:
        """Of a stored struct that is changed in part, the fields that change."""
        value = seen.effect.value if isinstance(seen.effect, Access) else None
        return sorted(value.fields) if isinstance(value, Record) and value.base else []

    def harm_names(self, harms: Sequence[Harm]) -> dict[str, str]:
        """For `Finding.harms`."""
        names: dict[str, str] = {}
        for harm in harms:
            name = f"{harm.rule.id if harm.rule else 'change'} {self.subject(harm.seen)}"
            for part in [f"{name}.{field}" for field in self.fields(harm.seen)] or [name]:
                names.setdefault(part, harm.deed)
        return names

    def deeds(self, harms: Sequence[Harm]) -> str:
        fields: dict[str, list[str]] = {}
        for harm in harms:
            fields.setdefault(harm.told, []).extend(f"`{field}`" for field in self.fields(harm.seen))
        *most, last = (f"{told} ({', '.join(sorted(set(each)))})" if each else told for told, each in fields.items())
        return f"{', '.join(most)} and {last}" if most else last

    def warn(self, rule: Rule, harms: Sequence[Harm], about: str) -> Finding:
        return self.report(Cause(rule, f"Through `{self.entry.name}`, anyone can"), harms, about)

    def report(self, cause: Cause, harms: Sequence[Harm], about: str = "") -> Finding:
        steps = (step for harm in harms for step in self.entry.story(f"anyone can {harm.told}", harm.seen))
        message, story = f"{cause.opening} {self.deeds(harms)}.", dict.fromkeys([*cause.evidence, *steps])
        return replace(cause.rule.finding(self.entry.node, message, story, about), harms=self.harm_names(harms))
