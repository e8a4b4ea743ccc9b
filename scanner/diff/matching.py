"""Pairs the actions of two versions, and keeps those that are not proved to do the same."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from ...base.data import grouped
from ..model.changes import NEW, OLD
from .actions import Action, Actions, conjuncts
from .edits import Edits
from .forms import Form
from .logic import Formula, Prover
from .roots import Root, Roots, aligned, distinct, outline

_MOST_RIVALS = 24  # actions that one proof takes into account
_MOST_ORDERED = 300

Pair = tuple[Form | None, Form | None]


@dataclass(eq=False, repr=False)
class Difference:
    old: Action | None
    new: Action | None
    roles: dict[str, list[Root]] = field(default_factory=dict[str, list[Root]])  # those that differ
    conditions: dict[Pair, list[Root]] = field(default_factory=dict[Pair, list[Root]])  # likewise
    roots: list[Root] = field(default_factory=list[Root])  # of both
    is_kept: bool = False  # the new version still does the old action; or still fails, if with another error
    overtaken: tuple[Action, Action] | None = None  # in each version: what came after it, and now comes before

    def without(self, keys: set[tuple[str, str]]) -> "Difference":
        """As if these roots did not differ."""

        def others(roots: list[Root]) -> list[Root]:
            return [each for each in roots if each.key not in keys]

        roles = {role: left for role, roots in self.roles.items() if (left := others(roots))}
        conditions = {pair: left for pair, roots in self.conditions.items() if (left := others(roots))}
        return replace(self, roles=roles, conditions=conditions, roots=others(self.roots))

    @property
    def action(self) -> Action:
        action = self.new or self.old
        assert action
        return action


def differences(old: Actions, new: Actions, edits: Edits) -> list[Difference]:
    return _Matcher(old, new, edits).differences()


class _Matcher:
    def __init__(self, old: Actions, new: Actions, edits: Edits) -> None:
        self._sides, self._edits, self._prover = (old, new), edits, Prover()
        self._roots = Roots(self._prover)
        self._left = _unmatched(old.all, new.all), _unmatched(new.all, old.all)
        self._real: set[tuple[str, str]] = set()  # roots that no proof could explain away
        self._requirements = [[each for each in side.all if _fails(each)] for side in self._sides]
        self._variables: dict[Action, frozenset[str]] = {}

    def differences(self) -> list[Difference]:
        found = [self._compared(old, new) for old, new in self._pairs()]
        found.sort(key=lambda each: min((root.depth for root in each.roots), default=0))
        real = [each for each in found if self._is_real(each)]
        return sorted([*real, *self._reordered(found)], key=lambda each: each.action.order)

    def _pairs(self) -> Iterator[tuple[Action | None, Action | None]]:
        gone: list[Action] = self._left[OLD]
        added: list[Action] = self._left[NEW]
        for likeness in self._likenesses():
            if not (gone and added):
                break
            waiting: dict[Hashable, list[Action]] = grouped(((each.kind, likeness(NEW, each)), each) for each in added)
            unpaired, taken = list[Action](), set[Action]()
            for old in gone:
                if alike := waiting.get((old.kind, likeness(OLD, old))):
                    taken.add(alike[0])
                    yield old, alike.pop(0)
                else:
                    unpaired.append(old)
            gone, added = unpaired, [each for each in added if each not in taken]
        yield from ((each, None) for each in gone)
        yield from ((None, each) for each in added)

    def _likenesses(self) -> list[Callable[[int, Action], Hashable]]:
        """Ways to tell that two actions are one, the surest first."""

        def places(side: int, action: Action) -> Hashable:
            if action.head == "becomes":
                return getattr(action.terms["variable"], "name", "")
            return tuple(self._edits.place(side, site) for site in action.sites)

        def statement(side: int, action: Action) -> Hashable:
            return places(side, action) if action.head == "becomes" else self._edits.place(side, action.sites[-1])

        def shape(action: Action) -> Hashable:
            return action.head, *(outline(each, 2) for each in (action.own, *action.roles.values()) if each)

        return [
            lambda side, action: (action.body, action.subject, places(side, action)),
            lambda side, action: (action.subject, places(side, action)),
            lambda side, action: (shape(action), places(side, action)),
            lambda _, action: (action.body, action.subject),
            lambda side, action: (action.subject, statement(side, action)),
            lambda side, action: (action.head, _error(action), places(side, action)),
            lambda _, action: action.subject,
            lambda side, action: (action.head, _error(action), statement(side, action)),
            lambda side, action: (
                action.head if action.kind in ("calls", "loop") else "",
                places(side, action),
            ),
            lambda side, action: (*(each.digest for each in action.roles.values()), places(side, action)),
            lambda _, action: action.roles["data"].digest if action.kind == "emits" else action,
            lambda _, action: (action.head, _error(action)) if _error(action) or action.kind == "writes" else action,
        ]

    def _compared(self, old: Action | None, new: Action | None) -> Difference:
        found = Difference(old, new)
        if old and new:
            roles = {
                role: self._roots.between(old.roles.get(role), new.roles.get(role)) for role in old.roles | new.roles
            }
            found.roles = {role: roots for role, roots in roles.items() if roots}
            (own, outer), (own_now, outer_now) = _conditions(old), _conditions(new)
            if old.own and new.own and old.when.keys() & {each.digest for each in own_now}:
                own, outer, own_now, outer_now = [], own + outer, [], own_now + outer_now  # it was nested anew
            pairs = [*aligned(own, own_now), *aligned(outer, outer_now)]
            found.conditions = {pair: roots for pair in pairs if (roots := self._roots.between(*pair))}
            roots = [*found.roles.values(), *found.conditions.values()]
            found.roots = distinct(root for each in roots for root in each)
        return found

    def _is_real(self, found: Difference) -> bool:
        old, new = found.old, found.new
        if old and new and old.head == new.head:
            if not found.roots:
                return False
            is_remote = all(root.depth > 1 for roots in found.conditions.values() for root in roots)
            if is_remote and old.kind != "signs" and self._real.issuperset(each.key for each in found.roots):
                return True
        elif not (old and new) and self._is_incidental(OLD if old else NEW, found.action):
            return False
        found.is_kept = old is None or self._is_covered(OLD, old)
        if found.is_kept and (new is None or self._is_covered(NEW, new)):
            return False
        if old and not found.is_kept and _fails(old):
            found.is_kept = self._is_covered(OLD, old, with_any_error=True)
        found.is_kept = found.is_kept or bool(old and self._is_signed_otherwise(old))
        if old and new and not found.is_kept and _fails(old):  # the other proofs may have run out of steps
            prover = Prover()
            found.is_kept = prover.never(prover.holds(old.when.values()), prover.fails(new.when.values()))
        self._real.update(each.key for each in found.roots)
        return True

    def _is_signed_otherwise(self, old: Action) -> bool:
        """`admin.require_auth()` protects as `who.require_auth()` does beside `who == admin`."""
        signers = [
            {
                each.roles["signer"].digest
                for each in side.all
                if each.kind == "signs" and len(each.roles) == 1 and not each.when
            }
            for side in self._sides
        ]
        if old.kind == "signs":
            pairs = (pair for side in self._requirements for each in side for pair in _equated(each))
            return any(one == old.roles["signer"].digest and other in signers[NEW] for one, other in pairs)
        unused = signers[OLD] - self._sides[NEW].used
        return any(one in unused and other in signers[NEW] for one, other in _equated(old))

    def _is_incidental(self, side: int, action: Action) -> bool:
        """It comes or goes with a value, and what uses that value tells the change."""
        own, other = self._sides[side], self._sides[1 - side]
        if action.kind == "loop":
            return action.head == "becomes" or action.roles["round"].digest not in other.used
        if (value := action.unwrapped) is None:
            return False
        return action.is_incidental and own.forms.of(value).digest not in other.used

    def _is_covered(self, side: int, action: Action, *, with_any_error: bool = False) -> bool:
        """Whether the other version is proved to do the same, wherever this one does."""
        prover, happens = self._prover, self._prover.holds(action.when.values())
        if _fails(action):
            alike = [each for each in self._requirements[1 - side] if with_any_error or each.body == action.body]
            alike = self._related([action], alike)
            earlier = [each for each in self._requirements[side] if each.order < action.order]
            passed = self._related([action, *alike], earlier)
        else:
            others = self._sides[1 - side].all if action.is_repeatable else self._left[1 - side]
            alike = [each for each in others if each.kind == action.kind and each.head == action.head][:_MOST_RIVALS]
            alike = [each for each in alike if self._does_the_same(action, each, happens)]
            if not action.is_repeatable and not self._exclude_one_another(alike, happens):
                return False
            passed = self._related([action, *alike], [*self._requirements[OLD], *self._requirements[NEW]])
        return prover.never(happens, *(prover.fails(each.when.values()) for each in (*alike, *passed)))

    def _does_the_same(self, action: Action, other: Action, happens: Formula) -> bool:
        if action.roles.keys() != other.roles.keys():
            return False
        both = happens, self._prover.holds(other.when.values())
        pairs = [(form, other.roles[role]) for role, form in action.roles.items()]
        return self._prover.are_equal(pairs, *both, steps=600) and not self._prover.never(*both)

    def _exclude_one_another(self, actions: Sequence[Action], given: Formula) -> bool:
        """Paying twice is not paying once."""
        formulas = [self._prover.holds(each.when.values()) for each in actions]
        return all(self._prover.never(given, one, other) for one, other in combinations(formulas, 2))

    def _related(self, actions: Iterable[Action], requirements: Iterable[Action]) -> list[Action]:
        """The requirements that test something which the actions depend on, the closest first."""
        known = frozenset[str]().union(*map(self._variables_of, actions))
        related = [each for each in requirements if not (tested := self._tested(each)) or tested & known]
        return sorted(related, key=lambda each: len(self._variables_of(each) - known))[:_MOST_RIVALS]

    def _tested(self, requirement: Action) -> frozenset[str]:
        return self._prover.variables(requirement.own) if requirement.own else self._variables_of(requirement)

    def _variables_of(self, action: Action) -> frozenset[str]:
        if action not in self._variables:
            self._variables[action] = frozenset[str]().union(*map(self._prover.variables, action.when.values()))
        return self._variables[action]

    def _reordered(self, compared: Iterable[Difference]) -> Iterator[Difference]:
        old, new = ([each for each in side.all if each.kind in ORDERED] for side in self._sides)
        waiting = grouped((each.id, each) for each in new)
        now = {each: alike.pop(0) for each in old if (alike := waiting.get(each.id))}
        now |= {each.old: each.new for each in compared if each.old and each.new and not each.roots}
        kept = [each for each in old if each in now]
        if (orders := [now[each].order for each in kept]) == sorted(orders):
            return
        for at, first in enumerate(kept[:_MOST_ORDERED]):
            for second in kept[at + 1 : _MOST_ORDERED]:
                is_turned = now[second].order < now[first].order and order_matters(first, second)
                if is_turned and not self._prover.never(
                    *(self._prover.holds(each.when.values()) for each in (first, second))
                ):
                    yield Difference(first, now[first], is_kept=True, overtaken=(second, now[second]))
                    break


ORDERED = ("moves", "calls", "unseen", "writes")


def order_matters(one: Action, other: Action) -> bool:
    """No contract can be entered again while it runs, so its own writes may come before or after its calls."""
    kinds = {one.kind, other.kind}
    if "unseen" in kinds:
        return True
    if "writes" in kinds:
        return len(kinds) == 1 and one.head == other.head and one.roles.get("value") is not other.roles.get("value")
    if kinds == {"calls"}:
        contracts = [each.roles["contract"].digest for each in (one, other) if "contract" in each.roles]
        return len(set(contracts)) < 2
    return True


def _fails(action: Action) -> bool:
    """Its conditions are those on which the call fails."""
    return action.kind == "requires" and not action.head


def _conditions(action: Action) -> tuple[list[Form], list[Form]]:
    """A requirement's own test, and the branches around it."""
    own = {each.digest for each in conjuncts(action.own)} if action.own else set[str]()
    forms = action.when.values()
    return [each for each in forms if each.digest in own], [each for each in forms if each.digest not in own]


def _equated(requirement: Action) -> list[tuple[str, str]]:
    """The digests of two values that must always be equal, both ways round."""
    if not (requirement.own and requirement.own.label == "!=" and len(requirement.when) == 1):
        return []
    one, other = (each.digest for each in requirement.own.parts)
    return [(one, other), (other, one)]


def _error(action: Action) -> str:
    return action.roles["error"].digest if "error" in action.roles else ""


def _unmatched(actions: Iterable[Action], others: Iterable[Action]) -> list[Action]:
    spare, seen, left = Counter(each.id for each in others), set[str](), list[Action]()
    for action in actions:
        if action.is_repeatable:
            left += [] if action.id in spare or action.id in seen else [action]
            seen.add(action.id)
        elif spare[action.id]:
            spare[action.id] -= 1
        else:
            left.append(action)
    return left
