"""Changed files that a scan never sees, such as `.env` and the vault. A rule may still deny them."""

import pygit2

from ...scanner.workspace.visibility import is_skipped_file, is_skipped_folder
from ...store.errors import Failure
from ...store.project import Project
from .refs import sides


def unscanned_changes(project: Project, base: str, ref: str) -> dict[str, bool]:
    """Their names only, each with whether `base` had it. Files that git ignores are in no diff."""
    top = project.git_root or project.root
    prefix = "".join(f"{part}/" for part in project.root.relative_to(top).parts)
    _, end = sides(ref)
    try:
        repository = pygit2.Repository(str(top))
        old, new = (repository.revparse_single(name or "HEAD").peel(pygit2.Tree) for name in (base, end))
        committed = (file.path for delta in old.diff_to_tree(new).deltas for file in (delta.old_file, delta.new_file))
        paths = {*committed, *(() if end else repository.status())}
    except (pygit2.GitError, KeyError, ValueError, OSError) as error:
        raise Failure(f"Git's index could not be read ({error}). See whether `git status` works.") from error
    ours = {path.removeprefix(prefix): path in old for path in sorted(paths) if path.startswith(prefix)}
    return {path: was_there for path, was_there in ours.items() if _is_unscanned(project, path)}


def _is_unscanned(project: Project, path: str) -> bool:
    parts = path.split("/")
    folders = ("/".join(parts[:depth]) for depth in range(1, len(parts)))
    skipped = any(is_skipped_folder(folder, lambda name: (project.root / name).exists()) for folder in folders)
    return skipped or is_skipped_file(path) or (project.root / path).is_symlink()
