"""Takes secrets and personal details out of text before it is stored.

Each becomes a marker that names its kind. Scrubbing twice changes nothing.
"""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from ..base.secrets.detectors import SECRETS, find
from ..base.secrets.sample import Detector, pattern

_OCTET = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
_UNIT = r"(?i: ?(?:stroops?|xlm|lumens?|usdc?|units?|tokens?|shares?|ledgers?|bytes?|seconds?|ms|instructions?|wei)\b)"
_CALLING = r"(?i:phone|mobile|whatsapp|\b(?:call|tel|cell|signal|sms|contact|reach|ring)\b)[^\n+]{0,30}"

DETECTORS: dict[str, Detector] = {
    **SECRETS,
    "email": pattern(
        "@",
        r"://[^\s/@]{1,400}@|(?<![\w.%+-])[\w.%+-]{1,64}@(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}\b",
        lambda value: value.startswith(("git@", "://")) or re.search(r"@\dx\.|(?:^|@)your(?:[-_.]|domain)", value),
    ),
    "phone": pattern(  # a plus and bare digits are an amount, unless the words before them speak of calling
        "+|(|-|.",
        rf"(?:(?=[+(\d])(?!\+\d{{7}})|{_CALLING}(?=\+))(?<![\w.+-])"
        r"(?P<it>\+[1-9]\d{0,2}(?:[ .-]?\(?\d{2,4}\)?){3,5}|(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4})"
        rf"(?![\w-]|\.\d|{_UNIT})",
        lambda value: not 10 <= sum(map(str.isdigit, value)) <= 15 or value.replace(" ", "").endswith("00000"),
    ),
    "private_ip": pattern(
        "10.|172.|192.168.|169.254.|fd|fe80:",
        r"(?=[1fF])(?:"  # for speed
        rf"(?<![\w.])(?:10\.{_OCTET}|172\.(?:1[6-9]|2\d|3[01])|192\.168|169\.254)\.{_OCTET}\.{_OCTET}(?!\w|\.\d)"
        r"|(?i:(?<![\w:])(?:fd[0-9a-f]{2}|fe80)(?::[0-9a-f]{0,4}){1,6}:[0-9a-f]{1,4}(?![\w:])))",
    ),
}

# Harmless on one's own machine, and nobody else's business.
LOCAL_DETECTORS: dict[str, Detector] = {
    "local_path": pattern(
        "/home/|/users/|/root/|/tmp/|/var/folders/|/mnt/|/private/|:\\",
        r"(?:file://|(?<![\w./~-]))(?:/(?:home|Users|root|tmp|mnt|private|var/folders)/|[A-Za-z]:\\)"
        r"[^\s\"'`)\]>,;]*[^\s\"'`)\]>,;.:]",
    ),
    "conversation_id": pattern(
        "-|ses_|session_|thread_|conv_",
        r"\b(?:[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|(?:ses|session|thread|conv)_[A-Za-z0-9]{16,})\b",
    ),
}


class Scrubbed(NamedTuple):
    text: str
    counts: Counter[str]


def scrub(text: str) -> Scrubbed:
    return _without(text, DETECTORS)


def scrub_for_sharing(text: str, root: Path) -> Scrubbed:
    """Paths in the project become relative; other local paths, and conversation ids, go."""
    inside = re.compile(rf"(?<![\w.]){re.escape(str(root))}(?:[/\\](?=[\w.])|(?P<bare>/?(?![\w-])))")
    return _without(inside.sub(lambda found: "" if found["bare"] is None else ".", text), DETECTORS | LOCAL_DETECTORS)


def _without(text: str, detectors: dict[str, Detector]) -> Scrubbed:
    pieces: list[str] = []
    counts = Counter[str]()
    done = 0
    for found in find(text, detectors):
        pieces += text[done : found.start], found.marker
        counts[found.kind] += 1
        done = found.end
    if not counts:
        return Scrubbed(text, counts)
    rest = _without("".join([*pieces, text[done:]]), detectors)  # a removal can lay bare what was glued to it
    return Scrubbed(rest.text, counts + rest.counts)
