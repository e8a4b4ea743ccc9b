"""A Markdown file as front matter and sections, less what we wrote into it ourselves."""

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ..memory.markdown import split_front_matter, without_colours
from ..memory.model import Json

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MOST_LINES = 10_000
_MARKER = re.compile(r"\s*<!--\s*(/?)stellar-memory:(begin|end|auto)\s*-->\s*", re.I)
_CONFLICT = re.compile(r"<{7} ")
_LINK = re.compile(r"\[([^][]*)\]\([^()]*\)")


class Section(NamedTuple):
    headings: tuple[str, ...]  # from the outermost to its own. None before the first heading
    text: str


class Document(NamedTuple):
    fields: Json
    sections: list[Section]

    @property
    def title(self) -> str:
        """The first heading, if all the others stand under it."""
        tops = {section.headings[0] for section in self.sections if section.headings}
        return tops.pop() if len(tops) == 1 else ""


def read_document(text: str) -> Document:
    """Raises ValueError with the cause."""
    if "\0" in text:
        raise ValueError("it is not text. Save it as UTF-8")
    if text.count("\n") > _MOST_LINES:
        raise ValueError(f"it has over {_MOST_LINES:,} lines. Split it")
    fields, text = split_front_matter(without_colours(text).replace("\xa0", " "), [])
    lines = _without_comments(_without_ours(text.split("\n")))
    tokens = _parser().parse("\n".join(lines))
    sections: list[Section] = []
    path: dict[str, str] = {}  # by `h1`, `h2` and so on
    start = 0
    for at, token in enumerate(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            sections.append(Section((*path.values(),), _joined(lines[start : token.map[0]])))
            path = {tag: heading for tag, heading in path.items() if tag < token.tag}
            path[token.tag], start = plain(tokens[at + 1].content), token.map[1]
    sections.append(Section((*path.values(),), _joined(lines[start:])))
    return Document({str(name).lower(): value for name, value in fields.items()}, sections)


def plain(text: str) -> str:
    """One line, without links and bold."""
    return " ".join(_LINK.sub(r"\1", text).replace("**", "").split())


def pieces(text: str, limit: int) -> list[str]:
    """Cut between paragraphs if it can be, else between lines, else between words."""
    found: list[str] = []
    while len(text) > limit:
        cuts = (text.rfind(gap, limit // 4, limit) for gap in ("\n\n", "\n", " "))
        cut = next((each for each in cuts if each > 0), limit)
        found, text = [*found, text[:cut].strip()], text[cut:].strip()
    return [*found, text]


def _joined(lines: list[str]) -> str:
    text = "\n".join(line.rstrip() for line in lines).strip()
    return re.sub(r"(?:\A|\n\n)(?:-{3,}|\*{3,}|_{3,})\Z", "", text).strip()  # a rule above the next heading


def _without_ours(lines: list[str]) -> list[str]:
    """A marker that is quoted in a code block is the writer's text, unless that block was never closed."""
    fences = (token.map for token in _parser().parse("\n".join(lines)) if token.type == "fence" and token.map)
    closed = (span for span in fences if lines[span[1] - 1].strip(" \t>")[:3] in ("```", "~~~"))
    quoted = {number for span in closed for number in range(*span)}
    kept: list[str] = []
    is_ours = False
    for number, line in enumerate(lines):
        if number not in quoted and _CONFLICT.match(line):
            raise ValueError("it holds git's conflict markers. Finish the merge first")
        if number not in quoted and (marker := _MARKER.fullmatch(line)):
            opens = not marker[1] and marker[2].lower() != "end"
            if opens == is_ours:
                break
            is_ours = opens
        elif not is_ours:
            kept.append(line)
    else:
        if not is_ours:
            return kept
    raise ValueError("its stellar-memory markers do not pair up, so our text cannot be told from yours. Mend them")


def _without_comments(lines: list[str]) -> list[str]:
    """Those on lines of their own, which no reader of the page sees."""
    hidden: set[int] = set()
    for token in _parser().parse("\n".join(lines)):
        inside, closed, rest = token.content.strip().partition("-->")
        if token.type == "html_block" and token.level == 0 and inside.startswith("<!--") and closed and not rest:
            hidden.update(range(*token.map or (0, 0)))
    return [line for number, line in enumerate(lines) if number not in hidden]


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable("inline")
