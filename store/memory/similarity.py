"""When two texts are the same lesson."""

import hashlib
import re
import zlib
from functools import lru_cache, reduce
from itertools import pairwise

from ..search.words import STOP_WORDS, words

DUPLICATE = 0.85  # Jaccard over words
REWORDED = 0.5  # Jaccard over roots
_BANDS, _ROWS = 16, 4
_BAND_BYTES = 2 * _ROWS
_SPARE_BITS = int.from_bytes(b"\x80\0" * _BANDS * _ROWS)
SHARED_BANDS = 2  # a pair at 0.85 shares this many 9,998 times in 10,000
_NEGATION = re.compile(r"\b(?:not|no|never|none|nothing|nobody|neither|nor|without|cannot|dont)\b|n['\u2019]t\b|!=")
_DENIED = re.compile(rf"(?:{_NEGATION.pattern})\W+(?:(?:an?|the|in|on|to|be|use)\s+)*(\w+)")
_IDENTIFIER = re.compile(r"\b\w*(?:[^\W_]_[^\W_]|[a-z][A-Z])\w*|(?<=::)\w+")
_ENDING = re.compile(r"(?<=\w\w)(?:ing|i?ed|i?es|s|e|y)$")
_NUMBER = re.compile(r"\d+(?:[.,_]\d+)*")
_NUMBER_WORDS = frozenset(
    "zero one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty sixty "  # noqa: SIM905
    "seventy eighty ninety hundred thousand million billion once twice".split()
)


def word_set(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text.casefold()))


def roots(text: str) -> frozenset[str]:
    """Rough stems, less function words. Importing a real stemmer would take as long as a whole save."""
    return frozenset(_ENDING.sub("", word)[:6] for word in set(words(text)) - STOP_WORDS)


def jaccard(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / len(one | other) if one or other else 1.0


def is_duplicate(one: str, other: str, threshold: float = DUPLICATE) -> bool:
    if jaccard(word_set(one), word_set(other)) < threshold:
        return False
    return _negations_and_numbers(one) == _negations_and_numbers(other) and not _disagree(one, other)


def is_rewording(one: str, other: str) -> bool:
    """A correction is not a rewording: it adds or drops the negation, or gives another number."""
    if jaccard(roots(one), roots(other)) < REWORDED or bool(_negations(one)) != bool(_negations(other)):
        return False
    mine, theirs = set(_numbers(one)), set(_numbers(other))
    return not (mine - theirs and theirs - mine) and not _disagree(one, other)


def bands(text: str) -> list[int]:
    """MinHash keys. Near duplicates share some, so finding them reads no other memory."""
    lowest = reduce(_rowwise_min, map(_hashes, word_set(text) or [""])).to_bytes(_BANDS * _BAND_BYTES)
    start = zlib.crc32(
        repr(_negations_and_numbers(text)).encode()
    )  # so that texts from one template do not all collide
    return [zlib.crc32(lowest[at : at + _BAND_BYTES], start + at) for at in range(0, len(lowest), _BAND_BYTES)]


@lru_cache(maxsize=10_000)
def _hashes(word: str) -> int:
    """A hash of 15 bits for each row, side by side in one number, each under a spare bit."""
    return int.from_bytes(hashlib.shake_128(word.encode()).digest(_BANDS * _BAND_BYTES)) & ~_SPARE_BITS


def _rowwise_min(one: int, other: int) -> int:
    """The minimum of every row at once. The subtraction clears a row's spare bit just where `one` is smaller."""
    unborrowed = ((one | _SPARE_BITS) - other) & _SPARE_BITS
    return one ^ ((one ^ other) & (unborrowed - (unborrowed >> 15)))


def _negations_and_numbers(text: str) -> tuple[int, list[str]]:
    """These must be equal in duplicates, however alike the rest is."""
    return _negations(text), _numbers(text)


def _disagree(one: str, other: str) -> bool:
    """Each denies what the other affirms ("A, not B" and "B, not A"), or names code that the other does not."""
    if _is_reversed(one, other):
        return True
    mine, theirs = (set(_DENIED.findall(text.casefold())) for text in (one, other))
    if (mine - theirs) & word_set(other) and (theirs - mine) & word_set(one):
        return True
    mine, theirs = ({name.casefold() for name in _IDENTIFIER.findall(text)} for text in (one, other))
    return bool(mine - word_set(other) and theirs - word_set(one))


def _is_reversed(one: str, other: str) -> bool:
    """Two words have changed places: "A before B" and "B before A", but not "A and B" and "B and A"."""
    mine, theirs = (re.findall(r"\w+", text.casefold()) for text in (one, other))
    if len(mine) != len(theirs):
        return False
    moved = [at for at, word in enumerate(mine) if word != theirs[at]]
    return any(
        (mine[first], mine[second]) == (theirs[second], theirs[first])
        and not set(mine[first + 1 : second]) <= {"and", "or", "the"}
        for first, second in pairwise(moved)
    )


def _negations(text: str) -> int:
    return len(_NEGATION.findall(text.casefold()))


def _numbers(text: str) -> list[str]:
    digits = [re.sub("[,_]", "", number) for number in _NUMBER.findall(text)]
    return list(dict.fromkeys(digits)) + sorted(word_set(text) & _NUMBER_WORDS)
