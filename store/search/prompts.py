"""Which documents bear on a prompt. Unlike a query, a prompt is mostly words about other things, and may need none.

So what counts is the evidence in the words that one sentence shares with a document, not their share of the prompt.
"""

import math
import re
from functools import cache
from pathlib import Path

from .fulltext import FullText
from .ranking import Match, related_terms
from .words import terms

_SENTENCE_END = re.compile(r"[.!?;](?:\s|$)|\n")
_WORD = re.compile(r"\w+(?:['\u2019]\w{1,2}\b)?")
_PATH = re.compile(r"(?<![\w./-])(?:[\w.-]+/)+([\w-]+)\.\w+")  # `src` and `rs` are in every path
_IDENTIFIER = re.compile(r"[^\W_]_[^\W_]|[a-z][A-Z]|[a-z]\d")
_COMMONEST, _RARE = 30, 3000  # ranks in English, between which a word's weight goes from nothing to 1
_LEAST_WEIGHT = 0.1
_RELATED_WEIGHT = 0.7
_IDENTIFIER_WEIGHT = 2
_FLOOR = 1.2  # a word that is rare in English, and in one memory's text alone, gives 1; in its title, about 1.6
_USUAL_LENGTH = 8  # words. A longer prompt shares more by chance, so its floor is higher
_LENGTH_POWER = 0.3
_SHARE_OF_BEST = 0.5
_MOST_WORDS = 48
_MOST_HOLDERS = 500


def bearing_on(index: FullText, prompt: str) -> list[Match]:
    """Best first. One shared word is chance, unless it is an identifier."""
    prompt = _PATH.sub(r"\1", prompt)
    sentences = [[*dict.fromkeys(filter(terms, _WORD.findall(each)))] for each in _SENTENCE_END.split(prompt)]
    words = sorted({word for each in sentences for word in each}, key=lambda word: (-_weight(terms(word)[-1]), word))
    evidence = {word: _evidence(index, word) for word in words[:_MOST_WORDS]}
    floor = _FLOOR * max(1, len(words) / _USUAL_LENGTH) ** _LENGTH_POWER
    best: dict[int, float] = {}
    for sentence in sentences:
        shared: dict[int, dict[str, float]] = {}
        for word in sentence:
            for number, weight in evidence.get(word, {}).items():
                shared.setdefault(number, {})[terms(word)[-1]] = weight
        names = {terms(word)[-1] for word in sentence if _IDENTIFIER.search(word)}
        for number, weights in shared.items():
            if len(weights) > 1 or any(index.frequency(name) for name in names.intersection(weights)):
                best[number] = max(best.get(number, 0), sum(weights.values()))
    least = max([floor, *(_SHARE_OF_BEST * score for score in best.values())])
    ranked = sorted(best.items(), key=lambda item: -item[1])
    hits = ((index.hit(number), score) for number, score in ranked if score >= least)
    return [Match(document_id, score, 1, True, kind) for (document_id, _, kind), score in hits]


def _evidence(index: FullText, word: str) -> dict[int, float]:
    """By document. An identifier counts once: as a whole, or else by the best of its parts."""
    found: dict[int, float] = {}
    parts, highest = terms(word), index.rarity("")
    for part in parts:
        is_whole = part == parts[-1] and bool(_IDENTIFIER.search(word))
        weight = _IDENTIFIER_WEIGHT if is_whole else _weight(part)
        for term in related_terms(index, part) if len(parts) == 1 else filter(index.frequency, [part]):
            scale = weight if term == part else _RELATED_WEIGHT * min(weight, _weight(term))
            for number, score in index.scores(term) if index.frequency(term) <= _MOST_HOLDERS else ():
                found[number] = max(found.get(number, 0), scale * score / highest)
    return found


def _weight(term: str) -> float:
    """A small store cannot tell that `run` and `again` are everyday words."""
    rank = _ranks().get(term, _RARE) if len(term) > 1 and not term.isdigit() else _COMMONEST
    return max(_LEAST_WEIGHT, math.log(rank / _COMMONEST) / math.log(_RARE / _COMMONEST))


@cache
def _ranks() -> dict[str, int]:
    lines = Path(__file__).with_name("common_stems.txt").read_text("ascii").splitlines()
    stems = " ".join(line for line in lines if not line.startswith("#")).split()
    return {stem: rank for rank, stem in enumerate(stems, 1)}
