"""Which of the repositories inside a project's folder are part of it. A second checkout would double every contract."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from ...base import git
from ...base.text import decode

# Not a TOML parser: every idle scan would wait for it, and a manifest with a typo would drop its crates.
_FOLDERS_NAMED = r"""(?m)^[^#\n]*?\b(?:members\s*=\s*\[[^\]]*|path\s*=\s*["'][^"'\n]*["'])"""
_QUOTED = r"""["']([^"'\n]+)["']"""


def own_checkouts(
    root: Path, checkouts: Collection[str], files: Collection[str], read: Callable[[str], bytes]
) -> list[str]:
    """Submodules and clones that Cargo builds from; all of them if `files` hold no manifest."""
    if not checkouts:
        return []
    manifests = [path for path in files if posixpath.basename(path) == "Cargo.toml"]
    seen = {git.common_dir(root), *(git.common_dir(root / posixpath.dirname(each)) for each in manifests)}
    own: list[str] = []
    for path in sorted(checkouts, key=lambda path: (git.is_linked_worktree(root / path), path)):
        repository = git.common_dir(root / path)
        if repository is not None and repository in seen:
            continue
        if (
            git.is_submodule(root / path)
            or not manifests
            or any(_leads_into(each, path) for each in _named(manifests, read))
        ):
            own.append(path)
            seen.add(repository)
    return own


def _named(manifests: list[str], read: Callable[[str], bytes]) -> Iterator[str]:
    """Workspace members and path dependencies, from the project's root."""
    for manifest in manifests:
        for setting in re.findall(_FOLDERS_NAMED, decode(read(manifest))):
            for name in re.findall(_QUOTED, setting):
                yield posixpath.normpath(posixpath.join(posixpath.dirname(manifest), name))


def _leads_into(pattern: str, folder: str) -> bool:
    wanted, names = pattern.split("/"), folder.split("/")
    return (len(wanted) >= len(names) or "**" in wanted) and all(map(fnmatchcase, names, wanted))
