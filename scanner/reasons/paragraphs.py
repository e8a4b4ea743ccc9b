"""Cuts a comment, a commit message or a page into paragraphs of prose."""

import re
from collections.abc import Iterable, Iterator

from ..model.reasons import Paragraph

_BULLET = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s+")
_HEADING = re.compile(r"\s*#{1,6}\s+(.*)")
_FENCE = re.compile(r"\s*(?:```|~~~)")
_RULE = re.compile(r"[\s\-=*_─━/|:]*$")
_LONGEST = 1_500  # characters, of a sentence with its bullets


def paragraphs(lines: Iterable[str], first_line: int | None = None) -> tuple[Paragraph, ...]:
    """Each bullet or row of a table is one, unless it continues a sentence. Fenced code is left out."""
    found: list[Paragraph] = []
    is_continued = False
    for at, heading, is_bullet, held in _blocks(lines):
        if not (text := " ".join(" ".join(held).split())):
            continue
        if is_continued and is_bullet and heading == found[-1].heading and len(found[-1].text) < _LONGEST:
            found[-1] = found[-1]._replace(text=f"{found[-1].text} • {text}")
        else:
            found.append(Paragraph(text, first_line and first_line + at, heading, is_bullet))
            is_continued = not is_bullet and text.endswith(":") and len(text.split()) > 4
    return tuple(found)


def _blocks(lines: Iterable[str]) -> Iterator[tuple[int, str, bool, list[str]]]:
    block: tuple[int, str, bool, list[str]] = 0, "", False, []
    heading, is_fenced = "", False
    for at, line in enumerate(lines):
        is_fenced ^= bool(fence := _FENCE.match(line))
        title, bullet = _HEADING.match(line), _BULLET.match(line)
        if is_fenced or fence or title or _RULE.match(line):
            yield block
            heading = title[1].strip(" #*:") if title and not is_fenced else heading
            block = at, heading, False, []
        elif bullet or line.startswith("|") or not block[3]:
            yield block
            block = at, heading, bool(bullet or line.startswith("|")), [line[bullet.end() if bullet else 0 :]]
        else:
            block[3].append(line)
    yield block
