"""Styled text as plain data, and wrapping it. Nothing is read as markup, and control characters are removed.

Styles name ANSI colours, so each theme, and a terminal's own palette, decides what they look like.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from rich.cells import cell_len, chop_cells
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.strip import Strip

Span = tuple[str, str]  # text, style
Line = tuple[Span, ...]

PLAIN = ""
MUTED = "dim"
STRONG = "bold"
ACCENT = "cyan"
HEADING = "bold cyan"
KEY = "bold yellow"
GOOD = "green"
WARN = "yellow"
BAD = "bold red"
NOTE = "magenta"

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SPACES = {"\t": "    ", "\n": " "}

_WORD = re.compile(r" *[^ ]+")


def clean(text: str) -> str:
    """`text` on one line, without control characters."""
    return text if text.isprintable() else _UNPRINTABLE.sub(lambda found: _SPACES.get(found[0], ""), text)


def prose(text: str, style: str = PLAIN) -> Line:
    """One of our own sentences, with its `names` in colour instead of backticks."""
    parts = re.split("`([^`]+)`", text)
    return tuple((part, f"{style} {ACCENT}".strip() if at % 2 else style) for at, part in enumerate(parts) if part)


@cache
def style_of(name: str) -> Style:
    return Style.parse(name) if name else Style()


def text_of(spans: Iterable[Span]) -> Text:
    return Text.assemble(*((clean(text), style) for text, style in spans))


def strip_of(spans: Iterable[Span]) -> Strip:
    return Strip([Segment(clean(text), style_of(style)) for text, style in spans])


def fit(strip: Strip, width: int) -> Strip:
    """Exactly `width` cells: padded, or cut with an ellipsis."""
    if strip.cell_length <= width or width < 1:
        return strip.adjust_cell_length(max(width, 0), Style())
    return strip.crop(0, width - 1) + strip_of([("…", MUTED)])


def justify(left: Strip, right: Strip, width: int) -> Strip:
    """`left` and `right` at the two ends of a line; `left` is truncated if need be."""
    return fit(fit(left, width - right.cell_length) + right, width)


def wrap(line: Line, width: int) -> list[Strip]:
    """Rich can wrap too, but is slow enough to delay a key on a large contract's page."""
    spans = [(clean(text), style) for text, style in line]
    whole, width = "".join(text for text, _ in spans), max(width, 4)
    if cell_len(whole) <= width:
        return [strip_of(spans)]
    return [strip_of(_between(spans, start, end)) for start, end in _breaks(whole, width)]


def wrap_hanging(first: Strip, line: Line, width: int, rest: Strip | None = None) -> list[Strip]:
    """Wraps with a hanging indent: the first line starts with `first`, the others with `rest` or with spaces."""
    margin = rest or Strip.blank(first.cell_length, Style())
    return [(margin if at else first) + part for at, part in enumerate(wrap(line, width - first.cell_length))]


def _breaks(text: str, width: int) -> Iterator[tuple[int, int]]:
    """Where each line starts and ends. Only a word longer than a line is broken."""
    start = end = used = 0
    for word in _WORD.finditer(text):
        if used + (cells := cell_len(word[0])) <= width:
            end, used = word.end(), used + cells
            continue
        if used:
            yield start, end
        *full, last = chop_cells(letters := word[0].lstrip(" "), width)
        start, end, used = word.end() - len(letters), word.end(), cell_len(last)
        for piece in full:
            yield start, start + len(piece)
            start += len(piece)
    yield start, end


def _between(spans: list[tuple[str, str]], start: int, end: int) -> Iterator[tuple[str, str]]:
    for text, style in spans:
        if end > 0 and (part := text[max(start, 0) : end]):
            yield part, style
        start, end = start - len(text), end - len(text)
