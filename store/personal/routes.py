"""Where a project went when it left its folder, as git's commits and the work tree tell it."""

import os
import tomllib
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ...base import git
from ...base.data import grouped
from ...base.text import decode
from ..project import VAULT
from .folder import has_vault

_CONFIG = f"{VAULT}/config.toml"
_PROJECT_FILES = (_CONFIG, "Cargo.toml")
_COMMITS_TRIED = 3

Place = str  # a project's path in the repository, with a slash at its end; empty for the root


class History:
    def __init__(self, top: Path) -> None:
        self._top = top
        self._head = git.resolve(top, "HEAD")

    def had(self, place: Place) -> bool:
        """Whether the project of `place` lies in HEAD's past, and not on a branch that HEAD has yet to merge."""
        paths = [place] if place else [*_PROJECT_FILES]
        if self._head and self._commits("HEAD", paths):
            return True
        return not place and not self._commits("--all", paths)  # the root is always there, if only with a README

    def has_both(self, one: Place, other: Place) -> bool:
        """Whether two projects stood side by side, as seen from the commits that brought the vault of `one`."""
        added = self._commits("--all", [one + _CONFIG], "--diff-filter=A")
        return any(other + _CONFIG in self._files(commit) for commit in added)

    def vaults(self) -> list[Place]:
        """Every project in the work tree that git does not ignore."""
        return [path.removesuffix(_CONFIG) for path in self._on_disk if f"/{path}".endswith(f"/{_CONFIG}")]

    def route_since(self, place: Place, commit: str) -> list[Place]:
        """Of the project that was at `place` in `commit`. With no commit known, of the last one there."""
        if commit and (known := git.resolve(self._top, commit)):
            return self.route(place, f"{known}..HEAD")
        route = self.route(place, "HEAD")
        return [] if route and self.has_both(place, route[-1]) else route

    def origin(self, place: Place, commit: str) -> Place | None:
        """Where in `commit` the project stood that has since moved to `place`."""
        files = self._files(commit)
        if place + _CONFIG in files:
            return None
        marked = {
            path.removesuffix(mark) for path in files for mark in _PROJECT_FILES if f"/{path}".endswith(f"/{mark}")
        }
        vaults = {each for each in marked if each + _CONFIG in files}
        outermost = {each for each in marked if not any(each != other and each.startswith(other) for other in marked)}
        candidates = sorted((vaults | outermost) - {place})
        return next((each for each in candidates if self.route_since(each, commit)[-1:] == [place]), None)

    def route(self, place: Place, scope: str) -> list[Place]:
        """Each place that the project went on to, by the commits of `scope` and then by what is not committed."""
        route = [place]
        while self._head:
            destination = self._next(route[-1], scope)
            if destination is None or destination in route:
                break
            route.append(destination)
        return route[1:]

    def _next(self, place: Place, scope: str) -> Place | None:
        assert self._head
        if scope.endswith("HEAD"):
            if (destination := self._destination(place, self._head, None)) is not None:
                return destination
            if scope == "HEAD" and has_vault(self._top / place):
                return None
        for path in (*(place + each for each in _PROJECT_FILES), place or "."):
            for commit in self._commits(scope, [path], "--diff-filter=D"):
                if (destination := self._destination(place, f"{commit}^", commit)) is not None:
                    return destination
        return None

    def _destination(self, place: Place, old: str, new: str | None) -> Place | None:
        """Where most of the files that left `place` appeared, under the same names. `new` is None for the work tree."""
        before, after = self._files(old), self._files(new) if new else self._on_disk
        left = {path.removeprefix(place) for path in before - after if path.startswith(place)}
        arrived = grouped((folder, name) for path in after - before for folder, name in _splits(path) if name in left)
        for destination, names in sorted(arrived.items(), key=lambda pair: -len(pair[1])):
            count = len(names)
            is_whole = {*names} & {*_PROJECT_FILES} or count * 2 > sum(path.startswith(place) for path in before)
            if count * 2 > len(left) and is_whole and destination + _CONFIG not in before:
                # One project can be dropped, and another made from the same template, in one step.
                project_names = {self._name(place, old), self._name(destination, new)} - {None}
                if len(project_names) < 2 or self._events_came_along(place, destination, old, new):
                    return destination
        return None

    def _events_came_along(self, place: Place, destination: Place, old: str, new: str | None) -> bool:
        """Tells a project that was renamed as it moved from a new one: no template has its shared events."""
        kept = [path.removeprefix(place) for path in self._files(old) if path.startswith(f"{place}{VAULT}/events/")]
        after = self._files(new) if new else self._on_disk
        return any(destination + path in after for path in kept)

    def _name(self, place: Place, commit: str | None) -> str | None:
        with suppress(git.GitError, OSError, ValueError, LookupError, TypeError):
            path = place + _CONFIG
            raw = git.run(self._top, "cat-file", "blob", f"{commit}:{path}") if commit else _read(self._top / path)
            return str(tomllib.loads(decode(raw))["project"]["name"])
        return None

    def _commits(self, scope: str, paths: list[str], *options: str) -> list[str]:
        words = "log", scope, f"-{_COMMITS_TRIED}", "--no-renames", "--no-follow", "--no-show-signature", "--format=%H"
        return git.run(self._top, "--literal-pathspecs", *words, *options, "--", *paths).decode().split()

    def _files(self, commit: str) -> set[str]:
        return self._listed("ls-tree", "-r", "-z", "--name-only", commit)

    @cached_property
    def _on_disk(self) -> set[str]:
        listed = self._listed("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return {path for path in listed if os.path.lexists(self._top / path)}

    def _listed(self, *words: str) -> set[str]:
        return {*os.fsdecode(git.run(self._top, *words)).split("\0")} - {""}


def _read(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() and not path.is_symlink() else b""


def _splits(path: str) -> list[tuple[Place, str]]:
    """`a/b` is `a/b` in the root, and `b` in `a/`."""
    starts = [0, *(at + 1 for at, letter in enumerate(path) if letter == "/")]
    return [(path[:at], path[at:]) for at in starts]
