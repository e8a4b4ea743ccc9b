"""A Whoosh index in the cache that follows its source when read, and is made again if anything is wrong with it."""

import json
import os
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
FORMAT = 2  # changes with the analyser, the weights or the schema


class Update(NamedTuple):
    state: Any  # JSON that says how far the index has got
    removed: Iterable[str]
    added: Iterable[Document]
    afresh: bool = False


# Given the state of the index (None if there is none): what to change, or None if it is up to date.
Source = Callable[[Any], Update | None]

_open: dict[Path, tuple[str, Any, FullText]] = {}  # by folder: the seal's stamp, the state and the index
_one_thread = threading.RLock()  # a Whoosh searcher shares its file positions


class CachedIndex:
    def __init__(self, cache: Path, name: str, source: Source) -> None:
        self._folder = cache / f"{name}-{FORMAT}.whoosh"
        self._seal = self._folder.with_suffix(".seal")
        self._source = source

    def read(self, use: Callable[[FullText], T]) -> T:
        with _one_thread:
            try:
                state, index = self._sealed()
                return use(index if index and self._source(state) is None else self._updated())
            except Failure:
                raise
            except Exception:  # a damaged index can raise anything
                _open.pop(self._folder, None)
                with suppress(OSError):
                    self._seal.unlink()
            try:
                return use(self._updated())
            except OSError:  # the cache is full or read-only
                return use(in_memory(update.added if (update := self._source(None)) else ()))

    def optimize(self) -> None:
        with _one_thread:
            self._updated(optimize=True)

    def drop(self) -> None:
        with _one_thread:
            self._seal.unlink(missing_ok=True)
            shutil.rmtree(self._folder, ignore_errors=True)

    def _sealed(self) -> tuple[Any, FullText | None]:
        """The seal lists the index's files as we left them. Damage, or a crash in mid-write, breaks it."""
        seen = stamp(self._seal)
        if (held := _open.get(self._folder)) and seen == held[0]:
            return held[1], held[2]
        with suppress(OSError, ValueError, TypeError):
            state, length, files = json.loads(self._seal.read_bytes())
            if files == self._files():
                _open[self._folder] = seen, state, FullText(self._folder, length)
                return _open[self._folder][1:]
        return None, None

    def _updated(self, optimize: bool = False) -> FullText:
        from filelock import FileLock

        self._folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self._folder.with_suffix(".lock")):
            state, index = self._sealed()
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
                    write_atomically(self._seal, json.dumps([state, index.length, self._files()]), durable=False)
                    _open[self._folder] = stamp(self._seal), state, index
            return index

    def _files(self) -> dict[str, str]:
        return {
            name: stamp(self._folder / name) for name in os.listdir(self._folder) if name.endswith((".seg", ".toc"))
        }


def in_memory(documents: Iterable[Document]) -> FullText:
    index = FullText(None)
    index.update((), documents)
    return index
