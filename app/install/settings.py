"""Our entries in a host's JSON or YAML settings. Each edit is parsed again, and refused if it changed anything else."""

import json
import re
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from . import json_text, yaml_text
from .json_text import Keys


class Settings:
    def __init__(self, file: str, text: str) -> None:
        self.syntax: ModuleType = yaml_text if file.endswith((".yaml", ".yml")) else json_text
        self.text = text
        self.data: Any = self.syntax.load(text)

    def get(self, keys: Keys) -> Any:
        value = self.data
        for depth, key in enumerate(keys):
            wanted: type = list if isinstance(key, int) else dict
            if value.__class__ is not wanted:
                raise ValueError(f"{'.'.join(map(str, keys[:depth])) or 'its top level'} is not a table of settings")
            value = value[key] if isinstance(key, int) else value.get(key)
            if value is None:
                return None
        return value

    def add(self, keys: Keys, key: str | None, value: Any) -> None:
        """A member, or with no `key` an item, of the container at `keys`, which is made if it is missing."""
        parent = self.get(keys)
        if parent is None:
            value = [value] if key is None else {key: value}
            if (holder := self.get(keys[:-1])) and keys[-1] in holder:  # written as null
                self._remove(keys)
            self.add(keys[:-1], str(keys[-1]), value)
            return
        text = self.syntax.insert(self.text, keys, key, value)
        if key is None:
            parent.insert(len(parent) if self.syntax is json_text else 0, value)
        else:
            parent[key] = value
        self._adopt(text)

    def remove(self, keys: Keys) -> None:
        """Containers that this would leave empty go too."""
        while len(keys) > 1 and len(self.get(keys[:-1])) == 1:
            keys = keys[:-1]
        self._remove(keys)

    def _remove(self, keys: Keys) -> None:
        text = self.syntax.delete(self.text, keys)
        del self.get(keys[:-1])[keys[-1]]
        self._adopt(text)

    def _adopt(self, text: str) -> None:
        if self.syntax.load(text) != self.data:
            raise ValueError("its layout cannot be edited without changing other settings")
        self.text = text


@dataclass(frozen=True)
class Member:
    """One setting. A value that the user gave it is theirs: it is neither replaced nor removed."""

    file: str
    keys: tuple[str, ...]
    value: Any
    serves_siblings: bool = False  # such as a format's version, which must stay while any other setting does
    newer_table: tuple[str, ...] = ()  # where it goes instead, in a file that has this table
    stamp: str = ""  # a key that the host adds to the file by itself. A file with nothing else goes

    def add(self, text: str) -> str:
        settings = Settings(self.file, text)
        keys = self._keys(settings)
        if keys[-1] not in (settings.get(keys[:-1]) or {}) and settings.get(keys) is None:
            settings.add(keys[:-1], keys[-1], self.value)
        return settings.text

    def remove(self, text: str) -> str:
        settings = Settings(self.file, text)
        keys = self._keys(settings)
        if settings.get(keys) == self.value and not (self.serves_siblings and len(settings.get(keys[:-1])) > 1):
            settings.remove(keys)
            if self.stamp and list(settings.data or ()) == [self.stamp] and _is_plain_json(settings.text):
                return ""
        return settings.text

    def is_overridden(self, text: str) -> bool:
        settings = Settings(self.file, text)
        return settings.get(self._keys(settings)) != self.value

    def _keys(self, settings: Settings) -> tuple[str, ...]:
        is_newer = self.newer_table and settings.get(self.keys) is None and settings.get(self.newer_table) is not None
        return (*self.newer_table, self.keys[-1]) if is_newer else self.keys


def _is_plain_json(text: str) -> bool:
    """Unlike a file with the user's comments in it."""
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


@dataclass(frozen=True)
class Handler:
    """Our item in an event's list of hooks. It is known by its command, so the user may tune the rest."""

    file: str
    keys: tuple[str, ...]
    value: Any
    command: str

    def add(self, text: str) -> str:
        settings = Settings(self.file, text)
        if self._place(settings) is None:
            settings.add(self.keys, None, self.value)
        return settings.text

    def remove(self, text: str) -> str:
        settings = Settings(self.file, text)
        while place := self._place(settings):
            settings.remove(place)
        return settings.text

    def _place(self, settings: Settings) -> Keys | None:
        items = settings.get(self.keys)
        if not isinstance(items, list | None):
            raise ValueError(f"{'.'.join(self.keys)} is not a list")
        for at, item in enumerate(settings.get(self.keys) or []):
            if self._is_ours(item):
                group: Any = settings.get((*self.keys, at, "hooks")) or []
                if all(map(self._is_ours, group)):
                    return (*self.keys, at)
                return (*self.keys, at, "hooks", [*map(self._is_ours, group)].index(True))
        return None

    def _is_ours(self, item: Any) -> bool:
        return self.command in " ".join(re.findall(r"[\w-]+", json.dumps(item, default=str))).replace(" args ", " ")
