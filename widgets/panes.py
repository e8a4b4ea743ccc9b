"""Bordered, scrolling panes that draw only the visible lines. They take no keys: the app's actions move them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len
from rich.style import Style
from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from .blocks import Block
from .text import HEADING, MUTED, PLAIN, Line, Span, clean, fit, justify, prose, strip_of, wrap

MEASURED_ROWS = 2000  # column widths are taken from this many
GAP = 2
MIN_ASIDE_WIDTH = 20  # with less room, a row's right-hand text is left out rather than truncated
_SPACE = strip_of([(" ", PLAIN)])

_MARGIN = strip_of([(" ", PLAIN)])
_LINES_PER_BLOCK = 2  # a guess, for the scroll bar


class Row(NamedTuple):
    id: str
    cells: Line  # aligned in columns; the last takes the rest of the line
    aside: Line = ()  # words at the right edge
    parent: str | None = None
    words: str = ""  # not shown, but a filter finds them
    lead: Line = ()  # before the cells, and in no column


class Pane(ScrollView, can_focus=False, inherit_bindings=False):
    ALLOW_SELECT = False

    @dataclass
    class Activated(Message):
        pane: "Pane"

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._titles = ("", "")
        self._frame = 0, 0, Style()

    @property
    def active(self) -> bool:
        return self.has_class("-active")

    def set_title(self, title: str, note: str = "") -> None:
        if (title, note) != self._titles:
            self._titles = title, note
            self.border_title = Content(clean(title)) if title else None
            self.border_subtitle = Content(clean(note)) if note else None

    def scroll_to_line(self, line: int) -> None:
        self.scroll_target_y = self.scroll_y = max(0, min(line, self.virtual_size.height - self.size.height))

    def step(self, lines: int) -> None:
        self.scroll_to_line(self.scroll_offset.y + lines)

    def draw(self, index: int, width: int) -> Strip | None:
        """Line `index` of the whole content, or None past its end."""
        raise NotImplementedError

    def render_lines(self, crop: Region) -> list[Strip]:
        self._frame = self.scroll_offset.y, self.scrollable_content_region.width, self.rich_style  # too slow per line
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        top, width, style = self._frame
        line = self.draw(top + y, width)
        return Strip.blank(width, style) if line is None else line.apply_style(style).adjust_cell_length(width, style)

    def on_click(self, event: events.Click) -> None:
        self.clicked(event)

    def clicked(self, event: events.Click) -> None:
        self.post_message(Pane.Activated(self))


class RowList(Pane):
    """A list with a cursor."""

    COMPONENT_CLASSES = {"row-list--cursor"}  # noqa: RUF012

    @dataclass
    class Clicked(Pane.Activated):
        double: bool

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.rows: Sequence[Row] = ()
        self.cursor = 0
        self._empty = ""
        self._widths: list[int] = []

    @property
    def current(self) -> Row | None:
        return self.rows[self.cursor] if self.rows else None

    def show(self, rows: Sequence[Row], *, on: str | None = None, empty: str = "", top: int | None = None) -> None:
        """The cursor goes to the row `on`; if that is gone it keeps its place, and with no `on` it goes to the top."""
        found = next((at for at, row in enumerate(rows) if row.id == on), self.cursor) if on else 0
        if top is None:
            top = self.scroll_offset.y + found - self.cursor if on else 0
        self.rows, self._empty, self._widths = rows, empty, _column_widths(rows[:MEASURED_ROWS])
        self.virtual_size = Size(1, len(rows))
        self.scroll_to_line(top)
        self.move_to(found)

    def move_to(self, index: int) -> None:
        self.cursor = max(0, min(index, len(self.rows) - 1))
        if height := self.size.height:
            self.scroll_to_line(min(max(self.scroll_offset.y, self.cursor - height + 1), self.cursor))
        self.refresh()

    def step(self, lines: int) -> None:
        self.move_to(self.cursor + lines)

    def on_resize(self) -> None:
        self.move_to(self.cursor)

    def clicked(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or offset.y + self.scroll_offset.y >= len(self.rows):
            super().clicked(event)
            return
        self.move_to(offset.y + self.scroll_offset.y)
        self.post_message(self.Clicked(self, double=event.chain == 2))

    def draw(self, index: int, width: int) -> Strip | None:
        if not self.rows:
            lines = [line for part in self._empty.split("\n") for line in wrap(prose(part), width - 4)]
            return strip_of([("  ", PLAIN)]) + lines[index] if index < len(lines) else None
        if index >= len(self.rows):
            return None
        row, selected = self.rows[index], index == self.cursor
        parts = [strip_of([("> " if selected else "  ", HEADING), *row.lead])]
        for cell, column in zip(row.cells[:-1], self._widths, strict=False):
            if column:
                parts += [fit(strip_of([cell]), min(column, width // 3)), strip_of([(" " * GAP, PLAIN)])]
        left = Strip.join([*parts, strip_of(row.cells[-1:])])
        line = justify(left, _aside(row.aside, width - left.cell_length), width)
        if selected and self.active:
            return line.apply_style(self.get_component_rich_style("row-list--cursor"))
        return line


def _aside(spans: Line, room: int) -> Strip:
    """A row's right-hand text. Where the row is too long, its muted parts are dropped and the rest is kept."""

    def joined(chosen: Iterable[Span]) -> Strip:
        return strip_of((f" {text}", style) for text, style in chosen if text)

    whole, essential = joined(spans), joined(span for span in spans if span[1] != MUTED)
    room -= 2  # a space at the edge, and one more after the text
    if whole.cell_length <= room:
        return whole + _SPACE
    return (fit(whole, room) if room > MIN_ASIDE_WIDTH and not essential.cell_length else essential) + _SPACE


def _column_widths(rows: Sequence[Row]) -> list[int]:
    columns = max((len(row.cells) for row in rows), default=1) - 1
    texts = [{row.cells[at][0] for row in rows if at < len(row.cells) - 1} for at in range(columns)]
    return [max(map(cell_len, column)) for column in texts]


class PageView(Pane):
    """A page of blocks. What lies below the first screen is laid out only when someone scrolls."""

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self._blocks: Sequence[Block] = ()
        self._lines: list[Strip] = []
        self._is_whole = True

    def show(self, blocks: Sequence[Block], *, keep_place: bool = False) -> None:
        self._blocks, top = blocks, self.scroll_offset.y if keep_place else 0
        self._lay_out(whole=bool(top))
        self.scroll_to_line(top)

    def height_at(self, width: int) -> int:
        return len(_first_lines(self._blocks, width, None)[0])

    def step(self, lines: int) -> None:
        self._lay_out_rest()
        super().step(lines)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        if new_value:
            self._lay_out_rest()
        super().watch_scroll_y(old_value, new_value)

    def on_resize(self) -> None:
        self._lay_out(whole=bool(self.scroll_offset.y))

    def draw(self, index: int, width: int) -> Strip | None:
        return _MARGIN + self._lines[index] if index < len(self._lines) else None

    def _lay_out_rest(self) -> None:
        if not self._is_whole:
            self._lay_out(whole=True)

    def _lay_out(self, *, whole: bool) -> None:
        self._lines, left = _first_lines(self._blocks, self.size.width, None if whole else self.size.height)
        self._is_whole = not left
        self.virtual_size = Size(1, len(self._lines) + left * _LINES_PER_BLOCK)
        self.refresh()


def _first_lines(blocks: Sequence[Block], width: int, enough: int | None) -> tuple[list[Strip], int]:
    """Lays out blocks until there are `enough` lines. Returns those, and the number of blocks left."""
    lines, width = list[Strip](), width - 3  # a margin on each side, and the scroll bar
    for at, block in enumerate(blocks):
        if width < 1 or (enough is not None and len(lines) > enough):
            return lines, len(blocks) - at
        more = _lines(block, width)
        lines += more[1:] if more and not lines and not more[0].cell_length else more
    return lines, 0


@lru_cache(maxsize=256)
def _lines(block: Block, width: int) -> list[Strip]:
    return block.lines(width)
