"""The pools that this clone has joined. Their addresses are personal: a repository never says where to send data."""

import json
import os
import re
from dataclasses import dataclass
from typing import Any, cast

from ...base.atomic import write_atomically
from ...base.text import read_text
from ..errors import Failure, Misuse, Refused
from ..files import inside
from ..lock import locked
from ..project import Project
from ..text import printable
from ..vault.config import Config

PoolPath = tuple[str, ...]  # a file in a pool
NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,63}")
_FILE = "pools.json"
_ELSEWHERE = re.compile(r"[^/\\]{2,}:")  # as git tells: a colon before any slash, and not a drive's


@dataclass(frozen=True)
class Pool:
    name: str
    url: str

    @property
    def is_local(self) -> bool:
        return self.url.startswith("file://") or not _ELSEWHERE.match(self.url)

    def origin(self, namespace: str) -> str:
        return f"pool:{self.name}/{namespace}"


def without_credentials(text: str) -> str:
    return printable(re.sub(r"(?<=://)[^/\s]*@", "", text))


def namespace(project: Project) -> str:
    """This project's folder in every pool."""
    config = Config.load(project)
    if name := _plain(config.get("sync.project", config.name)):
        return name
    raise Misuse('A pool needs this project\'s name in ASCII. In config.toml, set `project = "NAME"` under [sync].')


def joined(project: Project) -> list[Pool]:
    path = inside(project.personal, _FILE)
    try:
        urls: Any = json.loads(read_text(path))
        pools = [Pool(name, url) for name, url in cast(dict[str, Any], urls).items()]
        if all(NAME.fullmatch(pool.name) and pool.url.strip() for pool in pools):
            return pools
    except FileNotFoundError:
        return []
    except (ValueError, AttributeError):
        pass
    raise Failure(f"{path} is damaged. Delete it, and join again with `sync --pool URL`: nothing else is lost.")


def named(project: Project, given: str, name: str | None = None) -> Pool:
    """`given` is a joined pool's name, a git URL or a path. A new pool is called what its address ends in."""
    known = joined(project)
    if not given.strip() or given.startswith("-"):
        raise Misuse("A pool is a git URL, a path, or the name of one that you have joined.")
    url = given if _ELSEWHERE.match(given) else os.path.abspath(os.path.expanduser(given))
    if not name and (same := [pool for pool in known if given == pool.name or url == pool.url]):
        return same[0]
    ending = re.split(r"[/\\:]", re.sub(r"/*(?:\.git)?/*$", "", without_credentials(url)))[-1]
    pool = Pool(_plain(name or ending), url)
    if not pool.name:
        raise Misuse("Give the pool a name of letters and digits, with --name.")
    if not name and any(each.name == pool.name for each in known):
        raise Refused(
            f"Another address is joined as `{pool.name}`. Give --name {pool.name} if that pool has moved here, "
            "or another name if this is a second pool."
        )
    return pool


def join(project: Project, pool: Pool) -> None:
    if pool not in joined(project):
        _keep(project, pool.name, pool.url)


def leave(project: Project, name: str) -> None:
    names = [pool.name for pool in joined(project)]
    if name not in names:
        raise Misuse(f"No pool is joined as `{name}`. Joined: {', '.join(names) or 'none'}.")
    _keep(project, name, None)


def _keep(project: Project, name: str, url: str | None) -> None:
    with locked(project):
        urls = {pool.name: pool.url for pool in joined(project)} | {name: url}
        text = json.dumps({each: address for each, address in urls.items() if address}, indent=1) + "\n"
        write_atomically(inside(project.personal, _FILE), text, mode=0o600)  # a URL may hold a token


def _plain(name: str) -> str:
    return re.sub(r"[^a-z0-9._]+", "-", name.lower()).strip("-._")[:64]
