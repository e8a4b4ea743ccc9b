"""One entry point, helper or constant, by itself: a digest of what it does, and how two versions of it differ."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property

from ...base.data import grouped, reached
from ..behaviour import Behaviour, Behaviours
from ..flow.steps import Unseen
from ..flow.terms import Const
from ..model import code_hash
from ..rust.items import Constant, Function, MacroDefinition
from ..rust.modules import LoadedCrate
from ..soroban.graph.functions import body_hash
from .edits import Edits
from .entry import changes_between
from .forms import Form, Forms, hashed
from .pins import fingerprint_of
from .side import Side, on_its_own

Written = Function | Constant | MacroDefinition
_WORD = re.compile(r"\w+")
_TOKEN = re.compile(r"//[^\n]*|(\w+|\S)")


class Subject:
    """`items` are several where impls of different traits share a name."""

    def __init__(self, version: Behaviours, id: str, crate: LoadedCrate, items: Sequence[Function | Constant]) -> None:
        self.version, self.id, self.crate, self.items = version, id, crate, items

    @cached_property
    def does(self) -> str:
        """Equal for two versions that behave alike. The text enters only where not all was followed exactly."""
        shown = [*map(fingerprint_of, self._sides), *(each.digest for each in self._values), *self._signatures]
        is_exact = not any(each.is_blurred for each in (*self._values, *(side.actions for side in self._sides)))
        return hashed(*shown, *sorted(self._guessed), "" if is_exact and not self._unseen else self.text)

    @cached_property
    def text(self) -> str:
        """Of the code that it runs, and of the constants and macros that this names."""
        return hashed(*sorted(map(body_hash, self._run)), *sorted(self._named), *sorted(self._guessed))

    @property
    def own_hash(self) -> str:
        last = self.items[-1]
        return body_hash(last) if isinstance(last, Function) else code_hash(last.source or "")

    @property
    def is_unparsed(self) -> bool:
        return any(problem.is_unparsed for crate in self.crate.closure() for problem in crate.problems)

    def changes_from(self, old: "Subject") -> list[str]:
        """In words. Empty only if the two are shown to behave alike."""
        if old.does == self.does:
            return []
        if self._values:
            return [self._value_change(old)]
        if len(old.items) != len(self.items):
            return ["another function of that name came or went"]
        told = [f"its types were {was}, now {now}" for was, now in self._paired(old) if was != now]
        trees = old.version.sources.tree, self.version.sources.tree
        paths = (path for path in {**trees[0].stamps, **trees[1].stamps} if path.endswith(".rs"))
        files = [path for path in paths if trees[0].stamps.get(path) != trees[1].stamps.get(path)]
        edits = Edits(*trees, files)
        declarations = [
            hunk for path in files if self._declares_differently(old, path) for hunk in edits.hunks_in(path)
        ]
        for was, now in zip(old._behaviours, self._behaviours, strict=True):
            found = changes_between(was, now, edits, declarations)
            told += [each.summary for each in sorted(found, key=lambda each: (not each.lost, not each.detail))]
        told += [f"`{name}`, which it may run, is different" for name in _names(self._guessed ^ old._guessed)]
        if told or old.text == self.text:
            return list(dict.fromkeys(told))
        if unseen := self._unseen or old._unseen:
            return [f"it was edited, and runs code that is not seen through (`{unseen[0]}`)"]
        is_blurred = any(side.actions.is_blurred for side in (*old._sides, *self._sides))
        redefined = _names(self._named - old._named) if is_blurred else []
        return [f"`{name}` is new or has another definition" for name in redefined]

    def likeness(self, other: "Subject") -> float:
        """Of their own code and names, from 0 to 1."""
        one, two = (
            [*each.items[-1].name.split("_"), *filter(None, _TOKEN.findall(each.items[-1].source or ""))]
            for each in (self, other)
        )
        return SequenceMatcher(None, one, two, autojunk=len(one) > 2000).ratio()

    def _paired(self, old: "Subject") -> Iterable[tuple[str, str]]:
        return zip(old._signatures, self._signatures, strict=True)

    def _declares_differently(self, old: "Subject", path: str) -> bool:
        both = [each.version.sources for each in (old, self)]
        if not all(path in each.tree.stamps for each in both):
            return True
        return both[0].summary(path).shape != both[1].summary(path).shape or b"const fn" in both[1].tree.read(path)

    def _value_change(self, old: "Subject") -> str:
        was, now = (" ".join((each.items[-1].source or "").split()) for each in (old, self))
        if was != now:
            return f"it was `{was}`, now `{now}`"
        before, after = (each._values[-1].term for each in (old, self))
        if isinstance(before, Const) and isinstance(after, Const) and before.value != after.value:
            return f"it was {before.value!r}, now {after.value!r}"
        return "its type, or something that its value is made from, is different"

    @cached_property
    def _behaviours(self) -> list[Behaviour]:
        if self.id in self.version:
            return [self.version[self.id]]
        machine = self.version.machine(self.crate)
        return [on_its_own(each, machine, self.version.directory) for each in self.items if isinstance(each, Function)]

    @cached_property
    def _sides(self) -> list[Side]:
        return list(map(Side, self._behaviours))

    @cached_property
    def _values(self) -> list[Form]:
        machine, forms = self.version.machine(self.crate), Forms({}, {}, None)
        return [forms.of(machine.constant(each, {})) for each in self.items if isinstance(each, Constant)]

    @property
    def _signatures(self) -> list[str]:
        """Callers of a contract see its types. A helper's matter only by what it does with them."""
        if self.id not in self.version:
            return ["::".join(each.type.path[-1:]) if isinstance(each, Constant) else "" for each in self.items]
        return ["`({})`".format(", ".join(str(each.type) for each in self._behaviours[0].parameters))]

    @cached_property
    def _unseen(self) -> list[str]:
        steps = (action.step for side in self._sides for action in side.actions.all)
        return sorted({each.name for each in steps if isinstance(each, Unseen)})

    @cached_property
    def _run(self) -> set[Function]:
        run = {each for side in self._sides for each in side.functions if not each.module.crate.is_library}
        words = (word for each in self.items if isinstance(each, Constant) for word in _words(each))
        return run | {each for each in self._called(words, Function) if isinstance(each, Function)}

    @cached_property
    def _named(self) -> set[str]:
        """The constants and macros in its text. A constant's own name stays out, so that it may be renamed."""
        own = [each for each in self.items if isinstance(each, Constant)]
        found = self._called((word for each in (*self._run, *own) for word in _words(each)), Constant, MacroDefinition)
        return _with_hashes(found) | {code_hash(each.source or "") for each in own}

    @cached_property
    def _guessed(self) -> set[str]:
        """What a generic helper calls is not known without its caller, so all that has the callee's name counts."""
        summaries = [] if self.id in self.version else [each for side in self._sides for each in side.summaries]
        callees = (callee for each in summaries for _, callee in each.unresolved)
        names = (each.name if isinstance(each, Function) else str(each).rpartition("::")[2] for each in callees)
        found = self._called(names, Function, Constant, MacroDefinition)
        return _with_hashes(each for each in found if each not in self.items)

    def _called(self, names: Iterable[str], *kinds: type[Written]) -> list[Written]:
        """All of these kinds that have one of the names, and so on through their texts."""

        def meant(name: str) -> list[Written]:
            return [each for each in self._declared.get(name, ()) if isinstance(each, kinds)]

        first = set(names)
        further = reached(first, lambda name: [word for each in meant(name) for word in _words(each)])
        return [each for name in (*first, *further) for each in meant(name)]

    @cached_property
    def _declared(self) -> dict[str, list[Written]]:
        return grouped((each.name, each) for crate in self.crate.closure() for each in _written_in(crate))


def subject(version: Behaviours, id: str) -> Subject | None:
    """By an entry point's id, or `helper:` or `constant:` before a full name. None if the sources lack it."""
    kind, _, name = id.partition(":")
    if id in version:
        function = version[id].summary.function
        return Subject(version, id, version.crate_of(id), [function]) if function else None
    for crate in version.builds_of(name.partition("::")[0]) if kind in ("helper", "constant") else ():
        named = crate.constants() if kind == "constant" else [(each.qualified, each) for each in crate.functions()]
        if items := [each for qualified, each in named if qualified == name]:
            return Subject(version, id, crate, items)
    return None


def _written_in(crate: LoadedCrate) -> Iterator[Written]:
    if not crate.is_library:
        yield from crate.functions()
        yield from (each for _, each in crate.constants())
        yield from (each for each in crate.items if isinstance(each, MacroDefinition))


def _words(item: Written) -> list[str]:
    return [each for each in _TOKEN.findall(item.source or "") if _WORD.fullmatch(each)]


def _with_hashes(items: Iterable[Written]) -> set[str]:
    return {f"{each.name} {code_hash(each.source or '')}" for each in items}


def _names(with_hashes: Iterable[str]) -> list[str]:
    return sorted({each.partition(" ")[0] for each in with_hashes})
