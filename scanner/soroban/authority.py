"""Whose authority an entry point needs, and which of its effects that authority covers."""

from collections.abc import Callable, Iterator
from functools import cached_property, wraps
from typing import Any, NamedTuple, TypeVar, cast

from ...base.data import grouped
from ..flow.effects import Effect
from ..flow.facts import (
    ABSENT,
    FAILED,
    GATED,
    HELD,
    LISTED,
    MATCHED,
    NO_FACTS,
    PRESENT,
    PROVED,
    SIGNS,
    Guards,
    compared_by,
)
from ..flow.sources import caller_controls, in_order, is_given, is_recovered, is_trusted, leaves, options, root, sources
from ..flow.steps import Compare, Invoke, Sign, Site, Unseen, Verify, Write
from ..flow.terms import THIS, Const, Field, Op, Payload, Reply, Slot, Tagged, Term
from .contract import Contract, Entry, per_entry
from .keys import Key
from .preconditions import needs_entry, orders_carried_out
from .set_up import SetUp, shuts_itself_out
from .wording import name_of

Method = TypeVar("Method", bound=Callable[..., object])


class Authority(NamedTuple):
    kind: str  # docs/graph.md lists the kinds
    who: str
    key: Key | None
    always: bool
    site: Site
    against: str | None = None
    one_of: int | None = None
    all_of: tuple[tuple[str, ...], ...] = ()


class Writers(NamedTuple):
    """Of one key."""

    gated: dict[Entry, None]  # those that write it behind a gate
    open: set[Entry]  # those that a stranger can make write it
    all: set[Entry]


def _remembered(method: Method) -> Method:
    """Many effects share their guards, and every rule asks about them."""

    @wraps(method)
    def recall(gates: "Gates", *about: object) -> object:
        if (key := (method, *about)) not in gates.answers:
            gates.answers[key] = method(gates, *about)
        return gates.answers[key]

    return cast(Method, recall)


class Gates:
    """What keeps strangers out of one contract. Whether an entry is a role depends on who else can write it."""

    def __init__(self, contract: Contract) -> None:
        self.contract = contract
        self.answers: dict[object, Any] = {}

    def is_gated(self, entry: Entry, guards: Guards) -> bool:
        return self._needs_a_role(entry, guards) or any(
            needs_entry(guards, slot) and self._is_a_roles_to_make(slot) for slot in orders_carried_out(entry)
        )

    def _is_a_roles_to_make(self, slot: Slot) -> bool:
        writes = self.contract.writers[self.contract.key(slot)]
        makers = [
            (entry, each) for entry, each in writes if each.step.value and not needs_entry(each.guards, each.step.slot)
        ]
        return bool(makers) and all(self._needs_a_role(entry, write.guards) for entry, write in makers)

    @_remembered
    def _needs_a_role(self, entry: Entry, guards: Guards) -> bool:
        if self._has_a_role(entry, guards):
            return True
        return any(all(self._has_a_role(entry, way) for way in ways) for ways in self._later_ways(guards))

    def _has_a_role(self, entry: Entry, guards: Guards) -> bool:
        if GATED in guards or PROVED in guards:
            return True
        signed = [who for who in entry.signers if guards.holds(who, SIGNS)]
        return any(self.roles(entry, who, guards) is not None for who in signed)

    @_remembered
    def _ways(self, guards: Guards, set_up: SetUp) -> list[list[Guards]]:
        """For each fork, the ways that can be taken after set-up."""
        return [left for ways in guards.ways if (left := [each for each in ways if not set_up.rules_out(each)])]

    def _later_ways(self, guards: Guards) -> list[list[Guards]]:
        return self._ways(guards, self._set_up) if guards.forks else []

    @_remembered
    def for_a_stranger(self, entry: Entry, guards: Guards) -> Guards:
        """With all that holds on the ways that need no role: of "the owner or the admin signs", that the owner does."""
        forks = self._later_ways(guards)
        open_ways = ([way.facts for way in ways if not self._has_a_role(entry, way)] for ways in forks)
        gained = NO_FACTS.union(*(each[0].intersection(*each[1:]) for each in open_ways if each))
        return guards if gained <= guards.facts else Guards(guards.settled | gained, guards.forks)

    def signer_groups(self, entry: Entry, set_up: SetUp | None = None) -> list[list[Term]]:
        """On every successful call, one address of each group signs. One that always signs is a group of its own."""
        always = [who for who in entry.signers if entry.on_success.holds(who, SIGNS)]
        groups = {frozenset([who]) for who in always}
        for ways in self._ways(entry.on_success, set_up or self._deployed):
            signed = [{who for who in entry.signers if way.holds(who, SIGNS)}.difference(always) for way in ways]
            if common := signed[0].intersection(*signed[1:]):
                groups |= {frozenset([who]) for who in common}
            elif all(signed):
                groups.add(frozenset[Term]().union(*signed))
        least = (each for each in groups if not any(other < each for other in groups))
        places = sorted([at for at, who in enumerate(entry.signers) if who in each] for each in least)
        return [[entry.signers[at] for at in each] for each in places]

    @cached_property
    def _deployed(self) -> SetUp:
        return SetUp(self.contract, (each for each in self.contract.entries if each.name == "__constructor"))

    @cached_property
    def _set_up(self) -> SetUp:
        """Also by a call that lets its first caller name a signer: until that has run, no gate keeps anyone out."""

        def hands_over(entry: Entry) -> bool:
            named = (each for each in entry.writes if each.step.value and caller_controls(each.step.value))
            is_open = GATED not in entry.on_success and self.first_time_guard(entry) is not None
            return is_open and any(entry.key(each) in self._main_roles for each in named)

        entries = (each for each in self.contract.entries if each.name == "__constructor" or hands_over(each))
        return SetUp(self.contract, entries)

    @_remembered
    def roles(self, entry: Entry, subject: Term, guards: Guards) -> list[Term] | None:
        """The stored state that vouches for `subject` under these guards; None if nothing does."""
        compared = _compared(entry, subject)
        if guards.holds(subject, MATCHED):
            return compared
        granted = self._granted_entries(entry, subject, guards) + self._granted_rows(entry, subject, guards)
        if granted := granted + self._vouching_replies(entry, subject, guards):
            return granted
        if either := self._vouching_on_each_way(entry, subject, guards):
            return either
        looked_up = entry.looked_up(subject)
        is_required = any(guards.holds(each, PRESENT, HELD) for each in looked_up)
        if guards.holds(subject, LISTED) and not is_required:  # one check out of several
            return compared + [each for each in looked_up if self.is_granted(self.contract.key(each))] or None
        return None

    def _vouching_on_each_way(self, entry: Entry, subject: Term, guards: Guards) -> list[Term]:
        """Another contract is asked about `subject`, as one check of several: it holds either of two roles, say."""

        def vouching(way: Guards) -> list[Term]:
            matched = _compared(entry, subject) if way.holds(subject, MATCHED) else []
            return matched + self._granted_entries(entry, subject, way) + self._vouching_replies(entry, subject, way)

        is_asked_about = any(subject in each.arguments for each in _replies_examined(entry))
        found = (list(map(vouching, ways)) for ways in (guards.either_ways if is_asked_about else ()))
        return in_order({role for each in found if all(each) for roles in each for role in roles})

    def _requirements(self, entry: Entry, subject: Term, guards: Guards) -> list[list[Term]]:
        """What `subject` must pass under these guards: one check of each list."""
        needs: list[list[Term]] = []
        if guards.holds(subject, MATCHED):
            certain = {other for test in guards.conditions for one, other in compared_by(test) if one is subject}
            compared = _compared(entry, subject)
            needs += [[each] for each in compared if each in certain] or [compared]
        needs += ([each] for each in self._granted_entries(entry, subject, guards))
        needs += ([each] for each in self._vouching_replies(entry, subject, guards))
        # Facts are kept by source, so of two maps in one entry either may be the one that passed.
        rows = (each for each in self._granted_rows(entry, subject, guards) if sources(each) & guards.about(HELD))
        needs += grouped((sources(each), each) for each in rows).values()
        return needs or [self.roles(entry, subject, guards) or []]

    def _granted_entries(self, entry: Entry, subject: Term, guards: Guards) -> list[Term]:
        """The entries under the name of `subject` that must be there, or pass a test."""
        looked_up = entry.looked_up(subject)
        tested = [each for each in looked_up if guards.holds(each, PRESENT, HELD)] or [
            each
            for each in looked_up
            if guards.holds(each, FAILED) and not guards.holds(each, ABSENT) and not self.contract.is_a(each, "bool")
        ]
        return [each for each in tested if self.is_granted(self.contract.key(each))]

    def _vouching_replies(self, entry: Entry, subject: Term, guards: Guards) -> list[Term]:
        replies = (each for each in _replies_examined(entry) if subject in each.arguments)
        return list(in_order(each for each in replies if guards.holds(each, HELD, FAILED) and self._vouches(each)))

    def _granted_rows(self, entry: Entry, subject: Term, guards: Guards) -> list[Term]:
        """The stored maps that must have a row for `subject`, or a row that passes a test."""
        is_listed = guards.holds(subject, LISTED)
        tables = dict.fromkeys(each.step.table for each in entry.rows_of(subject) if not each.step.writes)
        required = [each for each in tables if is_listed or sources(each) & guards.about(HELD)]
        return [each for each in required if all(map(self.is_granted, self.contract.keys_in(each)))]

    def _vouches(self, reply: Reply) -> bool:
        """Another contract answers a question about someone. An amount is no such answer."""
        return is_trusted(reply) and not self.contract.is_a(reply, "i128", "u128")

    def is_granted(self, key: Key) -> bool:
        """Nobody can give themselves an entry under this key."""
        return key not in self._self_service

    @cached_property
    def _self_service(self) -> set[Key]:
        def is_open(entry: Entry, write: Effect[Write]) -> bool:
            if entry.is_hook or write.step.value is None or GATED in write.guards or PROVED in write.guards:
                return False
            if write.lowers or write.raises:
                return True
            vouched = any(write.guards.holds(who, LISTED) for who in entry.signers)
            slot = write.step.slot
            rows = (row.step for who in entry.signers for row in entry.rows_of(who))
            mine = any(who in leaves(slot.key) for who in entry.signers)
            mine = mine or any(row.writes and slot in sources(row.table) for row in rows)
            return mine and not vouched and not self.first_time_guard(entry)

        return {key for key, writes in self.contract.writers.items() if any(is_open(*write) for write in writes)}

    @_remembered
    def writers(self, key: Key) -> Writers:
        writes = self.contract.writers.get(key, ())
        gated = dict.fromkeys(entry for entry, write in writes if self.is_gated(entry, write.guards))
        reachable = {entry for entry, write in writes if not self.is_closed(entry, write.guards)}
        return Writers(gated, reachable, {entry for entry, _ in writes})

    @cached_property
    def _later_values(self) -> dict[Key, set[Term | None]]:
        """What each key is given after deployment; None stands for a removal."""
        return {
            key: {write.step.value for entry, write in writes if not entry.is_hook}
            for key, writes in self.contract.writers.items()
        }

    @_remembered
    def first_time_guard(self, entry: Entry, guards: Guards | None = None) -> Effect[Write] | None:
        """The write that keeps this entry point, or the path with these guards, from running twice."""
        holding = guards or entry.on_success
        closing = (write for write, kinds in self._closing_writes(entry) if holding.holds(write.step.slot, *kinds))
        return next(closing, None) or shuts_itself_out(entry, holding)

    @_remembered
    def _closing_writes(self, entry: Entry) -> list[tuple[Effect[Write], tuple[str, ...]]]:
        return [(each, kinds) for each in entry.writes if (kinds := self._closes_the_door(entry, each))]

    def acts_once(self, entry: Entry) -> Effect[Write] | None:
        """Also where a second call does not fail, but changes nothing."""
        if (guard := self.first_time_guard(entry)) or not entry.changes:
            return guard
        is_once = all(self.first_time_guard(entry, each.guards) for each in entry.changes)
        return self.first_time_guard(entry, entry.changes[0].guards) if is_once else None

    def _closes_the_door(self, entry: Entry, write: Effect[Write]) -> tuple[str, ...]:
        """The facts about its key that this write needs and then ends for good: it is unset, or its flag is down."""
        slot, value = write.step.slot, write.step.value
        if value is None or sources(slot.key) or slot.tier == "temporary":
            return ()
        key = entry.key(write)
        if write.guards.holds(slot, ABSENT):
            return (ABSENT,) if None not in self._later_values[key] or key in self._main_roles else ()
        is_a_flag = isinstance(value, Const | Tagged) and not sources(value) and self._later_values[key] <= {value}
        return tuple(kind for kind in (HELD, FAILED) if is_a_flag and write.guards.holds(slot, kind))

    @cached_property
    def _main_roles(self) -> set[Key]:
        """A role that can be renounced is still set up once. A pending one is cleared whenever it is used."""
        found: set[Key] = set()
        for entry in self.contract.wasm_entries:
            cleared = {entry.key(write) for write in entry.writes if write.step.value is None}
            found |= {key for who in entry.signers for key in self.contract.keys_in(who)} - cleared
        return found

    @cached_property
    def role_values(self) -> list[Term]:
        """The stored addresses that sign somewhere, and the state that vouches for a signer."""
        found: list[Term] = []
        for entry in self.contract.wasm_entries:
            for sign in entry.of(Sign):
                who = sign.step.signer
                found += [who] if is_trusted(who) else self.roles(entry, who, sign.guards) or []
        return list(dict.fromkeys(found))

    @cached_property
    def role_keys(self) -> set[Key]:
        return {key for value in self.role_values for key in self.contract.keys_in(value)}

    @cached_property
    def _role_places(self) -> set[object]:
        return set(map(self.place_of, self.role_values))

    def is_role(self, term: Term) -> bool:
        return self.place_of(term) in self._role_places

    def is_a_contract(self, term: Term) -> bool:
        """Some entry point calls the address in this place."""
        return self.place_of(term) in self._called_places

    @cached_property
    def _called_places(self) -> set[object]:
        return {self.place_of(call.step.address) for entry in self.contract.entries for call in entry.all(Invoke)}

    def place_of(self, term: Term) -> object:
        """`Stream(id).sender` is one place whatever each function calls its `id`, and a list is its elements."""
        if isinstance(term, Slot):
            return self.contract.key(term)
        if isinstance(term, Reply):
            return self.place_of(term.address), term.method
        if term is root(term):
            return term
        whole = self.place_of(next(iter(term.parts())))
        if isinstance(term, Field):
            return whole, term.name
        if isinstance(term, Payload):
            return whole if isinstance(term.tag, str) else (whole, term.tag.name, term.position)
        return (whole, term.operator) if isinstance(term, Op) and term.operator != "at" else whole

    @_remembered
    def is_closed(self, entry: Entry, guards: Guards) -> bool:
        """A stranger cannot take this path on a contract that is set up."""
        return entry.is_hook or self.is_gated(entry, guards) or self.first_time_guard(entry, guards) is not None

    def authority(self, entry: Entry) -> list[Authority]:
        groups = self.signer_groups(entry)
        # A fallback that the constructor makes needless is still told as the other of two.
        either = [each for each in self.signer_groups(entry, SetUp(self.contract, ())) if each[1:]]
        either += [each for each in groups if each[1:] and all(set(each).isdisjoint(other) for other in either)]
        choices = {who: at for at, group in enumerate(either, 1) for who in group}
        found: list[Authority] = []
        for sign in entry.of(Sign):
            one_of = choices.get(who := sign.step.signer)
            is_sure = one_of is None and [who] in groups
            found += [one._replace(always=one.always or is_sure, one_of=one_of) for one in self._of_signer(entry, sign)]
        describe = self.contract.describe
        for call, movement in entry.movements:
            signer = movement.signer
            if signer and signer is not THIS and signer not in entry.signers:
                found.append(Authority("callee", describe(signer), None, call.always, call.site))
        for proof in entry.of(Verify):
            key = self.contract.origin(proof.step.key)[1]
            found.append(Authority("proof", describe(proof.step.key), key, proof.always, proof.site))
        found += self._recoveries(entry)
        if not found:
            found += [Authority("unknown", each.step.name, None, False, each.site) for each in entry.of(Unseen)[:1]]
        unique: dict[object, Authority] = {}
        for each in sorted(found, key=lambda each: not each.always):
            unique.setdefault((each.kind, each.who, each.key, each.against, each.all_of), each)
        return list(unique.values())

    def _recoveries(self, entry: Entry) -> list[Authority]:
        """A key that is recovered from a signature proves something once it is held against stored state."""
        contract, found = self.contract, list[Authority]()
        for each in entry.all(Compare):
            if is_recovered(each.step.subject) and is_trusted(stored := each.step.stored):
                always = PROVED in entry.on_success
                found.append(
                    Authority("proof", contract.describe(stored), contract.origin(stored)[1], always, each.site)
                )
        for read in entry.reads:
            if is_recovered((slot := read.step.slot).key) and entry.on_success.holds(slot, PRESENT, HELD):
                found.append(Authority("proof", contract.describe(slot), contract.key(slot), True, read.site))
        return found

    def _of_signer(self, entry: Entry, sign: Effect[Sign]) -> list[Authority]:
        signer, contract = sign.step.signer, self.contract
        who, always = contract.describe(signer), entry.on_success.holds(signer, SIGNS)
        if signer is THIS:
            return [Authority("self", who, None, always, sign.site)]
        if is_trusted(signer):
            return [Authority("stored", who, contract.origin(signer)[1], always, sign.site)]
        if not is_given(signer):
            return [Authority("unknown", who, None, always, sign.site)]
        if self.roles(entry, signer, sign.guards) is not None:
            needs = self._requirements(entry, signer, sign.guards)
            places = [{place for role in roles for place in self._places(role)} for roles in needs]
            names = {frozenset(name for _, name in each) for each in places if each}
            all_of = sorted(tuple(sorted(each)) for each in names if not any(other < each for other in names))
            check = Authority("role", who, None, always, sign.site, all_of=tuple(all_of) if all_of[1:] else ())
            told = sorted({place for each in places for place in each if any(place[1] in one for one in all_of)})
            return [check._replace(key=key, against=name) for key, name in told] or [check]
        if _acts_for_itself(entry, signer):
            return [Authority("own", who, None, always, sign.site)]
        if entry.of(Unseen):  # absent code may hold it against a role
            return [Authority("unknown", who, None, always, sign.site, "unseen code")]
        return [Authority("signer", who, None, always, sign.site)]

    def _places(self, role: Term) -> Iterator[tuple[Key, str]]:
        """The keys that it comes from, each with the role that it names, or the part of its value that counts."""
        for each in options(role):
            for key in self.contract.keys_in(each):
                if isinstance(each, Slot) and (names := _role_names(each)):
                    yield from ((key, f"{key.short}({name})") for name in names)
                else:
                    yield key, self.contract.describe(each) if isinstance(root(each), Slot) else key.short


def _compared(entry: Entry, subject: Term) -> list[Term]:
    return [each.step.stored for each in entry.all(Compare) if each.step.subject is subject]


def _role_names(slot: Slot) -> list[str]:
    """The `minter` of `HasRole(who, "minter")`, or each name that it may be."""
    parts = slot.key.payload if isinstance(slot.key, Tagged) else ()
    fixed = [names for part in parts if all(names := [name_of(each) for each in options(part)])]
    return fixed[0] if len(fixed) == 1 else []


@per_entry
def _replies_examined(entry: Entry) -> list[Reply]:
    return [each for each in entry.found.examined if type(each) is Reply]


def _acts_for_itself(entry: Entry, signer: Term) -> bool:
    """The signer's own entry, funds or name are what the call is about."""
    keyed = any(signer in leaves(write.step.slot.key) for write in entry.writes)
    passed = any(signer in leaves(each) for call in entry.of(Invoke) for each in call.step.arguments)
    recorded = any(write.step.value and sources(write.step.value) & sources(signer) for write in entry.writes)
    return keyed or passed or recorded
