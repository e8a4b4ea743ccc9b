"""The two ways to choose an action from a list: the palette, which also finds nodes and memories, and menus."""

import asyncio
from collections.abc import AsyncIterator

from ....scanner.model import Node, StorageNode
from ....store.errors import Failure, Refused
from ....store.memory import recall
from ....store.queries.wording import label, one_line
from ....store.search.graph import search_graph
from ....widgets.dialogs import Menu, Palette
from ....widgets.panes import Row
from ....widgets.text import ACCENT, BAD, KEY, MUTED, NOTE, PLAIN, WARN
from ..app_base import HIDDEN_WHEN_UNAVAILABLE, BaseApp
from ..keymap import BINDINGS, GROUP_OF, Keymap
from ..model import Model

ACTION = "action:"
MAX_RESULTS = 30
TYPING_PAUSE = 0.12  # seconds before the index is searched
_FIRST_KINDS = ("contract", "function", "storage")


class PaletteActions(BaseApp):
    async def action_palette(self) -> None:
        hint, selected_id = "a name, words from a note or a memory, or an action", self.browser.selected_id
        chosen = await self.ask(Palette("Go to", hint, self._search))
        if chosen and chosen.startswith(ACTION):
            await self._run_chosen(chosen.removeprefix(ACTION), selected_id)
        elif chosen and not self.browser.go_to(chosen):
            self.say(f"{chosen} is no longer there.", WARN)

    async def open_menu(self, choices: dict[str, str]) -> None:
        """An unavailable action is listed with the reason. A reason that most of them share is shown once instead."""
        selected_id = self.browser.selected_id
        reasons = {id: self.why_unavailable(BINDINGS[id].action) for id in choices.values()}
        given = [reasons[id] for id in choices.values()]
        common = next((reason for reason in given if reason and given.count(reason) * 2 > len(given)), "")
        rows = list[Row]()
        for key, id in choices.items():
            binding, reason = BINDINGS[id], reasons[id]
            if not reason:
                rows.append(Row(id, ((key, KEY), (binding.description, PLAIN))))
            elif reason != common and binding.action not in HIDDEN_WHEN_UNAVAILABLE:
                rows.append(Row(id, ((key, MUTED), (f"{binding.description} · {reason}", MUTED))))
        if chosen := await self.ask(Menu(GROUP_OF[next(iter(reasons))], rows, choices, common)):
            await self._run_chosen(chosen, selected_id)

    async def _run_chosen(self, id: str, selected_id: str) -> None:
        """`selected_id` is what was selected when the menu or the palette opened."""
        if GROUP_OF[id] in ("Memories", "Findings") and selected_id not in ("", self.browser.selected_id):
            raise Refused("The cursor has moved to another row meanwhile. Nothing was done.")
        if not await self.run_action(action := BINDINGS[id].action):
            raise Refused(self.why_unavailable(action) or "Nothing was done.")

    async def _search(self, query: str) -> AsyncIterator[list[Row]]:
        """Actions and names at once, then whatever the indexes add."""
        words = query.casefold().split()
        exact, partial = _nodes_by_name(self.model, words)
        rows = exact + _actions(self.keymap, words) + partial
        yield rows
        if words:
            await asyncio.sleep(TYPING_PAUSE)
            for search in (_indexed_nodes, _indexed_memories):
                try:
                    found = await self.offload(lambda search=search: search(self.model, query))
                except (Failure, OSError) as failure:
                    self.say(str(failure), BAD)
                    continue
                rows = list({row.id: row for row in rows + found}.values())
                yield rows


def _actions(keymap: Keymap, words: list[str]) -> list[Row]:
    return [
        Row(ACTION + id, (("action", NOTE), (BINDINGS[id].description, PLAIN)), ((", ".join(keymap.keys(id)), KEY),))
        for id in sorted(BINDINGS, key=lambda id: GROUP_OF[id] in ("General", "Move"))
        if all(word in f"{BINDINGS[id].description} {id}".casefold() for word in words)
    ]


def _nodes_by_name(model: Model, words: list[str]) -> tuple[list[Row], list[Row]]:
    """The exact matches, and the nodes with every word in their name."""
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
    others = [node.id for node in found[:MAX_RESULTS] if node.id not in exact]
    return [_node_row(model, id) for id in exact[:MAX_RESULTS]], [_node_row(model, id) for id in others]


def _spellings(model: Model, node: Node) -> tuple[str, ...]:
    return node.title, label(node), model.names.of(node), model.names.of(node, node)


def _text(model: Model, node: Node) -> str:
    return f"{node.id} {node.title} {model.names.of(node)}".casefold()


def _node_row(model: Model, id: str, excerpt: str = "") -> Row:
    node = model.snapshot.nodes[id]
    about = node.durability if isinstance(node, StorageNode) else one_line(excerpt) or node.path or ""
    return Row(id, ((node.kind, ACCENT), (model.names.of(node), PLAIN)), ((about, MUTED),))


def _indexed_nodes(model: Model, query: str) -> list[Row]:
    return [
        _node_row(model, hit.id, hit.excerpt)
        if hit.id in model.snapshot.nodes
        else Row(hit.id, ((hit.kind, ACCENT), (hit.title, PLAIN)), ((one_line(hit.excerpt), MUTED),))
        for hit in search_graph(model.snapshot, query, MAX_RESULTS // 2)
    ]


def _indexed_memories(model: Model, query: str) -> list[Row]:
    hits = recall.search(model.memories, query, MAX_RESULTS // 2, semantic=False)
    return [
        Row(hit.memory.id, (("memory", NOTE), (hit.memory.title, PLAIN)), ((hit.memory.kind, MUTED),)) for hit in hits
    ]
