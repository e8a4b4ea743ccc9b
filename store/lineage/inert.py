"""Text from a repository, made safe for a pull request: it notifies no one, and links and loads nothing."""

import re

from ..text import printable

_SPAN = re.compile(r"`([^`]+)`")
# A forge finds mentions and references after it has undone escapes and entities. Only code is left alone.
_LIVE = re.compile(r"@|#\S|://|www\.|\bgh-\d|(?<!\w)[!&%~$][\w\"]", re.IGNORECASE)
_WORD = re.compile(r"(?<!\S)([(\"']*)(\S+?)([).,:;?\"']*)(?!\S)")
_MARKUP = {ord(each): f"&#{ord(each)};" for each in "[]\\&"} | {ord("<"): "&lt;"}


def inert(text: str) -> str:
    """On one line. Code spans stay as they are."""
    parts = _SPAN.split(" ".join(printable(text).split()))
    return "".join(f"`{part}`" if at % 2 else _WORD.sub(_word, part.replace("`", "'")) for at, part in enumerate(parts))


def _word(found: re.Match[str]) -> str:
    before, word, after = found.groups()
    return f"{before}`{word}`{after}" if _LIVE.search(found[0]) else found[0].translate(_MARKUP)
