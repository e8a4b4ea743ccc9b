"""Which changes on disk matter, and watching for them.

Each folder is watched by itself, not the tree as a whole, so a busy `target/` raises no event and takes no watches.
"""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from watchfiles import Change, watch

from ....base import git
from ....scanner.workspace.disk import DiskTree
from ....scanner.workspace.visibility import is_skipped_folder
from ....store.project import Project
from ...pipeline.expanding import permission_file

Concern = Literal["sources", "memories"]

_SOURCES = (".rs", ".toml", ".md", ".wasm")
_EDITOR_FILES = ("~", ".swp", ".swx", ".swo", ".tmp", ".bak", ".lock", "#", "___jb_tmp___", "___jb_old___", "4913")
_MEMORY_FOLDERS = ("memories", "rules", "events", "runs")
_GENERATED = ("notes", "index.json", ".gitignore", ".gitattributes", ".obsidian", "README.md")
_BUILDS = ("target/wasm32v1-none/release", "target/wasm32-unknown-unknown/release")


class FileWatch:
    def __init__(self, project: Project, on_change: Callable[[Concern], None], on_error: Callable[[str], None]) -> None:
        self._project, self._on_change, self._on_error = project, on_change, on_error
        self._visible: set[Path] = set()
        self._folders: set[tuple[Path, int]] = set()
        self._stop, self._thread = threading.Event(), threading.Thread()
        self._heads = git.head_files(project.root)
        top = project.git_common_dir or project.root
        way_down = (folder for folder in project.personal.parents if top in folder.parents)
        self._stores = {project.vault, project.personal, *way_down}
        self._expanded = permission_file(project)  # `scan --expand` changes no file of the project

    def follow(self) -> bool:
        """Watch the folders that there are now. True if they are others than before: a change may have been missed."""
        self._visible = {self._project.root / path for path in DiskTree(self._project.root).stamps}
        folders = set[tuple[Path, int]]()
        for folder in self._wanted():
            with suppress(OSError):
                folders.add((folder, folder.stat().st_ino))
        if folders == self._folders:
            return False
        self._folders, earlier, self._stop = folders, self._stop, threading.Event()
        armed = threading.Event()
        paths = [folder for folder, _ in folders]
        self._thread = threading.Thread(target=self._watch, args=(paths, armed, self._stop), daemon=True)
        self._thread.start()
        armed.wait()
        earlier.set()
        return True

    def close(self) -> None:
        self._stop.set()
        self._thread.join()

    def concern(self, change: Change, path: Path) -> Concern | None:
        """What must be read again after a change. Files that a scan writes are ignored, or it would trigger itself."""
        project = self._project
        if path.name.endswith(_EDITOR_FILES) or path.name.startswith((".#", "stellar-memory-")):
            return None
        if path == self._expanded or (path == self._expanded.parent and change != Change.modified):
            return "sources"
        if path.is_relative_to(project.caches):
            return None
        if path in self._stores:  # the first memory makes its store, which nothing could watch until then
            return "memories" if change == Change.added else None
        if path.is_relative_to(project.personal):
            return "memories" if path.relative_to(project.personal).parts[0].startswith(_MEMORY_FOLDERS) else None
        if project.git_common_dir and path.is_relative_to(project.git_common_dir):
            return "sources" if path in self._heads else None
        if not path.is_relative_to(project.root):
            return None
        if path.is_relative_to(project.vault):
            top = path.relative_to(project.vault).parts[0]
            if top in _GENERATED:
                return None
            return "memories" if top in _MEMORY_FOLDERS else "sources"
        if path not in self._visible and git.from_other_worktree(project.root, path):
            return None
        if path in self._visible or path.suffix in _SOURCES:
            return "sources"
        folder = path.parent.relative_to(project.root).as_posix()
        return None if change == Change.modified or folder in _BUILDS or path.name == "target" else "sources"

    def _wanted(self) -> list[Path]:
        project = self._project
        occupied = {folder for path in self._visible for folder in path.parents}
        wanted = [*self._stores, *(project.root / build for build in _BUILDS)]
        wanted += [path.parent for path in (*self._stores, *self._heads, self._expanded, self._expanded.parent)]
        for top, folders, files in os.walk(project.root):
            wanted.append(Path(top))
            ignored = files and Path(top) not in occupied
            folders[:] = [] if ignored else [name for name in folders if self._may_enter(Path(top, name))]
        for store in (project.vault, project.personal):
            for top, folders, _ in os.walk(store):
                wanted.append(Path(top))
                folders[:] = [name for name in folders if name not in _GENERATED]
        return [folder for folder in wanted if not folder.is_symlink()]

    def _may_enter(self, folder: Path) -> bool:
        root = self._project.root
        return not is_skipped_folder(folder.relative_to(root).as_posix(), lambda path: (root / path).exists())

    def _watch(self, folders: list[Path], armed: threading.Event, stop: threading.Event) -> None:
        for polling in (None, True):  # the system's watches can run out
            try:
                for changes in watch(
                    *filter(Path.is_dir, folders),
                    watch_filter=None,
                    debounce=20,
                    step=10,
                    stop_event=stop,
                    rust_timeout=20,
                    yield_on_timeout=True,
                    recursive=False,
                    force_polling=polling,
                    ignore_permission_denied=True,
                ):
                    armed.set()
                    for change, path in changes:
                        if concern := self.concern(change, Path(path)):
                            self._on_change(concern)
                return
            except (OSError, RuntimeError) as error:
                self._folders = set() if isinstance(error, FileNotFoundError) else self._folders
                if polling:
                    self._on_error(f"Files cannot be watched: {error}")
        armed.set()
