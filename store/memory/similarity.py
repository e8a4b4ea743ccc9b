"""How two texts relate. Words cannot tell a synonym from an opposite, so only the same words make the same claim.

A correction keeps a text's frame and changes a word. A restatement keeps the words and changes the frame.
"""

import zlib
from enum import Enum
from functools import lru_cache
from itertools import pairwise

from .claims import BREAK, NOT, Claim, claim
from .languages import AND, ENGLISH, OR, PAST, PERSONS
from .model import MemoryFields

NEAR = 0.5  # Jaccard over roots
_ROOT = 6  # letters
_SHORTEST_BODY, _SHORTEST_TITLE = 4, 3  # in content words: fewer are a label, not a claim
_LARGEST_INSERTION = 2
_SHORT = 8  # content words


class Relation(Enum):
    SAME = "the same content words, in the same roles"
    EXTENDS = "one has all the words of the other, and more"
    REWORDS = "each has words of its own, and nothing shows that they disagree"
    DIFFERS = "much the same words, and another claim"


def relation(one: MemoryFields, other: MemoryFields) -> Relation | None:
    """None if they are about different things."""
    whole = compare(_text(one), _text(other))
    if whole is Relation.SAME:
        return whole
    titles = None if one.is_section or other.is_section else compare(one.title, other.title)
    if Relation.DIFFERS in (titles, body := compare(_body(one), _body(other))):
        return Relation.DIFFERS
    if body and whole in (None, Relation.DIFFERS) and _is_retitled(one, other):
        return Relation.REWORDS
    return whole


def agree(one: str, other: str) -> bool:
    return compare(one, other) in (Relation.SAME, Relation.EXTENDS)


def says_nothing_new(new: MemoryFields, old: MemoryFields) -> bool:
    """Whether it cannot be a correction. Striking a word out of a text can be one, and so can an unknown word."""
    found, mine, theirs = relation(new, old), claim(_text(new)), claim(_text(old))
    if found is Relation.EXTENDS and mine.content.keys() <= theirs.content.keys():
        return mine.content.keys() == theirs.content.keys() or (
            theirs.is_known_language and not _in_order(mine, theirs)
        )
    retitled = found is Relation.REWORDS and _is_retitled(new, old) and compare(_body(new), _body(old)) is Relation.SAME
    return found is Relation.SAME or retitled


def own_words(one: MemoryFields, other: MemoryFields) -> list[str]:
    """The content words of `one` that `other` lacks, as they are spelt."""
    mine, theirs = claim(_text(one)), claim(_text(other))
    return [mine.spelling(word) for word in mine.content if word not in theirs.content]


def fingerprint(entry: MemoryFields) -> int:
    """Equal for memories that are the SAME."""
    return _checksum(sorted(claim(_text(entry)).stems))


@lru_cache(maxsize=4096)
def roots(text: str) -> tuple[str, ...]:
    """The starts of its content words, less numbers. The longest words come first, as they tend to be the rarest."""
    return tuple(_roots(sorted(claim(text).stems)))


def sketch(entry: MemoryFields, most: int) -> tuple[int, list[str], list[str]]:
    """Its fingerprint, and the first roots of its text and of its title. Caching these would slow a rebuild."""
    text, title = sorted(Claim(_text(entry)).stems), sorted(Claim(entry.title).stems)
    return _checksum(text), _roots(text, most), _roots(title, most)


@lru_cache(maxsize=4096)
def _root_set(text: str) -> set[str]:
    return {word[:_ROOT] for word in claim(text).stems if word != NOT and not word[-1].isdigit()}


def _checksum(sorted_stems: list[str]) -> int:
    return zlib.crc32(" ".join(sorted_stems).encode(errors="replace"))


def _roots(sorted_stems: list[str], most: int | None = None) -> list[str]:
    found: dict[str, None] = {}
    for word in sorted(sorted_stems, key=len, reverse=True):
        if word != NOT and not word[-1].isdigit():
            found[word[:_ROOT]] = None
            if len(found) == most:
                break
    return [*found]


def jaccard(one: set[str], other: set[str]) -> float:
    return len(one & other) / len(one | other) if one or other else 1.0


@lru_cache(maxsize=10_000)
def compare(one: str, other: str) -> Relation | None:
    a, b = claim(one), claim(other)
    mine, theirs = _root_set(one), _root_set(other)
    if (len(mine & theirs) < 2 or jaccard(mine, theirs) < NEAR) and (mine != theirs or a.content != b.content):
        return None
    if a.words == b.words and a.surface == b.surface:
        return Relation.SAME
    if _contradict(a, b):
        return Relation.DIFFERS
    if a.content == b.content:
        is_plain = a.words == b.words or a.is_known_language or b.is_known_language
        return Relation.SAME if is_plain else Relation.EXTENDS
    only_a, only_b = a.content.keys() - b.content.keys(), b.content.keys() - a.content.keys()
    if only_a and only_b:
        return Relation.DIFFERS if _is_substituted(a, only_a, b, only_b) else Relation.REWORDS
    # In a language whose negations we do not know, any word that was put in may be one.
    is_unknown = not (a.is_known_language or b.is_known_language) and not (one + other).isascii()
    is_small = 0 < len(only_a | only_b) <= _LARGEST_INSERTION
    return Relation.DIFFERS if is_small and is_unknown else Relation.EXTENDS


def _contradict(a: Claim, b: Claim) -> bool:
    """By a negation, a limit, a number or a name, or by words that have changed places."""
    if a.limits != b.limits and (a.limits ^ b.limits != {"if"} or _in_order(a, b)):
        return True
    if any(a.content[word] != b.content[word] for word in a.limits) and _in_order(a, b):
        return True
    if _each_has_own(a.numbers, b.numbers) or _each_has_own(_names(a), _names(b)) or _is_edited_in_place(a, b):
        return True
    if _each_has_own(_persons(a), _persons(b)):
        return True
    if (agrees := _passive_agrees(a, b)) is None:
        agrees = _passive_agrees(b, a)
    if agrees is not None:
        return not agrees
    return _is_replaced(a, b) or _govern_differently(a, b) or _is_reversed(a, b)


def _each_has_own(mine: set[str], theirs: set[str]) -> bool:
    return bool(mine - theirs and theirs - mine)


def _names(each: Claim) -> set[str]:
    return {word for word in each.content if "_" in word}


def _persons(each: Claim) -> set[str]:
    return {min(words) for words in PERSONS if not words.isdisjoint(each.surface)}


def _is_edited_in_place(a: Claim, b: Claim) -> bool:
    """Word for word the same, but for a few."""
    mine, theirs = ([word for word in each.surface if word != BREAK] for each in (a, b))
    changed = [pair for pair in zip(mine, theirs, strict=False) if pair[0] != pair[1]]
    is_aligned = len(mine) == len(theirs) and len(changed) <= max(2, len(mine) // 4)
    return is_aligned and any(one in a.content or other in b.content or PAST in (one, other) for one, other in changed)


def _is_replaced(a: Claim, b: Claim) -> bool:
    """Between the same two words stands another content word, or another link."""
    links = a.language.links
    for place in (place for place in a.fillers.keys() & b.fillers.keys() if BREAK not in place):
        mine, theirs = a.fillers[place], b.fillers[place]
        if _each_has_own(mine - links, theirs - links) or _each_has_own(mine & links, theirs & links):
            return True
    return False


def _passive_agrees(passive: Claim, active: Claim) -> bool | None:
    """Whether "B is paid by A" meets "A pays B". None unless a verb is passive in the first alone."""
    for verb, link in passive.passives.items():
        agents = passive.governed.get(link, set()) & active.content.keys()
        if verb in active.content and verb not in active.passives and agents and link not in active.governed:
            return min(map(active.words.index, agents)) < active.words.index(verb)
    return None


def _govern_differently(a: Claim, b: Claim) -> bool:
    """As in "before A, B" and "before B, A"; "to A" and "from A"."""
    for word in a.governed.keys() & b.governed.keys():
        mine, theirs = a.governed[word], b.governed[word]
        if not mine & theirs and mine & b.content.keys() and theirs & a.content.keys():
            return True
    mine, theirs = ([x.governed[word] for word in x.governed.keys() - y.governed.keys()] for x, y in ((a, b), (b, a)))
    return any(phrase in theirs for phrase in mine)


def _is_reversed(a: Claim, b: Claim) -> bool:
    """Three words in a row stand the other way round, as in "A calls B" and "B calls A"."""
    for mine, theirs in ((a, b), (b, a)):
        clauses = [clause.split() for clause in " ".join(theirs.words).split(f" {BREAK} ")]
        for (before, after), words in mine.fillers.items():
            for word in words - AND - OR if before in mine.content and after in mine.content else ():
                is_turned = any(_follow([after, word, before], clause) for clause in clauses)
                if is_turned and not any(_follow([before, word, after], clause) for clause in clauses):
                    return True
    return False


def _is_substituted(a: Claim, only_a: set[str], b: Claim, only_b: set[str]) -> bool:
    """Whether a word of one stands for a word of the other, so that it may be its opposite."""
    is_inflected = {word[: _ROOT - 1] for word in only_a} == {word[: _ROOT - 1] for word in only_b}
    if _in_order(a, b):  # our stems are English, so elsewhere one word has several
        return not is_inflected or a.language is ENGLISH
    if is_inflected:
        return False
    if 1 in (len(only_a), len(only_b)) and min(len(a.content), len(b.content)) <= _SHORT:
        return True
    return bool(_qualified(a, only_a) & _qualified(b, only_b))


def _qualified(each: Claim, words: set[str]) -> set[str]:
    """The content words that come right after these."""
    return {after for word, after in pairwise(each.words) if word in words and after in each.content}


def _in_order(a: Claim, b: Claim) -> bool:
    """Whether the words that they share first come in the same order."""
    return [word for word in a.content if word in b.content] == [word for word in b.content if word in a.content]


def _follow(words: list[str], within: list[str]) -> bool:
    rest = iter(within)
    return all(word in rest for word in words)


def _is_retitled(one: MemoryFields, other: MemoryFields) -> bool:
    """Whether the bodies carry the claim, and the titles have nothing to do with each other."""
    mine, theirs = _root_set(one.title), _root_set(other.title)
    is_long = len(roots(_body(one))) >= _SHORTEST_BODY and max(len(mine), len(theirs)) >= _SHORTEST_TITLE
    return is_long and not mine & theirs


def _body(entry: MemoryFields) -> str:
    return f"{entry.what}\n{entry.learned}" if entry.learned else entry.what


def _text(entry: MemoryFields) -> str:
    return _body(entry) if entry.what == entry.title else entry.text
