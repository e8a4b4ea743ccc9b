"""`.stellar-memory/config.toml`: the team's settings. Each feature reads its own table."""

import re
from pathlib import Path
from typing import Any, TypeVar, cast

from ...base import git
from ...base.atomic import write_atomically
from ...base.text import read_text
from ..errors import Failure
from ..files import inside
from ..lock import locked
from ..project import VAULT, Project

FILE = f"{VAULT}/config.toml"
DEFAULT_NETWORKS = ["testnet", "mainnet"]

Table = dict[str, Any]
T = TypeVar("T")
_WANTED: dict[type, str] = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
    list: "a list in brackets",
    dict: "a table",
}


class BadConfig(Failure):
    error = "bad_config"


class Config:
    def __init__(self, project: Project, settings: Table) -> None:
        self._project = project
        self._settings = settings

    @staticmethod
    def load(project: Project) -> "Config":
        """With no file, every setting has its default."""
        return Config(project, _parse(text(project)))

    @property
    def name(self) -> str:
        """Until one is pinned: the one in the TypeScript tool's index, or else the repository's."""
        if pinned := self.get("project.name", "").strip():
            return pinned
        return settings_in_index(self._project)[0] or repository_name(self._project)

    @property
    def networks(self) -> list[str]:
        return self.strings("project.networks", DEFAULT_NETWORKS)

    def get(self, key: str, default: T) -> T:
        """The setting at a dotted `key`, which must have the type of `default`."""
        value: Any = self._settings
        parts = key.split(".")
        for depth, part in enumerate(parts):
            if not isinstance(value, dict):
                raise self.error(".".join(parts[:depth]), "must be a table")
            if part not in value:
                return default
            value = cast(Table, value)[part]
        if type(default) is float and type(value) is int:
            value = float(value)
        if type(value) is not type(default):
            raise self.error(key, f"must be {_WANTED[type(default)]}")
        return cast(T, value)

    def strings(self, key: str, default: list[str] | None = None) -> list[str]:
        values = self.get(key, list[Any](default or ()))
        if not all(isinstance(value, str) for value in values):
            raise self.error(key, "must be a list of texts in quotes")
        return values

    def table(self, key: str) -> Table:
        return self.get(key, Table())

    def tables(self, key: str) -> list[Table]:
        values = self.get(key, list[Any]())
        if not all(isinstance(value, dict) for value in values):
            raise self.error(key, f"must be written as [[{key}]] tables")
        return values

    def error(self, key: str, complaint: str) -> Failure:
        return BadConfig(f"In {FILE}, `{key}` {complaint}. Correct it, or remove it to get the default.")


def text(project: Project) -> str:
    try:
        return read_text(inside(project.root, FILE))
    except (FileNotFoundError, NotADirectoryError):
        return ""


def pin_name(project: Project, name: str, networks: list[str] | None = None) -> None:
    """Set `project.name`, so that clones in differently named folders write the same vault."""
    import tomlkit

    name = name.encode(errors="replace").decode()  # a folder's name need not be UTF-8
    with locked(project):
        old = text(project)
        settings, document = Config(project, _parse(old)), tomlkit.parse(old)
        if "project" in document:
            settings.table("project")  # raises unless it is one
            cast(Table, document["project"])["name"] = name
        else:
            document["project"] = {"name": name, "networks": networks or DEFAULT_NETWORKS}
        write_atomically(inside(project.root, FILE), document.as_string())


def _parse(content: str) -> Table:
    if not content:
        return {}
    import tomllib

    try:
        return tomllib.loads(content)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        cause = "holds a merge conflict" if "\n=======" in content else f"is not valid TOML ({error})"
        raise BadConfig(f"{FILE} {cause}. Mend it and try again.") from error


def repository_name(project: Project) -> str:
    """The folder that `git clone` would make from `origin`. A project in a subfolder, or without git, has its own."""
    if project.root != project.git_root or project.git_common_dir is None:
        return project.root.name or "project"
    common = project.git_common_dir
    home = common.parent if common.name == ".git" else project.root  # a linked worktree goes by the main one
    return _name_of(_origin(project.root) or "") or home.name or "project"


def _origin(root: Path) -> str | None:
    try:
        return git.config(root, "remote.origin.url")
    except git.GitError:
        return None


def _name_of(url: str) -> str | None:
    """Only ever a part of the path: the rest of a URL may hold a password or a token."""
    path = re.sub(r"^\w[\w+]*://[^/]*|[?#].*", "", url)
    name = re.split(r"[/\\:]", re.sub(r"[/\\]*(\.git)?[/\\]*$", "", path))[-1]
    return name if name.strip(".") and name.isprintable() else None


def settings_in_index(project: Project) -> tuple[str | None, list[str] | None]:
    """The name and networks that an index holds, for a vault with no config.toml yet."""
    from . import index

    about: Table = (index.read(project) or {}).get("project", {})
    name, networks = about.get("name"), about.get("networks")
    listed = [str(each) for each in cast(list[Any], networks)] if isinstance(networks, list) else None
    return name if isinstance(name, str) else None, listed
