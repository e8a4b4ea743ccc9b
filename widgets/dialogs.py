"""Modal dialogs. Each is dismissed with a typed answer, or with None when it is cancelled."""

# ruff: noqa: RUF012  (Textual reads BINDINGS from the class)

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from .bar import Bar, key_hint
from .blocks import Block
from .panes import PageView, Row, RowList
from .text import MUTED, clean, text_of

Answer = TypeVar("Answer")
Search = Callable[[str], AsyncIterator[Sequence[Row]]]  # each list of results replaces the one before
Values = dict[str, str]  # a form's text, by field name


@dataclass(frozen=True)
class Field:
    """One field of a `form.Form`. It is defined here because that module is slow to import."""

    name: str
    label: str
    value: str = ""
    hint: str = ""
    required: bool = False
    multiline: bool = False


def key_name(event: events.Key) -> str:
    """A printable key is called by its character, any other by Textual's name for it."""
    plain = event.character and event.is_printable and event.key != "space" and "+" not in event.key
    return str(event.character) if plain else event.key


class Dialog(ModalScreen[Answer | None], inherit_bindings=False):
    """A titled box at the bottom of the screen, over a line of key hints."""

    BINDINGS = [Binding("escape,ctrl+c", "cancel", priority=True)]
    has_draft = False  # whether cancelling it loses typed text

    def __init__(self, title: str, *hints: tuple[str, str]) -> None:
        super().__init__()
        self.box = Vertical(id="dialog")
        self.box.border_title = Content(clean(title))
        self._hints = Bar("hints")
        self._hints.show([key_hint(keys, word, f"key:{keys.split()[0]}") for keys, word in hints])

    def compose(self) -> ComposeResult:
        with self.box:
            yield from self.compose_body()
        yield self._hints

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def finish(self, answer: Answer | None) -> None:
        if self.is_active:  # a double click answers twice
            self.dismiss(answer)

    def action_cancel(self) -> None:
        self.finish(None)


class TextDialog(Dialog[bool]):
    """Text to read and scroll."""

    BINDINGS = [
        ("j,down", "scroll(1)"),
        ("k,up", "scroll(-1)"),
        ("pagedown,ctrl+d,space", "scroll(15)"),
        ("pageup,ctrl+u", "scroll(-15)"),
        ("G,end", "scroll(9999)"),
        ("g,home", "scroll(-9999)"),
    ]

    def __init__(self, title: str, blocks: Sequence[Block], *hints: tuple[str, str]) -> None:
        super().__init__(title, *hints)
        self._page = PageView("reader")
        self._page.show(blocks)

    def compose_body(self) -> ComposeResult:
        yield self._page

    def on_mount(self) -> None:
        self.on_resize()

    def on_resize(self) -> None:
        """As tall as its text, if the screen allows."""
        size = cast(Any, self).app.size  # Textual leaves the app's type open
        needed, room = self._page.height_at(size.width - self.box.styles.gutter.width), size.height - 4
        self._page.styles.height = max(1, min(needed, room))
        self.box.border_subtitle = "j k scroll" if needed > room else None

    def action_scroll(self, lines: int) -> None:
        self._page.step(lines)


class Notice(TextDialog):
    BINDINGS = [("q,?,enter", "cancel")]

    def __init__(self, title: str, blocks: Sequence[Block]) -> None:
        super().__init__(title, blocks, ("esc q enter", "close"))


class Confirm(TextDialog):
    """Enter means no, and the key that opened it never means yes, so a held or doubled key confirms nothing."""

    BINDINGS = [("y", "confirm('y')"), ("Y", "confirm('Y')"), ("n,enter", "cancel")]

    def __init__(self, title: str, blocks: Sequence[Block], verb: str, *, opened_by: str = "") -> None:
        self._yes = "Y" if opened_by == "y" else "y"
        super().__init__(title, blocks, (self._yes, verb), ("n enter esc", "cancel"))

    def action_confirm(self, key: str) -> None:
        if key == self._yes:
            self.finish(True)


class Menu(Dialog[str]):
    """A short list of choices. `keys` maps a shortcut to the id that it chooses."""

    BINDINGS = [("j,down", "move(1)"), ("k,up", "move(-1)"), ("enter", "choose")]

    def __init__(self, title: str, rows: Sequence[Row], keys: Mapping[str, str], note: str = "") -> None:
        super().__init__(title, ("j k", "move"), ("enter", "choose"), ("esc", "close"))
        self._list, self._keys, self._note = RowList("menu"), keys, note
        self._list.add_class("-active").styles.height = len(rows)
        self._list.show(rows)

    def compose_body(self) -> ComposeResult:
        yield self._list
        if self._note:
            yield Static(text_of([(self._note, MUTED)]), classes="note")

    def on_key(self, event: events.Key) -> None:
        if chosen := self._keys.get(key_name(event)):
            event.stop()
            self.finish(chosen)

    def on_row_list_clicked(self) -> None:
        self.action_choose()

    def action_move(self, rows: int) -> None:
        self._list.step(rows)

    def action_choose(self) -> None:
        self.finish(self._list.current.id if self._list.current else None)


class Filter(Dialog[str]):
    """One line that filters a list as it is typed."""

    AUTO_FOCUS = "Input"
    BINDINGS = [("down", "move(1)"), ("up", "move(-1)")]

    def __init__(self, text: str, changed: Callable[[str], None], move: Callable[[int], None]) -> None:
        super().__init__("", ("enter", "keep"), ("up down", "move"), ("esc", "clear"))
        self._changed, self._move = changed, move
        self._input = Input(text, "words to match; !word leaves out", compact=True, select_on_focus=False)
        self._input.cursor_blink = False

    def compose_body(self) -> ComposeResult:
        yield Static(" /", classes="label")
        yield self._input

    def on_input_changed(self) -> None:
        if self.is_active:
            self._changed(self._input.value)

    def on_input_submitted(self) -> None:
        self.finish(self._input.value)

    def action_move(self, rows: int) -> None:
        self._move(rows)


class Palette(Dialog[str]):
    """A search box with its results under it."""

    AUTO_FOCUS = "Input"
    BINDINGS = [
        Binding("enter", "choose", priority=True),
        Binding("down,ctrl+n,tab", "move(1)", priority=True),
        Binding("up,ctrl+p,shift+tab", "move(-1)", priority=True),
        Binding("pagedown", "move(10)", priority=True),
        Binding("pageup", "move(-10)", priority=True),
    ]

    def __init__(self, title: str, hint: str, search: Search) -> None:
        super().__init__(title, ("enter", "go"), ("up down", "move"), ("esc", "close"))
        self._search = search
        self._input = Input(placeholder=hint, compact=True)
        self._input.cursor_blink = False
        self._list = RowList("results").add_class("-active")
        self._query: str | None = None
        self._submitted = False

    def compose_body(self) -> ComposeResult:
        yield self._input
        yield self._list

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        if self._input.value != self._query:
            self._query, self._submitted = self._input.value, False
            self._list.show([], empty="Searching…")
            self.run_worker(self._fill(self._query), exclusive=True)

    def on_row_list_clicked(self) -> None:
        self.action_choose()

    def action_move(self, rows: int) -> None:
        self._list.step(rows)

    def action_choose(self) -> None:
        self.on_input_changed()
        self._submitted = True  # if nothing is listed yet, `_fill` takes the first result
        if self._list.current:
            self.finish(self._list.current.id)

    async def _fill(self, query: str) -> None:
        self.box.border_subtitle = "searching…"
        async for rows in self._search(query):
            self._show(rows, "Searching…")
        self._show(self._list.rows, "Nothing matches. Try fewer or other words.")
        self.box.border_subtitle = None
        if self._submitted:
            self.action_choose()

    def _show(self, rows: Sequence[Row], empty: str) -> None:
        moved_to = self._list.current if self._list.cursor else None
        self._list.show(rows, on=moved_to.id if moved_to else None, empty=empty)
