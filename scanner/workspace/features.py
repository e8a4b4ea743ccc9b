"""Which Cargo features a build turns on, and which of them only tests use."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ...base.features import switched_off
from .cargo import Crate, Dependency

Enabled = dict[str, set[str]]  # by the crate's folder
_FOR_TESTS = re.compile(r"test(s|ing|[-_]?(utils?|helpers?))?")


class Build(NamedTuple):
    """How a build of a crate departs from the default one."""

    on: frozenset[str] = frozenset()
    off: frozenset[str] = frozenset()  # default features

    def plus(self, *others: "Build") -> "Build":
        return Build(self.on.union(*(each.on for each in others)), self.off.union(*(each.off for each in others)))

    @property
    def names(self) -> list[str]:
        return [*sorted(self.on), *map(switched_off, sorted(self.off))]


DEFAULT = Build()


def enabled_features(crate: Crate, crates: dict[str, Crate], build: Build = DEFAULT) -> Enabled:
    """The features of the crate and of its local dependencies, unified as Cargo does."""
    kept = [each for each in implied(crate, ["default"]) if build.off.isdisjoint(implied(crate, [each]))]
    enabled: Enabled = {}
    _enable(crate, [*kept, *build.on], crates, enabled)
    return enabled


def implied(crate: Crate, features: Iterable[str]) -> list[str]:
    """`features` and all that they turn on, with `dependency/feature` as it is written."""
    found = list(dict.fromkeys(features))
    for feature in found:
        found += [each for each in dict.fromkeys(crate.features.get(feature, ())) if each not in found]
    return found


def _enable(crate: Crate, wanted: list[str], crates: dict[str, Crate], enabled: Enabled) -> None:
    first_visit = crate.folder not in enabled
    own = enabled.setdefault(crate.folder, set())
    passed_on: dict[str, list[str]] = {}
    for feature in wanted:
        if "/" in feature:
            dependency, _, inner = feature.partition("/")
            passed_on.setdefault(dependency.rstrip("?").replace("-", "_"), []).append(inner)
        elif feature not in own:
            own.add(feature)
            wanted += crate.features.get(feature, ())
    for each in crate.dependencies:
        passed = passed_on.get(each.name) or passed_on.get(each.package.replace("-", "_"), [])
        if each.folder in crates and (first_visit or passed):
            asked = [*each.features, *passed, *(["default"] if each.default_features else [])]
            _enable(crates[each.folder], asked, crates, enabled)


def switches(crate: Crate, crates: dict[str, Crate]) -> list[Build]:
    """Each feature that a release could turn on, and each default one that it could turn off."""
    # An optional dependency is also a feature, unless one names it as `dep:`.
    claimed = {each for enables in crate.features.values() for each in enables}
    optional = [each.package for each in crate.dependencies if each.optional and f"dep:{each.package}" not in claimed]
    names = sorted({*crate.features, *optional} - {"default"})
    default = implied(crate, ["default"])
    on = [name for name in names if name not in default and not _is_for_tests(name, crate, crates)]
    return [Build(on=frozenset([name])) for name in on] + [Build(off=frozenset([n])) for n in names if n in default]


def _is_for_tests(feature: str, crate: Crate, crates: dict[str, Crate]) -> bool:
    default = enabled_features(crate, crates)
    for folder, names in enabled_features(crate, crates, Build(on=frozenset([feature]))).items():
        added = implied(crates[folder], names - default.get(folder, set()))
        if any(_FOR_TESTS.fullmatch(name.rpartition("/")[2]) for name in added):
            return True

    def turns_it_on(dependencies: list[Dependency]) -> bool:
        return any(each.folder == crate.folder and feature in each.features for each in dependencies)

    by_tests = any(turns_it_on(other.dev_dependencies) for other in crates.values())
    return by_tests and not any(turns_it_on(other.dependencies) for other in crates.values())
