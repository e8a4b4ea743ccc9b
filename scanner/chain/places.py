"""Finds built Wasm files and the Stellar CLI's configuration, and reads them without leaving the project."""

import os
import posixpath
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import tomli

from ...base.text import decode
from ..workspace.toml import Table, table
from ..workspace.tree import MAX_FILE_BYTES

CONFIG_FOLDERS = (".stellar", ".soroban", ".config/stellar")
SCAFFOLD_FILE = "environments.toml"
ENVIRONMENT = (
    "CARGO_TARGET_DIR",
    "CARGO_BUILD_TARGET_DIR",
    "STELLAR_CONFIG_HOME",
    "SOROBAN_CONFIG_HOME",
    "XDG_CONFIG_HOME",
)
_WASM_TARGETS = ("wasm32v1-none", "wasm32-unknown-unknown", "stellar")  # the last is Scaffold's


@dataclass(frozen=True)
class Places:
    root: Path
    files: Collection[str]  # those that git does not ignore
    watch: Callable[[Path | str], object] = lambda _: None  # called before any path outside `files` is read

    @cached_property
    def folders(self) -> list[str]:
        """The root, each crate's folder, and those between: where cargo or the Stellar CLI may have been run."""
        manifests = (path for path in self.files if path.endswith(("Cargo.toml", SCAFFOLD_FILE)))
        return sorted({"", *(folder for path in manifests for folder in ancestors(path))})

    def holds(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self.root)

    def name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else str(path)

    def existing(self, *names: str) -> list[Path]:
        paths = [os.path.join(self.root, folder, name) for folder in self.folders for name in names]  # Path is slow
        for path in paths:
            if not os.path.isdir(path):  # of a folder, only what is read in it matters
                self.watch(path)
        return [path for path in map(Path, filter(os.path.exists, paths)) if not path.is_symlink() and self.holds(path)]

    def config_files(self, kind: str, suffix: str) -> list[Path]:
        """The repository's own `contract-ids` or `network` files."""
        found = (path for folder in self.existing(*CONFIG_FOLDERS) for path in self._listing(folder / kind, suffix))
        return [path for path in found if not path.is_symlink() and self.holds(path)]

    @cached_property
    def builds(self) -> dict[str, list[Path]]:
        """Built Wasm files, by the folder whose crates are built there."""
        targets = [(posixpath.dirname(self.name(path)), path) for path in self.existing("target")]
        for config in self.existing(".cargo/config.toml"):
            named = table(read_toml(config), "build").get("target-dir")
            if isinstance(named, str) and "\0" not in named:
                targets.append((posixpath.dirname(self.name(config.parent)), config.parent.parent / named))
        found: dict[str, list[Path]] = {}
        for folder, target in targets:
            found.setdefault(folder, []).extend(path for path in self._built(target) if self.holds(path))
        if chosen := os.environ.get("CARGO_TARGET_DIR") or os.environ.get("CARGO_BUILD_TARGET_DIR"):
            found.setdefault("", []).extend(self._built(self.root / chosen))
        return found

    def user_files(self, kind: str, suffix: str) -> list[Path]:
        """From the Stellar CLI's global configuration, the folder that it prefers first."""
        if chosen := setting("CONFIG_HOME"):
            return self._listing(Path(chosen, kind), suffix)
        base = os.environ.get("XDG_CONFIG_HOME", "")
        home = Path(base if os.path.isabs(base) else os.path.expanduser("~/.config"))
        return [path for tool in ("stellar", "soroban") for path in self._listing(home / tool / kind, suffix)]

    def _built(self, target: Path) -> list[Path]:
        profiles = (profile for name in _WASM_TARGETS for profile in self._listing(target / name))
        return [path for profile in profiles for path in self._listing(profile, ".wasm")]

    def _listing(self, folder: Path, suffix: str = "") -> list[Path]:
        self.watch(folder)
        try:
            names = os.listdir(folder)
        except (OSError, ValueError):
            return []
        return [folder / name for name in sorted(names) if name.endswith(suffix) and not name.startswith(".")]


def ancestors(path: str) -> list[str]:
    """The folders above `path`, nearest first, down to the root's empty name."""
    parts = path.split("/")
    return ["/".join(parts[:count]) for count in reversed(range(len(parts)))]


def setting(name: str) -> str | None:
    """One of the Stellar CLI's environment variables, in either spelling."""
    return os.environ.get(f"STELLAR_{name}") or os.environ.get(f"SOROBAN_{name}")


def read_config(path: Path) -> str:
    """A small file's text. A pipe, a device or a huge file raises ValueError."""
    if not path.is_file() or path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError("not a plain file of a usable size")
    return decode(path.read_bytes())


def read_toml(path: Path) -> Table | None:
    """None if it cannot be read. The error is dropped, since it may quote an API key."""
    try:
        return tomli.loads(read_config(path))
    except (OSError, ValueError, RecursionError):
        return None
