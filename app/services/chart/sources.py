"""Paths that people and agents name, and the text of files that they may read."""

import os
import posixpath
from collections.abc import Iterable
from difflib import get_close_matches

from ....base.secrets.redact import redact_file
from ....base.text import decode
from ....scanner.workspace.tree import MAX_FILE_BYTES, SourceTree
from ....store.errors import Misuse, NotFound, Refused
from ....store.files import inside
from ....store.project import Project
from .pages import PAGE_CHARS

MAX_LINES = 500
MAX_LINE_CHARS = 1_000


def project_path(project: Project, path: str) -> str:
    """`path` as the tree spells it, "" for the root. Refused if it leaves the project."""
    if "\0" in path:
        raise Misuse("A path cannot hold a NUL byte. Name a file or folder of the project.")
    written = path.replace("\\", "/")
    try:
        target = inside(project.root, written)
    except (OSError, RuntimeError, ValueError) as error:
        raise Refused(f"{path[:200]} cannot be followed. Name a file or folder of the project.") from error
    if os.path.isabs(written) or ".." in written.split("/"):
        written = target.resolve().relative_to(project.root).as_posix()
    normal = posixpath.normpath(written)
    return "" if normal == "." else normal


def did_you_mean(name: str, known: Iterable[str]) -> str:
    choices = sorted(set(known))
    close = [each for each in choices if each.endswith(f"/{name}")][:5] or get_close_matches(name[:200], choices, 3)
    return f" Did you mean {' or '.join(close)}?" if close else ""


def read_lines(project: Project, tree: SourceTree, path: str) -> list[str]:
    """Only what the tree lists can be read: it holds no ignored or secret file, and no link that leaves."""
    if path not in tree.stamps:
        if os.path.isdir(project.root / path):
            raise Misuse(f"{path or '.'} is a folder. Ask for its chart, or name a file in it.")
        if os.path.lexists(project.root / path):
            raise Refused(f"{path} is ignored, generated or may hold secrets, so it is not read. Name a source file.")
        raise NotFound(f"There is no file {path}.{did_you_mean(path, tree.stamps)} The chart lists the files.")
    if tree.size(path) > MAX_FILE_BYTES:
        raise Refused(f"{path} is over {MAX_FILE_BYTES // 2**20} MiB, so it is not read. Name a smaller file.")
    text = decode(tree.read(path))
    if "\0" in text:
        raise Refused(f"{path} is binary, so it is not read. Name a text file.")
    return redact_file(path, text).removesuffix("\n").split("\n") if text else []


def numbered(lines: list[str], start: int, end: int, max_chars: int = PAGE_CHARS) -> list[str]:
    """Lines `start` to `end` with their numbers, as many as fit."""
    rows: list[str] = []
    size = 0
    for number, line in enumerate(lines[start - 1 : min(end, start + MAX_LINES - 1)], start):
        row = f"{number}\t{line[:MAX_LINE_CHARS]}" + (" [line cut]" if len(line) > MAX_LINE_CHARS else "")
        size += len(row) + 1
        if rows and size > max_chars:
            break
        rows.append(row)
    return rows


def file_text(project: Project, tree: SourceTree, path: str, start: int = 1, end: int | None = None) -> str:
    path = project_path(project, path)
    lines = read_lines(project, tree, path)
    if not lines:
        return f"{path} is empty."
    if not 1 <= start <= len(lines) or (end is not None and end < start):
        raise Misuse(f"{path} has lines 1 to {len(lines)}. Give a first line among them, and a last line after it.")
    wanted = min(end or len(lines), len(lines))
    rows = numbered(lines, start, wanted)
    last = start + len(rows) - 1
    onward = [f"[Ask again from line {last + 1} to go on.]"] if last < wanted else []
    return "\n".join([f"{path}, lines {start}-{last} of {len(lines)}", *rows, *onward])
