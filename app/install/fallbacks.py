"""Which projects need the hooks in the user's own settings, so that only the last `uninstall` takes those out."""

import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from ...base.atomic import write_atomically
from ...store.errors import Failure
from ...store.project import Project


def note_user(project: Project, host: str, *, removing: bool) -> None:
    with suppress(OSError, Failure):  # at worst they go too soon, and `doctor` says so
        if removing:
            (_folder(host) / project.cache.name).unlink()
        else:
            write_atomically(_folder(host) / project.cache.name, os.fsencode(project.root))


def other_users(project: Project, host: str) -> list[Project]:
    with suppress(OSError):
        roots = [Path(os.fsdecode(path.read_bytes())) for path in _folder(host).iterdir()]
        return [Project(root) for root in roots if root != project.root and root.is_dir()]
    return []


def _folder(host: str) -> Path:
    return user_state_path("stellar-memory") / "wired" / host
