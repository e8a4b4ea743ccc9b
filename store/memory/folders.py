"""Knows a folder again under another name, by a sample of its files. The sample holds only hashes."""

import posixpath
from collections import Counter
from collections.abc import Callable, Collection
from functools import cached_property

from ...base.data import grouped
from .model import Json, digest

_SAMPLED, _MOST_TWINS = 12, 20


class Folders:
    def __init__(self, files: Collection[str], content_hash: Callable[[str], str]) -> None:
        self._files, self._content_hash = files, content_hash

    def has_files(self, folder: str) -> bool:
        return any(path.startswith(f"{folder}/") for path in self._files)

    def sample(self, folder: str) -> Json:
        """`files`, and `copies`: the folders that already look the same."""
        inside = (path.removeprefix(f"{folder}/") for path in self._files if path.startswith(f"{folder}/"))
        files = " ".join(self._entry(folder, name) for name in sorted(inside, key=_short)[:_SAMPLED])
        copies = " ".join(sorted(_short(each) for each in self._holding(files) if each != folder)[:_MOST_TWINS])
        return {name: value for name, value in (("files", files), ("copies", copies)) if value}

    def is_outdated(self, folder: str, was: Json) -> bool:
        """So much was edited that a move would soon not be followed."""
        entries = was.get("files", "").split()
        return not entries or 4 * self._votes(entries, same_content=True)[folder] < 3 * len(entries)

    def moved(self, folder: str, was: Json) -> str | None:
        """Where most of its files are, unchanged. Of those that have its name, where all are, and one is unchanged."""
        entries, copies = was.get("files", "").split(), was.get("copies", "").split()
        same, named = (self._votes(entries, same_content=each) for each in (True, False))
        namesakes = (each for each in same if posixpath.basename(each) == posixpath.basename(folder))
        found = self._holding(was.get("files", "")) or [each for each in namesakes if named[each] == len(entries)]
        found = [each for each in found if _short(each) not in copies]
        return found[0] if len(found) == 1 else None

    def _entry(self, folder: str, name: str) -> str:
        return f"{_short(posixpath.basename(name))}.{name.count('/')}.{self._content_hash(f'{folder}/{name}')[:6]}"

    def _holding(self, files: str) -> list[str]:
        entries = files.split()
        return [folder for folder, votes in self._votes(entries, same_content=True).items() if 2 * votes > len(entries)]

    def _votes(self, entries: list[str], *, same_content: bool) -> Counter[str]:
        votes = Counter[str]()
        for name, depth, content in (parts for each in entries if len(parts := each.split(".")) == 3):
            paths = [each for each in self._by_name.get(name, ()) if depth.isdecimal() and each.count("/") > int(depth)]
            paths = [each for each in paths if not same_content or self._content_hash(each)[:6] == content]
            votes.update({each.rsplit("/", int(depth) + 1)[0] for each in paths})
        return votes

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = grouped((posixpath.basename(path), path) for path in self._files)
        return grouped((short, path) for name, paths in by_name.items() for short in [_short(name)] for path in paths)


def _short(name: str) -> str:
    return digest(name)[:6]
