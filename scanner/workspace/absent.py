"""Reports crates that a manifest names and the tree lacks, so that unread contracts never pass as clean."""

import posixpath
import re
from codecs import BOM_UTF8
from collections.abc import Iterator

from ..model import Problem
from .gaps import may_be_code
from .manifests import (
    Manifests,
    is_enclosed,
    is_inside,
    is_member,
    is_needed,
    library_root,
    manifest_in,
    members,
    path_dependencies,
)
from .per_file import read_source
from .toml import Table, table, texts
from .tree import Gap, SourceTree

_CAUSES: dict[Gap, str] = {
    "submodule": "is a submodule that was not fetched",
    "sparse": "is left out of this sparse checkout",
    "link": "is a link that leads out of the project, or nowhere",
    "empty": "is an empty folder",
    "ignored": "is a member of the workspace whose Cargo.toml is ignored by git",
}
_REMEDIES: dict[Gap, str] = {
    "submodule": "Run `git submodule update --init --recursive`.",
    "sparse": "Add it with `git sparse-checkout add`, or run `git sparse-checkout disable`.",
    "link": "Put its files in the project, or remove the link.",
    "empty": "Restore its files, or remove the folder.",
    "ignored": "Stop ignoring it, or name it in the workspace's `exclude`.",
}
_NO_CODE = re.compile(r"(?:\s++|//.*+|/\*(?s:.*?)\*/|#!\[(?!cfg)[^\]]*+\])*+")


def absent_crates(tree: SourceTree, manifests: Manifests) -> list[Problem]:
    found: dict[str, Problem] = {}
    for folder, manifest in manifests.items():
        problems = list(_behind_gaps(tree, folder, manifest))
        missing = [*_missing_members(tree, folder, manifest), *_missing_root(tree, folder, manifest)]
        if missing and not _is_fixture(tree, folder, manifests):
            problems += missing
        for problem in problems:
            found.setdefault(problem.path, problem)
    return [each for each in found.values() if not any(is_inside(posixpath.dirname(each.path), o) for o in found)]


def gap_over(tree: SourceTree, path: str) -> str | None:
    """The outermost gap that `path` lies in."""
    steps = path.split("/")
    return next((each for at in range(len(steps)) if (each := "/".join(steps[: at + 1])) in tree.gaps), None)


def not_shown(tree: SourceTree, gap: str) -> Problem:
    kind = tree.gaps[gap]
    return Problem("absent", gap, f"{gap} {_CAUSES[kind]}, so its code was not read. {_REMEDIES[kind]}")


def holds_no_code(tree: SourceTree, path: str) -> bool:
    source = read_source(tree, path)  # empty too if it is over-large or unreadable, which is reported elsewhere
    return (bool(source) or tree.size(path) <= len(BOM_UTF8)) and _NO_CODE.fullmatch(source) is not None


def emptied(path: str) -> Problem:
    remedy = "Restore its code; if the contract is gone for good, delete its files."
    return Problem("absent", path, f"{path} is empty, where a contract's code should be. {remedy}")


def _is_fixture(tree: SourceTree, folder: str, manifests: Manifests) -> bool:
    """Whether a manifest lies under another, is no part of its build, and has no Rust of its own."""
    has_rust = any(path.endswith(".rs") and is_inside(path, folder) for path in tree.stamps)
    return is_enclosed(folder, manifests) and not has_rust and not is_needed(folder, manifests)


def _behind_gaps(tree: SourceTree, folder: str, manifest: Table) -> Iterator[Problem]:
    if not tree.gaps:
        return
    sources = [each for each in path_dependencies(folder, manifest) if manifest_in(each) not in tree.stamps]
    gaps = [gap for each in sources if (gap := gap_over(tree, manifest_in(each)))]
    gaps = [gap for gap in gaps if tree.gaps[gap] not in ("link", "ignored")]  # a library from elsewhere
    gaps += [gap for gap in tree.gaps if _may_hide_a_member(gap, folder, manifest)]
    if "package" in manifest and (gap := gap_over(tree, library_root(folder, manifest))):
        gaps.append(gap)
    yield from (not_shown(tree, gap) for gap in gaps if tree.gaps[gap] != "alias")


def _may_hide_a_member(gap: str, workspace: str, manifest: Table) -> bool:
    if posixpath.basename(gap) == "Cargo.toml":
        return is_member(posixpath.dirname(gap), workspace, manifest)
    return may_be_code(gap) and is_member(gap, workspace, manifest, or_above=True)


def _missing_members(tree: SourceTree, workspace: str, manifest: Table) -> Iterator[Problem]:
    if not (listed := members(workspace, manifest)):
        return
    present = {posixpath.dirname(path).casefold() for path in tree.stamps if path.endswith("Cargo.toml")}
    named = [each for each in listed if not re.search(r"[*?\[]", each)]
    roots = (path.removesuffix("/src/lib.rs") for path in tree.stamps if path.endswith("/src/lib.rs"))
    for folder in (*named, *(each for each in roots if is_member(each, workspace, manifest))):
        if folder.casefold() in present or gap_over(tree, manifest_in(folder)):
            continue
        if folder.startswith(("../", "/")):
            cause, remedy = "lies outside the project", "Name a folder that holds both with --cwd."
        else:
            cause = "its Cargo.toml is missing or ignored by git"
            removal = "take it out of `members`" if folder in named else "delete the folder"
            remedy = f"Restore it; if it is gone for good, {removal}."
        yield Problem("absent", folder, f"{folder} is a member in {manifest_in(workspace)}, but {cause}. {remedy}")


def _missing_root(tree: SourceTree, folder: str, manifest: Table) -> Iterator[Problem]:
    """A contract crate whose `lib.rs` is missing or empty."""
    library, root = table(manifest, "lib"), library_root(folder, manifest)
    is_cdylib = "cdylib" in texts(library.get("crate-type", library.get("crate_type")))
    if not is_cdylib or "soroban-sdk" not in table(manifest, "dependencies") or root.startswith("../"):
        return
    if root in tree.stamps:
        if holds_no_code(tree, root):
            yield emptied(root)
    elif not gap_over(tree, root):
        remedy = "Restore it; if the contract is gone for good, delete its crate."
        yield Problem("absent", root, f"{root} is missing or ignored by git, so its code was not read. {remedy}")
