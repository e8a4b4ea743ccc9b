"""Whether this release may touch a vault at all."""

import os
import re

from ..base.text import read_text
from .errors import Refused
from .files import inside
from .project import VAULT, Project

VERSION = 3
INDEX = f"{VAULT}/index.json"


class NewerVault(Refused):
    error = "newer_vault"


def check_usable(project: Project) -> None:
    """Refuse a vault that links out of the project, or that a newer release wrote."""
    for name in (VAULT, INDEX, f"{VAULT}/notes", f"{VAULT}/private"):
        if os.path.islink(project.root / name):
            inside(project.root, name)
    if project.vault.is_file():
        raise Refused(f"{project.vault} is a file, where the vault's folder should be. Move it away.")
    found = stored_version(project)
    if found is not None and found > VERSION:
        raise NewerVault(
            f"{INDEX} has format {found}, and this release knows formats up to {VERSION}. "
            "Upgrade stellar-memory. Nothing was changed."
        )


def stored_version(project: Project) -> int | None:
    """None if the index is missing, or too damaged to tell."""
    try:
        with open(project.root / INDEX, "rb") as file:
            if opening := re.match(rb'\{\s*"version":\s*(\d{1,9})\s*,', file.read(64)):
                return int(opening[1])
        content = read_text(project.root / INDEX)
    except OSError:
        return None
    import json  # a scan that finds no change needs none

    try:
        version = json.loads(content)["version"]
    except (ValueError, TypeError, KeyError, RecursionError):
        # Either side of a merge conflict may be the newer one.
        return max(map(int, re.findall(r'(?m)^\{?\s*"version":\s*(\d{1,9})\b', content)), default=None)
    return version if isinstance(version, int) else None
