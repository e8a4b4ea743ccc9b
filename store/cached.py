"""Plain values in the user's cache directory. One that is missing or damaged reads as None."""

import marshal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..base.cache import read_cache, write_cache
from .project import Project

FORMAT = 1


def load(project: Project, name: str) -> Any:
    raw = read_cache(_file(project, name))
    return marshal.loads(raw) if raw else None


def save(project: Project, name: str, value: Any) -> None:
    write_cache(_file(project, name), marshal.dumps(value))


def remove(project: Project, name: str) -> None:
    with suppress(OSError):
        _file(project, name).unlink()


def _file(project: Project, name: str) -> Path:
    return project.cache / f"{name}-{FORMAT}.{sys.implementation.cache_tag}"
