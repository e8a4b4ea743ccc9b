"""A guard's globs that match no file: mistyped, left behind by a move, or about a file that is yet to be written."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from ...base import git
from .globs import alternatives, guarded_files, plain_start
from .model import Guard, Memory
from .store import Memories

_ALIKE = 0.8  # `tokn` is 0.89 like `token`
_MOST_PLACES = 20


class BlindSpot(NamedTuple):
    glob: str
    moved_to: tuple[str, ...] = ()  # globs for the files that it matched
    meant: str = ""  # a glob like it that does match
    is_mistake: bool = False  # as against a guard on files that are yet to be written
    is_out_of_sight: bool = False  # git ignores the place, or it is outside the project

    @property
    def sentence(self) -> str:
        start = f"`{self.glob}` matches no file"
        if self.moved_to:
            places = ", ".join(f"`{each}`" for each in self.moved_to)
            return f"{start}: what it named has moved to {places}. Put that in the rule, or unpin it and add it again."
        if self.is_out_of_sight:
            return f"{start} that a diff shows, so only hooks can guard it."
        advice = " If it is about a new file or folder, first put a file there." if self.is_mistake else ""
        return f"{start}. Is `{self.meant}` meant?{advice}" if self.meant else f"{start} yet."


def blind_spots(memories: Memories, rule: Memory, files: Collection[str]) -> list[BlindSpot]:
    """Of `applies_to`, only the mistakes: it may hold a name that each project resolves for itself."""
    root = memories.project.root
    spots = list(_unmatched(root, rule.guard, files))
    pinned = (event.at for event in memories.events(rule.id) if event.type in ("promoted", "distilled"))
    moves = _moves(root, max(pinned, default=rule.created)) if spots else {}
    for at, spot in enumerate(spots):
        if places := _moved_globs(spot.glob, moves, files):
            spots[at] = BlindSpot(spot.glob, places, is_mistake=True)
    denied = [each for glob in rule.guard.deny_paths for each in alternatives(glob)]
    return [spot for spot in spots if spot.is_mistake or spot.glob in denied]


def mistakes(root: Path, guard: Guard, files: Collection[str]) -> list[BlindSpot]:
    """In a guard that is not yet a rule's."""
    return [spot for spot in _unmatched(root, guard, files) if spot.is_mistake]


def followed(guard: Guard, spots: Sequence[BlindSpot]) -> Guard:
    """With the places that its files have moved to, which it holds until a person rewrites it."""
    moved = {spot.glob: spot.moved_to for spot in spots}

    def widened(globs: list[str]) -> list[str]:
        return [*globs, *(place for glob in globs for each in alternatives(glob) for place in moved.get(each, ()))]

    return replace(guard, deny_paths=widened(guard.deny_paths), applies_to=widened(guard.applies_to))


def tracked_files(root: Path) -> list[str]:
    """They include files that no scan opens, and those that a sparse checkout leaves out."""
    with suppress(git.GitError):
        return git.tracked_files(root)
    return []


def first_match(glob: str, files: Collection[str]) -> str | None:
    return next(guarded_files(glob, files), None)


def _unmatched(root: Path, guard: Guard, files: Collection[str]) -> Iterator[BlindSpot]:
    scope = [target for target in guard.applies_to if "/" in target and ":" not in target]
    for whole in dict.fromkeys([*guard.deny_paths, *scope]):
        if whole in files:
            continue
        for glob in alternatives(whole):
            if first_match(glob, files):
                continue
            if meant := git.from_other_worktree(root, root / glob):
                yield BlindSpot(glob, meant=meant, is_mistake=True)
            elif _is_out_of_sight(root, glob):
                yield BlindSpot(glob, is_out_of_sight=True)
            else:
                yield _misspelt(glob, files) or BlindSpot(glob)


def _is_out_of_sight(root: Path, glob: str) -> bool:
    start = plain_start(glob)
    if glob.startswith("~") or (glob.startswith("/") and "/" in start and os.path.exists(f"/{start}")):
        return True
    with suppress(git.GitError):
        example = re.sub(r"\*+", "x", glob.removeprefix("./").strip("/"))
        return git.is_ignored(root, example) or git.is_ignored(root, f"{example}/")
    return False


def _misspelt(glob: str, files: Collection[str]) -> BlindSpot | None:
    """A new file is often named like its neighbours, so only a typo of one letter in its name is a mistake."""
    plain = glob.strip("'\"`").replace("\\", "/").removeprefix("./").lstrip("/")
    for meant in (os.path.normpath(plain).replace(os.sep, "/"), ",".join(plain.split()), f"**/{plain}"):
        if "/" in plain and all(first_match(each, files) for each in alternatives(meant)):
            return BlindSpot(glob, meant=meant, is_mistake=True)
    parts = plain.rstrip("/").split("/")
    folders = {name for path in files for name in path.split("/")[:-1]}
    names = folders | {path.rpartition("/")[2] for path in files}
    for at, part in enumerate(parts):
        if set(part) & set("*?["):
            continue
        for name in get_close_matches(part, names, 10, _ALIKE):
            meant = "/".join([*parts[:at], name, *parts[at + 1 :]])
            if first_match(meant, files):
                is_folder = name in folders and (part != parts[-1] or "." not in part)
                return BlindSpot(glob, meant=meant, is_mistake=is_folder or _is_typo(part, name))
    return None


def _is_typo(typed: str, name: str) -> bool:
    """One letter missing, added or wrong, or two swapped. A digit tells versions apart."""
    one, other = typed, name
    while one and one[:1] == other[:1]:
        one, other = one[1:], other[1:]
    while one and one[-1:] == other[-1:]:
        one, other = one[:-1], other[:-1]
    is_small = max(len(one), len(other)) == 1 or (len(one) == 2 and one == other[::-1])
    return is_small and not any(map(str.isdigit, one + other))


def _moves(root: Path, since: str) -> dict[str, str]:
    """Each path that was renamed, with its latest name."""
    moves: dict[str, str] = {}
    with suppress(git.GitError):  # the glob still matches nothing, and is told as that
        for old, new in git.renames(root, since):
            moves[old] = moves.get(new, new)
    return moves


def _moved_globs(glob: str, moves: dict[str, str], files: Collection[str]) -> tuple[str, ...]:
    start, present = plain_start(glob), set(files)
    places: list[str] = []
    for old in guarded_files(glob, moves):
        if (new := moves[old]) in present:
            rest = old[len(start) :]
            if start and f"{old}/".startswith(f"{start}/") and new.endswith(rest):  # its folder moved
                new = new.removesuffix(rest) + glob.replace("\\", "/").partition(start)[2]
            places.append(new if "/" in new.rstrip("/") else f"./{new}")
    return tuple(dict.fromkeys(places))[:_MOST_PLACES]
