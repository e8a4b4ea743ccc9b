"""From a query to ranked documents: by their words, and blended with what embeddings found."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from .fulltext import FullText
from .words import terms

_MAX_QUERY_CHARS = 20_000
_MAX_TERMS = 32  # of a long prompt, the rarest
_SHORTEST_PREFIX = 4
_MAX_COMPLETIONS = 4
_RELATED_WEIGHT = 0.5
_FLOOR = 0.5  # a share, unlike a score, means the same in a store of any size
# The convex blend of Bruch, Gai and Ingber (2023), with their weight. Each score is scaled to the best one found.
_MEANING_WEIGHT = 0.8
_RELEVANT_COSINE = 0.5
_RERANKED = 10


class Match(NamedTuple):
    id: str
    score: float
    share: float  # of the query that it holds, with each term weighted by its rarity
    relevant: bool  # above the floor
    kind: str


def rank(index: FullText, query: str) -> Iterator[Match]:
    """Best first. BM25F, times the share of the query's terms that the document holds. No text is syntax."""
    query = query[:_MAX_QUERY_CHARS]
    asked = list(dict.fromkeys(terms(query) or terms(query, stop_words=True)))
    related = {term: related_terms(index, term) for term in asked[: _MAX_TERMS * 8]}
    indexed = [term for term in related if related[term]]
    used = sorted(indexed, key=lambda term: index.frequency(related[term][0]))[:_MAX_TERMS]
    totals: dict[int, float] = {}
    matched: dict[int, int] = {}  # by document: a bit for each of `used` that it holds
    for bit, term in enumerate(used):
        best: dict[int, float] = {}
        for other in related[term]:
            weight = 1 if other == term else _RELATED_WEIGHT * min(1, index.rarity(term) / index.rarity(other))
            for number, score in index.scores(other):
                if score * weight > best.get(number, 0):
                    best[number] = score * weight
        for number, score in best.items():
            totals[number] = totals.get(number, 0) + score
            matched[number] = matched.get(number, 0) | 1 << bit
    weights = {term: index.rarity(others[0] if others else term) for term, others in related.items()}
    scores = {number: totals[number] * matched[number].bit_count() / len(used) for number in sorted(totals)}
    for number in sorted(scores, key=scores.__getitem__, reverse=True):
        document_id, title, kind = index.hit(number)
        shared = [term for bit, term in enumerate(used) if matched[number] >> bit & 1]
        named = {other for term in shared for other in related[term]}.intersection(title)
        share = sum(weights[term] for term in shared) / sum(weights.values())
        # One word in common is chance, unless it is all that was asked.
        relevant = len(shared) >= min(2, len(asked)) and (share >= _FLOOR or _names_title(index, named, set(title)))
        yield Match(document_id, scores[number], share, relevant, kind)


def _names_title(index: FullText, named: set[str], title: set[str]) -> bool:
    """No memory holds half of a long prompt, but the prompt may hold half of the memory's title."""
    return len(named) >= 2 and sum(map(index.rarity, named)) >= _FLOOR * sum(map(index.rarity, title))


def related_terms(index: FullText, term: str) -> list[str]:
    """The term, and the indexed terms that it abbreviates or that abbreviate it: `auth` and `authoriz`."""
    if len(term) < _SHORTEST_PREFIX or not term.isalpha():
        return [term] if index.frequency(term) else []
    shorter = [term[:end] for end in range(len(term), _SHORTEST_PREFIX - 1, -1) if index.frequency(term[:end])]
    return list(dict.fromkeys([*shorter[:2], *index.starting_with(term, _MAX_COMPLETIONS)]))


def blend(matches: list[Match], cosines: dict[str, float], coverage: Callable[[str], float]) -> list[Match]:
    """`coverage` judges one document better than its cosine does, and is slow, so it only reorders the best few."""
    found = {name: Match(name, 0, 0, False, "") for name in cosines} | {each.id: each for each in matches}
    # When even the best hit holds little of the query, words are weak evidence, and must not be scaled up to 1.
    scale = matches[0].share / matches[0].score if matches else 0
    by_words = {name: match.score * scale for name, match in found.items()}

    def ranked(names: list[str], by_meaning: dict[str, float]) -> list[tuple[str, float]]:
        best = max([*by_meaning.values(), 1e-6])
        meaning = {name: max(by_meaning[name], 0) / best if name in by_meaning else by_words[name] for name in names}
        scores = {name: _MEANING_WEIGHT * meaning[name] + (1 - _MEANING_WEIGHT) * by_words[name] for name in names}
        return sorted(scores.items(), key=lambda pair: (-pair[1], pair[0]))

    first = ranked(list(found), cosines)
    names = [name for name, _ in first]
    best = names[:_RERANKED]
    names[: len(best)] = [name for name, _ in ranked(best, {name: coverage(name) for name in best})]
    return [
        found[name]._replace(score=score, relevant=found[name].relevant or cosines.get(name, 0) >= _RELEVANT_COSINE)
        for name, (_, score) in zip(names, first, strict=True)
    ]
