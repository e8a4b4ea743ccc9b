"""Text to search terms: `lastPaid`, `last paid` and `DataKey::LastPaid` share theirs."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import chain

from ...base.memo import memoized

_NAME = re.compile(r"\w+(?:['\u2019]\w{1,2}\b)?")
_ASCII_PART = r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+"
_PART = rf"{_ASCII_PART}|[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+"  # slow to compile
_LONGEST_TERM = 80

# English function words: articles, pronouns, auxiliaries, conjunctions and the commonest prepositions.
STOP_WORDS = frozenset(
    """a an the this that these those some any each i me my we us our you your he him his she her it its they them
    their there here who whom whose which what when where why how am is are was were be been being do does did done
    have has had having can could may might must shall should will would and or but so if then than as because while
    of in on at to for from by with about into onto not no nor too very just also such please""".split()  # noqa: SIM905
)


def terms(text: str, *, stop_words: bool = False) -> list[str]:
    """Stems in order. An identifier gives its parts and its whole."""
    if stop_words:
        return [*map(_stem, words(text))]
    return [*chain.from_iterable(map(_terms_of, text.split()))]


def words(text: str) -> list[str]:
    """In lower case, without accents."""
    return [word for name in _names(text) for word in _words_of(name)]


def _names(text: str) -> list[str]:
    if not text.isascii():
        text = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    return _NAME.findall(text)


@memoized
def _terms_of(unspaced: str) -> tuple[str, ...]:
    return tuple(term for term in map(_stem, words(unspaced)) if term not in STOP_WORDS)


@memoized
def _words_of(name: str) -> tuple[str, ...]:
    name, *contraction = re.split("['\u2019]", name)
    if contraction == ["t"]:  # don't, can't
        return ("not",)
    parts = [part.lower() for part in re.findall(_ASCII_PART if name.isascii() else _PART, name)]
    return tuple(word[:_LONGEST_TERM] for word in ([*parts, "".join(parts)] if len(parts) > 1 else parts))


@memoized
def _stem(word: str) -> str:
    return word if word in STOP_WORDS else _stemmer()(word)


@cache
def _stemmer() -> Callable[[str], str]:
    from whoosh.lang.snowball.english import EnglishStemmer  # pyright: ignore[reportMissingTypeStubs]

    return EnglishStemmer().stem  # pyright: ignore
