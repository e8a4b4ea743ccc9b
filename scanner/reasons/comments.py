"""The comments of a Rust file, each tied to the item that it stands in or above."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from ..model.reasons import Item, Source, Tie
from ..rust.syntax import parse_product
from .items import items_in, names_in
from .paragraphs import paragraphs

_TOKEN = re.compile(
    r"""(?P<comment>//[^\n]*|/\*.*?\*/)|b?r(?P<hashes>\#*)".*?"(?P=hashes)|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'""", re.S
)
_MARKS = re.compile(r"^\s*(?://[/!]?|/\*+!?|\*(?!/)) ?|\*+/\s*$")
_CODE = re.compile(r"(?:let|use|pub|fn|if|for|return)\b.*[;{]$|[\w.:&]+!?\(.*[;,(]$|[})\]]+[;,]?$")
_LINES_BELOW = 4  # that a comment in a body is taken to speak of


class _Comment(NamedTuple):
    row: int
    lines: list[str]
    is_trailing: bool  # it ends a line of code


class Commented(NamedTuple):
    items: list[Item]  # all that the file declares
    comments: list[Source]


def comments_in(path: str, text: str) -> Commented:
    root, lines = parse_product(text), text.split("\n")
    spans = [(node.start_point[0], node.end_point[0], item) for item, node in items_in(path, root)]
    starting = {first: item for first, _, item in reversed(spans)}
    found: list[Source] = []
    for comment in _comments(text) if spans or "//!" in text else ():
        row = comment.row if comment.is_trailing else _next_code(lines, comment.row + len(comment.lines))
        is_of_module = comment.lines[0].startswith(("//!", "/*!"))
        around = [span for span in spans if span[0] <= comment.row <= span[1]]
        inner = min(around, key=lambda span: span[1] - span[0])[2] if around else None
        item = _module(path) if is_of_module else starting.get(row) or inner
        said = (_MARKS.sub("", line) for line in comment.lines)
        prose = paragraphs(("" if _CODE.match(line.strip()) else line for line in said), comment.row + 1)
        if item and prose:
            is_doc = is_of_module or row in starting
            code = "" if is_of_module else _code_at(lines, row, 1 if is_doc or comment.is_trailing else _LINES_BELOW)
            found.append(Source("comment", path, prose, (Tie(item, code=code),), is_doc=is_doc))
    return Commented([item for _, _, item in spans], found)


def _comments(text: str) -> Iterator[_Comment]:
    """Lines of comment that follow each other are one."""
    last, row, position = None, 0, 0
    for token in (each for each in _TOKEN.finditer(text) if each["comment"]):
        row, position = row + text.count("\n", position, token.start()), token.start()
        is_trailing = bool(text[text.rfind("\n", 0, position) + 1 : position].strip())
        if last and not (is_trailing or last.is_trailing) and row == last.row + len(last.lines):
            last.lines.extend(token[0].split("\n"))
            continue
        yield from [last] if last else ()
        last = _Comment(row, token[0].split("\n"), is_trailing)
    yield from [last] if last else ()


def _next_code(lines: list[str], row: int) -> int:
    """Past attributes and further comments. A blank line parts a comment from what follows."""
    depth = 0
    while row < len(lines) and (depth > 0 or lines[row].lstrip().startswith(("#[", "//"))):
        code = lines[row].partition("//")[0]
        depth += code.count("[") - code.count("]")
        if depth <= 0 and code.strip() and not code.rstrip().endswith("]"):  # the item is on its attribute's line
            break
        row += 1
    return row


def _code_at(lines: list[str], row: int, most: int) -> str:
    below = lines[row : row + most]
    end = next((at for at, line in enumerate(below) if not line.strip() or line.lstrip().startswith("//")), most)
    return names_in("\n".join(below[:end]))


def _module(path: str) -> Item:
    file = PurePosixPath(path)
    names = [part for part in (*file.parent.parts, file.stem) if part not in ("src", "lib", "mod", "main")]
    return Item(path, "", f"mod {names[-1] if names else file.stem}")
