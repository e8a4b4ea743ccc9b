"""What a Markdown page says of itself, and the names and files that it refers to."""

import posixpath
import re
from typing import NamedTuple

SUMMARY_LENGTH = 300
_HIDDEN = re.compile(r"\A---\n.*?\n---[ \t]*$|^[ \t]*(```+|~~~+)[^`\n]*$.*?(?:^[ \t]*\1|\Z)", re.S | re.M)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_HEADING = re.compile(r"^(?: {0,3}#{1,6}[ \t]+(.+)|(\w.*)\n(?:===+|---+)[ \t]*)$|<h\d[^<>]*>([^<]*)</h\d>", re.M)
_NOT_PROSE = re.compile(r"\s*+(?:[|]|[-*+]\s|\d+[.)]\s|\[[^\]]+\]:|[-=*_]{3}|>\s*\[!|\W*(?:status|date)\W*:)", re.I)
_IMAGE = re.compile(r"!\[[^\[\]]*\](?:\([^()]*\)|\[[^\[\]]*\])")
_LINK = re.compile(r"\[([^\[\]]*)\](?:\(([^()\s]*)[^()]*\)|\[[^\[\]]*\])")
_TAG = re.compile(r"</?(?:a|b|br|center|code|div|em|h\d|i|img|p|picture|source|span|strong|sub|sup)\b[^<>]*>")
_STATUS = re.compile(r"^[#*\- \t]*status[*: \t]*[:\n][\s*_`]*([a-z]+)", re.I | re.M)
_DECISION_HEADING = re.compile(r"^#+[ \t]+decision(?: outcome)?[ \t]*$", re.I | re.M)
_DECISION_PATH = re.compile(r"(?:^|/)(?:adrs?|decisions?|decision[-_](?:records?|log))(?:/|\.md$|[-_]?\d)", re.I)
_CODE_SPAN = re.compile(r"`([A-Z]\w*)(?:(?:\.|::)(\w+))?(?:\([^`\n]*\))?`")
_COMPOUND_NAME = re.compile(r"\b([A-Z][a-z0-9]++(?:[A-Z][a-z0-9]*+)++)(?:(?:\.|::)(\w+))?\b")


class Mention(NamedTuple):
    name: str
    member: str | None
    line: int


class Page(NamedTuple):
    heading: str | None
    summary: str | None
    is_decision: bool
    status: str | None
    mentions: list[Mention]
    links: dict[str, int]  # Rust files, with the line that links to each


def read_page(path: str, text: str) -> Page:
    prose = _COMMENT.sub(_newlines, without_code(text))
    heading, status, decision = _HEADING.search(prose), _STATUS.search(text), _DECISION_HEADING.search(prose)
    is_index = posixpath.basename(path).lower().startswith(("readme", "index")) or "template" in path.lower()
    is_decision = not is_index and bool(_DECISION_PATH.search(path) or (status and decision))
    links: dict[str, int] = {}
    for number, line in enumerate(prose.split("\n") if ".rs" in prose else (), 1):
        for _, target in _LINK.findall(line):
            if (file := target.partition("#")[0]).endswith(".rs"):
                links.setdefault(posixpath.normpath(posixpath.join(posixpath.dirname(path), file)).lstrip("/"), number)
    title = plain(heading[heading.lastindex or 0]).rstrip("# ") if heading else ""
    return Page(
        title or None,
        first_paragraph(prose[decision.end() :] if is_decision and decision else prose),
        is_decision,
        status[1].lower() if status and is_decision else None,
        mentions(prose),
        links,
    )


def without_code(text: str) -> str:
    """Front matter and fenced blocks become empty lines."""
    return _HIDDEN.sub(_newlines, text)


def mentions(text: str) -> list[Mention]:
    """Names written as code. A plain `Token` or `Pool` is only a word, but `LiquidityPool` is not."""
    lines: dict[tuple[str, str], int] = {}
    for number, line in enumerate(text.split("\n"), 1):
        for name in _CODE_SPAN.findall(line) + _COMPOUND_NAME.findall(line):
            lines.setdefault(name, number)
    return [Mention(name, member or None, line) for (name, member), line in lines.items()]


def first_paragraph(prose: str) -> str | None:
    for block in re.split(r"\n[ \t]*\n", _HEADING.sub("\n", prose)):
        lines = block.strip("\n").split("\n")
        end = next((at for at, line in enumerate(lines) if _NOT_PROSE.match(line)), len(lines))
        paragraph = " ".join(line.lstrip("> ") for line in lines[:end])
        if len(re.findall(r"\w+", plain(_LINK.sub("", _IMAGE.sub("", paragraph))))) >= 2:  # not a row of links
            return shorten(plain(paragraph), SUMMARY_LENGTH)
    return None


def plain(markdown: str) -> str:
    text = _TAG.sub("", _LINK.sub(r"\1", _IMAGE.sub("", markdown)))
    return " ".join(text.replace("**", "").split())


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rsplit(" ", 1)[0] + "…"


def _newlines(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")
