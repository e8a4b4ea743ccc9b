"""Two versions of a text, one above the other, with the words that differ marked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby, pairwise

from textual.strip import Strip

from .blocks import MAX_LINE_LENGTH, code_lines
from .text import MUTED, PLAIN, Line, clean, strip_of, wrap_hanging

_STYLES = {"-": "red", "+": "green", " ": PLAIN}
_MARKED = "bold underline"  # it shows without colour too
_TOKEN = re.compile(r"\w+|\s+|.")
_ALIKE = 0.5  # of two texts' tokens; with less in common, marks would be noise


@dataclass(frozen=True)
class BeforeAfter:
    """A sentence as it was and as it is. Either may be absent."""

    label: str
    before: str | None
    after: str | None

    def lines(self, width: int) -> list[Strip]:
        sides = zip("-+", (self.before, self.after), _marked(self.before or "", self.after or ""), strict=True)
        return [
            strip
            for sign, text, line in sides
            if text is not None
            for strip in wrap_hanging(strip_of([(f"{sign} {self.label}  ", f"bold {_STYLES[sign]}")]), line, width)
        ]


@dataclass(frozen=True)
class Patch:
    """Each row is a sign, a line's number and its code."""

    rows: tuple[tuple[str, int, str], ...]

    def lines(self, width: int) -> list[Strip]:
        digits = len(str(max((number for _, number, _ in self.rows), default=0)))
        return [
            strip
            for (sign, number, _), line in zip(self.rows, self._styled(), strict=True)
            for gutter in [strip_of([(f"{sign}{number:>{digits}}", _STYLES[sign] or MUTED)])]
            for strip in code_lines(gutter, strip_of(line), width)
        ]

    def closer(self) -> "Patch":
        """With one line of context before the first edit, for where there is little room."""
        first = next((at for at, (sign, _, _) in enumerate(self.rows) if sign != " "), 0)
        return Patch(self.rows[max(first - 1, 0) :])

    def _styled(self) -> list[Line]:
        code = [clean(text[:MAX_LINE_LENGTH]).rstrip() for _, _, text in self.rows]
        indent = min((len(line) - len(line.lstrip()) for line in code if line), default=0)
        code, signs = [line[indent:] for line in code], [sign for sign, _, _ in self.rows]
        lines: list[Line] = [((text, _STYLES[sign]),) for sign, text in zip(signs, code, strict=True)]
        for was, now in _replaced(signs):
            lines[was], lines[now] = _marked(code[was], code[now])
        return lines


def _replaced(signs: Sequence[str]) -> list[tuple[int, int]]:
    """Each removed line with the added one in its place."""
    runs = [list(same) for _, same in groupby(range(len(signs)), signs.__getitem__)]
    neighbours = (pair for pair in pairwise(runs) if signs[pair[0][0]] + signs[pair[1][0]] == "-+")
    return [pair for removed, added in neighbours for pair in zip(removed, added, strict=False)]


def _marked(before: str, after: str) -> tuple[Line, Line]:
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    matcher = SequenceMatcher(lambda token: token.isspace(), old, new, autojunk=len(new) > 1000)
    if matcher.ratio() < _ALIKE:
        return ((before, _STYLES["-"]),), ((after, _STYLES["+"]),)
    parts = [("" if verb == "equal" else f" {_MARKED}", ends) for verb, *ends in matcher.get_opcodes()]
    return (
        tuple(("".join(old[ends[0] : ends[1]]), _STYLES["-"] + mark) for mark, ends in parts),
        tuple(("".join(new[ends[2] : ends[3]]), _STYLES["+"] + mark) for mark, ends in parts),
    )
