"""Reads every `Cargo.toml`, and tells those that a build needs from templates and fixtures."""

import posixpath
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase

from ...base.text import decode
from ..cache import Cache
from ..model import Problem
from .per_file import PerFile, read_source, too_large
from .toml import Table, table, text, texts
from .tree import MAX_FILE_BYTES, SourceTree

Manifests = dict[str, Table]  # by folder, "" at the root

_PLACEHOLDER = re.compile(r"\{\{.*\}\}|\{%.*%\}|<%.*%>|\$\{\w+\}")
_MOST_LINES_BACK = 200
_DEPENDENCY_TABLES = "dependencies", "dev-dependencies", "dev_dependencies", "build-dependencies", "build_dependencies"


def read_manifests(tree: SourceTree, cache: Cache) -> tuple[Manifests, list[Problem]]:
    """A broken manifest is replaced by its last committed version."""
    parsed = PerFile(tree, cache, "manifests", lambda _, content: _parse(content))
    manifests: Manifests = {}
    errors: dict[str, str] = {}
    problems: list[Problem] = []
    for path in _named(tree, "Cargo.toml"):
        if tree.size(path) > MAX_FILE_BYTES:
            problems.append(too_large(path))
            continue
        manifest = parsed[path]
        if isinstance(manifest, str):
            errors[posixpath.dirname(path)] = manifest
            manifest = _parse(decode(tree.committed(path) or b""))
        if not isinstance(manifest, str):
            manifests[posixpath.dirname(path)] = manifest
    parsed.save()
    templates = _templates(tree, manifests, errors)
    manifests = {folder: manifest for folder, manifest in manifests.items() if folder not in templates}
    errors = {folder: error for folder, error in errors.items() if folder not in templates}
    return manifests, problems + list(_broken(tree, manifests, errors))


def manifest_in(folder: str) -> str:
    return posixpath.join(folder, "Cargo.toml")


def join(folder: str, path: str) -> str:
    joined = posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))
    return "" if joined == "." else joined


def is_inside(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def is_enclosed(folder: str, manifests: Manifests) -> bool:
    """Whether another manifest lies above `folder`."""
    return any(other != folder and is_inside(folder, other) for other in manifests)


def library_root(folder: str, manifest: Table) -> str:
    return join(folder, text(table(manifest, "lib").get("path")) or "src/lib.rs")


def members(root: str, manifest: Table) -> list[str]:
    return [join(root, each) for each in texts(table(manifest, "workspace").get("members"))]


def is_member(folder: str, root: str, manifest: Table, *, or_above: bool = False) -> bool:
    """Whether the workspace in `root` lists `folder`. As in Cargo, only a literal member overrides `exclude`."""
    listed = members(root, manifest)
    excluded = [join(root, each) for each in texts(table(manifest, "workspace").get("exclude"))]
    if folder in listed:
        return True
    steps, patterns = folder.split("/"), [each.split("/") for each in listed]
    if or_above:
        patterns = [each[:end] for each in patterns for end in range(1, len(each) + 1)]
    return any(_matches(steps, each) for each in patterns) and not any(is_inside(folder, each) for each in excluded)


def path_dependencies(folder: str, manifest: Table) -> Iterator[str]:
    """The folders that a manifest's own `path = …` entries lead to."""
    sections = [manifest, *map(table, table(manifest, "target").values())]
    groups = [table(section, kind) for section in sections for kind in _DEPENDENCY_TABLES]
    groups += [table(manifest, "workspace", "dependencies"), *map(table, table(manifest, "patch").values())]
    for group in groups:
        yield from (join(folder, path) for spec in group.values() if (path := text(table(spec).get("path"))))


def _matches(steps: list[str], pattern: list[str]) -> bool:
    if pattern[:1] == ["**"]:
        return any(_matches(steps[at:], pattern[1:]) for at in range(len(steps) + 1))
    if not steps or not pattern:
        return steps == pattern
    return fnmatchcase(steps[0], pattern[0]) and _matches(steps[1:], pattern[1:])


def _named(tree: SourceTree, name: str) -> list[str]:
    return [path for path in tree.stamps if path == name or path.endswith(f"/{name}")]


def _parse(content: str) -> Table | str:
    """The manifest, or what is wrong with it."""
    import tomli  # Cargo reads TOML 1.1, which tomllib does not before Python 3.15

    try:
        manifest: Table = tomli.loads(content)
    except (ValueError, RecursionError) as error:
        cause = str(error)
        if "at end of document" in cause and (line := _unfinished_line(content)):
            cause = cause.replace("at end of document", f"in what starts at line {line}")
        return f"is not valid TOML ({cause})"
    name = text(table(manifest, "package").get("name"))
    if "package" in manifest and not name:
        return "has a [package] with no name"
    if name and not re.fullmatch(r"[\w:-]+", name):
        return "has a package name that Cargo refuses"
    if "package" not in manifest and "workspace" not in manifest:
        return "has neither a [package] nor a [workspace]"
    sections = ("workspace", "lib", "features", "dependencies", "dev-dependencies", "target", "patch")
    wrong = next((name for name in sections if not isinstance(manifest.get(name, {}), dict)), None)
    return f"has a `{wrong}` that is not a table" if wrong else manifest


def _unfinished_line(content: str) -> int | None:
    """The line after the longest start of `content` that parses."""
    import tomli

    lines = content.split("\n")
    for end in reversed(range(len(lines))[1 - _MOST_LINES_BACK :]):
        with suppress(ValueError, RecursionError):
            tomli.loads("\n".join(lines[:end]))
            return end + 1
    return None


def is_needed(folder: str, manifests: Manifests) -> bool:
    """Whether Cargo reads the manifest in `folder` to build one of the others."""
    others = ((root, manifest) for root, manifest in manifests.items() if root != folder)
    return any(
        is_member(folder, root, manifest) or folder in path_dependencies(root, manifest) for root, manifest in others
    )


def _templates(tree: SourceTree, manifests: Manifests, broken: Collection[str]) -> set[str]:
    """Folders that are not code until a generator has filled them in, and that no real crate needs."""
    marked = [posixpath.dirname(path) for path in _named(tree, "cargo-generate.toml")]
    marked += [
        folder
        for folder in broken
        if folder not in manifests and _PLACEHOLDER.search(read_source(tree, manifest_in(folder)))
    ]
    found = {folder for folder in (*manifests, *broken) if any(each and is_inside(folder, each) for each in marked)}
    while True:  # a folder that turns out to be real may need others
        real = {root: manifest for root, manifest in manifests.items() if root not in found}
        needed = {folder for folder in found if is_needed(folder, real)}
        if not needed:
            return found
        found -= needed


def _broken(tree: SourceTree, manifests: Manifests, errors: dict[str, str]) -> Iterator[Problem]:
    for folder, error in errors.items():
        path, found = manifest_in(folder), re.search(r"at line (\d+)", error)
        line = int(found[1]) if found else None
        if not folder or is_needed(folder, manifests) or _is_a_workspace(folder, tree, manifests):
            yield Problem("manifest", path, f"{path} {error}. Mend it and scan again.", line)
        else:
            outcome = "read as last committed" if folder in manifests else "passed over"
            yield Problem("config", path, f"{path} {error}. No workspace needs it, so it was {outcome}.", line)


def _is_a_workspace(folder: str, tree: SourceTree, manifests: Manifests) -> bool:
    """Whether a broken manifest has contracts under it, and either has members or lies under no other manifest."""
    has_members = any(root != folder and is_inside(root, folder) for root in manifests)
    sources = (path for path in tree.stamps if path.endswith(".rs") and is_inside(path, folder))
    is_top = has_members or not is_enclosed(folder, manifests)
    return is_top and any("#[contract" in read_source(tree, path) for path in sources)
