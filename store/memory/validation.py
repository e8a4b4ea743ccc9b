"""What every text passes through on its way in: tidied, scrubbed, and checked against the limits."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain
from operator import attrgetter
from typing import Any, TypeVar

from ...base.data import map_strings
from ...base.secrets.detectors import find
from ...base.secrets.redact import MARKER
from ...base.text import legible, plain_newlines
from ..errors import Misuse, Refused
from ..scrub import DETECTORS, Scrubbed, scrub
from ..text import printable
from .markdown import split_tags, without_colours
from .model import KINDS, LIMITS, MemoryFields

E = TypeVar("E", bound=MemoryFields)
Scrubber = Callable[[str], Scrubbed]
_APART = "\n\n;\n\n"  # in ASCII text, no detector reads on past this
_SCRUBBED = ("title", "what", "learned", "tags", "task_type", "anchors", "author", "origin", "extra")
_GROUP = 40


def scrub_all(value: Any, counts: Counter[str], scrubber: Scrubber = scrub) -> Any:
    """Every string in a JSON value. Control characters go first: one could hide a secret from its detector."""

    def scrubbed_text(text: str) -> str:
        if not text:
            return text
        text, found = scrubber(printable(text))
        if found:
            counts.update(found)
        return text

    return map_strings(value, scrubbed_text, printable)


def scrubbed(entry: E, scrubber: Scrubber = scrub, fields: Iterable[str] = _SCRUBBED) -> tuple[E, Counter[str]]:
    counts = Counter[str]()
    filled = ((name, value) for name in fields if (value := getattr(entry, name)))
    return entry.but(**{name: scrub_all(value, counts, scrubber) for name, value in filled}), counts


def scrubbed_if_need_be(entries: list[E]) -> list[E]:
    """Nearly every stored file is clean, and one look at a field of many takes far less than a look at each."""
    clean: list[E] = []
    for start in range(0, len(entries), _GROUP):
        group = entries[start : start + _GROUP]
        doubtful = [name for name in _SCRUBBED if not _are_clean([*filter(None, map(attrgetter(name), group))])]
        clean += [scrubbed(entry, fields=doubtful)[0] for entry in group] if doubtful else group
    return clean


def _are_clean(values: list[Any]) -> bool:
    """False too where one look cannot tell."""
    if not values or isinstance(values[0], dict):
        return not values
    joined = _APART.join(values if isinstance(values[0], str) else chain.from_iterable(values))
    return joined.isascii() and printable(joined) == joined and not find(joined, DETECTORS)


def checked(entry: E) -> tuple[E, Counter[str]]:
    """The entry as it may be stored, and what was scrubbed from it; or a refusal that names the cause."""
    title, task_type = (" ".join(_plain(text).split()) for text in (entry.title, entry.task_type))
    what, learned = _plain(entry.what), _plain(entry.learned)
    tags = split_tags([printable(tag) for tag in entry.tags])
    entry = replace(entry, title=title, what=what, learned=learned, tags=tags, task_type=task_type)
    if entry.kind not in KINDS:
        raise Misuse(f"There is no kind `{entry.kind}`. Choose one of {', '.join(KINDS)}.")
    if not title or not what:
        raise Misuse(f"A memory needs `{'what' if title else 'title'}`, and it is empty.")
    for name, limit in LIMITS.items():
        if (size := len(",".join(tags) if name == "tags" else getattr(entry, name))) > limit:
            message = f"`{name}` has {size:,} characters and the limit is {limit:,}. Shorten it, or save two memories."
            raise Refused(message, cause="too_long", field=name)
    for name, label in (("tags", " ".join(tags)), ("task_type", task_type), ("anchors", " ".join(entry.anchors))):
        if secrets := scrub(label).counts:
            message = f"`{name}` holds a secret ({', '.join(secrets)}). Nothing was saved: remove it and try again."
            raise Refused(message, cause="secret", field=name)
    entry, counts = scrubbed(entry)
    for name in ("what", "learned"):
        text = getattr(entry, name)
        if counts and text and MARKER.search(text) and not re.search(r"\w", MARKER.sub("", text)):
            message = f"Nothing is left of `{name}` once it is scrubbed ({', '.join(counts)}). Write the lesson itself."
            raise Refused(message, cause="emptied", field=name)
    return entry, counts


def _plain(text: str) -> str:
    return printable(without_colours(plain_newlines(legible(text)))).strip()
