"""A copy of the payroll demo, with a git history of its own."""

import shutil
from pathlib import Path

from ...base import git
from ...store.errors import Failure, Refused

SOURCE = Path(__file__).parents[2] / "demo"  # the same in a checkout and in an installed wheel
_BUILT = ("target", "test_snapshots", "Cargo.lock")


def copy_demo(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Refused(f"{folder} is not an empty folder. Name a new one, or open that one with `stellar-memory -C`.")
    left_out = shutil.ignore_patterns(*_BUILT, ".*", "__pycache__")
    # Without modes, since an installation may be read-only.
    for source in sorted(SOURCE.rglob("*")):
        relative = source.relative_to(SOURCE)
        if source.is_file() and not left_out("", list(relative.parts)):
            (folder / relative).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, folder / relative)
    (folder / ".gitignore").write_text("".join(f"{name}\n" for name in _BUILT), "utf-8")
    if shutil.which("git"):
        _commit(folder)


def _commit(folder: Path) -> None:
    author = "-c", "user.name=stellar-memory", "-c", "user.email=demo@example.invalid"
    try:
        git.call(["init", "-q", "--initial-branch=main", "--", str(folder)])
        git.run(folder, "add", "--all", "--force")
        git.run(folder, *author, "commit", "-q", "--no-gpg-sign", "-m", "Pay salaries from a treasury")
    except git.GitError as error:
        raise Failure(f"The demo is in {folder}, but git could not commit it: {error}.") from error
