"""What a guard's globs match, as regular expressions, so that a hook can keep them and import nothing."""

import fnmatch
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ...base import git
from ..project import VAULT

_MOST_ALTERNATIVES = 200


def path_regex(glob: str) -> str:
    """As in .gitignore: a bare name matches at any depth, and a folder covers what is in it. Case is ignored."""
    each = (f"(?:{_one_regex(one)})" for one in dict.fromkeys([glob, *alternatives(glob)]))
    return "(?i)" + "|".join(each)


def alternatives(glob: str) -> list[str]:
    """`{a,b}/**` and `a/**,b/**` each stand for two globs. `[,]` is a comma."""
    globs: list[str] = []
    pending: list[str] = [glob]
    while pending and len(globs) < _MOST_ALTERNATIVES:
        text = pending.pop()
        if found := re.search(r"\{([^{}]*,[^{}]*)\}", text):
            pending += [text.replace(found[0], choice, 1) for choice in reversed(found[1].split(","))]
        else:
            globs.append(text)
    listed = (part.strip() for each in globs for part in re.split(r",(?![^\[]*\])", each))
    return list(dict.fromkeys(filter(None, listed))) or [glob]


def plain_start(glob: str) -> str:
    """The folders, or the whole path, before the first wildcard."""
    return re.split(r"[^/]*[*?\[]", glob.replace("\\", "/"))[0].removeprefix("./").strip("/")


def rooted(glob: str, root: Path) -> str:
    """From the project's root, in whichever worktree it was typed.

    `./Cargo.toml` keeps its dot: a bare name would match in every folder.
    """
    if not (rest := git.from_other_worktree(root, root / os.path.expanduser(glob))):
        if not (start := re.match(rf"(?:{re.escape(str(root))}|\.)(?:[/\\]|$)", glob)):
            return glob
        rest = glob[start.end() :]
    return "**" if not rest else rest if "/" in rest.rstrip("/") else f"./{rest}"


def _one_regex(glob: str) -> str:
    from pathspec import GitIgnoreSpec

    line = os.path.expanduser(glob.strip()).replace("\\", "/")
    line = re.sub(r"^\./", "/", line)
    line = re.sub(r"/\*$", "/**", line)
    try:
        pattern: Any = GitIgnoreSpec.from_lines([re.sub(r"^[!#]", r"\\\g<0>", line)]).patterns[0]
        regex: re.Pattern[str] | None = pattern.regex
    except (ValueError, IndexError, re.error):
        regex = None
    # A group's name can be used only once in a pattern.
    return re.sub(r"\(\?P<\w+>", "(?:", regex.pattern) if regex else f"^{re.escape(line)}$"


def command_regex(glob: str) -> str:
    """`*` is any text, and further arguments never let a command off."""
    words = " ".join(glob.split())
    return f"^(?:{fnmatch.translate(words)}|{fnmatch.translate(words + ' *')})"


def guarded_files(glob: str, paths: Iterable[str]) -> Iterator[str]:
    """A scan rewrites the vault's notes, and `*.md` is not about those."""
    matches = re.compile(path_regex(glob)).search
    return (path for path in paths if matches(path) and (VAULT in glob or not path.startswith(f"{VAULT}/")))


def path_matches(glob: str, path: str) -> bool:
    return re.search(path_regex(glob), path) is not None
