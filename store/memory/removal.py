"""The two operations that rewrite what is stored: erasing a memory, and scrubbing again."""

import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from ...base.atomic import write_atomically
from ...base.secrets.redact import MARKER
from ...base.text import read_text
from ..errors import NotFound
from ..files import is_plain_file
from ..scrub import scrub
from . import maintenance, recall, semantic
from .events import WORD_EVENTS, Event, parse_event
from .model import Actor, Json, digest
from .permissions import require
from .places import MAX_FILE_BYTES, UNTRACKED
from .store import Memories
from .uncommitted import restage
from .validation import scrub_all


def erase(memories: Memories, memory_id: str, actor: Actor) -> Json:
    """Its files and its events go. One event stays, with no text, so that an old copy does not bring it back."""
    require(actor, "erase")
    with memories.writing():
        memories.refresh(sweep=True)
        events = memories.events(memory_id)
        if not memories.copies(memory_id) and not any(event.type in WORD_EVENTS for event in events):
            if events:
                raise NotFound(f"{memory_id} is erased already.")
            memory_id = memories.get(memory_id).id
        if memory := memories.find(memory_id):
            memories.keep_before(memory)
        copies, events = memories.copies(memory_id), memories.events(memory_id)
        texts = [*(copy.words for copy in copies), *(each.data["words"] for each in events if each.type in WORD_EVENTS)]
        tracked = any(each.shared for each in (*copies, *events))
        last = memories.new_event(memory_id, "erased", actor, tracked, digests=sorted(set(map(digest, texts))))
        files = [Path(copy.path) for copy in copies]
        files += _files(memories, "place = 'events' AND subject = ?", memory_id)
        memories.commit(dict.fromkeys(files), [last])
        restage(memories.project.root, [path for path in files if memories.places.of(path) not in UNTRACKED])
        _rewrite_log(memories, lambda line: line if memory_id not in line or _outlives(line, last) else "")
        semantic.erase(memories, memory_id)
        _drop_derived(memories)
    return {"id": memory_id, "status": "erased", "files": len(files), "tracked": tracked}


def scrubbed_so_far(memories: Memories) -> Counter[str]:
    """The markers in today's memories, by kind."""
    marked = memories.where("instr(memory, '[REDACTED_')")
    return Counter(kind.lower() for memory in marked for kind in MARKER.findall(memory.text))


def unscrubbed(memories: Memories) -> dict[Path, Counter[str]]:
    """Memory files that hold something which today's detectors would remove."""
    found = {path: scrub(read_text(path)).counts for path in _files(memories, "place != 'events'")}
    return {path: counts for path, counts in found.items() if counts}


def rescrub(memories: Memories, actor: Actor) -> Counter[str]:
    """Applies today's detectors to every memory file and event."""
    require(actor, "rescrub")
    counts = Counter[str]()

    def cleaned(text: str, written: Callable[[Event], str]) -> str:
        try:
            event = parse_event(text)
        except ValueError:
            return scrub_all(text, counts)
        data = scrub_all(event.data, counts)
        if data == event.data:
            return text
        event.data = data
        return written(event)

    if not memories.places.log.exists() and not _files(memories, "1"):
        return counts  # taking the lock would make folders
    with memories.writing():
        memories.refresh(sweep=True)
        files: dict[Path, str | None] = {path: scrub_all(read_text(path), counts) for path in unscrubbed(memories)}
        for path in _files(memories, "place = 'events'"):
            stored = read_text(path)
            if (text := cleaned(stored, Event.file_text)) != stored:
                files[path] = text
        memories.commit(files)
        _rewrite_log(memories, lambda line: cleaned(line, Event.line))
        if counts:
            _drop_derived(memories)
    return counts


def _outlives(line: str, erasure: Event) -> bool:
    try:
        event = parse_event(line)
    except ValueError:
        return False  # damaged, and it names the memory
    return event.subject != erasure.subject or event.id == erasure.id


def _files(memories: Memories, condition: str, *values: object) -> list[Path]:
    rows = memories.column(f"SELECT path FROM files WHERE {condition}", *values)
    paths = [Path(os.fsdecode(row)) for row in sorted(rows)]
    return [path for path in paths if is_plain_file(path, MAX_FILE_BYTES)]


def _rewrite_log(memories: Memories, change: Callable[[str], str]) -> None:
    log = memories.places.log
    if log.is_file():
        with log.open(encoding="utf-8", errors="surrogateescape", newline="\n") as file:
            lines = list(file)
        if (changed := list(map(change, lines))) != lines:
            write_atomically(log, "".join(changed).encode(errors="surrogateescape"))


def _drop_derived(memories: Memories) -> None:
    """The indexes keep removed text in their free space, and hooks keep quotes at hand."""
    project = memories.project
    for path in (project.cache / "cards.jsonl", *(project.personal / "hooks").glob("digest-*.json")):
        path.unlink(missing_ok=True)
    maintenance.drop_outdated_indexes(memories)
    recall.word_index(memories).drop()
    memories.rebuild()
