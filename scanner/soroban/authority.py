"""Whose authority an entry point needs, and which of its effects that authority covers."""

from functools import cached_property
from typing import NamedTuple

from ..effects import facts
from ..effects.effects import Access, Compare, Invoke, Sign, Unseen, Verify
from ..effects.trace import Seen, Site
from ..effects.values import Constant, Reply, Tagged, Value, is_a, is_given, leaves
from .contract import Contract, Entry
from .keys import Key


class Authority(NamedTuple):
    kind: str  # docs/graph.md lists the kinds
    who: str
    key: Key | None
    always: bool
    site: Site


class Gates:
    """What keeps strangers out of one contract. Whether an entry is a role depends on who else can write it."""

    def __init__(self, contract: Contract) -> None:
        self.contract, self.universe = contract, contract.universe
        self._gated: dict[tuple[Entry, int], bool] = {}
        self._once: dict[Entry, list[tuple[Seen[Access], int]]] = {}

    def is_gated(self, entry: Entry, guards: int) -> bool:
        if guards & (facts.GATED | facts.PROVED):
            return True
        if (entry, guards) not in self._gated:
            signed = [who for who in entry.signers if entry.holds(guards, who, facts.IS_SIGNER)]
            self._gated[entry, guards] = any(self.roles(entry, who, guards) is not None for who in signed)
        return self._gated[entry, guards]

    def roles(self, entry: Entry, subject: Value, guards: int) -> list[Value] | None:
        """The stored state that vouches for `subject` under these guards; None if nothing does."""
        compared = [seen.effect.stored for seen in entry.all(Compare) if seen.effect.subject is subject]
        if entry.holds(guards, subject, facts.IS_MATCHED):
            return compared
        looked_up = entry.looked_up(subject)
        required = [each for each in looked_up if guards & (each.taint << facts.PRESENT | each.taint << facts.HELD)]
        tested = required or [
            each
            for each in looked_up
            if guards & facts.tested(each.taint) and not guards & each.taint << facts.ABSENT and not is_a(each, "bool")
        ]
        granted: list[Value] = [each for each in tested if self.is_granted(self.contract.key(each))]
        granted += self._granted_rows(entry, subject, guards)
        answered = (guards >> facts.HELD | guards >> facts.FAILED) & self.universe.replies
        replies = (each for each in self.contract.sources(answered) if isinstance(each, Reply))
        granted += [each for each in replies if subject in each.arguments and self._vouches(each)]
        if granted:
            return granted
        if entry.holds(guards, subject, facts.IS_LISTED) and not required:  # one check out of several
            options = compared + [each for each in looked_up if self.is_granted(self.contract.key(each))]
            return options or None
        return None

    def _granted_rows(self, entry: Entry, subject: Value, guards: int) -> list[Value]:
        """The stored maps that must have a row for `subject`, or a row that passes a test."""
        is_listed = entry.holds(guards, subject, facts.IS_LISTED)
        tables = dict.fromkeys(seen.effect.table for seen in entry.rows_of(subject) if not seen.effect.writes)
        required = [each for each in tables if is_listed or guards & each.taint << facts.HELD]
        return [each for each in required if all(map(self.is_granted, self.contract.stored_in(each)))]

    def _vouches(self, reply: Reply) -> bool:
        return self.universe.is_trusted(reply) and reply.method != "balance" and not is_a(reply, "i128", "u128")

    def is_granted(self, key: Key) -> bool:
        """Nobody can give themselves an entry under this key."""
        return key not in self._self_service

    @cached_property
    def _self_service(self) -> set[Key]:
        def is_open(entry: Entry, seen: Seen[Access]) -> bool:
            if entry.is_hook or seen.effect.verb == "remove" or seen.guards & (facts.GATED | facts.PROVED):
                return False
            value = seen.effect.value
            if value and (value.lowered | value.raised) & seen.effect.entry.taint:
                return True
            vouched = any(entry.holds(seen.guards, who, facts.IS_LISTED) for who in entry.signers)
            stored = seen.effect.entry
            rows = (row.effect for who in entry.signers for row in entry.rows_of(who))
            mine = any(who in leaves(stored.key) for who in entry.signers)
            mine = mine or any(row.writes and row.table.taint & stored.taint for row in rows)
            return mine and not vouched and not self.first_time_guard(entry)

        return {key for key, writes in self.contract.writers.items() if any(is_open(*write) for write in writes)}

    def first_time_guard(self, entry: Entry, guards: int | None = None) -> Seen[Access] | None:
        """The write that keeps this entry point, or the path with these guards, from running twice."""
        if entry not in self._once:
            self._once[entry] = [(seen, mask) for seen in entry.writes if (mask := self._closes_the_door(entry, seen))]
        holding = entry.facts if guards is None else guards
        return next((seen for seen, mask in self._once[entry] if holding & mask), None)

    def acts_once(self, entry: Entry) -> Seen[Access] | None:
        """Also where a second call does not fail, but changes nothing."""
        guards = [self.first_time_guard(entry, seen.guards) for seen in entry.changes]
        return self.first_time_guard(entry) or (guards[0] if guards and all(guards) else None)

    def _closes_the_door(self, entry: Entry, seen: Seen[Access]) -> int:
        """The facts that this write needs and then ends for good: its key is unset, or its flag is down."""
        stored, value = seen.effect.entry, seen.effect.value
        if value is None or stored.key.taint or stored.tier == "temporary" or entry.facts == facts.EVERYTHING:
            return 0
        key = entry.key(seen)
        others = [write.effect.value for writer, write in self.contract.writers[key] if not writer.is_hook]
        if unset := seen.guards & stored.taint << facts.ABSENT:
            return unset if None not in others or self._is_main_role(key) else 0
        is_flag = isinstance(value, Constant | Tagged) and not value.taint
        return seen.guards & facts.tested(stored.taint) if is_flag and all(each is value for each in others) else 0

    def _is_main_role(self, key: Key) -> bool:
        """A role that can be renounced is still set up once. A pending one is cleared whenever it is used."""
        clearing = {entry for entry, seen in self.contract.writers[key] if seen.effect.verb == "remove"}
        signing = (
            entry
            for entry in self.contract.entries
            if any(key in self.contract.stored_in(who) for who in entry.signers)
        )
        return any(entry not in clearing for entry in signing)

    @cached_property
    def role_values(self) -> list[Value]:
        """The stored addresses that sign somewhere, and the state that vouches for a signer."""
        found: list[Value] = []
        for entry in self.contract.entries:
            for seen in entry.of(Sign):
                who = seen.effect.signer
                found += [who] if self.universe.is_trusted(who) else self.roles(entry, who, seen.guards) or []
        return list(dict.fromkeys(found))

    @cached_property
    def role_keys(self) -> set[Key]:
        return {key for value in self.role_values for key in self.contract.stored_in(value)}

    @cached_property
    def _role_names(self) -> set[str]:
        return {self.contract.describe(value).removesuffix("[]") for value in self.role_values}

    def is_role(self, value: Value) -> bool:
        """By description, since `Stream(id).sender` is one role whatever each function calls its `id`."""
        return self.contract.describe(value).removesuffix("[]") in self._role_names

    def is_closed(self, entry: Entry, guards: int) -> bool:
        """A stranger cannot take this path on a contract that is set up."""
        return entry.is_hook or self.is_gated(entry, guards) or self.first_time_guard(entry, guards) is not None

    def authority(self, entry: Entry) -> list[Authority]:
        found = [each for seen in entry.of(Sign) for each in self._of_signer(entry, seen)]
        describe = self.contract.describe
        for seen, movement in entry.movements:
            signer = movement.signer
            if signer and signer is not self.universe.this and signer not in entry.signers:
                found.append(Authority("callee", describe(signer), None, seen.always, seen.site))
        for seen in entry.of(Verify):
            found.append(
                Authority(
                    "proof", describe(seen.effect.key), self.contract.origin(seen.effect.key)[1], seen.always, seen.site
                )
            )
        if not found:
            found += [Authority("unknown", seen.effect.name, None, False, seen.site) for seen in entry.of(Unseen)[:1]]
        unique: dict[object, Authority] = {}
        for each in sorted(found, key=lambda each: not each.always):
            unique.setdefault((each.kind, each.who, each.key), each)
        return list(unique.values())

    def _of_signer(self, entry: Entry, seen: Seen[Sign]) -> list[Authority]:
        signer, contract = seen.effect.signer, self.contract
        who, always = contract.describe(signer), entry.holds(entry.facts, signer, facts.IS_SIGNER)
        if signer is self.universe.this:
            return [Authority("self", who, None, always, seen.site)]
        if self.universe.is_trusted(signer):
            return [Authority("stored", who, contract.origin(signer)[1], always, seen.site)]
        if not is_given(signer):
            return [Authority("unknown", who, None, always, seen.site)]
        roles = self.roles(entry, signer, seen.guards)
        if roles is not None:
            keys = sorted({key for role in roles for key in contract.stored_in(role)})
            return [Authority("role", who, key, always, seen.site) for key in keys or [None]]
        unchecked = "unknown" if entry.of(Unseen) else "signer"  # absent code may hold it against a role
        return [Authority("own" if acts_for_itself(entry, signer) else unchecked, who, None, always, seen.site)]


def acts_for_itself(entry: Entry, signer: Value) -> bool:
    """The signer's own entry, funds or name are what the call is about."""
    keyed = any(signer in leaves(seen.effect.entry.key) for seen in entry.writes)
    passed = any(signer in leaves(each) for seen in entry.of(Invoke) for each in seen.effect.arguments)
    recorded = any(seen.effect.value and seen.effect.value.taint & signer.taint for seen in entry.writes)
    return keyed or passed or recorded
