"""Starts the `git` program."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

TIMEOUT_SECONDS = 60
# A repository's own configuration can name commands: a file monitor, hooks, a pager, a transport for missing objects.
# A clone can also bring a folder that looks like a bare repository, with a configuration of its own.
_NO_COMMANDS = ("-c", "core.fsmonitor=", "-c", f"core.hooksPath={os.devnull}", "-c", "safe.bareRepository=explicit")
LOCAL_ONLY = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",  # so that a commit's id stands for its files
}
# Set inside git hooks, where they would point every call at the hook's repository or change how paths are read.
_INHERITED = {
    *(f"GIT_{name}" for name in ("DIR", "WORK_TREE", "INDEX_FILE", "PREFIX", "COMMON_DIR", "OBJECT_DIRECTORY")),
    *(f"GIT_{name}_PATHSPECS" for name in ("LITERAL", "GLOB", "NOGLOB", "ICASE")),
    "GIT_NAMESPACE",
}


class GitError(Exception):
    """In git's own words. `code` is its exit code, or None if it did not run to its end."""

    def __init__(self, message: str, code: int | None = None) -> None:
        super().__init__(message)
        self.code = code


def top_level(folder: Path) -> Path | None:
    """The root of the work tree that holds `folder`."""
    folder = folder.resolve()
    return next((each for each in (folder, *folder.parents) if os.path.exists(each / ".git")), None)


def run(folder: Path, *words: str, stdin: bytes = b"") -> bytes:
    """The output of a command in the repository that holds `folder`.

    Not for `status`, `diff` or anything else that reads work files: git pipes those through configured filters.
    """
    options, variables = confined(folder)
    return call([*options, *words], variables, stdin=stdin)


def confined(folder: Path) -> tuple[list[str], dict[str, str]]:
    """The options and variables that keep git in the repository that holds `folder`, running nothing else."""
    top = top_level(folder)
    if top is None:
        raise GitError(f"{folder} is not in a git repository")
    ceiling = {"GIT_CEILING_DIRECTORIES": str(top.parent)}  # or git takes a damaged repository for the one above it
    return ["-C", str(folder), f"--work-tree={top}", *_NO_COMMANDS], LOCAL_ONLY | ceiling


def call(
    words: Sequence[str],
    variables: Mapping[str, str] | None = None,
    *,
    stdin: bytes = b"",
    timeout: float = TIMEOUT_SECONDS,
    detached: bool = False,
) -> bytes:
    """Git as the user has set it up, network included: for a repository that we made, or to read a setting."""
    import subprocess  # `resume` and most hooks never start git

    try:
        done = subprocess.run(
            ["git", "--no-pager", *words],
            env=environment(variables or {}),
            input=stdin,
            capture_output=True,
            timeout=timeout,
            start_new_session=detached,
        )
    except OSError as error:
        raise not_started(error) from error
    except subprocess.TimeoutExpired as error:
        raise GitError(f"git gave no answer in {timeout} seconds") from error
    if done.returncode:
        raise GitError(_error_message(done.stderr), done.returncode)
    return done.stdout


def environment(variables: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _INHERITED} | dict(variables)


def not_started(error: OSError) -> GitError:
    return GitError("git is not installed" if isinstance(error, FileNotFoundError) else f"git did not start ({error})")


def _error_message(stderr: bytes) -> str:
    lines = [" ".join(line.split()) for line in stderr.decode(errors="replace").splitlines()]
    errors = [line.removeprefix("fatal: ").rstrip(".") for line in lines if line and not line.startswith("hint:")]
    return "; ".join(errors[:3])[:500] or "git failed"
