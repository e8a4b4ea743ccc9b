"""A project's text without its secrets. It is redacted as it is read, before anything is cut short, hashed or named."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache
from typing import Any

from ..data import map_strings
from .detectors import Found, find

MARKER = re.compile(r"\[REDACTED_([A-Z_]+?)(?:_[0-9a-f]{2,8})?\]")
# Comments and literals, each with its inside as the last group. A secret is cut from there, so the file still parses.
_SYNTAX = {
    "rs": r"""(?s)//[/!]?([^\n]*)|/\*[*!]?(.*?)\*/|r(?<![^\Wbc]r)(\#*)"(.*?)"\3|"((?:[^"\\]++|\\.)*+)"|'\\?["/]'""",
    "toml": r"""(?s)\#([^\n]*)|"{3}(.*?)"{3}|'{3}(.*?)'{3}|"((?:[^"\\\n]++|\\.)*+)"|'([^'\n]*)'""",
}
_SHORTEST = 12  # no text that is known to hold a secret has fewer characters
Edit = tuple[int, int, str]


def redact(text: str) -> str:
    """Each secret becomes a marker that names its kind. Lines keep their numbers."""
    return _edited(text, [(each.start, each.end, each.marker) for each in find(text)])


def redact_name(name: str) -> str:
    """An id, spelt as `redact_file` spells the literal that it came from."""
    return _edited(name, [(start, end, _unique_marker(name[start:end], kind)) for start, end, kind in find(name)])


def redact_data(data: Any) -> Any:
    """Every text in JSON data, keys included."""

    @cache
    def redacted(text: str) -> str:
        return redact_name(text) if len(text) >= _SHORTEST else text

    return map_strings(data, redacted, redacted)


def redact_file(path: str, text: str) -> str:
    syntax = _SYNTAX.get(path.rpartition(".")[2].lower())
    if syntax is None:
        return redact(text)
    secrets = find(text)
    return _edited(text, sorted(_edits_in_code(text, secrets, syntax))) if secrets else text


def _edits_in_code(text: str, secrets: list[Found], syntax: str) -> Iterator[Edit]:
    tokens = [token for token in re.finditer(syntax, text) if token.lastindex]
    starts, ends = [token.start() for token in tokens], [token.end() for token in tokens]
    for secret in secrets:
        touched = tokens[bisect_right(ends, secret.start) : bisect_left(starts, secret.end)]
        for token in touched:
            first, last = token.span(token.lastindex or 0)
            start, end = max(first, secret.start), min(last, secret.end)
            if start >= end:
                continue
            if token[0][0] in "/#":
                yield start, end, secret.marker if token is touched[0] else ""
            else:
                yield start, end, _unique_marker(text[start:end], secret.kind)
        word = text[secret.start : secret.end]
        if not touched and secret.kind == "stellar_seed" and word.isalnum():  # anything else here is an expression
            yield secret.start, secret.end, _unique_marker(word, secret.kind)[1:-1]


def _unique_marker(secret: str, kind: str) -> str:
    """Two literals must stay two storage keys. A short secret gets too few digits to test a guess against."""
    import hashlib

    digest = hashlib.sha256(secret.encode(errors="replace")).hexdigest()
    return f"[REDACTED_{kind.upper()}_{digest[: min(max(len(secret) // 4, 2), 8)]}]"


def _edited(text: str, edits: list[Edit]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end, marker in edits:
        pieces += text[done:start], marker, "\n" * text.count("\n", start, end)
        done = end
    return "".join([*pieces, text[done:]])
