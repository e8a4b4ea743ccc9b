"""A table of several columns, whose cells wrap."""

from dataclasses import dataclass
from itertools import zip_longest

from rich.cells import cell_len
from textual.strip import Strip

from .text import MUTED, Line, fit, strip_of, wrap

GAP = 2
Cell = tuple[Line, ...]


@dataclass(frozen=True)
class Grid:
    headings: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]

    def lines(self, width: int) -> list[Strip]:
        rows = [tuple((((heading, f"{MUTED} underline"),),) for heading in self.headings), *self.rows]
        wanted = [max(map(_width, column)) for column in zip(*rows, strict=True)]
        widths, lines = _shared(wanted, width - GAP * (len(wanted) - 1)), list[Strip]()
        for row in rows:
            cells = [
                [part for line in cell for part in wrap(line, most)] for cell, most in zip(row, widths, strict=True)
            ]
            for parts in zip_longest(*cells, fillvalue=strip_of([])):
                padded = (fit(part, most + GAP) for part, most in zip(parts, widths, strict=True))
                lines.append(Strip.join(padded).crop(0, width))
        return lines


def _width(cell: Cell) -> int:
    return max((sum(cell_len(text) for text, _ in line) for line in cell), default=0)


def _shared(wanted: list[int], room: int) -> list[int]:
    """Narrow columns get what they want, and the others share the rest evenly."""
    widths = list(wanted)
    for done, at in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        widths[at] = min(wanted[at], max(room // (len(wanted) - done), 4))
        room -= widths[at]
    return widths
