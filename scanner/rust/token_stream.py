"""Rust text as the flat list of tokens that a procedural macro is given, and back. Each token keeps its line."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .items import Origin, Row
from .tokens import comment_end

OPENERS, CLOSERS = ("(", "{", "["), (")", "}", "]")
_TOKEN = re.compile(
    r"""//[^\n]*|/\*
    |[bc]?r(\#*)".*?"\1\w*|[bc]?"(?:\\.|[^"\\])*+"\w*|b?'(?:\\[^']{1,10}|\\'|[^'\\])'|'\w+
    |0[xob]\w+|\d[\d_]*(?:\.(?![.\w])|(?:\.\d[\d_]*)?(?:[eE][+-][\d_]+)?\w*)|(?:r\#)?\w+
    |(?:(?!//|/\*)[-+*/%^&|=!<>@.,;:\#$?~])+|\S""",
    re.S | re.X,
)
_DOC = re.compile(r"//(/(?!/)|!)(.*)")
_ESCAPE = re.compile(r"\\(.)", re.S)


class Token(NamedTuple):
    text: str  # punctuation that stands together is one token, apart from what `_apart` splits
    row: Row


def lex(text: str, origin: Origin) -> list[Token]:
    """Doc comments become `#[doc = "…"]`, as in rustc. Other comments go."""
    tokens: list[Token] = []
    at = row = counted = 0
    while found := _TOKEN.search(text, at):
        word, at = found[0], found.end()
        row, counted = row + text.count("\n", counted, found.start()), found.start()
        if word == "/*":
            at = comment_end(text, at)
        else:
            tokens += [Token(each, origin.row_of(row)) for each in _words(word)]
    return tokens


def _words(word: str) -> Sequence[str]:
    if not word.startswith("//"):
        return (word,) if word[0].isalnum() or word[0] in "\"'" else _apart(word)
    if doc := _DOC.match(word):
        said = json.dumps(re.sub(r"[\0-\x1f]", " ", doc[2]), ensure_ascii=False)
        return "#", *(["!"] if doc[1] == "!" else []), "[", "doc", "=", said, "]"
    return ()


def _apart(punctuation: str) -> list[str]:
    """These three are part of no operator, and lists and attributes are found by them."""
    return [each for each in re.split(r"([,;#])", punctuation) if each]


def closing(tokens: Sequence[Token], opening: int) -> int:
    """Where the group ends that opens there."""
    depth = 0
    for at in range(opening, len(tokens)):
        depth += (tokens[at].text in OPENERS) - (tokens[at].text in CLOSERS)
        if not depth:
            return at
    return len(tokens) - 1


def split_at_commas(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    start = at = 0
    while at < len(tokens):
        if tokens[at].text == ",":
            yield tokens[start:at]
            start = at + 1
        at = closing(tokens, at) + 1
    if tokens[start:]:
        yield tokens[start:]


def spelled(tokens: Sequence[Token], path: str) -> tuple[str, Origin]:
    """Text to parse, with a new row wherever the tokens come from another line, and the line of each row."""
    pieces: list[str] = []
    rows: list[Row] = []
    at, ends_row = 0, True
    while at < len(tokens):
        text, row = tokens[at]
        doc = _doc_comment(tokens[at : at + 6]) if text == "#" else None
        if ends_row or doc or row != rows[-1]:
            pieces.append("\n" if rows else "")
            rows.append(row)
        elif _needs_space(tokens[at - 1].text, text):
            pieces.append(" ")
        pieces.append(doc or text)
        rows += [Row(row.line + (0 if row.macro else more + 1), row.macro) for more in range(text.count("\n"))]
        at, ends_row = at + (6 if doc else 1), bool(doc)
    return "".join(pieces), Origin(path, rows[0].line if rows else 1, rows=tuple(rows))


def _doc_comment(tokens: Sequence[Token]) -> str | None:
    match [each.text for each in tokens]:
        case ["#", "[", "doc", "=", said, "]"] if '"' in said:
            inner = said[said.index('"') + 1 : said.rindex('"')]
            plain = inner if said[0] == "r" else _ESCAPE.sub(lambda it: " " if it[1] in "nrt" else it[1], inner)
            return "/// " + " ".join(plain.split())
        case _:
            return None


def _needs_space(before: str, text: str) -> bool:
    """Spaced much as rustfmt would, since types and constants are shown as they are written."""
    if before in ("(", "[") or text in (")", "]", ",", ";"):
        return False
    if text in ("(", "[") and before in ("#", "!"):
        return False
    if _is_name(before):
        return text not in ("::", ".", "(", "?", "!", ":")
    return not (before in ("::", ".", "&", "$") and _is_name(text))


def _is_name(text: str) -> bool:
    return text.isidentifier()
