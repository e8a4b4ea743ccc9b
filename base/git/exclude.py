"""Keeps a file of this clone from being added by accident."""

import os
import re
from contextlib import suppress
from pathlib import Path

from .layout import common_dir
from .program import GitError, top_level
from .queries import is_ignored


def exclude(folder: Path, path: Path) -> None:
    """Names `path` in `info/exclude`, if it lies in the work tree that holds `folder`."""
    top, common, path = top_level(folder), common_dir(folder), path.resolve()
    if top is None or common is None or top_level(path.parent) != top or "\n" in str(path):
        return
    name = path.relative_to(top).as_posix()
    with suppress(GitError, OSError):  # the file itself was written
        if not is_ignored(top, name):
            (common / "info").mkdir(exist_ok=True)
            with (common / "info/exclude").open("ab") as file:
                file.write(b"\n/%s\n" % os.fsencode(re.sub(r"[\\*?\[ ]", r"\\\g<0>", name)))
