"""Long text in pages that fit a reply."""

from ....store.errors import Misuse
from ....store.text import plural

PAGE_CHARS = 15_000
_LONGEST_PIECE = 10_000


def page_of(text: str, number: int = 1) -> str:
    pages = _split(text)
    if not 1 <= number <= len(pages):
        raise Misuse(f"There is no page {number}: this has {plural(len(pages), 'page')}, counted from 1.")
    if len(pages) == 1:
        return text
    onward = f" Ask for page {number + 1} to go on." if number < len(pages) else ""
    return f"{pages[number - 1]}\n\n[Page {number} of {len(pages)}.{onward}]"


def _split(text: str) -> list[str]:
    """Cuts between lines, and repeats the heading of a section that is cut."""
    pages: list[list[str]] = [[]]
    size, heading = 0, ""
    for line in text.split("\n"):
        for start in range(0, len(line) or 1, _LONGEST_PIECE):
            still_quoted = "> " if start and line.startswith("> ") else ""
            piece = still_quoted + line[start : start + _LONGEST_PIECE]
            if size + len(piece) > PAGE_CHARS:
                pages.append([f"{heading} (continued)"] if heading and not piece.startswith("## ") else [])
                size = len(heading)
            heading = piece[:300] if piece.startswith("## ") else heading
            pages[-1].append(piece)
            size += len(piece) + 1
    return ["\n".join(lines) for lines in pages]
