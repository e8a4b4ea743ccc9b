"""One line with text at both ends: the header, the tabs, the breadcrumbs and the key hints."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from .text import KEY, PLAIN, Line, justify, strip_of


class Item(NamedTuple):
    line: Line
    id: str | None = None  # sent when the item is clicked
    rank: int = 0  # where the line is too short, the highest ranks are left out first; 0 never is


def key_hint(key: str, word: str, id: str | None = None, rank: int = 0) -> Item:
    return Item(((f" {key} ", KEY), (f"{word} ", PLAIN)), id, rank)


class Bar(Widget):
    ALLOW_SELECT = False

    @dataclass
    class Clicked(Message):
        id: str

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._left: Sequence[Item] = ()
        self._right: Sequence[Item] = ()

    def show(self, left: Sequence[Item], right: Sequence[Item] = ()) -> None:
        if (left, right) != (self._left, self._right):
            self._left, self._right = left, right
            self.refresh()

    def _fitting(self) -> tuple[list[Item], list[Item]]:
        left, right = list(self._left), list(self._right)
        for item in sorted((item for item in left + right if item.rank), key=lambda item: -item.rank):
            if _joined(left + right).cell_length <= self.size.width:
                break
            (left if item in left else right).remove(item)
        return left, right

    def render_line(self, y: int) -> Strip:
        left, right = self._fitting()
        return justify(_joined(left), _joined(right), self.size.width).apply_style(self.rich_style)

    def on_click(self, event: events.Click) -> None:
        left, right = self._fitting()
        for start, items in ((self.size.width - _joined(right).cell_length, right), (0, left)):
            for item in items:
                end = start + strip_of(item.line).cell_length
                if item.id and start <= event.x < end:
                    self.post_message(self.Clicked(item.id))
                    return
                start = end


def _joined(items: Sequence[Item]) -> Strip:
    return strip_of(span for item in items for span in item.line)
