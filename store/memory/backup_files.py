"""The rest of a personal store, for a backup: runs, pools, history, and all else that is no memory or event."""

import json
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ...base.atomic import DRAFTS, write_atomically
from ..files import inside
from ..personal.folder import LOCK, TRAIL, is_store, own_files

# A hook's digest holds the guards in force, which must come from the rules themselves.
_NOT_CARRIED = (LOCK, TRAIL, "events.jsonl", ".gitignore", "hooks/digest-*", "hooks/debug.log", DRAFTS, f"*/{DRAFTS}")
_OWN_TO_A_CLONE = ("history/", "hooks/", "deployments/")  # they go out of date, and a clone keeps what it has
_POOLS = "pools.json"
_CREDENTIALS = re.compile(rb'(?<=://)[^/\s"]*:[^/\s"]*@|(?<=https://)[^/\s"]*@|(?<=http://)[^/\s"]*@')


def gather(store: Path, besides: Collection[str]) -> dict[str, bytes]:
    """By path in the store. `besides` are the files that were read as memories."""
    names = (path.relative_to(store).as_posix() for path in own_files(store) if str(path) not in besides)
    files = {name: (store / name).read_bytes() for name in names if _is_carried(name)}
    if _POOLS in files:
        files[_POOLS] = _CREDENTIALS.sub(b"", files[_POOLS])
    return files


def is_run(name: str) -> bool:
    return name.startswith("runs/")


def lacking(store: Path, files: dict[str, bytes]) -> list[str]:
    """Those of a backup's `files` that nothing in the store stands in for."""
    runs = _revisions(store)

    def is_here(name: str) -> bool:
        if is_run(name):
            return runs.get(_run(name)[0], -1) >= _run(name)[1]
        return name.startswith(_OWN_TO_A_CLONE) or (store / name).exists()

    return [name for name in files if not is_here(name)]


def bring_back(store: Path, files: dict[str, bytes]) -> list[str]:
    """Replaces no file. Returns the names of those that added something."""
    runs, added = _revisions(store), list[str]()
    for name, content in files.items():
        path = inside(store, name)
        if is_run(name):
            if runs.get(_run(name)[0], -1) >= _run(name)[1]:
                continue
        elif path.is_file() and (join := _JOINS.get(path.name)):
            content = _joined(path.read_bytes(), content, join)
        elif path.exists() and name.startswith(_OWN_TO_A_CLONE):
            continue
        else:
            while path.exists() and (not path.is_file() or path.read_bytes() != content):
                path = path.with_stem(f"{path.stem}-imported")
        if not path.is_file() or path.read_bytes() != content:
            write_atomically(path, content, mode=0o600)
            added.append(name)
    return added


def check_name(store: Path, name: str) -> None:
    """Raises ValueError for a path that is not this store's to have."""
    parts = name.split("/")
    is_plain = all(part.lower() not in ("", ".", "..", ".git", LOCK) for part in parts) and not {*name} & {*"\\:\0"}
    if not is_plain or not _is_carried(name) or any(is_store(store / each) for each in Path(name).parents[:-1]):
        raise ValueError("its file does not belong in a personal store")


def _is_carried(name: str) -> bool:
    return not any(fnmatchcase(name.lower(), pattern) for pattern in _NOT_CARRIED)


def _revisions(store: Path) -> dict[str, int]:
    return dict(sorted(_run(path.name) for path in (store / "runs").glob("*")))


def _run(name: str) -> tuple[str, int]:
    """The id and the revision in a file's name."""
    run, _, rest = name.removeprefix("runs/").partition(".")
    revision = rest.partition(".")[0]
    return run, int(revision[:16]) if revision.isdecimal() else 0


def _joined(ours: bytes, theirs: bytes, join: Callable[[Any, Any], Any]) -> bytes:
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        if (both := join(json.loads(ours), json.loads(theirs))) != json.loads(ours):
            return json.dumps(both, indent=1).encode() + b"\n"
    return ours


def _scans(ours: Any, theirs: Any) -> Any:
    by_time = {scan["at"]: scan for scan in (*theirs["scans"], *ours["scans"])}
    return ours | {"scans": [by_time[at] for at in sorted(by_time)]}


_JOINS: dict[str, Callable[[Any, Any], Any]] = {
    _POOLS: lambda ours, theirs: theirs | ours,
    "built.json": lambda ours, theirs: ours | {"commits": theirs["commits"] | ours["commits"]},
    "scans.json": _scans,
}
