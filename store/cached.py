"""Plain values in the user's cache directory. One that is missing or damaged reads as None."""

import marshal
import os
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


def link(project: Project, name: str, second_name: str) -> bool:
    """Gives a value a second name, which keeps it when the first is saved again. False if that cannot be done."""
    remove(project, second_name)
    with suppress(OSError):
        os.link(_file(project, name), _file(project, second_name))
        return True
    return False


def remove(project: Project, name: str) -> None:
    with suppress(OSError):
        _file(project, name).unlink()


def _file(project: Project, name: str) -> Path:
    return project.cache / f"{name}-{FORMAT}.{sys.implementation.cache_tag}"
