"""Tells from file stamps alone whether a cached result still holds."""

import hashlib
import os
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

from ...scanner.workspace.disk import DiskTree
from ...store.files import stamp
from ...store.project import Project

if TYPE_CHECKING:
    from ...store.queries.briefing_text import About

_PACKAGE = Path(__file__).parents[2]

Watched = dict[str, str]  # a path, or `$NAME` for a variable, and its stamp
Progress = Callable[[str, int, int], None]  # what is being done, and how many of how many


class CachedGraph(TypedDict):
    key: str
    watched: Watched
    version: str
    stale: str | None
    about: "About"
    parts: Any  # of a PackedGraph


class WrittenVault(TypedDict):
    """What the last scan left in the vault, and what it reported."""

    key: str
    watched: Watched
    notes: dict[str, str]  # their stamps
    untracked: list[str]
    totals: dict[str, int]
    problems: list[dict[str, Any]]
    standing: list[str]  # messages that hold until a person acts


def graph_key(project: Project, tree: DiskTree) -> str:
    """Changes with the sources, the settings, and our own code."""
    ours = map(code_stamp, ("scanner", "store", "app/pipeline"))
    settings = stamp(project.vault / "config.toml")
    return digest([str(project.root), *ours, settings, *tree.stamps, *tree.stamps.values(), repr(tree.gaps)])


def digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:16]


def watched_stamp(name: str) -> str:
    if name.startswith("$"):
        return os.environ.get(name[1:], "")
    try:
        entries = sorted(os.listdir(name))
    except FileNotFoundError:
        return ""
    except (OSError, ValueError):
        return stamp(name)
    return digest([f"{entry} {stamp(os.path.join(name, entry))}" for entry in entries])


def unchanged(watched: Watched) -> bool:
    return all(watched_stamp(name) == then for name, then in watched.items())


def code_stamp(folder: str) -> str:
    """Of one folder of our own source, and of the plumbing under it: another release finds other facts."""
    return digest([_folder_stamp(folder), _folder_stamp("base")])


@cache
def _folder_stamp(folder: str) -> str:
    if _PACKAGE.parent.name in ("site-packages", "dist-packages"):  # an installer replaces all files at once
        return f"{_PACKAGE} {stamp(_PACKAGE / folder / '__init__.py')}"
    found: list[str] = []
    pending = [os.path.join(_PACKAGE, folder)]
    while pending:
        with os.scandir(pending.pop()) as entries:
            for entry in entries:
                if not entry.is_dir():
                    found.append(f"{entry.name} {stamp(entry.path)}")
                elif entry.name != "__pycache__":
                    pending.append(entry.path)
    return digest(sorted(found))
