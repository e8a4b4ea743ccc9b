"""Which items each commit added, changed and removed."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ...base import git
from ...base.text import decode
from ..model.reasons import Item, Tie
from ..rust.syntax import parse_product, text_of, without_comments
from ..workspace.tree import MAX_FILE_BYTES
from .items import HOLDERS, is_product, items_in, names_in

_LOG = (
    *("log", "--no-walk=unsorted", "--stdin", "--no-show-signature", "--no-notes", "--no-color", "--encoding=UTF-8"),
    *("--raw", "-z", "-M", "--root", "--relative", "--no-abbrev", "--format=%x00%x00%H %as%n%B%x00", "--", "*.rs"),
)
_HEAD = re.compile(r"\0\0([0-9a-f]{40,64}) (\S*)\n([^\0]*)\0")
_FILE = re.compile(r":(\d+) (\d+) (\w+) (\w+) (?:[RC]\d*\0([^\0]+)|[A-Z])\0([^\0]+)")
_LAYOUT = re.compile(r"\bpub\b(?:\(\w+\))?|\s+|,")
_LONGEST_MESSAGE, _MOST_CODE = 20_000, 600  # characters

Bodies = dict[Item, str]


class Commit(NamedTuple):
    id: str
    date: str
    message: str
    ties: tuple[Tie, ...]
    renames: tuple[tuple[str, str], ...]  # of files: the old path and the new


def commit_ids(root: Path, most: int) -> list[str]:
    """Of those behind HEAD that changed Rust under `root`, newest first. Merges are left out."""
    cut_off = ["--min-parents=1"] if git.is_shallow(root) else []  # its oldest commit seems to add everything
    listed = git.run(root, "rev-list", "--no-merges", "--topo-order", *cut_off, f"-{most}", "HEAD", "--", "*.rs")
    return listed.decode().split()


def read_commits(root: Path, ids: list[str], clean: Callable[[str], str]) -> list[Commit]:
    """`clean` is applied to each message before it is cut short."""
    log = git.run(root, *_LOG, stdin="".join(f"{id}\n" for id in ids).encode()).decode(errors="replace")
    objects = git.Objects(root)

    @lru_cache(maxsize=200)
    def version(mode: str, blob: str) -> _Version:
        content = objects.read(blob, MAX_FILE_BYTES + 1) if mode.startswith("100") else b""
        if len(content) > MAX_FILE_BYTES:
            raise _TooLarge
        return _version(decode(content))

    def read(id: str, date: str, message: str, listing: str) -> Commit:
        before, after, renames = Bodies(), Bodies(), list[tuple[str, str]]()
        for old_mode, new_mode, old, new, renamed, path in _FILE.findall(listing):
            renames += [(renamed, path)] if renamed else []
            try:
                sides = (version(old_mode, old), version(new_mode, new)) if is_product(path) and old != new else ()
            except _TooLarge:
                continue
            for found, side, other in zip((before, after), sides, reversed(sides), strict=False):
                items = side.bodies if side.is_whole else other.bodies | side.bodies  # an error hides what follows it
                found |= {item._replace(path=path): text for item, text in items.items()}
        text = clean(message[: 2 * _LONGEST_MESSAGE])[:_LONGEST_MESSAGE]
        return Commit(id, date, text, tuple(_ties(before, after)), tuple(renames))

    try:
        fields = _HEAD.split(log)[1:]
        found = {fields[at]: read(*fields[at : at + 4]) for at in range(0, len(fields), 4)}
        return [found.get(id) or Commit(id, "", "", (), ()) for id in ids]
    finally:
        objects.close()


class _TooLarge(Exception):
    pass


class _Version(NamedTuple):
    bodies: Bodies
    is_whole: bool  # it parses


def _version(text: str) -> _Version:
    """A type's members are items of their own, so they are no part of its text."""
    found, root = Bodies(), parse_product(text)
    for item, node in items_in("", root):
        if node.type != "impl_item":
            body = text_of(node)
            found[item] = found.get(item, "") + (body.partition("{")[0] if node.type in HOLDERS else body)
    return _Version(found, not root.has_error)


def _ties(before: Bodies, after: Bodies) -> Iterator[Tie]:
    """An item that left one file and came to another was moved. Layout, comments and `pub` change nothing."""
    gone = [item for item in before if item not in after]
    left = {item.label: item for item in gone}
    for item, text in after.items():
        old = item if item in before else left.get(item.label)
        if old is None:
            yield Tie(item, "added", names_in(text)[:_MOST_CODE])
        elif before[old] != text and _bare(before[old]) != _bare(text):
            was, now = ({line.strip() for line in each.split("\n")} for each in (before[old], text))
            code = names_in("\n".join(sorted(was ^ now)))[:_MOST_CODE]
            yield Tie(item, "changed", code, "" if old == item else old.path)
        elif old != item:
            yield Tie(item, moved_from=old.path)
    arrived = {item.label for item in after if item not in before}
    yield from (Tie(item, "removed") for item in gone if item.label not in arrived)


def _bare(text: str) -> str:
    return _LAYOUT.sub("", without_comments(text))
