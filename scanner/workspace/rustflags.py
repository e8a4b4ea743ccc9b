"""The `--cfg` options that a project's Cargo configuration gives the compiler."""

import posixpath
import re
from collections.abc import Callable
from contextlib import suppress

from .per_file import read_source
from .toml import table, text, texts
from .tree import SourceTree


def cfg_name(name: str, value: str | None = None) -> str:
    """How an option stands among a crate's features. No feature has such a name."""
    return f"--cfg {name}" if value is None else f"--cfg {name}={value}"


def cfg_options(tree: SourceTree, folder: str, is_on_wasm: Callable[[str], bool]) -> frozenset[str]:
    """Of the configuration in `folder` and above. As in Cargo, a target's flags replace those of `[build]`."""
    general: list[str] = []
    targeted: list[str] = []
    steps = folder.split("/") if folder else []
    for depth in range(len(steps) + 1):
        paths = (posixpath.join(*steps[:depth], ".cargo", name) for name in ("config", "config.toml"))
        if path := next((each for each in paths if each in tree.stamps), None):
            import tomli  # few projects have such a file

            with suppress(tomli.TOMLDecodeError):
                config = tomli.loads(read_source(tree, path))
                general += _flags(table(config, "build"))
                targets = table(config, "target").items()
                targeted += [flag for target, each in targets if is_on_wasm(target) for flag in _flags(each)]
    found = re.finditer(r'--cfg[ =](\w+)(?:="([^"]*)")?', " ".join(targeted or general))
    return frozenset(cfg_name(each[1], each[2]) for each in found)


def _flags(section: object) -> list[str]:
    flags = table(section).get("rustflags")
    return texts(flags) or (text(flags) or "").split()
