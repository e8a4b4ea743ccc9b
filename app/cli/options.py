"""The options and kinds of value that many commands share."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...store.locate import find_project

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


class SeveralValues(click.Option):
    """Takes `--host a b` as well as `--host a --host b`. Declare it with `multiple=True`."""


class Count(click.ParamType[int]):
    """Bounded, since a database or a slice takes no number beyond 64 bits."""

    name = "integer"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> int:
        text = str(value)
        if not (text.isdecimal() and len(text) < 10 and int(text)):
            self.fail(f"`{text[:40]}` is not a whole number above 0 and below a billion", param, ctx)
        return int(text)


COUNT = Count()
PATH = click.Path(readable=False)  # unchecked: each command has its own words for a file that is missing
files = PATH.shell_complete

json_option = click.option("--json", "as_json", is_flag=True, help="print JSON")
json_format_option = click.option("--json", "format", flag_value="json", help="the same as --format json")
yes_option = click.option("-y", "--yes", is_flag=True, help="do not ask")
force_export_option = click.option("--force", is_flag=True, help="replace a file that is not an earlier export")


def folders(ctx: click.Context, param: click.Parameter, typed: str) -> "list[CompletionItem]":
    return click.Path(file_okay=False).shell_complete(ctx, param, typed)


def from_root(cwd: str | None, name: str) -> str:
    """A path as a person types it in a subfolder, turned into one from the project's root.

    The root's reading wins, unless only the current folder has the path, or it starts with `./` or `../`.
    Anything else, such as a node's name, stays as it is.
    """
    root = find_project(cwd).root
    start = re.split(r"[^/]*[*?\[{]|:", name)[0]  # of a glob its plain folders, and of `path:line` the path
    only_here = re.search(r"[./]", start) and os.path.lexists(start) and not os.path.lexists(root / start)
    if cwd or not (only_here or name.split("/")[0] in (".", "..")):
        return name
    path = Path(os.path.abspath(name))
    if not path.is_relative_to(root):
        return name
    return path.relative_to(root).as_posix() + ("/" if name.endswith("/") else "")


def glob_from_root(cwd: str | None, glob: str) -> str:
    """One with no folder in it matches at any depth, and must not be narrowed."""
    return from_root(cwd, glob) if "/" in glob.rstrip("/") else glob
