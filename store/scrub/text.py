"""Replaces what the detectors find with a marker that names its kind. Scrubbing twice changes nothing."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from ...base.secrets.detectors import find
from ...base.secrets.sample import Detector
from .detectors import DETECTORS, LOCAL_DETECTORS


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
