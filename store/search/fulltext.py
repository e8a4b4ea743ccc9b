# pyright: basic
"""All that we ask of Whoosh, which has no types. Opening an index unpickles it, so it lives only in the cache.

Whoosh counts deleted documents in its statistics until a merge drops them. We leave them out, so that an updated,
a compacted and a fresh index give the same scores.
"""

import math
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ...base.collector import collector_paused
from .words import terms

_FIELD = "terms"
# BM25F adds up a term's weighted counts over the fields before it saturates them, so one field with repeats is exact.
_TITLE_WEIGHT, _LABEL_WEIGHT = 3, 2
_B, _K1 = 0.75, 1.2  # Whoosh's defaults
_MOST_DELETED = 2000  # each is read when the index is opened
_BUCKETS = 4096


class Document(NamedTuple):
    id: str
    title: str
    labels: str
    body: str
    kind: str


class FullText:
    def __init__(self, folder: Path | None, length: int | None = None) -> None:
        """`length` is that attribute of the index to open; without it a new one is made. With no folder, in memory."""
        from whoosh.filedb.filestore import FileStorage

        storage = FileStorage(str(folder)) if folder else _memory_storage()
        self._index: Any = storage.create_index(_schema()) if length is None else storage.open_index()
        self.length = length or 0  # terms in all live documents
        self._reopen()

    def update(self, removed: Iterable[str], added: Iterable[Document]) -> None:
        with collector_paused():
            if self._reader.doc_count_all():
                self._amend(removed, added)
            else:
                self._fill(added)
        self._reopen()

    def _amend(self, removed: Iterable[str], added: Iterable[Document]) -> None:
        ids = set(removed)
        buckets = (each for each in set(map(_bucket, ids)) if ("id", each) in self._reader)
        near = (number for each in buckets for number in self._reader.postings("id", each.encode()).all_ids())
        numbers = [number for number in near if self.hit(number)[0] in ids]
        with self._index.writer(limitmb=64) as writer:
            writer.optimize = self._reader.doc_count_all() - self._count + len(numbers) > _MOST_DELETED
            for number in numbers:
                self.length -= self._reader.stored_fields(number)["length"]
                writer.delete_document(number)
            for document in added:
                weighted, stored = _fields(document)
                writer.add_document(id=_bucket(document.id), terms=weighted, **stored)
                self.length += stored["length"]

    def _fill(self, documents: Iterable[Document]) -> None:
        from .first_segment import fill

        self.length = fill(self._index, _FIELD, ((_bucket(each.id), *_fields(each)) for each in documents))

    def optimize(self) -> None:
        self._index.optimize()
        self._reopen()

    def frequency(self, term: str) -> int:
        if term not in self._frequencies:
            self._frequencies[term] = self._reader.doc_frequency(_FIELD, term) - self._dead[term]
        return self._frequencies[term]

    def rarity(self, term: str) -> float:
        return math.log((self._count + 1) / (self.frequency(term) + 1)) + 1

    def starting_with(self, prefix: str, limit: int) -> list[str]:
        found = (term.decode() for term in self._reader.expand_prefix(_FIELD, prefix))
        return list(islice(filter(self.frequency, found), limit))

    def scores(self, term: str) -> Iterator[tuple[int, float]]:
        """Each document that holds the term, by number, with the term's BM25F score in it."""
        from whoosh.scoring import bm25

        rarity, average = self.rarity(term), self.length / self._count
        for (reader, offset), lengths in zip(self._segments, self._lengths, strict=True):
            if (_FIELD, term) in reader:
                matcher = reader.postings(_FIELD, term.encode())
                while matcher.is_active():
                    number = matcher.id()
                    length = lengths.get(number) or lengths.setdefault(number, reader.doc_field_length(number, _FIELD))
                    yield number + offset, bm25(rarity, matcher.weight(), length, average, _B, _K1)
                    matcher.next()

    def hit(self, number: int) -> tuple[str, list[str], str]:
        """A document's id, the terms of its title, and its kind."""
        return self._reader.stored_fields(number)["hit"]

    def _reopen(self) -> None:
        self._reader: Any = self._index.reader()  # a searcher would import every kind of query
        self._count: int = self._reader.doc_count()
        self._segments = list(self._reader.leaf_readers())
        self._lengths: list[dict[int, int]] = [{} for _ in self._segments]
        self._frequencies: dict[str, int] = {}
        self._dead = Counter[str]()
        for reader, _ in self._segments:
            for number in reader.segment().deleted_docs() if reader.has_deletions() else ():
                self._dead.update(set(reader.stored_fields(number)["held"].split()))


def _bucket(document_id: str) -> str:
    """What a document is found by when it is removed. A term for each id would take a fifth of the time to fill."""
    return f"{zlib.crc32(document_id.encode(errors='replace')) % _BUCKETS:x}"


def _fields(document: Document) -> tuple[list[str], dict[str, Any]]:
    """Its terms, each as often as it weighs, and what is stored of it."""
    title = terms(document.title) or terms(document.title, stop_words=True)
    weighted = title * _TITLE_WEIGHT + terms(document.labels) * _LABEL_WEIGHT + terms(document.body)
    return weighted, {"hit": (document.id, title, document.kind), "held": " ".join(weighted), "length": len(weighted)}


def _memory_storage() -> Any:
    """Whoosh's own keeps its drafts in the system's temporary folder, under one name for every process."""
    from whoosh.filedb.filestore import RamStorage

    storage: Any = RamStorage()
    storage.temp_storage = lambda name=None: _memory_storage()
    return storage


def _schema() -> Any:
    from whoosh.fields import ID, KEYWORD, STORED, Schema

    return Schema(id=ID(), terms=KEYWORD(scorable=True), hit=STORED(), held=STORED(), length=STORED())
