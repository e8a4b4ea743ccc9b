"""The files under notes/, with their stamps. Links are never followed."""

import os
from contextlib import suppress

from ...base.merge_copies import is_merge_copy
from ..files import stamp_of
from ..project import Project


def list_notes(project: Project) -> dict[str, str]:
    """Notes by their path from notes/, and any draft that a killed writer left."""
    top = project.vault / "notes"
    found: dict[str, str] = {}
    pending = [] if top.is_symlink() else [""]
    while pending:
        folder = pending.pop()
        with suppress(OSError), os.scandir(f"{top}/{folder}") as entries:
            for entry in entries:
                name = entry.name
                if name.endswith((".md", ".tmp")) and entry.is_file(follow_symlinks=False) and not is_merge_copy(name):
                    with suppress(FileNotFoundError):
                        found[folder + name] = stamp_of(entry.stat(follow_symlinks=False))
                elif entry.is_dir(follow_symlinks=False) and (folder or name[0] != "."):  # not .obsidian or .trash
                    pending.append(f"{folder}{name}/")
    return found
