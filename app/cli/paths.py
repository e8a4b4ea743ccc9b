"""Paths as a person types them in a subfolder, turned into paths from the project's root."""

import os
import re
from argparse import Namespace
from pathlib import Path

from ...store.locate import find_project


def from_root(args: Namespace, name: str) -> str:
    """The root's reading wins, unless only the current folder has the path, or it starts with `./` or `../`.

    Anything else, such as a node's name, stays as it is.
    """
    root = find_project(args.cwd).root
    start = re.split(r"[^/]*[*?\[{]|:", name)[0]  # of a glob its plain folders, and of `path:line` the path
    only_here = re.search(r"[./]", start) and os.path.lexists(start) and not os.path.lexists(root / start)
    if args.cwd or not (only_here or name.split("/")[0] in (".", "..")):
        return name
    path = Path(os.path.abspath(name))
    return path.relative_to(root).as_posix() + "/" * name.endswith("/") if path.is_relative_to(root) else name


def glob_from_root(args: Namespace, glob: str) -> str:
    """One with no folder in it matches at any depth, and must not be narrowed."""
    return from_root(args, glob) if "/" in glob.rstrip("/") else glob
