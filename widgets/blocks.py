"""The parts of a page: headings, text, tables, source code and a drawing. Each lays itself out at any width."""

from dataclasses import dataclass
from functools import cache
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Protocol

from rich.cells import cell_len
from textual.strip import Strip

from .text import (
    ACCENT,
    HEADING,
    KEY,
    MUTED,
    PLAIN,
    STRONG,
    Line,
    Span,
    clean,
    fit,
    justify,
    strip_of,
    wrap,
    wrap_hanging,
)

if TYPE_CHECKING:
    from pygments.lexer import Lexer

MAX_LINE_LENGTH = 400
_LEXERS = {".rs": "rust", ".toml": "toml", ".sh": "bash", ".ts": "typescript", ".js": "javascript", ".py": "python"}
_STYLES = {
    "Comment": "dim",
    "Comment.Preproc": "dim cyan",
    "Keyword": "magenta",
    "Keyword.Type": "cyan",
    "Literal.Number": "yellow",
    "Literal.String": "green",
    "Literal.String.Doc": "dim",
    "Name.Builtin": "cyan",
    "Name.Class": "cyan",
    "Name.Function": "bold blue",
}

MAX_NAMES = 10

Spoke = tuple[str, tuple[str, ...]]  # the edge's label, and the names at its far end


class Block(Protocol):
    def lines(self, width: int) -> list[Strip]: ...

    def __hash__(self) -> int: ...


@dataclass(frozen=True)
class Heading:
    text: str
    note: str = ""

    def lines(self, width: int) -> list[Strip]:
        title = strip_of([(f"{self.text} ", HEADING)])
        room = max(width - title.cell_length - 3, 2)
        note = self.note if cell_len(self.note) <= room else "…" + self.note[1 - room :]  # keep the end of a path
        right = strip_of([(f" {note}" if note else "", MUTED)])
        rule = strip_of([("─" * (width - title.cell_length - right.cell_length), MUTED)])
        return [strip_of([]), justify(title + rule, right, width)]


@dataclass(frozen=True)
class Paragraph:
    text: str
    style: str = PLAIN
    lead: Span = ("", PLAIN)

    def lines(self, width: int) -> list[Strip]:
        first, *others = self.text.split("\n")
        lead, margin = strip_of([self.lead]), strip_of([(" " * cell_len(self.lead[0]), PLAIN)])
        later = [line for part in others for line in wrap_hanging(margin, ((part, self.style),), width)]
        return wrap_hanging(lead, ((first, self.style),), width) + later


@dataclass(frozen=True)
class Sentence:
    """A paragraph in several styles."""

    line: Line
    lead: Span = ("", PLAIN)

    def lines(self, width: int) -> list[Strip]:
        return wrap_hanging(strip_of([self.lead]), self.line, width)


@dataclass(frozen=True)
class Fields:
    """A table of two columns: a name, and its lines beside it. A name too long for the column stands above them."""

    entries: tuple[tuple[Span, tuple[Line, ...]], ...]

    @staticmethod
    def plain(values: dict[str, list[str]]) -> "Fields":
        """Names with nothing beside them are left out."""
        lines = {name: tuple(((text, PLAIN),) for text in texts if text) for name, texts in values.items()}
        return Fields(tuple(((name, MUTED), beside) for name, beside in lines.items() if beside))

    def lines(self, width: int) -> list[Strip]:
        lengths = [cell_len(name) for (name, _), _ in self.entries]
        column = max((length for length in lengths if length <= width // 3), default=2) + 2
        margin, lines = fit(strip_of([]), column), list[Strip]()
        for length, (name, values) in zip(lengths, self.entries, strict=True):
            above = length > column - 2 or not values
            if above:
                lines += wrap((name,), width)
            for at, value in enumerate(values):
                lines += wrap_hanging(margin if at or above else fit(strip_of([name]), column), value, width)
        return lines


@dataclass(frozen=True)
class Source:
    """Highlighted code with line numbers, and `>` on the marked lines."""

    path: str
    first: int
    code: tuple[str, ...]
    marked: frozenset[int] = frozenset()

    def lines(self, width: int) -> list[Strip]:
        digits = len(str(self.first + len(self.code)))
        lines = list[Strip]()
        for number, spans in enumerate(self._highlighted(), self.first):
            marked = number in self.marked
            gutter = strip_of([(f"{'>' if marked else ' '}{number:>{digits}}", KEY if marked else MUTED)])
            lines += code_lines(gutter, strip_of(spans), width)
        return lines

    def _highlighted(self) -> list[list[Span]]:
        code = [clean(line[:MAX_LINE_LENGTH]).rstrip() for line in self.code]
        indent = min((len(line) - len(line.lstrip()) for line in code if line), default=0)
        code = [line[indent:] for line in code]
        language = _LEXERS.get(PurePosixPath(self.path).suffix)
        if language is None:
            return [[(line, PLAIN)] for line in code]
        lines: list[list[Span]] = [[]]
        for token, text in _lexer(language).get_tokens("\n".join(code) + "\n"):
            first, *others = text.split("\n")
            style = _style(str(token).removeprefix("Token."))
            lines[-1].append((first, style))
            lines += [[(part, style)] for part in others]
        return lines[: len(code)]


def code_lines(gutter: Strip, strip: Strip, width: int) -> list[Strip]:
    """One line of code beside its gutter, wrapped under its own indent."""
    room = max(width - gutter.cell_length - 2, 8)
    indent = min(len(strip.text) - len(strip.text.lstrip()), room // 3)
    lead, left, lines = gutter + strip_of([("│ ", MUTED)]), room, list[Strip]()
    while strip.cell_length > left:
        cut = _break_column(strip, left)
        lines.append(lead + strip.crop(0, cut))
        lead = strip_of([(f"{'':{gutter.cell_length}}│ {'':{indent}}↪ ", MUTED)])
        strip, left = strip.crop(cut), room - indent - 2
    return [*lines, lead + strip]


def _break_column(strip: Strip, room: int) -> int:
    """Where to wrap code: after a space or a bracket, or before a dot, if one is near enough to the edge."""
    head = strip.crop(0, room).text
    at = max(head.rfind(" ") + 1, head.rfind("(") + 1, head.rfind("."))
    return cell_len(head[:at]) if at > room // 2 else room


@cache
def _lexer(language: str) -> "Lexer":
    from rich.syntax import Syntax  # slow to import

    return Syntax("", language).lexer or Syntax("", "text").default_lexer


@cache
def _style(token: str) -> str:
    return _STYLES.get(token) or (_style(token.rpartition(".")[0]) if "." in token else PLAIN)


@dataclass(frozen=True)
class Neighbourhood:
    """A node in a box, with arrows for its incoming and outgoing edges."""

    name: str
    incoming: tuple[Spoke, ...]
    outgoing: tuple[Spoke, ...]

    def lines(self, width: int) -> list[Strip]:
        column = max((len(label) for label, _ in self.incoming + self.outgoing), default=0)
        lines = list[Strip]()
        for at, spoke in enumerate(self.incoming):
            lines += _spoke("├" if at else "┌", "│", "◀─", spoke, column, width)
        name = strip_of([(self.name, STRONG)])
        name = fit(name, max(min(name.cell_length, width - 4), 1))
        rule, side = "─" * name.cell_length, strip_of([("│ ", ACCENT)])
        lines.append(strip_of([(f"╭─{'┴' if self.incoming else '─'}{rule}╮", ACCENT)]))
        lines.append(side + name + strip_of([(" │", ACCENT)]))
        lines.append(strip_of([(f"╰─{'┬' if self.outgoing else '─'}{rule}╯", ACCENT)]))
        for at, spoke in enumerate(self.outgoing, 1):
            joint, below = ("└", " ") if at == len(self.outgoing) else ("├", "│")
            lines += _spoke(joint, below, "─▶", spoke, column, width)
        return lines


def _spoke(joint: str, below: str, arrow: str, spoke: Spoke, column: int, width: int) -> list[Strip]:
    label, names = spoke
    shaft = "─" * (column - len(label))
    arrow = arrow + shaft if arrow.startswith("◀") else shaft + arrow
    lead = strip_of([(f"  {joint}─ ", ACCENT), (label, MUTED), (f" {arrow} ", ACCENT)])
    margin = fit(strip_of([(f"  {below}", ACCENT)]), lead.cell_length)
    more = f" and {len(names) - MAX_NAMES} more" if len(names) > MAX_NAMES else ""
    line: Line = ((", ".join(names[:MAX_NAMES]), PLAIN), (more, MUTED))
    return wrap_hanging(lead, line, width, margin)
