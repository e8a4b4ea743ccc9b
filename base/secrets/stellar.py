"""The secrets that spend money: Stellar secret seeds and recovery phrases."""

import binascii
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from .sample import Sample, Span

# A terminal wraps a seed, a web page pads it, and source code carries it over comment lines or joins it from literals.
_GAP = r"""[\s\\\u200b-\u200d\u2060\ufeff/*#>!"'+,]"""
_WHOLE_SEED = r"(?=([Ss][A-Da-d][A-Za-z2-7]{54}))"  # a lookahead, so that a seed glued to other text is tried too
_WRAPPED_SEED = rf"S(?=([A-D](?:{_GAP}{{0,40}}+[A-Z2-7]){{54}}))"
# The last three characters are only a checksum, and a few more are soon guessed.
_DAMAGED_SEED = r"(?<![A-Za-z0-9])S[A-D][A-Z0-9]{42,56}(?![A-Za-z0-9])"
_SEED_VERSION = 18 << 3
_BASE32 = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", "0123456789abcdefghijklmnopqrstuv")

_WORD = r"(?:[^\W\d_]|[\u0300-\u036f\u3099\u309a])+"  # the word lists keep accents apart from their letters
# In this mask a letter is `a`, what may stand between a phrase's words is a space, and the signs of code are `!`.
_MASK = bytes(ord("a" if chr(byte).isalpha() else "!" if chr(byte) in "_({}=&<;" else " ") for byte in range(256))
_SEPARATORS = {byte: " " for byte in range(128) if not chr(byte).isalpha()}
_MAYBE_PHRASE = rb"aaa(?<!aaaa)a{0,11}+(?: ++a{3,14}+){9,}+"
_LENGTHS = 12, 15, 18, 21, 24
# One run of twelve words in sixteen has a checksum by chance. Under one real phrase in 100,000 has five of these.
_COMMON_WORDS = (
    "about|again|all|also|always|any|because|before|can|have|into|just|must|never|one|only|other|over|that|then|there"
    "|they|this|until|use|very|what|when|where|will|you"
)
_LABEL = r"(?i)mnemonic|(?:seed|recovery|secret|backup|wallet)[ _-]?(?:phrase|words)|\bseed\W*$"


def secret_seeds(sample: Sample) -> Iterator[Span]:
    text = sample.text
    for start, end in sample.long_spans:
        if end - start >= 44:
            for found in re.compile(_WHOLE_SEED).finditer(text, start, end):
                if _is_seed(found[1]):
                    yield found.span(1)
            for found in re.compile(_DAMAGED_SEED).finditer(text, start, end):
                if len(set(found[0])) > 16 and "ABCDEF" not in found[0] and not re.search("[0189].*[0189]", found[0]):
                    yield found.span()
    for found in re.finditer(_WRAPPED_SEED, text):
        if _is_seed("S" + re.sub(_GAP, "", found[1])):
            yield found.start(), found.end(1)


def _is_seed(word: str) -> bool:
    raw = int(word.upper().translate(_BASE32), 32).to_bytes(35)
    return raw[0] == _SEED_VERSION and binascii.crc_hqx(raw[:-2], 0) == int.from_bytes(raw[-2:], "little")


def recovery_phrases(sample: Sample) -> Iterator[Span]:
    """BIP-39 words in a row whose checksum holds. A misspelt phrase can be mended, so a label or length will do."""
    text = sample.text
    for start, end in _wordy_spans(text):
        stretch = text[start:end]
        plain = _normal(stretch)
        words = plain.translate(_SEPARATORS).split() if stretch.isascii() else re.findall(_WORD, plain)
        fewest_listed = 2 if len(set(words)) < 5 else 5
        if len(_listed_words(stretch.isascii()).intersection(words)) < fewest_listed:
            continue
        for vocabulary in _vocabularies(stretch.isascii()):
            listed = bytes(map(vocabulary.__contains__, words))  # a byte for each word: does the list have it?
            if b"\x01" * 5 in listed:
                found = list(re.compile(_WORD).finditer(text, start, end))
                for run in _runs(bytes(_normal(word[0]) in vocabulary for word in found)):
                    yield from _phrases_in(text, found[run], vocabulary)


def _runs(listed: bytes) -> Iterator[slice]:
    """Of ten listed words or more, and of as many with one misspelt among them."""
    runs = [run.span() for run in re.finditer(b"\x01+", listed)]
    joined = [(start, end) for (start, gap), (after, end) in pairwise(runs) if after == gap + 1]
    return (slice(start, end) for start, end in runs + joined if end - start >= 10)


def _normal(word: str) -> str:
    return unicodedata.normalize("NFKD", word.lower())


def _wordy_spans(text: str) -> list[Span]:
    """Where ten words of three letters or more follow each other. Code has few such places."""
    raw = text.encode("ascii", "replace")
    if not text.isascii():
        foreign = set(text.encode(errors="replace").translate(None, bytes(range(128))).decode())
        letters = {char for char in foreign if unicodedata.category(char)[0] in "LM"}
        if any("\u1100" <= char <= "\u11ff" or "\u3040" <= char <= "\ud7af" for char in letters):
            return [(0, len(text))]  # Chinese, Japanese and Korean words are shorter
        if letters:
            raw = text.translate(dict.fromkeys(map(ord, letters), "a")).encode("ascii", "replace")
    return [found.span() for found in re.finditer(_MAYBE_PHRASE, raw.translate(_MASK))]


def _phrases_in(text: str, run: list[re.Match[str]], vocabulary: dict[str, int]) -> Iterator[Span]:
    label_words = max((at for at, word in enumerate(run[:4], 1) if text.startswith(":", word.end())), default=0)
    run = run[label_words:]  # "seed" and "phrase" are on the list too
    numbers = [vocabulary.get(_normal(word[0]), -1) for word in run]
    start, end = run[0].start(), run[-1].end()
    counts = Counter(numbers)
    is_varied = len(counts) >= len(run) - 2
    is_labelled = len(run) >= 11 and re.search(_LABEL, text[max(start - 50, 0) : start])
    is_cut_short = text.startswith("…", end) and -1 not in counts
    # A few words over and over are a table of true and false. One word and then another is BIP-39's own example.
    could_be_random = len(counts) > 4 or (len(counts) > 1 and max(counts.values()) >= len(run) - 3)
    if not is_labelled and sum(bool(re.fullmatch(_COMMON_WORDS, word[0].lower())) for word in run) > len(run) / 3:
        return
    numbers = [
        _nearest_word(word[0], vocabulary) if number < 0 else number for word, number in zip(run, numbers, strict=True)
    ]
    windows = (numbers[at : at + size] for size in _LENGTHS for at in range(len(run) - size + 1))
    looks_like_one = is_varied and (is_labelled or is_cut_short or len(run) >= 20)
    if looks_like_one or (could_be_random and any(map(_checksum_holds, windows))):
        yield start, end


def _nearest_word(misspelt: str, vocabulary: dict[str, int]) -> int:
    from difflib import get_close_matches

    typed = _normal(misspelt)
    alike = [word for word in vocabulary if word[0] == typed[0]]
    return next((vocabulary[word] for word in get_close_matches(typed, alike, 1, 0.8)), -1)


def _checksum_holds(numbers: list[int]) -> bool:
    import hashlib

    if -1 in numbers:
        return False
    bits, spare = int("".join(f"{number:011b}" for number in numbers), 2), len(numbers) // 3
    return hashlib.sha256((bits >> spare).to_bytes(spare * 4)).digest()[0] >> (8 - spare) == bits % (1 << spare)


@cache
def _listed_words(only_ascii: bool) -> frozenset[str]:
    return frozenset[str]().union(*_vocabularies(only_ascii))


@cache
def _vocabularies(only_ascii: bool) -> list[dict[str, int]]:
    """Each language's words, with their numbers. The library's own loader takes several times as long."""
    from importlib.util import find_spec
    from pathlib import Path

    spec = find_spec("mnemonic")
    assert spec and spec.origin
    other_scripts = ("chinese", "japanese", "korean", "russian") if only_ascii else ()
    files = sorted(Path(spec.origin).with_name("wordlist").glob("*.txt"))
    texts = [_normal(file.read_text("utf-8")) for file in files if not file.name.startswith(other_scripts)]
    return [dict(zip(text.split(), range(2048), strict=False)) for text in texts]
