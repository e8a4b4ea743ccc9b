"""Joins downloaded dependencies to a project's crates, so that calls into them are followed."""

from dataclasses import replace
from pathlib import Path

from ...base.text import decode
from ..soroban.libraries.table import is_pure, library_for
from ..workspace.cargo import Crate, Dependency, read_crates
from ..workspace.manifests import join
from ..workspace.tree import SourceTree
from .downloaded import FolderTree, places, vendored_in, watched_folders
from .lockfile import Locked, Lockfile, read_lock


class Libraries:
    def __init__(
        self, tree: SourceTree, crates: dict[str, Crate], project: Path, *, with_sketched: bool = False
    ) -> None:
        self._tree, self._project, self._with_sketched = tree, project, with_sketched
        self.trees: dict[str, SourceTree] = {}  # by the folder of each library
        self.crates = dict(crates)  # the project's and the libraries, with the folder of each dependency that is here
        self.watched: set[Path] = set()  # what else would be found, if one of these changed
        self.missing: set[str] = set()  # the packages that would be followed if they were here
        self._locks: dict[str, Lockfile] = {}
        self._folders: dict[Path, tuple[SourceTree, dict[str, Crate]]] = {}
        for crate in crates.values():
            if not crate.is_proc_macro and any(
                each.folder is None and self._is_wanted(each) for each in crate.dependencies
            ):
                self._link(crate, self._lock(crate.workspace).of_crate(crate), crate.workspace)

    def _link(self, crate: Crate, locked: Locked | None, workspace: str) -> None:
        self.crates[crate.folder] = crate  # so that a cycle ends
        linked = [self._placed(each, locked, workspace) if locked else each for each in crate.dependencies]
        self.crates[crate.folder] = replace(crate, dependencies=linked)

    def _placed(self, dependency: Dependency, user: Locked, workspace: str) -> Dependency:
        if dependency.folder in self.crates:
            return dependency
        lock, vendor = self._lock(workspace), self._project / workspace / "vendor"
        package = lock.resolved(user, dependency) if self._is_wanted(dependency) else None
        if package and package.source and lock.uses_the_sdk(package):
            self.watched.update(watched_folders(vendor))
            if found := next(filter(None, (self._read(each, package) for each in places(package, vendor))), None):
                tree, library = found
                if library.folder not in self.trees:
                    self.trees[library.folder] = tree
                    self._link(library, package, workspace)
                is_renamed = dependency.name != dependency.package.replace("-", "_")
                return replace(
                    dependency, folder=library.folder, name=dependency.name if is_renamed else library.library_name
                )
            self.missing.add(package.name)
        return replace(dependency, folder=None)

    def _read(self, folder: Path, package: Locked) -> tuple[SourceTree, Crate] | None:
        if folder not in self._folders:
            tree = self._source(folder, f"<{folder.name} {package.commit or package.version}>")
            self._folders[folder] = tree, read_crates(tree)[0]
        tree, crates = self._folders[folder]
        same = (each for each in crates.values() if (each.name, each.version or "0.0.0") == package[:2])
        return next(((tree, each) for each in same if each.root_file and not each.is_proc_macro), None)

    def _source(self, folder: Path, name: str) -> SourceTree:
        """People patch what is in `vendor/`, so each commit is read with its own copy."""
        is_vendored = folder.parent.name == "vendor" and folder.is_relative_to(self._project)
        if is_vendored and (own := vendored_in(self._tree, folder.relative_to(self._project).as_posix(), name)):
            return own
        on_disk = FolderTree(folder, name)
        self.watched.update(on_disk.files if is_vendored else ())
        return on_disk

    def _lock(self, workspace: str) -> Lockfile:
        if workspace not in self._locks:
            if (path := join(workspace, "Cargo.lock")) not in self._tree.stamps:
                self.watched.add(self._project / path)
            self._locks[workspace] = Lockfile(decode(read_lock(self._tree, self._project, path)))
        return self._locks[workspace]

    def _is_wanted(self, dependency: Dependency) -> bool:
        """What is modelled stays so, since a model gives the same facts on every machine."""
        is_modelled = dependency.package == "soroban-sdk" or is_pure(dependency.package.replace("-", "_"))
        return not is_modelled and (self._with_sketched or library_for(dependency) is None)
