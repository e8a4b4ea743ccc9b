"""Changed files that a scan never sees, such as `.env` and the vault. A rule may still deny them."""

from ...base import git
from ...scanner.workspace.visibility import is_skipped_file, is_skipped_folder
from ...store.project import Project
from .refs import git_failure, sides


def unscanned_changes(project: Project, base: str, ref: str) -> dict[str, bool]:
    """Their names only, each with whether `base` had it. Files that git ignores are in no diff."""
    _, end = sides(ref)
    try:
        ours = git.changed_between(project.root, base, end or "HEAD")
        if not end:
            ours = git.uncommitted(project.root) | ours
    except git.GitError as error:
        raise git_failure(error) from error
    return {path: was_there for path, was_there in sorted(ours.items()) if _is_unscanned(project, path)}


def _is_unscanned(project: Project, path: str) -> bool:
    parts = path.split("/")
    folders = ("/".join(parts[:depth]) for depth in range(1, len(parts)))
    skipped = any(is_skipped_folder(folder, lambda name: (project.root / name).exists()) for folder in folders)
    return skipped or is_skipped_file(path) or (project.root / path).is_symlink()
