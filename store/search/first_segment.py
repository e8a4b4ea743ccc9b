# pyright: basic
"""Writes a Whoosh index's first segment through its codec. Its writer would sort every posting, which is slow."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from struct import pack
from typing import Any

from whoosh.codec.whoosh3 import W3Codec
from whoosh.index import TOC, clean_files

_BLOCK = 128  # postings, as in Whoosh


def fill(index: Any, field: str, documents: Iterable[tuple[str, dict[str, int], dict[str, Any]]]) -> int:
    """A document is its `id` term, the counts of its terms, and what is stored. Returns how many terms there are."""
    codec, storage, schema, name = W3Codec(compression=0), index.storage, index.schema, index.indexname
    segment = codec.new_segment(storage, name)
    ids: dict[str, list[int]] = defaultdict(list)
    holders: dict[str, list[int]] = defaultdict(list)  # a document's number, the count in it, and so on
    lengths: list[int] = []
    with closing(codec.per_document_writer(storage, segment)) as writer:
        writer._get_column("_stored")._child._level = 0  # compressing so little takes long and saves little
        for number, (document_id, counts, stored) in enumerate(documents):
            lengths.append(sum(counts.values()))
            writer.start_doc(number)
            writer.add_field(field, schema[field], None, lengths[-1])
            for key, value in stored.items():
                writer.add_field(key, None, value, 0)
            writer.finish_doc()
            ids[document_id] += number, 1
            for term, count in counts.items():
                holders[term] += number, count
    with closing(codec.field_writer(storage, segment)) as writer:
        for key, postings in (("id", ids), (field, holders)):
            writer.start_field(key, schema[key])
            for term in sorted(postings):
                writer.start_term(term.encode())
                _add_postings(writer._postwriter, postings[term], lengths)
                writer.finish_term()
            writer.finish_field()
    segment.set_doc_count(len(lengths))
    segment.create_compound_file(storage)
    segment.compound = True
    generation, segments = index.latest_generation() + 1, [segment] if lengths else []
    TOC(schema, segments, generation).write(storage, name)
    clean_files(storage, name, generation, segments)
    return sum(lengths)


def _add_postings(writer: Any, postings: list[int], lengths: list[int]) -> None:
    """What `add_posting` does, a block at a time."""
    for start in range(0, len(postings), 2 * _BLOCK):
        if start:
            writer._write_block()
        block = postings[start : start + 2 * _BLOCK]
        numbers, counts = block[::2], block[1::2]
        writer._ids.fromlist(numbers)
        writer._weights.fromlist(counts)
        writer._values.append(pack(f"!{len(counts)}I", *counts))
        sizes = [*map(lengths.__getitem__, numbers)]
        writer._maxweight, writer._minlength, writer._maxlength = max(counts), min(sizes), max(sizes)
