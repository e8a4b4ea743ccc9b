"""A text as a claim: its content words, their order, and what its function words govern."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import cached_property, lru_cache

from ...base.memo import memoized
from .languages import AND, ENGLISH, FORMS, OR, Language, language_of

NOT, BREAK = "¬", "."
_UNSPACED = "\u0e00-\u0eff\u3040-\u9fff"  # scripts with no spaces between words: each letter is a word
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"  # `\w` leaves out accents and vowel signs
_PLAIN = r"[a-z]++(?=[ .,])"  # the commonest case, for speed
_NUMBER = r"(?:(?<![\w-])-)?\d+(?:[.,_]\d+)*(?![a-z_\d])"
_SIGN = r"[<>=!]=|[-=]>|<-|(?<=\w )-(?= \w)|[^\s`'\"\u2018-\u201f«»¿¡#\[\]{}-]"
_ASCII_WORD = rf"{_PLAIN}|{_NUMBER}|\w+|{_SIGN}"
_WORD = rf"{_PLAIN}|{_NUMBER}|[{_UNSPACED}]|(?:[^\W{_UNSPACED}]+|[{_MARKS}])+|{_SIGN}"  # slow to compile
_BREAKS = frozenset(".,;:!?()\u2013\u2014\u2026\u3001\u3002\u0964")
_CONTRACTION = re.compile(r"\b(?:(ca)n|(wo)n|(\w+)n)['\u2019]t\b|(?<=\w)['\u2019](?:s|re|ve|m)\b")
_ENDING = re.compile(r"(?<=\w\w)(?:(?:ing|i?(?<!e)ed|e|y)s?|ies|(?<!s)s)$")
_SEPARATOR = re.compile(r"_|,(?=\d{3}(?!\d))")
_NUMBER_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty sixty "
    "seventy eighty ninety hundred thousand million billion once twice"
)
_TO_BE = ("is", "are", "be", "been", "was")
_AGENT_LINKS = ("by", "for", "if")
_LONGEST_PHRASE = 3


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    """Inflection only: `employer` and `employee` stay apart, and so do `get_price` and `get_prices`."""
    if not word.isalpha():
        return _SEPARATOR.sub("", word) if word.lstrip("-")[:1].isdigit() else word
    stem = _ENDING.sub("", word)
    return stem[:-1] if len(stem) > 3 and stem[-1] == stem[-2] else stem  # capped, running


_NUMBERS = frozenset(map(_stem, _NUMBER_WORDS.split()))


def _spelt_out(found: re.Match[str]) -> str:
    verb = "can" if found[1] else "will" if found[2] else found[3]
    return f"{verb} not" if verb else ""


def _words(text: str) -> list[str]:
    if not text.isascii():
        return re.findall(_WORD, text)
    if " - " in text:  # a minus or a dash, by the words on each side
        return re.findall(_ASCII_WORD, text)
    return [word for each in text.split() for word in ((each,) if each.isalpha() else _words_in(each))]


@memoized
def _words_in(unspaced: str) -> list[str]:
    return re.findall(_ASCII_WORD, unspaced)


class Claim:
    def __init__(self, text: str) -> None:
        text = text.casefold() if text.isascii() else unicodedata.normalize("NFKC", text).casefold()
        if "'" in text or "\u2019" in text:
            text = _CONTRACTION.sub(_spelt_out, text)
        self._words: list[str] = _words(text.replace("\n", " . "))
        found = language_of(self._words)
        self.language, self.is_known_language = found or ENGLISH, found is not None
        self.stems = [*filter(None, map(_content_word(self.language), self._words))]  # of its content words

    @cached_property
    def content(self) -> Counter[str]:
        return Counter(self.stems)

    @cached_property
    def surface(self) -> list[str]:
        """Every word, stemmed. The two sides of an `and` are sorted, as their order says nothing."""
        content = _content_word(self.language)
        words = [BREAK if word in _BREAKS else content(word) or FORMS.get(word, word) for word in self._words]
        for at in (at for at, word in enumerate(words) if word in AND or word in OR):
            other = next((each for each in range(at + 1, len(words)) if words[each] not in self.language.empty), at)
            if at and words[at - 1] in self.content and words[other] in self.content:
                words[at - 1], words[other] = sorted((words[at - 1], words[other]))
        return words

    @cached_property
    def words(self) -> list[str]:
        """Those that bear on the claim, with a break at each end of a clause."""
        kept = [word for word in self.surface if word in self.content or word not in self.language.empty]
        return [BREAK, *(word for word, last in zip([*kept, BREAK], [BREAK, *kept], strict=True) if word != last)]

    @cached_property
    def limits(self) -> set[str]:
        return {word for word in self.content if word in self.language.limits or word in OR or word == NOT}

    @cached_property
    def numbers(self) -> set[str]:
        return {word for word in self.content if word in _NUMBERS or any(map(str.isdigit, word))}

    @cached_property
    def governed(self) -> dict[str, set[str]]:
        """The first content words after each link, limit and negation."""
        found: dict[str, set[str]] = {}
        governors: list[str] = []
        taken = 0
        for word in self.words:
            if word in self.language.links or (word in self.limits and word not in OR):
                governors, taken = [word] if taken else [*governors, word], 0
            elif word == BREAK or taken == _LONGEST_PHRASE:
                governors, taken = [], 0
            elif word in self.content:
                taken += 1
                for governor in governors:
                    found.setdefault(governor, set()).add(word)
        return found

    @cached_property
    def passives(self) -> dict[str, str]:
        """Each English verb that stands as `paid` does in "is paid by", with the link after it."""
        words = [word for word in self.surface if word not in (NOT, "only")]
        return {
            verb: link
            for before, verb, link in zip(words, words[1:], words[2:], strict=False)
            if before in _TO_BE and verb in self.content and link in _AGENT_LINKS
        }

    @cached_property
    def fillers(self) -> dict[tuple[str, str], set[str]]:
        """The words that stand between each two."""
        found: dict[tuple[str, str], set[str]] = {}
        for before, word, after in zip(self.words, self.words[1:], self.words[2:], strict=False):
            if word != BREAK and (before, after) != (BREAK, BREAK):
                found.setdefault((before, after), set()).add(word)
        return found

    def spelling(self, stem: str) -> str:
        return self._words[[*map(_content_word(self.language), self._words)].index(stem)]


claim = lru_cache(maxsize=4096)(Claim)


@lru_cache
def _content_word(language: Language) -> Callable[[str], str]:
    """From a word to its stem, or to nothing if it is a function word that adds no content."""

    @memoized
    def stem(word: str) -> str:
        word = FORMS.get(word, word)
        if word in language.empty or word in language.links or word in AND or word in _BREAKS:
            return ""
        return NOT if word in language.negations else word if word in language.limits else _stem(word)

    return stem
