"""One search over nodes, docs, and what people wrote in the vault."""

import re
import zlib
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple, cast

from msgspec import to_builtins

from ...base.data import grouped
from ...base.secrets.redact import redact
from ...base.text import read_text
from ...scanner.model import (
    AssetNode,
    ContractNode,
    DecisionNode,
    DocNode,
    ErrorNode,
    EventNode,
    FunctionNode,
    ModuleNode,
    Node,
    StorageNode,
    TestNode,
    TypeNode,
)
from ..errors import Failure
from ..files import inside, stamp
from ..project import VAULT
from ..scrub import scrub
from ..snapshot import Snapshot
from ..text import printable, shortened
from .cached_index import CachedIndex, Update
from .fulltext import Document, FullText
from .ranking import rank
from .words import terms

_CANDIDATES = 60
_MAX_TEXT = 200_000
_EXCERPT = 200
# A test or a mock repeats the words of the code that it is about, and should not bury it.
_SECONDARY_WEIGHT = 0.5
_EXACT_NAME_WEIGHT = 2


class GraphHit(NamedTuple):
    id: str
    kind: str
    title: str
    score: float
    path: str | None
    excerpt: str
    is_relevant: bool = True  # it holds enough of the query to be more than chance


def search_graph(snapshot: Snapshot, query: str, limit: int = 20, kind: str | None = None) -> list[GraphHit]:
    corpus = _Corpus(snapshot)
    asked, literal = set(terms(query[:1000], stop_words=True)), _letters(query[:1000])

    def best(index: FullText) -> list[GraphHit]:
        matches = (each for each in rank(index, query) if not kind or each.kind == kind)
        hits = [
            corpus.hit(each.id, each.score, literal)._replace(is_relevant=each.relevant)
            for each in islice(matches, limit + _CANDIDATES)
        ]
        return sorted(hits, key=lambda hit: (-hit.score, hit.id))[:limit]

    hits = CachedIndex(snapshot.project.cache, "graph", corpus.update).read(best) if asked else []
    return [hit._replace(excerpt=_excerpt(corpus.prose(hit.id), asked)) for hit in hits]


def note_id(path: str) -> str:
    """Of a hand-written note, which is no node."""
    return f"note:{path.removeprefix(VAULT + '/')}"


class _Corpus:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._nodes = snapshot, snapshot.nodes
        self._writings = grouped((each.node_id or note_id(each.path), each) for each in snapshot.writings())

    def update(self, state: Any) -> Update | None:
        written = [(owner, each.stamp) for owner, writings in self._writings.items() for each in writings]
        docs = self._snapshot.of_kind(DocNode, DecisionNode)
        doc_stamps = [stamp(f"{self._snapshot.project.root}/{node.path}") for node in docs]
        version = [self._snapshot.version, zlib.crc32(ascii(written).encode()), doc_stamps]
        if state and state["version"] == version:
            return None
        documents = {each: self._document(each) for each in (*self._nodes, *self._writings)}
        now = {each: zlib.crc32(ascii(document).encode()) for each, document in documents.items()}
        was: dict[str, int] = state["documents"] if state else {}
        removed = [each for each in was if was[each] != now.get(each)]
        added = [documents[each] for each in now if was.get(each) != now[each]]
        return Update({"version": version, "documents": now}, removed, added)

    def hit(self, hit_id: str, score: float, literal: str) -> GraphHit:
        if not (node := self._nodes.get(hit_id)):
            note = self._writings[hit_id][0]
            return GraphHit(hit_id, "note", note.title, score, note.path, "")
        if isinstance(node, TestNode | ModuleNode) or (isinstance(node, ContractNode) and node.test_only):
            score *= _SECONDARY_WEIGHT
        parts = re.split(r"::|[.:/]", node.id)
        if any(literal == _letters("".join(parts[start:])) for start in range(len(parts))):
            score *= _EXACT_NAME_WEIGHT
        return GraphHit(node.id, node.kind, node.title, score, node.path, "")

    def prose(self, hit_id: str) -> str:
        node = self._nodes.get(hit_id)
        texts = [each.text for each in self._writings.get(hit_id, ())]
        if node:
            texts.append(node.summary or "")
        if isinstance(node, DocNode | DecisionNode) and node.path:
            with suppress(OSError, Failure):
                texts.append(redact(read_text(inside(self._snapshot.project.root, node.path))))
        return "\n".join(texts)[:_MAX_TEXT]

    def _document(self, hit_id: str) -> Document:
        if not (node := self._nodes.get(hit_id)):
            return Document(hit_id, self._writings[hit_id][0].title, "", self.prose(hit_id), "note")
        names, details = _words(node)
        labels = _flat([node.kind, node.id.partition(":")[2], *names])
        body = _flat([node.path, *to_builtins(details), self.prose(hit_id)])
        return Document(node.id, node.title, labels, body, node.kind)


def _words(node: Node) -> tuple[list[object], list[object]]:
    """What else it is found by: other names for it, and details."""
    match node:
        case ContractNode():
            return [node.implements_traits], []
        case FunctionNode():
            return [], [node.params, node.returns, node.auth_summary]
        case StorageNode():
            return [node.ledger_name, node.key, node.durability], [node.value_type, node.payload_types]
        case TypeNode():
            return [], [node.fields, node.variants]
        case ErrorNode():
            return [], [node.variants]
        case EventNode():
            return [each for each in node.topics if not each.startswith("<")], [node.topics, node.payload]
        case AssetNode():
            return [], [node.methods]
        case _:
            return [], []


def _flat(value: Any) -> str:
    if isinstance(value, dict):
        return _flat(list(cast(dict[str, Any], value).values()))
    if isinstance(value, list):
        return " ".join(map(_flat, cast(list[Any], value)))
    return "" if value is None else str(value)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def _excerpt(text: str, asked: set[str]) -> str:
    """The line that holds most of the query, from just before its first word of it."""
    line = max(text.split("\n"), key=lambda line: (len(asked.intersection(terms(line))), bool(line.strip())))
    words = scrub(printable(line)).text.split()
    first = next((at for at, word in enumerate(words) if asked.intersection(terms(word))), 0)
    start = max(first - 8, 0) if len(line) > _EXCERPT else 0
    return shortened(("…" if start else "") + " ".join(words[start:]), _EXCERPT)
