"""What the palette finds: actions and names at once, then whatever the index adds."""

import asyncio
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

from ...scanner.model import Node
from ...store.errors import Failure
from ...store.queries.wording import label, one_line
from ...widgets.ink import ACCENT, BAD, KEY, NOTE, PLAIN, QUIET
from ...widgets.rows import Row
from .model import Model

if TYPE_CHECKING:
    from .app import MemoryApp

ACTION = "action:"
MOST = 30
TYPING_PAUSE = 0.12
_FIRST_KINDS = ("contract", "function", "storage")


async def results(app: "MemoryApp", query: str) -> AsyncIterator[list[Row]]:
    words = query.casefold().split()
    exact, named = _named(app.model, words)
    rows = exact + _actions(app, words) + named
    yield rows
    if words:
        await asyncio.sleep(TYPING_PAUSE)
        for search in (_indexed_nodes, _indexed_memories):
            try:
                found = await app.offload(lambda search=search: search(app.model, query))
            except (Failure, OSError) as failure:
                app.say(str(failure), BAD)
                continue
            rows = list({row.id: row for row in rows + found}.values())
            yield rows


def _actions(app: "MemoryApp", words: list[str]) -> list[Row]:
    entries = sorted(app.keymap.actions.values(), key=lambda entry: entry.group in ("General", "Move"))
    return [
        Row(ACTION + entry.id, (("action", NOTE), (entry.title, PLAIN)), ((", ".join(app.keymap.keys(entry.id)), KEY),))
        for entry in entries
        if all(word in f"{entry.title} {entry.id}".casefold() for word in words)
    ]


def _named(model: Model, words: list[str]) -> tuple[list[Row], list[Row]]:
    """Nodes called just that, and those with every word in their name."""
    if not words:
        return [], []
    nodes = model.snapshot.nodes.values()
    found = [node for node in nodes if all(map(_text(model, node).__contains__, words))]
    found.sort(
        key=lambda node: (
            (*_FIRST_KINDS, node.kind).index(node.kind),
            words[-1] not in node.title.casefold(),
            len(node.title),
        )
    )
    whole = " ".join(words)
    exact = [node.id for node in found if whole in map(str.casefold, (node.id, *_spellings(model, node)))]
    others = [node.id for node in found[:MOST] if node.id not in exact]
    return [_node_row(model, id) for id in exact[:MOST]], [_node_row(model, id) for id in others]


def _spellings(model: Model, node: Node) -> tuple[str, ...]:
    return node.title, label(node), model.names.of(node), model.names.of(node, node)


def _text(model: Model, node: Node) -> str:
    return f"{node.id} {node.title} {model.names.of(node)}".casefold()


def _node_row(model: Model, id: str, excerpt: str = "") -> Row:
    node = model.snapshot.nodes[id]
    about = node.data.get("durability") or one_line(excerpt) or node.path or ""
    return Row(id, ((node.kind, ACCENT), (model.names.of(node), PLAIN)), ((about, QUIET),))


def _indexed_nodes(model: Model, query: str) -> list[Row]:
    from ...store.search.graph import search_graph

    return [
        _node_row(model, hit.id, hit.excerpt)
        if hit.id in model.snapshot.nodes
        else Row(hit.id, ((hit.kind, ACCENT), (hit.title, PLAIN)), ((one_line(hit.excerpt), QUIET),))
        for hit in search_graph(model.project, model.snapshot, query, MOST // 2)
    ]


def _indexed_memories(model: Model, query: str) -> list[Row]:
    from ...store.memory import recall

    hits = recall.search(model.memories, query, MOST // 2, semantic=False)
    return [
        Row(hit.memory.id, (("memory", NOTE), (hit.memory.title, PLAIN)), ((hit.memory.kind, QUIET),)) for hit in hits
    ]
