"""The secrets that spend money: Stellar secret seeds and recovery phrases."""

import base64
import binascii
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cache

Span = tuple[int, int]

_GAP = r"[\s\\\u200b-\u200d\u2060\ufeff]"  # a terminal wraps a seed, and a web page pads it
# A lookahead, so that a seed glued to other text is tried too.
_SEED = re.compile(rf"(?=([Ss][A-Da-d][A-Za-z2-7]{{54}}|S[A-D](?:{_GAP}{{0,20}}+[A-Z2-7]){{54}}))")
_SEED_VERSION = 18 << 3
_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f\u3099\u309a])"  # the word lists keep accents apart from their letters
_WORD = re.compile(f"{_LETTER}+")
_LISTED_RUN = re.compile(rb"\x01{12,}")  # in a byte for each word, which says whether the list has it
# Twelve words in a row, none of one or two ASCII letters or very long. Most text stops here.
_MAYBE_PHRASE = re.compile(rf"(?:(?<![^\W\d_])(?![A-Za-z]{{1,2}}\b){_LETTER}{{1,14}}+[\W\d_]++){{11}}{_LETTER}")


def secret_seeds(text: str) -> Iterator[Span]:
    for found in _SEED.finditer(text):
        raw = base64.b32decode(re.sub(_GAP, "", found[1]).upper())
        if raw[0] == _SEED_VERSION and binascii.crc_hqx(raw[:-2], 0) == int.from_bytes(raw[-2:], "little"):
            yield found.span(1)


def recovery_phrases(text: str) -> Iterator[Span]:
    """Twelve or more BIP-39 words in a row. The checksum is not asked for: a phrase with a slip in it still spends."""
    if not _MAYBE_PHRASE.search(text):
        return
    words = [unicodedata.normalize("NFKD", word.lower()) for word in _WORD.findall(text)]
    distinct, spans = set(words), list[Span]()
    for vocabulary in (each for each in _vocabularies(text.isascii()) if len(each & distinct) > 1):
        for run in _LISTED_RUN.finditer(bytes(map(vocabulary.__contains__, words))):
            if _could_be_drawn(words[run.start() : run.end()]):
                spans = spans or [word.span() for word in _WORD.finditer(text)]
                yield spans[run.start()][0], spans[run.end() - 1][1]


def _could_be_drawn(words: list[str]) -> bool:
    """A few words over and over are a table of true and false. One word and then another is BIP-39's own example."""
    counts = Counter(words)
    return len(counts) > 4 or (len(counts) > 1 and max(counts.values()) >= len(words) - 3)


@cache
def _vocabularies(only_ascii: bool) -> list[frozenset[str]]:
    from mnemonic import Mnemonic

    other_scripts = ("chinese", "japanese", "korean", "russian") if only_ascii else ()
    languages = [each for each in Mnemonic.list_languages() if not each.startswith(other_scripts)]
    texts = [unicodedata.normalize("NFKD", " ".join(Mnemonic(each).wordlist)) for each in languages]
    return [frozenset(text.split()) for text in texts]
