"""The two ways to choose an action from a list: the palette, which also searches and takes questions, and menus."""

import asyncio
import re
from collections.abc import AsyncIterator

from ....scanner.model import Node, StorageNode
from ....scanner.model.symbols import Symbol
from ....store.errors import Failure, Refused
from ....store.memory import recall
from ....store.queries.code import Code
from ....store.queries.code_search import evidence, is_test_support, search_code
from ....store.queries.questions.phrasings import QUESTION
from ....store.queries.questions.words import words as words_of
from ....store.queries.wording import label, one_line, place
from ....store.search.graph import search_graph
from ....store.search.words import STOP_WORDS
from ....widgets.dialogs import Menu, Palette
from ....widgets.panes import Row
from ....widgets.text import ACCENT, BAD, KEY, MUTED, NOTE, PLAIN, WARN
from ..app_base import HIDDEN_WHEN_UNAVAILABLE
from ..keymap import BINDINGS, GROUP_OF, Keymap
from ..model import Model
from ..views import answer
from ..views.code import keyword
from .code import CodeActions

ACTION = "action:"
MAX_RESULTS = 30
TYPING_PAUSE = 0.12  # seconds before the index is searched
_FIRST_KINDS = ("contract", "function", "storage")


class PaletteActions(CodeActions):
    async def action_palette(self) -> None:
        hint, selected_id = "a question, a name, words from a comment or a note, or an action", self.browser.selected_id
        chosen = await self.ask(Palette("Ask, or go to", hint, self._search))
        if chosen and chosen.startswith(ACTION):
            await self._run_chosen(chosen.removeprefix(ACTION), selected_id)
        elif chosen and chosen.startswith(f"{answer.KIND}:"):
            self.browser.open_view(chosen)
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
        first = exact + _actions(self.keymap, words) + _question(query)
        named, alike = _symbols_by_name(self.model.code, words)
        rows = first + named + partial + alike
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
            try:
                code = await self.current_code()
            except (Failure, OSError) as failure:
                self.say(str(failure), BAD)
                return
            named, alike = _symbols_by_name(code, words)
            found = await self.offload(lambda: _symbols_by_text(code, query))
            yield list({row.id: row for row in first + named + partial + alike + rows + found}.values())


def _question(query: str) -> list[Row]:
    question = " ".join(query.split())
    row = Row(f"{answer.KIND}:{question}", (("ask", KEY), (question, PLAIN)))
    return [row] if re.search(QUESTION, question.lower()) else []


def _symbols_by_name(code: Code | None, words: list[str]) -> tuple[list[Row], list[Row]]:
    """As for nodes. A symbol that a node stands for is left to the node, but for an error's variants."""
    if not (code and words):
        return [], []
    found = [each for each in code.index.symbols if all(map(each.label.casefold().__contains__, words))]
    found = [each for each in found if each.has_body and not code.nodes_of(each)]
    found.sort(key=lambda each: (is_test_support(code, each), len(each.name)))
    exact = {each.id for each in code.named("_".join(words))}
    named, others = ([each for each in found if (each.id in exact) == wanted] for wanted in (True, False))
    return [*map(_symbol_row, named[:MAX_RESULTS])], [*map(_symbol_row, others[:MAX_RESULTS])]


def _symbols_by_text(code: Code, query: str) -> list[Row]:
    """By their comments, messages and errors."""
    words, rows = [word for word in words_of(query) if word not in STOP_WORDS], list[Row]()
    for near in [near for near in search_code(code, code.index.symbols, words) if not near.missing][:MAX_RESULTS]:
        inside = [] if near.is_named else evidence(code, near.item, words, 1)
        if inside or not code.nodes_of(near.item):
            rows.append(_symbol_row(near.item, inside[0].text if inside else ""))
    return rows


def _symbol_row(symbol: Symbol, excerpt: str = "") -> Row:
    value = f" = {symbol.value}" if symbol.value is not None else ""
    cells = (keyword(symbol) or symbol.kind, ACCENT), (symbol.label + value, PLAIN)
    return Row(symbol.id, cells, ((excerpt or place(symbol.path, symbol.line), MUTED),))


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
