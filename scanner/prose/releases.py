"""The Cargo features that a project's scripts build with."""

import re
from dataclasses import replace

from ...base.text import decode
from ..workspace.cargo import Crate
from ..workspace.tree import MAX_FILE_BYTES, SourceTree
from .scripts import is_script

_BUILD = re.compile(r"\b(?:cargo(?:\s+\+\S+)?|contract)\s+(?:build|rustc)\b([^\n;&|]*)")
_FEATURES = re.compile(r"""(?:--features|\s-F)[=\s]+("[^"]*"|'[^']*'|\S+)""")


def with_released_features(tree: SourceTree, crates: dict[str, Crate]) -> dict[str, Crate]:
    """Drops from dev-dependencies each feature that a script builds with, so that it does not count as test-only."""
    if not any(each.features and each.folder in crates for crate in crates.values() for each in crate.dev_dependencies):
        return crates
    scripts = (path for path in tree.stamps if is_script(path) and tree.size(path) <= MAX_FILE_BYTES)
    released = {name for path in scripts for name in _built_features(decode(tree.read(path)))}

    def without_released(crate: Crate) -> Crate:
        kept = [replace(each, features=tuple(sorted({*each.features} - released))) for each in crate.dev_dependencies]
        return replace(crate, dev_dependencies=kept)

    return {folder: without_released(crate) for folder, crate in crates.items()}


def _built_features(script: str) -> list[str]:
    commands = _BUILD.findall(script.replace("\\\n", " "))
    lists = (listed for command in commands for listed in _FEATURES.findall(command))
    return [name.rpartition("/")[2] for listed in lists for name in re.findall(r"[\w/.+-]+", listed)]
