"""The personal store in one file, to carry to another clone. One JSON value a line."""

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ...base import git
from ...base.atomic import DRAFTS, write_atomically
from ...base.data import grouped
from ...base.text import read_text
from ..errors import Failure, Refused
from ..files import inside
from ..personal.folder import LOCK, TRAIL, is_store, own_files
from ..text import plural
from .events import WORD_EVENTS, Event, parse_event
from .markdown import parse, render
from .model import FORMAT, ID, Actor, Json, MemoryFields, load
from .permissions import require
from .store import Memories
from .tables import event_ids
from .validation import scrub_all, scrubbed

_KIND = "stellar-memory-backup"
# A hook's digest holds the guards in force, which must come from the rules themselves.
_NOT_CARRIED = (LOCK, TRAIL, "events.jsonl", ".gitignore", "hooks/digest-*", "hooks/debug.log", DRAFTS, f"*/{DRAFTS}")
_PER_CLONE = ("history/", "hooks/", "deployments/")  # they go out of date, and a clone keeps what it has
_POOLS = "pools.json"
_CREDENTIALS = re.compile(rb'(?<=://)[^/\s"]*:[^/\s"]*@|(?<=https://)[^/\s"]*@|(?<=http://)[^/\s"]*@')


@dataclass
class _Backup:
    entries: list[MemoryFields] = field(default_factory=list[MemoryFields])
    events: list[Event] = field(default_factory=list[Event])
    files: dict[str, bytes] = field(default_factory=dict[str, bytes])
    problems: list[str] = field(default_factory=list[str])


def write_backup(memories: Memories, path: Path, *, force: bool = False) -> Json:
    """An earlier backup is replaced only if this store has all that it holds."""
    if os.path.lexists(path) and not path.is_file():
        raise Refused(f"{path} is not a file. Name one.")
    with memories.reading(sweep=True):
        if not force and path.exists() and path.stat().st_size:
            _require_outdated(memories, path)
        query = "SELECT memory FROM files JOIN contents USING (path) WHERE place = 'personal' ORDER BY path"
        personal = [load(row) for row in memories.column(query)]
    events = _logged(memories.places.log)
    files = _other_files(memories.project.personal, {each.path for each in personal})
    counts = {"memories": len(personal), "events": len(events), **_counted(files)}
    lines = [{"kind": _KIND, "format": FORMAT, **counts}, *({"memory": render(each)} for each in personal)]
    rest = ({"file": name, "text": raw.decode(errors="surrogateescape")} for name, raw in files.items())
    write_atomically(path, "".join([*map(_line, lines), *events, *map(_line, rest)]), mode=0o600)
    git.exclude(memories.project.root, path)
    store = memories.project.personal
    unread = [f"{file}: {why}" for file, why in memories.problems() if Path(file).is_relative_to(store)]
    return {"path": str(path), **counts, "problems": unread}


def is_backup(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return re.search(rf'"kind":\s*"{_KIND}"'.encode(), file.read(400).replace(b"\0", b"")) is not None


def _require_outdated(memories: Memories, path: Path) -> None:
    if not is_backup(path):
        raise Refused(f"{path} exists and is not a backup. Name another file, or replace it with --force.")
    old = _read(path, memories.project.personal)
    erased = {each.subject for each in memories.events_of_type("erased")}
    subjects = memories.column("SELECT subject FROM events UNION SELECT subject FROM files")
    known = memories.ask(event_ids).union(subjects)
    lacking = {
        "memories": sum(each.id not in known for each in old.entries),
        "events": sum(each.id not in known and each.subject not in erased for each in old.events),
        **_counted(_missing_from(memories.project.personal, old.files)),
    }
    if any(lacking.values()):
        raise Refused(
            f"{path} holds {in_words(lacking)} that this clone does not have, so it was not replaced. "
            "`import` it first, name another file, or replace it with --force."
        )


def in_words(counts: Json) -> str:
    memories, events = plural(counts["memories"], "memory", "memories"), plural(counts["events"], "event")
    return f"{memories}, {events}, {plural(counts['runs'], 'run')} and {plural(counts['files'], 'other file')}"


def _counted(names: Collection[str]) -> dict[str, int]:
    runs = sum(map(_is_run, names))
    return {"runs": runs, "files": len(names) - runs}


def _line(value: Json) -> str:
    return json.dumps(value) + "\n"


def import_backup(memories: Memories, path: Path, actor: Actor, dry_run: bool = False) -> Json:
    """A set union, so twice is harmless. Words here are replaced only by a later version of themselves."""
    require(actor, "import")
    backup = _read(path, memories.project.personal)
    entries, events, problems = backup.entries, backup.events, backup.problems
    with memories.reading() if dry_run else memories.writing():
        erased = {each.subject for each in memories.events_of_type("erased")}
        known = memories.ask(event_ids)
        new = [each for each in {each.id: each for each in events}.values() if each.id not in known]
        new = [each for each in new if each.subject not in erased]
        theirs = grouped((each.subject, each.data["words"]) for each in events if each.type in WORD_EVENTS)
        files: dict[Path, str | None] = {}
        for entry in (each for each in entries if each.id not in erased):
            here = next((copy for copy in memories.copies(entry.id) if not copy.shared), None)
            ours = [each.data["words"] for each in memories.events(entry.id) if each.type in WORD_EVENTS]
            if here is None:
                try:
                    home = memories.places.vacant_file("personal", entry.id)
                    if files.setdefault(home, render(entry)) != render(entry):
                        problems.append(f"{entry.id} has two texts in the backup. Only the first was imported")
                except Refused as refusal:
                    problems.append(str(refusal).rstrip("."))
            elif entry.words not in (here.words, *ours) and here.words in theirs.get(entry.id, ()):
                files[Path(here.path)] = render(entry)
            elif entry.words not in (here.words, *ours):
                problems.append(f"{entry.id} was edited in both clones. `get {entry.id} --history` shows both texts")
        if not dry_run:
            memories.commit(files, new)
        rest = _counted(_restore_files(memories.project.personal, backup.files, dry_run))
    counts = {"memories": len(files), "unchanged": len(entries) - len(files), "events": len(new)}
    return {**counts, **rest, "problems": problems}


def _logged(log: Path) -> list[str]:
    """From the log itself, as a backup must not rest on a cache. Its damaged lines are among the store's problems."""
    lines: list[str] = []
    for line in log.read_bytes().split(b"\n") if log.is_file() else ():
        with suppress(ValueError):
            lines.append(parse_event(line).line())
    return lines


def _read(path: Path, store: Path) -> _Backup:
    first, *lines = read_text(path).split("\n")
    try:
        header = json.loads(first)
        newer, promised = header["format"] > FORMAT, header["memories"] + header["events"]
        promised += header.get("runs", 0) + header.get("files", 0)
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise Failure(f"{path} is not a backup. Give a file that `backup` wrote.") from error
    if newer:
        raise Refused(f"A newer stellar-memory wrote {path}. Upgrade, and import it again.")
    backup = _Backup()
    for number, line in enumerate(lines, 2):
        try:
            if line.startswith('{"memory"'):
                backup.entries.append(_entry(line))
            elif line.startswith('{"file"'):
                name, text = (str(json.loads(line).get(key, "")) for key in ("file", "text"))
                _check_name(store, name)
                backup.files[name] = text.encode(errors="surrogateescape")
            elif line.strip():
                backup.events.append(event := parse_event(line))
                event.data = scrub_all(event.data, Counter())
        except (ValueError, RecursionError) as error:
            backup.problems.append(f"line {number} was passed over: {error}")
    if sum(map(len, vars(backup).values())) < promised:
        backup.problems.append("the backup is cut short. What it holds was imported")
    return backup


def _entry(line: str) -> MemoryFields:
    entry = scrubbed(parse(str(json.loads(line)["memory"])).entry)[0]
    if not ID.fullmatch(entry.id):
        raise ValueError("its memory has no id")
    return entry


def _other_files(store: Path, besides: Collection[str]) -> dict[str, bytes]:
    """Runs, pools, history and all else that is no memory or event, by path in the store.

    `besides` are the files that were read as memories.
    """
    names = (path.relative_to(store).as_posix() for path in own_files(store) if str(path) not in besides)
    files = {name: (store / name).read_bytes() for name in names if _is_carried(name)}
    if _POOLS in files:
        files[_POOLS] = _CREDENTIALS.sub(b"", files[_POOLS])
    return files


def _is_run(name: str) -> bool:
    return name.startswith("runs/")


def _missing_from(store: Path, files: dict[str, bytes]) -> list[str]:
    """Those of a backup's `files` that nothing in the store stands in for."""
    runs = _revisions(store)

    def is_here(name: str) -> bool:
        if _is_run(name):
            return _has_run(runs, name)
        return name.startswith(_PER_CLONE) or (store / name).exists()

    return [name for name in files if not is_here(name)]


def _restore_files(store: Path, files: dict[str, bytes], dry_run: bool) -> list[str]:
    """Replaces no file. Returns the names of those that added something."""
    runs, added = _revisions(store), list[str]()
    for name, content in files.items():
        path = inside(store, name)
        if _is_run(name):
            if _has_run(runs, name):
                continue
        elif path.is_file() and (join := _JOINS.get(path.name)):
            content = _joined(path.read_bytes(), content, join)
        elif path.exists() and name.startswith(_PER_CLONE):
            continue
        else:
            while path.exists() and (not path.is_file() or path.read_bytes() != content):
                path = path.with_stem(f"{path.stem}-imported")
        if not path.is_file() or path.read_bytes() != content:
            if not dry_run:
                write_atomically(path, content, mode=0o600)
            added.append(name)
    return added


def _check_name(store: Path, name: str) -> None:
    """Raises ValueError for a path that is not this store's to have."""
    parts = name.split("/")
    is_plain = all(part.lower() not in ("", ".", "..", ".git", LOCK) for part in parts) and not {*name} & {*"\\:\0"}
    if not is_plain or not _is_carried(name) or any(is_store(store / each) for each in Path(name).parents[:-1]):
        raise ValueError("its file does not belong in a personal store")


def _is_carried(name: str) -> bool:
    return not any(fnmatchcase(name.lower(), pattern) for pattern in _NOT_CARRIED)


def _has_run(revisions: dict[str, int], name: str) -> bool:
    run, revision = _run(name)
    return revisions.get(run, -1) >= revision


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
