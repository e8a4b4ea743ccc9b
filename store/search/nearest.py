"""Ranks a few thousand names by a question's words, in memory. It knows English endings, and no project's terms."""

import math
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from .synonyms import SYNONYMS
from .words import STOP_WORDS

T = TypeVar("T")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_ENDING = re.compile(r"(?<=\w{3})(ations?|ates?|ated|ating|ions?|ments?|als?|ing|ed|es|e|(?<!s)s)$")
_IRREGULAR = {
    "froze": "freeze",
    "frozen": "freeze",
    "paid": "pay",
    "sent": "send",
    "spent": "spend",
    "lent": "lend",
    "sold": "sell",
    "bought": "buy",
    "held": "hold",
    "withdrawn": "withdraw",
    "burnt": "burn",
    "won": "win",
}
_RELATED = 0.7  # `max` for maximum, `active` for deactivate
_SYNONYM = 0.6
_HEAD_WEIGHT = 1.4  # English puts last what a phrase is about: "stale prices" are prices
_USUAL_LENGTH = 40  # distinct words; a longer text holds any word by chance


class Entry(NamedTuple, Generic[T]):
    item: T
    name: str
    texts: tuple[tuple[float, str], ...] = ()  # each with its weight, where the name's is 1


class Near(NamedTuple, Generic[T]):
    item: T
    score: float
    share: float  # of the required words that it holds, each weighted by its rarity
    missing: tuple[str, ...]  # the required words that it lacks
    is_named: bool  # its name holds one of them


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Gentler than the full-text stemmer."""
    word = re.sub(r"(?<=\w\w)ie[sd]$", "y", _IRREGULAR.get(word, word))
    return re.sub(r"(?<=\w\w)([^s])\1$", r"\1", _ENDING.sub("", word))


@lru_cache(maxsize=50_000)
def stems(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in set(map(str.lower, _WORD.findall(text))) - STOP_WORDS)


def nearest(entries: Iterable[Entry[T]], required: list[str], optional: Iterable[str] = ()) -> list[Near[T]]:
    """Those that hold a required word, best first. Optional words only tell them apart."""
    listed = [(entry.item, stems(entry.name), [(w, stems(text)) for w, text in entry.texts]) for entry in entries]
    known = {word for _, name, texts in listed for held in (name, *(held for _, held in texts)) for word in held}
    forms = {word: _forms(stem(word), known) for word in (*required, *optional)}
    held = [{word: _weight(each, name, texts) for word, each in forms.items()} for _, name, texts in listed]
    counts = {word: sum(weights[word] for weights in held) for word in forms}
    # A word that nothing holds says little: it is mostly the asker's own way to put the thing.
    rarity = {word: math.log(2 + len(listed) / (1 + count)) ** 0.6 if count else 1.2 for word, count in counts.items()}
    for word in required[-1:]:
        rarity[word] *= _HEAD_WEIGHT
    asked = {form for each in forms.values() for form in each}
    found: list[Near[T]] = []
    for (item, name, _), weights in zip(listed, held, strict=True):
        if share := sum(rarity[word] for word in required if weights[word]):
            share /= sum(rarity[word] for word in required)
            total = sum(rarity[word] * weight * (1 if word in required else 0.3) for word, weight in weights.items())
            fit = len(name & asked) / len(name) if name else 0
            missing = tuple(word for word in required if not weights[word])
            is_named = any(not name.isdisjoint(forms[word]) for word in required)
            found.append(Near(item, total * (0.5 + share) * (1 + fit / 2), share, missing, is_named))
    return sorted(found, key=lambda near: -near.score)


def _forms(word: str, known: set[str]) -> dict[str, float]:
    """The word, the words that it abbreviates or that abbreviate it, the word without its prefix, and synonyms."""
    shorter = (word[:end] for end in range(3, len(word) - 1))
    longer = (each for each in known if len(word) >= 4 and each.startswith(word))
    plain = re.sub(r"^(un|de|dis|re)(?=\w{4})", "", word)
    alike = {stem(each): _SYNONYM for group in SYNONYMS if word in map(stem, group) for each in group}
    return alike | {each: _RELATED for each in (*shorter, *longer, plain) if each in known} | {word: 1}


def _weight(forms: Mapping[str, float], name: frozenset[str], texts: list[tuple[float, frozenset[str]]]) -> float:
    weights = [
        weight * likeness * min(1, (_USUAL_LENGTH / len(held)) ** 0.3)
        for weight, held in [(1, name), *texts]
        for form, likeness in forms.items()
        if form in held
    ]
    return max(weights) + 0.1 * min(sum(weights) - max(weights), 2) if weights else 0
