"""Tells which crates' kept results no longer hold, and works those out again."""

import hashlib
import posixpath
from collections.abc import Callable
from functools import cache as once

from ..cache import Cache
from ..parallel import cores, map_in_parallel
from ..prose.releases import with_released_features
from ..rust.additions import Additions
from ..rust.sources import Sources
from ..soroban.directory import Directory, crate_labels
from ..soroban.results import Facts, Mark, Results, Survey
from ..workspace.cargo import Crate
from ..workspace.tree import SourceTree

_WORTH_A_FORK = 20  # files


def refresh(
    tree: SourceTree,
    crates: dict[str, Crate],
    folders: list[str],
    kept: Results,
    cache: Cache,
    report: Callable[[str, int, int], None],
    additions: Additions,
) -> Results:
    """Only the results that are new. They are kept for the next scan, too."""
    crates = with_released_features(tree, crates)
    sources, manifests, fresh = Sources(tree, cache, additions), digest_of(list(crates.values())), Results({}, {})

    @once
    def analyser():
        from .analyser import Analyser

        return Analyser(sources, crates)

    sources.prepare(_likely_modules(tree, [crates[folder] for folder in folders if folder not in kept.surveys]))
    for done, folder in enumerate(folders):
        if not holds(sources, kept.surveys.get(folder), manifests):
            report("Reading crates", done, len(folders))
            fresh.surveys[folder] = analyser().survey(crates[folder], manifests)
            cache.put(f"survey {folder}", fresh.surveys[folder])
    surveys = {folder: fresh.surveys.get(folder) or kept.surveys[folder] for folder in folders}

    listed = [contract for survey in surveys.values() for contract in survey.contracts]
    wasm_names = {crates[folder].name.replace("-", "_"): folder for folder in folders}
    directory, context = Directory(listed, crate_labels(crates), wasm_names), digest_of((listed, manifests))

    def compute(folder: str) -> Facts:
        found = analyser().facts(crates[folder], surveys[folder].builds, directory, context, _share(weights, folder))
        cache.put(f"facts {folder}", found)
        return found

    # Facts rest on all that their survey does, so they cannot outlast it.
    stale = [
        folder
        for folder, survey in surveys.items()
        if survey.contracts and (folder in fresh.surveys or not holds(sources, kept.facts.get(folder), context))
    ]
    weights = {folder: _weight(tree, surveys[folder], folder) for folder in stale}
    stale.sort(key=lambda folder: (-weights[folder], folder))
    for done, (folder, found) in enumerate(map_in_parallel(compute, stale), 1):
        report("Following effects", done, len(stale))
        fresh.facts[folder] = found
    return fresh


def holds(sources: Sources, result: Survey | Facts | None, context: str) -> bool:
    if result is None or result.context != context:
        return False
    return all(_is_unchanged(sources, path, mark) for path, mark in result.files.items())


def _likely_modules(tree: SourceTree, crates: list[Crate]) -> list[str]:
    """A guess by name, which costs or saves only time: `mod` declarations decide what is read."""
    folders = tuple(f"{posixpath.dirname(crate.root_file or '')}/" for crate in crates)
    modules = [path for path in tree.stamps if path.endswith(".rs") and path.startswith(folders)] if crates else []
    return [path for path in modules if "test" not in path] if len(modules) >= _WORTH_A_FORK else []


def _is_unchanged(sources: Sources, path: str, mark: Mark | None) -> bool:
    stamp = sources.tree.stamps.get(path)
    if mark is None or stamp is None:
        return mark is stamp
    old_stamp, shape, content = mark
    if stamp == old_stamp:
        return True
    file = sources.summary(path)
    return file.shape == shape and content in (None, file.content)


def _share(weights: dict[str, int], folder: str) -> int:
    """Of the cores. A crate that would keep one busy long after the others are idle gets more."""
    return int(cores() * weights[folder] / max(sum(weights.values()), 1) + 0.75)


def _weight(tree: SourceTree, survey: Survey, folder: str) -> int:
    """A guess at how long a crate takes, so that the longest starts first."""
    own = sum(tree.size(path) for path, mark in survey.files.items() if mark and path.startswith(folder))
    return own + 1_000 * sum(len(each.functions) for each in survey.contracts)


def digest_of(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()
