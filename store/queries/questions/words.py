"""The words of a question and of a name, in forms that can be compared."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_ENDING = re.compile(r"(?<=\w{3})(ions?|als?|ing|ed|es|e|s)$")
# The words that questions are made of. Alone, one names a node only in backticks or in "how does ... work".
_ASKING = frozenset(
    """a able about all allowed an and any anybody anyone are at be by call called caller can change code contract could
    data describe did do doe does each emit entry error event every explain for from function get happen has have here
    how i if in info into is it its key list may me method move need no not of on or our please point project raise read
    require return set should show sign storage store stored tell that the their there these they this to type update
    use used value we what when where which who whose why will with work write you""".split()  # noqa: SIM905
)
# Verbs that contracts use for one and the same thing.
_ALIKE = (("pause", "kill", "freeze", "halt", "stop"), ("unpause", "unkill", "unfreeze", "resume"))


def words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def is_plain(word: str) -> bool:
    return word in _ASKING or word.removesuffix("s") in _ASKING


def stems(text: str) -> set[str]:
    """Gentler than the search's stemmer, to which a liquidation is liquidity."""
    return {
        _stem(next((verbs[0] for verbs in _ALIKE if _stem(word) in map(_stem, verbs)), word)) for word in words(text)
    }


def _stem(word: str) -> str:
    return _ENDING.sub("", word)
