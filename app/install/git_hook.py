"""Git as a host: an offline rescan after each commit."""

import os
import shlex
from pathlib import Path

from ...base import git
from ...store.errors import Failure, Refused
from ...store.project import Project
from .blocks import ScriptBlock
from .hosts import Host

# A rescan may change the vault, and a changed file would stop a rebase or a run of cherry-picks.
_SCRIPT = """\
(
  state=$(git rev-parse --git-dir)
  [ -d "$state/rebase-merge" ] || [ -d "$state/rebase-apply" ] || [ -d "$state/sequencer" ] ||
    stellar-memory --cwd {folder} scan --offline --quiet
) </dev/null >/dev/null 2>&1 || true
"""


def git_host(project: Project) -> Host:
    if project.git_root is None or project.git_common_dir is None:
        raise Failure(f"{project.root} is not in a git repository. Run `git init` first.")
    hooks = _hooks_folder(project.git_root)
    script = (hooks / "post-commit").resolve()
    if not script.is_relative_to(project.git_root) and not script.is_relative_to(project.git_common_dir):
        raise Refused(
            f"This repository's post-commit hook is {script}, which others may share. "
            "Add `stellar-memory scan --offline --quiet` to it yourself."
        )
    folder = shlex.quote(f"./{project.root.relative_to(project.git_root).as_posix()}".removesuffix("/."))
    marker = f"# stellar-memory:{{}} {folder!r}"  # a repository may hold several projects
    return Host("git", (), (ScriptBlock(str(script), _SCRIPT.format(folder=folder), marker),))


def _hooks_folder(root: Path) -> Path:
    try:
        asked = git.call(["-C", str(root), "rev-parse", "--git-path", "hooks"])  # `run` would turn them off
    except git.GitError as error:
        raise Failure(f"Git could not say where its hooks are: {error}. Check that `git status` works here.") from error
    return root / os.fsdecode(asked).rstrip("\r\n")
