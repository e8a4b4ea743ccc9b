"""Search by meaning, once `index` has been run. Nothing is downloaded otherwise."""

import sqlite3
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ..errors import Failure
from ..search import embedder
from ..search.embedder import Vectors
from ..search.ranking import Match, blend
from .database import Database
from .model import Json, Memory, digest
from .store import Memories
from .tables import VECTORS_FILE

_SCHEMA = """CREATE TABLE IF NOT EXISTS vectors (
    number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE, digest TEXT, vector BLOB)"""
_NEAREST = 50
_UNRELATED, _CLOSE = 0.3, 0.42  # cosines between a prompt and a memory
_MEANING_SCALE = 12  # from a cosine to the scores of `search.prompts`
_UNUSABLE = (sqlite3.Error, ValueError, TypeError, Failure)
_BATCH = 200
_MOST_EMBEDDED_ON_READ = 200  # more than this waits for `index`

_loaded: dict[Path, tuple[str, int, Vectors]] = {}  # by file: its edition, and the last row that was read
_thread_lock = threading.Lock()


def file(memories: Memories) -> Path:
    return memories.project.cache / VECTORS_FILE


def status(memories: Memories) -> Json:
    recalled = list(memories.changed_since(0))
    if not file(memories).exists():
        return {"built": False, "model": embedder.DEFAULT_MODEL, "memories": len(recalled), "pending": len(recalled)}
    database = _mended(memories)
    counts = {"memories": len(recalled), "pending": len(_pending(database, recalled))}
    return {"built": _is_usable(database), "model": database.get_meta("model") or embedder.DEFAULT_MODEL, **counts}


def build(memories: Memories, model: str | None = None, progress: Callable[[int, int], None] | None = None) -> Json:
    model = model or str(status(memories)["model"])
    folder = embedder.fetch(model)
    embedder.embed(folder, "test")  # a model that does not load must not replace one that does
    database = _mended(memories)
    if database.get_meta("folder") != folder:
        database.start_over()
        database.set_meta("model", model)
        database.set_meta("folder", folder)
    database.set_meta("position", None)
    embedded = _catch_up(memories, database, progress=progress)
    return {**status(memories), "embedded": embedded}


def drop(memories: Memories) -> bool:
    existed = file(memories).exists()
    file(memories).unlink(missing_ok=True)
    return existed


def erase(memories: Memories, memory_id: str) -> None:
    if file(memories).exists():
        with suppress(sqlite3.Error):
            _remove(Database(file(memories), _SCHEMA), {memory_id})


def blended(memories: Memories, query: str, matches: list[Match]) -> list[Match]:
    """If the model or its vectors are gone or damaged, the words alone answer, and `doctor` says so."""
    try:
        folder, cosines = _nearest(memories, query, [each.id for each in matches])

        def coverage(memory_id: str) -> float:
            return sum(embedder.coverage(folder, query, _text(each)) for each in memories.where("id = ?", memory_id))

        return blend(matches, cosines, coverage)
    except _UNUSABLE:
        return matches


def near_prompt(memories: Memories, prompt: str, found: list[str]) -> dict[str, float]:
    """What meaning adds to each memory's score, or takes from it. It brings one in alone only when it is close."""
    try:
        cosines = _nearest(memories, prompt, found)[1]
    except _UNUSABLE:
        return {}
    kept = {name: cosine for name, cosine in cosines.items() if name in found or cosine >= _CLOSE}
    return {name: (cosine - _UNRELATED) * _MEANING_SCALE for name, cosine in kept.items()}


def _nearest(memories: Memories, query: str, also: list[str]) -> tuple[str, dict[str, float]]:
    """The model's folder, and the cosines of the nearest memories and of those in `also`."""
    database = Database(file(memories), _SCHEMA)
    if not _is_usable(database):
        raise Failure("The model is gone.")
    _catch_up(memories, database, most=_MOST_EMBEDDED_ON_READ)
    folder = database.get_meta("folder")
    with _thread_lock:
        return folder, _vectors(memories, database).cosines(embedder.embed(folder, query), _NEAREST, also)


def _mended(memories: Memories) -> Database:
    database = Database(file(memories), _SCHEMA)
    if not database.is_whole():
        database.start_over()
    return database


def _is_usable(database: Database) -> bool:
    return bool(folder := database.get_meta("folder")) and embedder.is_there(folder) and embedder.is_installed()


def _text(memory: Memory) -> str:
    return f"{memory.text}\n{', '.join(memory.tags)}"


def _pending(database: Database, candidates: list[Memory]) -> list[Memory]:
    query = "SELECT digest FROM vectors WHERE id = ?"
    return [each for each in candidates if database.value(query, each.id) != digest(_text(each))]


def _catch_up(
    memories: Memories, database: Database, most: int | None = None, progress: Callable[[int, int], None] | None = None
) -> int:
    token, number = memories.position()
    was_token, _, was_number = str(database.get_meta("position")).partition(" ")
    since = int(was_number) if was_token == token else 0
    if was_token == token and since == number:
        return 0
    recalled = list(memories.changed_since(since))
    maybe_removed = memories.ids_changed_since(since) if since else database.column("SELECT id FROM vectors")
    pending, folder = _pending(database, recalled)[:most], database.get_meta("folder")
    for start in range(0, len(pending), _BATCH):
        texts = {each.id: _text(each) for each in pending[start : start + _BATCH]}
        rows = [(name, digest(text), embedder.embed(folder, text).tobytes()) for name, text in texts.items()]
        with database.transaction():
            database.many("INSERT OR REPLACE INTO vectors (id, digest, vector) VALUES (?, ?, ?)", rows)
        if progress:
            progress(start + len(rows), len(pending))
    with database.transaction():
        _remove(database, set(maybe_removed) - {each.id for each in recalled})
        database.set_meta("position", f"{token} {number}")
    return len(pending)


def _remove(database: Database, memory_ids: set[str]) -> None:
    if memory_ids:
        database.many("DELETE FROM vectors WHERE id = ?", zip(memory_ids))
        database.set_meta("removals", (database.get_meta("removals") or 0) + 1)


def _vectors(memories: Memories, database: Database) -> Vectors:
    """A process that stays reads only the new rows, until one is removed."""
    edition = f"{database.get_meta('token')} {database.get_meta('removals')}"
    held = _loaded.get(file(memories))
    _, read, vectors = held if held and held[0] == edition else (edition, 0, Vectors())
    last = database.value("SELECT max(number) FROM vectors") or 0
    vectors.put(database.each("SELECT id, vector FROM vectors WHERE number > ? AND number <= ?", read, last))
    _loaded[file(memories)] = edition, last, vectors
    return vectors
