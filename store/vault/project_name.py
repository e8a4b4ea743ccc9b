"""A project's name before one is pinned. It is the same in every clone, whatever folder that is in."""

import re
from pathlib import Path

from ...base import git
from ..project import Project


def repository_name(project: Project) -> str:
    """The folder that `git clone` would make from `origin`. A project in a subfolder, or without git, has its own."""
    if project.root != project.git_root or project.git_common_dir is None:
        return project.root.name or "project"
    common = project.git_common_dir
    home = common.parent if common.name == ".git" else project.root  # a linked worktree goes by the main one
    return _name_of(_origin(project.root) or "") or home.name or "project"


def _origin(root: Path) -> str | None:
    try:
        return git.config(root, "remote.origin.url")
    except git.GitError:
        return None


def _name_of(url: str) -> str | None:
    """Only ever a part of the path: the rest of a URL may hold a password or a token."""
    path = re.sub(r"^\w[\w+]*://[^/]*|[?#].*", "", url)
    name = re.split(r"[/\\:]", re.sub(r"[/\\]*(\.git)?[/\\]*$", "", path))[-1]
    return name if name.strip(".") and name.isprintable() else None
