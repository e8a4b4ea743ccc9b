"""Text from a repository, made inert in a note: no HTML, no link to another note, no marker and no new line."""

import re
from functools import lru_cache

from ..text import printable

_PLAIN = re.compile(r"[\w .,:;()'/-]*")
_ACTIVE = re.compile(r"(?<!`)(`+)[^`]+\1(?!`)|[<`]|\[(?=\[)|(?<=!)\[|%(?=%)|(?<=\])\((?!https?://)")


@lru_cache(maxsize=8192)
def prose(text: str) -> str:
    """Code spans stay as they are."""
    if _PLAIN.fullmatch(text):
        return text
    return _ACTIVE.sub(_escaped, _one_line(text))


@lru_cache(maxsize=8192)
def code(text: str) -> str:
    if _PLAIN.fullmatch(text):
        return f"`{text}`"
    return _without_links_or_comments(f"`{_one_line(text).replace('`', chr(39))}`")


def link(target: str, label: str) -> str:
    if not _PLAIN.fullmatch(label):
        label = _one_line(label).translate(str.maketrans("[]|<>`", "()/‹›'"))  # noqa: RUF001
    return f"[[{target}|{label}]]"


def table(headings: list[str], rows: list[list[str]]) -> list[str]:
    lines = [headings, ["---"] * len(headings), *rows]
    return ["| " + " | ".join([cell.replace("|", "\\|") for cell in line]) + " |" for line in lines]


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def _escaped(found: re.Match[str]) -> str:
    return _without_links_or_comments(found[0]) if found[1] else f"&#{ord(found[0])};".replace("&#60;", "&lt;")


def _without_links_or_comments(span: str) -> str:
    return re.sub(r"\[(?=\[)", "[ ", span).replace("<!--", "&lt;!--")
