# pyright: basic
"""Writes a Whoosh index's first segment in the W3 format. Whoosh's own writer takes and sorts a posting at a time."""

import pickle
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import closing
from operator import sub
from struct import pack
from typing import Any

from whoosh.codec.whoosh3 import WHOOSH3_HEADER_MAGIC, W3Codec, W3TermInfo
from whoosh.filedb.filetables import OrderedHashWriter
from whoosh.index import TOC, clean_files
from whoosh.util.numeric import length_to_byte

_BLOCK = 128  # postings, as in Whoosh

Occurrences = dict[str, list[int]]  # by term: a document's number, as often as the term is in it


def fill(index: Any, field: str, documents: Iterable[tuple[str, list[str], dict[str, Any]]]) -> int:
    """A document is its `id` term, its other terms, and what is stored. Returns how many terms there are."""
    codec, storage, schema, name = W3Codec(), index.storage, index.schema, index.indexname
    segment = codec.new_segment(storage, name)
    ids: Occurrences = defaultdict(list)
    occurrences: Occurrences = defaultdict(list)
    lengths: list[int] = []
    with closing(codec.per_document_writer(storage, segment)) as writer:
        writer._get_column("_stored")._child._level = 0  # compressing so little takes long and saves little
        for number, (document_id, terms, stored) in enumerate(documents):
            lengths.append(len(terms))
            writer.start_doc(number)
            writer.add_field(field, schema[field], None, len(terms))
            for key, value in stored.items():
                writer.add_field(key, None, value, 0)
            writer.finish_doc()
            ids[document_id].append(number)
            for term in terms:
                occurrences[term].append(number)
    _write_terms(storage, segment, {"id": ids, field: occurrences}, lengths)
    segment.set_doc_count(len(lengths))
    segment.create_compound_file(storage)
    segment.compound = True
    generation, segments = index.latest_generation() + 1, [segment] if lengths else []
    TOC(schema, segments, generation).write(storage, name)
    clean_files(storage, name, generation, segments)
    return sum(lengths)


def _write_terms(storage: Any, segment: Any, fields: dict[str, Occurrences], lengths: list[int]) -> None:
    postings = bytearray()
    with closing(OrderedHashWriter(segment.create_file(storage, W3Codec.TERMS_EXT))) as table:
        table.extras["fieldmap"] = {name: number for number, name in enumerate(fields)}
        for field, occurrences in enumerate(fields.values()):
            for term in sorted(occurrences):
                counts = Counter(occurrences[term])
                info = _add_postings(postings, [*counts], [*counts.values()], lengths)
                table.add(pack("!H", field) + term.encode(), info.to_bytes())
    with closing(segment.create_file(storage, W3Codec.POSTS_EXT)) as file:
        file.write(postings)


def _add_postings(postings: bytearray, numbers: list[int], counts: list[int], lengths: list[int]) -> Any:
    """Of one term: its documents, and its count in each. Returns its entry for the table of terms."""
    offset, bounds = len(postings), []
    postings += WHOOSH3_HEADER_MAGIC
    for start in range(0, len(numbers), _BLOCK):
        some, weights = numbers[start : start + _BLOCK], counts[start : start + _BLOCK]
        sizes = [lengths[number] for number in some]
        bounds.append((min(sizes), max(sizes), max(weights)))
        block = _block(some, weights, *bounds[-1])
        postings += pack("!i", len(block) if start + _BLOCK < len(numbers) else -len(block)) + block  # minus: the last
    shortest, longest, most = zip(*bounds, strict=True)
    info = W3TermInfo(sum(counts), len(counts), min(shortest), max(longest), max(most), numbers[0], numbers[-1])
    info.set_extent(offset, len(postings) - offset)
    return info


def _block(numbers: list[int], counts: list[int], shortest: int, longest: int, most: int) -> bytes:
    compression = 0
    head = len(numbers), numbers[-1], most, compression, length_to_byte(shortest), length_to_byte(longest)
    gaps = [*map(sub, numbers, [0, *numbers])]
    return pickle.dumps(head, 2) + pickle.dumps((gaps, counts, pack(f"!{len(counts)}I", *counts)), 2)
