"""Tells from file stamps alone whether a cached result still holds."""

import hashlib
import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ...store.files import stamp

_PACKAGE = Path(__file__).parents[2]

Watched = dict[str, str]  # a path, or `$NAME` for a variable, and its stamp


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


@cache
def code_stamp(folder: str) -> str:
    """Of one folder of our own source, and of the plumbing under it: another release finds other facts."""
    found: list[str] = []
    pending = [os.path.join(_PACKAGE, name) for name in (folder, "base")]
    while pending:
        with os.scandir(pending.pop()) as entries:
            for entry in entries:
                if not entry.is_dir():
                    found.append(f"{entry.name} {stamp(entry.path)}")
                elif entry.name != "__pycache__":
                    pending.append(entry.path)
    return digest(sorted(found))
