"""Finds the builds of a crate that are worth judging: together they compile all the code that a release could hold.

There are too many combinations of features to try. So each condition in the source is turned both ways, in the first
build that meets it, which also reaches conditions nested in others. One last build has every feature that can be added.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from ..model import Problem
from ..workspace.cargo import Crate
from ..workspace.features import DEFAULT, Build, enabled_features, switches
from .cfg import condition_holds, features_named
from .compile_errors import compile_errors, name_errors
from .modules import Conditional, LoadedCrate
from .program import Program

MOST_BUILDS = 64
_MOST_COMBINED = 4  # the features of one item are tried in every combination, up to this many
Changes = frozenset[tuple[str, str]]  # a crate's folder, and a feature of it that differs from the default


class Builds(NamedTuple):
    compiled: list[Build]  # the simplest first
    read: list[LoadedCrate]  # also those that turned out not to compile
    problems: list[Problem]


def find_builds(crate: Crate, crates: dict[str, Crate], program: Program) -> Builds:
    default = program.load(crate)
    if not any(each.conditionals for each in default.closure()) or not (options := switches(crate, crates)):
        return Builds([DEFAULT], [default], [])
    # A default build may refuse to compile until a feature is chosen. If none helps, the error is ignored.
    found = _Search(crate, crates, program, options, name_errors(default)).run()
    if found.compiled:
        return found
    return _Search(crate, crates, program, options, name_errors(default) | compile_errors(default)).run()


def changes(crate: Crate, crates: dict[str, Crate], build: Build) -> Changes:
    one, other = (enabled_features(crate, crates, each).items() for each in (DEFAULT, build))
    default, chosen = ({(folder, name) for folder, names in each for name in names} for each in (one, other))
    return frozenset(default ^ chosen)


class _Search:
    def __init__(
        self, crate: Crate, crates: dict[str, Crate], program: Program, options: list[Build], ignored_errors: set[str]
    ) -> None:
        self._crate, self._crates, self._program, self._ignored_errors = crate, crates, program, ignored_errors
        self._options = {option: changes(crate, crates, option) for option in options}
        self._compiles: dict[Changes, bool] = {}
        self._found = Builds([], [], [])
        self._visited: set[tuple[str, Conditional]] = set()
        self._useful: set[Build] = set()

    def run(self) -> Builds:
        waiting = [DEFAULT]
        for build in waiting:
            if len(self._found.compiled) > MOST_BUILDS:
                self._found.problems.append(_too_many(self._crate))
                break
            known = len(self._found.compiled)
            if not self._try(build):
                self._repair(build)
            for each in self._found.compiled[known:] or ([build] if build == DEFAULT else []):
                waiting += self._neighbours(each)
        self._add_the_fullest()
        self._found.compiled.sort(key=lambda build: (len(build.names), build.names))
        return self._found

    def _try(self, build: Build) -> bool:
        changed = changes(self._crate, self._crates, build)
        if changed not in self._compiles:
            self._found.read.append(loaded := self._program.load(self._crate, build))
            self._compiles[changed] = compile_errors(loaded) | name_errors(loaded) <= self._ignored_errors
            if self._compiles[changed]:
                self._found.compiled.append(build)
        return self._compiles[changed]

    def _repair(self, build: Build) -> None:
        """A feature may exclude a default one, or need another. Failing that, only `compile_error!` rules it out."""
        for options in ([each for each in self._options if each.off], [each for each in self._options if each.on]):
            if [option for option in options if self._try(build.plus(option))]:
                return
        if compile_errors(self._program.load(self._crate, build)) <= self._ignored_errors:
            self._compiles[changes(self._crate, self._crates, build)] = True
            self._found.compiled.append(build)

    def _neighbours(self, build: Build) -> Iterator[Build]:
        for loaded in self._program.load(self._crate, build).closure():
            folder = loaded.manifest.folder
            for conditional in loaded.conditionals:
                if (folder, conditional) not in self._visited:
                    self._visited.add((folder, conditional))
                    yield from self._builds_affecting(conditional.conditions, folder, build)

    def _builds_affecting(self, conditions: tuple[str, ...], folder: str, build: Build) -> Iterator[Build]:
        """A default feature is turned off only for code that is written for its absence."""
        named = {pair for condition in conditions for pair in features_named(condition)}
        options = [
            option
            for option, changed in self._options.items()
            if any((folder, name) in changed and (option.on or is_negated) for name, is_negated in named)
        ]
        if len(options) > _MOST_COMBINED and conditions[1:]:
            for condition in conditions:
                yield from self._builds_affecting((condition,), folder, build)
            return

        def outcome(chosen: list[Build]) -> list[bool]:
            features = enabled_features(self._crate, self._crates, build.plus(*chosen)).get(folder, set())
            return [condition_holds(condition, features) for condition in conditions]

        sizes = range(1, len(options) + 1) if len(options) <= _MOST_COMBINED else (1, 2, len(options))
        for chosen in (list(each) for size in sizes for each in combinations(options, size)):
            whole = outcome(chosen)
            if all(outcome(chosen[:at] + chosen[at + 1 :]) != whole for at in range(len(chosen))):
                self._useful.update(option for option in chosen if option.on)
                yield build.plus(*chosen)

    def _add_the_fullest(self) -> None:
        """Features interact: one may add a call to a helper from which another removes a check."""
        useful = [option for option in self._options if option in self._useful]
        if not useful[1:] or self._try(DEFAULT.plus(*useful)) or not self._found.compiled:
            return
        fullest, known = self._found.compiled[0], len(self._found.compiled)
        for option in useful:
            fullest = fullest.plus(option) if self._try(fullest.plus(option)) else fullest
        del self._found.compiled[known:-1]


def _too_many(crate: Crate) -> Problem:
    cause = f"The features in {crate.manifest} make over {MOST_BUILDS} builds, and the rest were not read"
    return Problem("limit", crate.manifest, f"{cause}. Split the crate, or remove features that nobody builds.")
