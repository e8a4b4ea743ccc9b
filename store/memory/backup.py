"""Personal memories and their events in one file, to carry to another clone. One JSON value a line."""

import json
from collections import Counter
from contextlib import suppress
from pathlib import Path

from ..errors import Failure, NotFound, Refused
from ..files import read_text, write_atomically
from .authority import require
from .cleaning import scrub_all, scrubbed
from .events import WORD_EVENTS, Event, parse_event
from .markdown import parse, render
from .model import FORMAT, ID, Actor, Entry, Json, load
from .store import Memories

_KIND = "stellar-memory-backup"


def write_backup(memories: Memories, path: Path) -> Json:
    if path.exists() and _KIND.encode() not in path.read_bytes()[:100]:
        raise Refused(f"{path} exists and is not a backup. Name another file.")
    with memories.reading(sweep=True):
        query = "SELECT memory FROM files JOIN contents USING (path) WHERE place = 'personal' ORDER BY path"
        personal = [load(row) for row in memories.ask(lambda database: database.column(query))]
    events = _logged(memories.places.log)
    counts = {"memories": len(personal), "events": len(events)}
    lines = [{"kind": _KIND, "format": FORMAT, **counts}, *({"memory": render(each)} for each in personal)]
    write_atomically(path, "".join([*(json.dumps(line) + "\n" for line in lines), *events]), mode=0o600)
    unread = [
        f"{file}: {why}" for file, why in memories.problems() if Path(file).is_relative_to(memories.project.personal)
    ]
    return {"path": str(path), **counts, "problems": unread}


def import_backup(memories: Memories, path: Path, actor: Actor) -> Json:
    """A set union, so twice is harmless. Words here are replaced only by a later version of themselves."""
    require(actor, "import")
    entries, events, problems = _read(path)
    with memories.writing():
        erased = {each.subject for each in memories.events_of_type("erased")}
        known = set(memories.ask(lambda database: database.column("SELECT id FROM events")))
        new = [each for each in {each.id: each for each in events}.values() if each.id not in known]
        new = [each for each in new if each.subject not in erased]
        theirs: dict[str, list[Json]] = {}
        for event in (each for each in events if each.type in WORD_EVENTS):
            theirs.setdefault(event.subject, []).append(event.data["words"])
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
        memories.commit(files, new)
    return {"memories": len(files), "unchanged": len(entries) - len(files), "events": len(new), "problems": problems}


def _logged(log: Path) -> list[str]:
    """From the log itself, as a backup must not rest on a cache. Its damaged lines are among the store's problems."""
    lines: list[str] = []
    for line in log.read_bytes().split(b"\n") if log.is_file() else ():
        with suppress(ValueError):
            lines.append(parse_event(line).line())
    return lines


def _read(path: Path) -> tuple[list[Entry], list[Event], list[str]]:
    if not path.is_file():
        raise NotFound(f"There is no file {path}. Give one that `backup` wrote.")
    first, *lines = read_text(path).split("\n")
    try:
        header = json.loads(first)
        newer, promised = header["format"] > FORMAT, header["memories"] + header["events"]
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise Failure(f"{path} is not a backup. Give a file that `backup` wrote.") from error
    if newer:
        raise Refused(f"A newer stellar-memory wrote {path}. Upgrade, and import it again.")
    entries: list[Entry] = []
    events: list[Event] = []
    problems: list[str] = []
    for number, line in enumerate(lines, 2):
        try:
            if line.startswith('{"memory"'):
                entries.append(_entry(line))
            elif line.strip():
                events.append(event := parse_event(line))
                event.data = scrub_all(event.data, Counter())
        except (ValueError, RecursionError) as error:
            problems.append(f"line {number} was passed over: {error}")
    if len(entries) + len(events) + len(problems) < promised:
        problems.append("the backup is cut short. What it holds was imported")
    return entries, events, problems


def _entry(line: str) -> Entry:
    entry = scrubbed(parse(str(json.loads(line)["memory"])).entry)[0]
    if not ID.fullmatch(entry.id):
        raise ValueError("its memory has no id")
    return entry
