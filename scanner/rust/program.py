"""Loads crates as Cargo would build them: with their dependencies, under unified features."""

from collections.abc import Callable

from ..workspace.cargo import Crate, Dependency
from ..workspace.features import DEFAULT, Build, Enabled, enabled_features
from .collect import Collector, Generator
from .items import Foreign
from .modules import LoadedCrate
from .sources import Sources

# Given a dependency whose source is absent, a crate that stands in for it, and where that crate's files are.
Libraries = Callable[[Dependency], tuple[Crate, Sources] | None]


class Program:
    def __init__(self, crates: dict[str, Crate], sources: Sources, generate: Generator, libraries: Libraries) -> None:
        self._crates, self._sources, self._generate, self._libraries = crates, sources, generate, libraries
        self._loaded: dict[object, LoadedCrate] = {}
        self._depended_on = {each.folder for crate in crates.values() for each in crate.dependencies}

    def load(self, crate: Crate, build: Build = DEFAULT) -> LoadedCrate:
        return self._load(crate, self._sources, enabled_features(crate, self._crates, build), {})

    def _load(
        self, crate: Crate, sources: Sources, features: Enabled, done: dict[str, LoadedCrate | None]
    ) -> LoadedCrate:
        done[crate.folder] = None  # so that a cycle of dependencies ends
        externs: dict[str, LoadedCrate | Foreign] = {}
        for dependency in crate.dependencies:
            loaded = None
            if found := self._source_of(dependency):
                folder = found[0].folder
                loaded = done[folder] if folder in done else self._load(*found, features, done)
            externs[dependency.name] = loaded or Foreign((dependency.package.replace("-", "_"),))
        is_library = sources is not self._sources
        enabled = frozenset(crate.features["default"] if is_library else features.get(crate.folder, ()))
        enabled |= crate.cfg_options
        key = crate.folder, enabled, tuple(externs.values())
        if key not in self._loaded:
            self._loaded[key] = self._collected(LoadedCrate(crate, enabled, externs, is_library), sources)
        done[crate.folder] = self._loaded[key]
        return self._loaded[key]

    def _collected(self, crate: LoadedCrate, sources: Sources) -> LoadedCrate:
        """A dependency that has not changed since this process last loaded it keeps its lowered functions."""
        folder, kept = crate.manifest.folder, self._sources.cache.in_memory
        name = f"crate {folder} {sorted(crate.features)}"
        earlier: LoadedCrate | None = kept.get(name)
        if earlier and _is_the_same(earlier, crate, sources):
            return earlier
        Collector(crate, sources, self._generate).collect_crate()
        if (crate.is_library or folder in self._depended_on) and not crate.problems:
            kept[name] = crate
        return crate

    def _source_of(self, dependency: Dependency) -> tuple[Crate, Sources] | None:
        local = self._crates.get(dependency.folder) if dependency.folder is not None else None
        if local is None:
            return self._libraries(dependency)
        # The SDK is known by what its calls mean, also in the repository that holds its source.
        return None if local.is_proc_macro or local.name == "soroban-sdk" else (local, self._sources)


def _is_the_same(earlier: LoadedCrate, crate: LoadedCrate, sources: Sources) -> bool:
    if (earlier.manifest, earlier.features, earlier.externs) != (crate.manifest, crate.features, crate.externs):
        return False
    return all(sources.tree.stamps.get(path) == stamp for path, stamp in earlier.files.items())
