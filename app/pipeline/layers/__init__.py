"""What joins the scanned graph from outside the source: one module a layer, found on disk and run by `ORDER`.

A layer defines any of these, each taking a `Scan`:

- `online`: reads the network and records what it saw. Runs only in `scan` without `--offline`.
- `shared`: adds what is the same in every clone. It is written to index.json and the notes.
- `local`: adds what is not. Readers see it, and the vault never holds it.
- `note_sections`: returns Markdown by node id, for the end of those notes' auto blocks.

A layer may change a node in place. To change an edge, it replaces it.
"""

import importlib
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from ....scanner.model import Graph, Json
from ....scanner.workspace.tree import SourceTree
from ....store.project import Project
from ....store.vault import index
from ....store.vault.config import Config
from ..stamps import Watched, watched_stamp


@dataclass
class Scan:
    project: Project
    config: Config
    tree: SourceTree
    graph: Graph
    writing: bool = False  # False for a reader, which must write nothing to the vault
    networks: list[str] = field(default_factory=list[str])
    networks_named: bool = False  # on the command line, rather than in config.toml
    progress: Callable[[str, int, int], None] = lambda what, done, total: None
    messages: list[str] = field(default_factory=list[str])
    watched: Watched = field(default_factory=Watched)

    @cached_property
    def legacy(self) -> Json | None:
        """The TypeScript tool's index, until a scan replaces it."""
        return index.legacy(self.project)

    def tell(self, message: str) -> None:
        self.messages.append(message)

    def watch(self, *paths: Path | str) -> None:
        """Run the layers again when one of these files, or an entry of one of these folders, changes or appears."""
        for path in map(str, paths):
            if path not in self.watched:
                self.watched[path] = watched_stamp(path)

    def watch_env(self, name: str) -> None:
        self.watched[f"${name}"] = watched_stamp(f"${name}")


@cache
def layers() -> list[ModuleType]:
    names = [name[:-3] for name in os.listdir(Path(__file__).parent) if name.endswith(".py") and name[0].isalpha()]
    modules = [importlib.import_module(f"{__name__}.{name}") for name in sorted(names)]
    return sorted(modules, key=lambda module: getattr(module, "ORDER", 50))


def run_layers(step: str, scan: Scan) -> list[Any]:
    return [getattr(module, step)(scan) for module in layers() if hasattr(module, step)]
