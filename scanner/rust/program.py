"""Loads crates as Cargo would build them: with their dependencies, under unified features."""

from collections.abc import Callable
from dataclasses import replace

from ..workspace.cargo import Crate, Dependency
from ..workspace.features import DEFAULT, Build, Enabled, enabled_features
from .collect import Collector, Generator
from .items import Foreign
from .modules import LoadedCrate
from .procedural import MacroCrate
from .sources import Sources

# Given a dependency whose source is absent, a crate that stands in for it, and where that crate's files are.
Libraries = Callable[[Dependency], tuple[Crate, Sources] | None]


class Program:
    def __init__(self, crates: dict[str, Crate], sources: Sources, generate: Generator, libraries: Libraries) -> None:
        self._sources, self._generate, self._libraries = sources, generate, libraries
        additions, linked = sources.additions, sources.additions.crates
        self._crates = {
            folder: replace(crate, dependencies=linked[folder].dependencies) if folder in linked else crate
            for folder, crate in (dict(linked) | crates).items()
        }
        self._downloaded = {folder: Sources(tree, sources.cache) for folder, tree in additions.libraries.items()}
        self._loaded: dict[object, LoadedCrate] = {}
        self._depended_on = {each.folder for crate in crates.values() for each in crate.dependencies}

    def load(self, crate: Crate, build: Build = DEFAULT) -> LoadedCrate:
        crate = self._crates.get(crate.folder, crate)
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
        enabled = frozenset(
            features.get(crate.folder, ()) if crate.folder in self._crates else crate.features.get("default", ())
        )
        enabled |= crate.cfg_options
        key = crate.folder, enabled, tuple(externs.values())
        if key not in self._loaded:
            macro_crates, is_downloaded = self._macro_crates(crate, externs), crate.folder in self._downloaded
            loaded = LoadedCrate(crate, enabled, externs, is_library, macro_crates, is_downloaded)
            self._loaded[key] = self._collected(loaded, sources)
        done[crate.folder] = self._loaded[key]
        return self._loaded[key]

    def _macro_crates(self, crate: Crate, externs: dict[str, LoadedCrate | Foreign]) -> dict[str, MacroCrate]:
        """Its own, and those that a dependency may pass on."""
        built = self._sources.additions.macro_crates
        needed = ((each.package.replace("-", "_"), each.folder) for each in crate.dependencies)
        found = {name: built[folder] for name, folder in needed if folder is not None and folder in built}
        for each in externs.values():
            found = each.macro_crates | found if isinstance(each, LoadedCrate) else found
        return found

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
        is_read = not local.is_proc_macro and local.name != "soroban-sdk"
        return (local, self._downloaded.get(local.folder, self._sources)) if is_read else None


def _is_the_same(earlier: LoadedCrate, crate: LoadedCrate, sources: Sources) -> bool:
    if (earlier.manifest, earlier.features, earlier.externs) != (crate.manifest, crate.features, crate.externs):
        return False
    if earlier.macro_crates != crate.macro_crates or earlier.is_provisional:
        return False
    return all(sources.tree.stamps.get(path) == stamp for path, stamp in earlier.files.items())
