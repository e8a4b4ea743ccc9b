"""Small pieces of text: what is untrusted made safe to show, what is long cut short, counts and times."""

import re
import time
from collections.abc import Mapping

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Without escape bytes and direction overrides; tabs and newlines stay."""
    return text if text.isprintable() else _CONTROLS.sub("", text)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def plural(count: int, noun: str, nouns: str | None = None) -> str:
    return f"{count} {noun if count == 1 else nouns or noun + 's'}"


def now() -> str:
    """The time as we store it: ISO, UTC, with milliseconds."""
    seconds = time.time()
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)) + f".{int(seconds % 1 * 1000):03}Z"


def listed_counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{kind} ({number})" for kind, number in sorted(counts.items()))
