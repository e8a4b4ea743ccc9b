"""A search box with its results under it."""

from collections.abc import AsyncIterator, Callable, Sequence

from textual.app import ComposeResult
from textual.widgets import Input

from ..rows import Row, RowList
from .dialog import Dialog

Search = Callable[[str], AsyncIterator[Sequence[Row]]]  # each answer replaces the one before: quick ones come first
_STEPS = {"down": 1, "ctrl+n": 1, "tab": 1, "up": -1, "ctrl+p": -1, "shift+tab": -1, "pagedown": 10, "pageup": -10}


class Palette(Dialog[str]):
    def __init__(self, title: str, hint: str, search: Search) -> None:
        super().__init__(title, ("enter", "go"), ("up down", "move"), ("esc", "close"))
        self._search = search
        self._input = Input(placeholder=hint, compact=True)
        self._input.cursor_blink = False
        self._list = RowList("results").add_class("-active")
        self._asked: str | None = None
        self._chosen = False

    def compose(self) -> ComposeResult:
        yield self._input
        yield self._list

    def begin(self) -> None:
        self.screen.set_focus(self._input)
        self.on_input_changed()

    def on_input_changed(self) -> None:
        if self._input.value != self._asked:
            self._asked, self._chosen = self._input.value, False
            self._list.show([], empty="Searching…")
            self.run_worker(self._fill(self._input.value), exclusive=True)

    async def _fill(self, words: str) -> None:
        self.border_subtitle = "searching…"
        async for rows in self._search(words):
            self._show(rows, "Searching…")
        self._show(self._list.rows, "Nothing matches. Try fewer or other words.")
        self.border_subtitle = None
        if self._chosen:
            self.on_row_list_clicked()

    def _show(self, rows: Sequence[Row], empty: str) -> None:
        moved_to = self._list.current if self._list.cursor else None
        self._list.show(rows, on=moved_to.id if moved_to else None, empty=empty)

    async def press(self, key: str) -> bool:
        if key == "enter":
            self.on_input_changed()
            self._chosen = True  # with nothing listed yet, the first result to come is taken
            self.on_row_list_clicked()
        elif key in _STEPS:
            self._list.step(_STEPS[key])
        return key == "enter" or key in _STEPS

    def on_row_list_clicked(self) -> None:
        if self._list.current:
            self.finish(self._list.current.id)
