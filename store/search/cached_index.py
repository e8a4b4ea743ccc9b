"""A Whoosh index in the cache that follows its source when read, and is made again if anything is wrong with it."""

import json
import shutil
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ...base.atomic import write_atomically
from ..errors import Failure
from ..files import stamp
from .fulltext import Document, FullText

T = TypeVar("T")
FORMAT = 4  # changes with the analyser, the weights or the schema


class Update(NamedTuple):
    state: Any  # JSON that says how far the index has got
    removed: Iterable[str]
    added: Iterable[Document]
    afresh: bool = False


# Given the state of the index (None if there is none): what to change, or None if it is up to date.
Source = Callable[[Any], Update | None]

_open: dict[Path, tuple[str, Any, FullText]] = {}  # by folder: the manifest's stamp, the state and the index
_thread_lock = threading.RLock()  # a Whoosh reader shares its file positions


class CachedIndex:
    def __init__(self, cache: Path, name: str, source: Source) -> None:
        self._folder = cache / f"{name}-{FORMAT}.whoosh"
        self._manifest = self._folder.with_suffix(".seal")
        self._source = source

    def read(self, use: Callable[[FullText], T]) -> T:
        with _thread_lock:
            try:
                state, index = self._open_if_intact()
                return use(index if index and self._source(state) is None else self._updated())
            except Failure:
                raise
            except Exception:  # a damaged index can raise anything
                _open.pop(self._folder, None)
                with suppress(OSError):
                    self._manifest.unlink()
            try:
                return use(self._updated())
            except OSError:  # the cache is full or read-only
                return use(in_memory(update.added if (update := self._source(None)) else ()))

    def optimize(self) -> None:
        with _thread_lock:
            self._updated(optimize=True)

    def drop(self) -> None:
        with _thread_lock:
            self._manifest.unlink(missing_ok=True)
            shutil.rmtree(self._folder, ignore_errors=True)

    def _open_if_intact(self) -> tuple[Any, FullText | None]:
        """The manifest lists the index's files as we left them. After damage, or a crash in mid-write, they differ."""
        seen = stamp(self._manifest)
        if (held := _open.get(self._folder)) and seen == held[0]:
            return held[1], held[2]
        with suppress(OSError, ValueError, TypeError):
            state, length, files = json.loads(self._manifest.read_bytes())
            if files == self._files():
                _open[self._folder] = seen, state, FullText(self._folder, length)
                return _open[self._folder][1:]
        return None, None

    def _updated(self, optimize: bool = False) -> FullText:
        from filelock import FileLock

        self._folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self._folder.with_suffix(".lock")):
            state, index = self._open_if_intact()
            update = self._source(state)
            if index is None or (update and update.afresh):
                self.drop()
                self._folder.mkdir()
                index = FullText(self._folder)
            if update:
                index.update(update.removed, update.added)
                state = update.state
            if optimize:
                index.optimize()
            if update or optimize:
                with suppress(Failure):
                    write_atomically(self._manifest, json.dumps([state, index.length, self._files()]), durable=False)
                    _open[self._folder] = stamp(self._manifest), state, index
            return index

    def _files(self) -> dict[str, str]:
        return {path.name: stamp(path) for path in self._folder.iterdir() if path.suffix in (".seg", ".toc")}


def in_memory(documents: Iterable[Document]) -> FullText:
    index = FullText(None)
    index.update((), documents)
    return index
