"""The user's own keys and theme. They are personal, so they are never read from a repository."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from platformdirs import user_config_path

from ...base.text import decode
from ...store.errors import Misuse
from .keymap import Keymap
from .themes import THEMES
from .views.catalog import VIEWS


@dataclass(frozen=True)
class Settings:
    theme: str = "dark"
    mouse: bool = True
    keymap: Keymap = field(default_factory=Keymap)
    view: str = "overview"  # the one that it opens on


def settings_path() -> Path:
    return user_config_path("stellar-memory") / "tui.toml"


def load_settings() -> Settings:
    path = settings_path()
    try:
        return _settings(tomllib.loads(decode(path.read_bytes()))) if path.is_file() else Settings()
    except (tomllib.TOMLDecodeError, Misuse) as error:
        raise Misuse(f"{path}: {str(error).rstrip('.')}. Mend that file, or remove it for the defaults.") from error


def _settings(table: dict[str, Any]) -> Settings:
    theme, mouse, keys = table.pop("theme", "dark"), table.pop("mouse", True), table.pop("keys", {})
    view = table.pop("view", Settings.view)
    if table:
        raise Misuse(f"There is no setting `{next(iter(table))}`. There are `theme`, `view`, `mouse` and `[keys]`.")
    if not isinstance(theme, str) or theme not in THEMES:
        raise Misuse(f"`theme` must be one of {', '.join(THEMES)}.")
    if not isinstance(view, str) or view not in VIEWS:
        raise Misuse(f"`view` must be one of {', '.join(VIEWS)}.")
    if not isinstance(mouse, bool):
        raise Misuse("`mouse` must be true or false.")
    if not isinstance(keys, dict):
        raise Misuse("`keys` must be a table: write `[keys]` on a line of its own.")
    return Settings(theme, mouse, Keymap(_flattened(cast(dict[str, object], keys), "")), view)


def _flattened(table: dict[str, object], prefix: str) -> dict[str, list[str]]:
    """TOML reads an unquoted `memory.retire` as a table within a table."""
    keys: dict[str, list[str]] = {}
    for name, value in table.items():
        if isinstance(value, dict):
            keys |= _flattened(cast(dict[str, object], value), f"{prefix}{name}.")
        else:
            keys[prefix + name] = [
                str(key) for key in (cast(list[object], value) if isinstance(value, list) else [value])
            ]
    return keys
