"""Which of the written texts speak of a subject, and of what is asked about it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ....base.data import grouped
from ....scanner.model.reasons import Item, Paragraph, Source, Tie
from ...search.nearest import Entry, Near, nearest, stem, stems
from ...search.synonyms import SYNONYMS
from ...search.words import terms
from .cues import sentences, strength, strength_of
from .written import Quote, Written

_FOCUSED = 4  # items. The message of a commit that changed more is not about each of them
_LEAST_SHARE = 0.6  # of the words asked, each weighted by its rarity
_LEAST_SHARE_IF_TIED = 0.45
_CLOSE = 0.55  # of the best score, for a runner-up
_AS_GOOD = 0.75  # of the best reason's score, for a second reason that only words tie to the question
_OPENING = 50  # characters of a sentence
_MOST_SOURCES = 30
_MENTIONED, _NEARBY = 0.75, 0.7  # the closeness of a text that names the subject, and of one on code that it runs
_TRUST = {"comment": 1, "commit": 1, "record": 1.1, "library": 0.85, "doc": 0.6}
_BY_STRENGTH = 0.55, 0.9, 1.1
_CONTRACT_OF_USE = re.compile(r"(?i)(arguments?|parameters?|returns?|errors?|events?|examples?|panics?|usage|status)$")
_DECISION = re.compile(r"(?i)decision(?: outcome)?$")
_NO_WORD = re.compile(r"_|[a-z][A-Z]|^[A-Z\d]{3,}$")  # a name that prose would not hold by chance


@dataclass
class Topic:
    """What is asked: of which code, and which words about it."""

    own: set[Item] = field(default_factory=set[Item])
    reached: set[Item] = field(default_factory=set[Item])  # what those run or use
    names: list[str] = field(default_factory=list[str])  # as prose would call them
    words: list[str] = field(default_factory=list[str])
    hints: list[str] = field(default_factory=list[str])  # words that only tell texts apart
    folders: tuple[str, ...] = ()  # of the contracts that the question names
    is_of_removal: bool = False

    @cached_property
    def _naming(self) -> re.Pattern[str]:
        forms = (
            rf"\b{n}\b" if _NO_WORD.search(n) else rf"[`:.]{n}[`(]|::{n}\b|\b{n}\(" for n in map(re.escape, self.names)
        )
        return re.compile("|".join(forms) or "(?!)")

    def is_named_in(self, text: str) -> bool:
        return bool(self._naming.search(text))


class _Candidate(NamedTuple):
    source: Source
    paragraph: Paragraph | None  # None for a commit's subject alone
    ties: list[Tie]
    closeness: float  # to the subject: 1 if it is about that very code

    @property
    def strength(self) -> int:
        own = strength_of(self.paragraph) if self.paragraph else 0
        return max(own, strength(self.source.title) if self.source.kind == "commit" else self.source.kind == "record")


class Found(NamedTuple):
    quote: Quote
    missing: tuple[str, ...]  # the words asked that it lacks
    fits: bool  # it is about what was asked, and not just near to it


def matches(written: Written, topic: Topic) -> list[Found]:
    """One for each source, best first. What is superseded comes last."""
    candidates = [each for source in written.sources for each in _candidates(source, topic)]
    near = _by_words(candidates, topic) if topic.words else [Near(each, 1, 1, (), False) for each in candidates]
    ranked = sorted((n._replace(score=n.score * _weight(n.item, topic)) for n in near), key=lambda n: -n.score)
    sought = stems(" ".join([*topic.words, *topic.names]))
    found: dict[str, Found] = {}
    fitting: list[float] = []  # the scores of the reasons that fit
    for same in list(grouped((id(each.item.source), each) for each in ranked).values())[:_MOST_SOURCES]:
        if not topic.words or same[0].score >= _CLOSE * ranked[0].score:
            best, said = same[0].item, _said([each.item for each in same], topic)
            is_reason = best.strength > 0 or any(map(strength_of, said))
            quote = written.quote(best.source, said, best.ties[:6], sought, is_reason)
            missing = _missing(best, said, topic)
            is_outdone = same[0].score < _AS_GOOD * max(fitting, default=0)
            fits = _fits(best, topic, len(missing), is_outdone)
            fitting += [same[0].score] if fits and is_reason and not best.source.is_ended else []
            found.setdefault(quote.text, Found(quote, missing, fits))
    return sorted(found.values(), key=lambda each: each.quote.source.is_ended)


def _missing(best: _Candidate, said: list[Paragraph], topic: Topic) -> tuple[str, ...]:
    """A long text holds any words by chance. So unless it is on the code named, they must stand close together."""
    if not topic.words:
        return ()
    if _is_on_subject(best, topic) or best.source.kind == "record" or not said:
        texts = (text for each in (None, *said) for _, text in _entry(best._replace(paragraph=each)).texts)
        return _lacking(topic.words, " ".join(texts))
    around = " ".join(text for _, text in _entry(best._replace(paragraph=None)).texts)
    needs_name = best.closeness == _MENTIONED and not topic.is_named_in(around)
    pairs = (f"{each.heading} {' '.join(pair)}" for each in said for pair in pairwise(["", *sentences(each.text)]))
    lacking = (
        _lacking(topic.words, f"{around} {_plain_numbers(pair)}")
        for pair in pairs
        if not needs_name or topic.is_named_in(pair)
    )
    return min(lacking, key=len, default=tuple(topic.words))


def _lacking(words: list[str], text: str) -> tuple[str, ...]:
    """Stricter than the search, to which `three` is short for `threshold`."""
    held, gently = {*terms(text), *terms(re.sub(r"(?<=\w)-(?=\w)", "", text))}, stems(text)

    def is_held(word: str) -> bool:
        alike = [word, *(each for group in SYNONYMS if stem(word) in map(stem, group) for each in group)]
        is_short_for = (
            len(min(term, each, key=len)) > 3 and (term.startswith(each) or each.startswith(term))
            for term in terms(word)
            for each in held
        )
        return any(stem(each) in gently or not held.isdisjoint(terms(each)) for each in alike) or any(is_short_for)

    return tuple(word for word in words if not is_held(word))


def _is_on_subject(candidate: _Candidate, topic: Topic) -> bool:
    return bool(topic.names) and candidate.closeness > _MENTIONED


def _fits(best: _Candidate, topic: Topic, lacking: int, is_outdone: bool) -> bool:
    """A text on the very code that was named may lack a third of the words. Any other may hold them by chance."""
    if not topic.words or _is_on_subject(best, topic):
        return lacking * 3 <= len(topic.words)
    return lacking * 5 <= len(topic.words) and not is_outdone


def _candidates(source: Source, topic: Topic) -> Iterator[_Candidate]:
    is_commit = source.kind == "commit"
    own = [tie for tie in source.ties if tie.item in topic.own]
    reached = [tie for tie in source.ties if tie.item in topic.reached] if topic.words else []
    is_in_title = topic.is_named_in(source.title)
    for paragraph in (None, *source.paragraphs) if is_commit else source.paragraphs:
        text = paragraph.text if paragraph else source.title
        if paragraph and _CONTRACT_OF_USE.match(paragraph.heading) and strength(text) < 2:
            continue
        if not topic.names:
            yield _Candidate(source, paragraph, _spoken_of(source, text, topic), 1)
        elif closeness := _closeness(source, text, topic, own, reached, is_in_title):
            if paragraph and closeness == _MENTIONED and not topic.words and source.kind != "record":
                # It is about something else, but for the sentences that open with the subject.
                naming = (each for each in sentences(text) if topic.is_named_in(each[:_OPENING]))
                if not (told := " ".join(each for each in naming if strength(each) == 2)):
                    continue
                paragraph = paragraph._replace(text=told)
            yield _Candidate(source, paragraph, own or reached or ([] if is_commit else [*source.ties]), closeness)


def _closeness(source: Source, text: str, topic: Topic, own: list[Tie], reached: list[Tie], is_in_title: bool) -> float:
    """0 where nothing shows that the text is about the subject."""
    is_named = topic.is_named_in(text)
    is_in_code = topic.words and any(name in tie.code.split() for tie in source.ties for name in topic.names)
    if source.kind != "commit":
        if own:
            return 1
        if topic.own and not reached and source.ties and source.ties[0].item.name in topic.names:  # of a namesake
            return 0
        return 0.9 if is_in_title else _MENTIONED if is_named else _NEARBY if reached or is_in_code else 0
    is_focused = len(source.ties) <= _FOCUSED
    if not own:
        if (is_named or is_in_title) and (is_in_code or reached or not topic.own):
            return _MENTIONED
        return _NEARBY if reached and (is_focused or any(_is_spelt(tie.item.name, text) for tie in reached)) else 0
    if is_named or any(stems(name) and stems(name) <= stems(text) for name in topic.names):
        return 1
    is_of_others = any(_is_spelt(tie.item.name, text) for tie in source.ties if tie not in own)
    if is_in_title or is_focused:
        return 0.9 if topic.words or not is_of_others else 0
    is_the_removal = topic.is_of_removal and text == source.title and own[0].how == "removed"
    return _NEARBY if topic.words or is_the_removal else 0


def _is_spelt(name: str, text: str) -> bool:
    return name in text and bool(_NO_WORD.search(name))


def _spoken_of(source: Source, text: str, topic: Topic) -> list[Tie]:
    """Of a commit's items, those that its message or the question speaks of. All of them if they are few."""
    if len(source.ties) <= _FOCUSED:
        return [*source.ties]
    asked = stems(" ".join(topic.words))
    named = [tie for tie in source.ties if _is_spelt(tie.item.name, text)]
    return named or [tie for tie in source.ties if (name := stems(tie.item.name)) and name <= asked]


def _by_words(candidates: list[_Candidate], topic: Topic) -> list[Near[_Candidate]]:
    least = _LEAST_SHARE_IF_TIED if topic.names else _LEAST_SHARE
    words = [re.sub(r"^[a-z]+(?=\d)", "", word) for word in topic.words]  # the search parts `i128` in two
    found = nearest(map(_entry, candidates), words, topic.hints)
    fitting = [near for near in found if near.share >= least]
    # The code beside a text helps to find it, but the text itself must speak of the matter.
    spoken = nearest((_own_words(near.item) for near in fitting), words)
    kept = {id(near.item) for near in spoken if near.share >= least / 2}
    return [near for near in fitting if id(near.item) in kept]


def _entry(candidate: _Candidate) -> Entry[_Candidate]:
    source, paragraph, ties, _ = candidate
    names = " ".join(tie.item.label for tie in ties)
    places = " ".join(tie.item.path.replace("/src/", " ").removesuffix(".rs") for tie in ties[:_FOCUSED])
    code = " ".join(tie.code for tie in ties[:_FOCUSED] if tie.how != "added")
    texts = [(0.9, source.title), (0.7, names), (0.5, code), (0.3, places)]
    if paragraph:
        texts += [(1, _plain_numbers(paragraph.text)), (0.7, paragraph.heading)]
        if source.is_doc:
            texts.append((0.5, source.paragraphs[0].text))
    return Entry(candidate, "", tuple(texts))


def _own_words(candidate: _Candidate) -> Entry[_Candidate]:
    source, paragraph, ties, _ = candidate
    said = [source.title, *((_plain_numbers(paragraph.text), paragraph.heading) if paragraph else ())]
    described = (f"{tie.item.name} {tie.code}" for tie in ties if source.is_doc)
    return Entry(candidate, "", ((1, " ".join([*said, *described])),))


def _plain_numbers(text: str) -> str:
    return re.sub(r"(?<=\d)[_,](?=\d{3})", "", text)


def _weight(candidate: _Candidate, topic: Topic) -> float:
    source, _, ties, closeness = candidate
    weight = closeness * _TRUST[source.kind] * _BY_STRENGTH[candidate.strength]
    if topic.folders and ties and not any(tie.item.path.startswith(topic.folders) for tie in ties):
        weight *= 0.7
    return weight * (1.6 if topic.is_of_removal and any(tie.how == "removed" for tie in ties) else 1)


def _said(same: list[_Candidate], topic: Topic) -> list[Paragraph]:
    """The best paragraphs of one source. What a commit did is often followed by why, in other words."""
    source = same[0].source
    best = [each.paragraph for each in same if each.paragraph]
    if source.kind == "commit":
        asked = stems(" ".join([*topic.words, *topic.names]))
        best = [each for each in best if not each.is_bullet or asked & stems(each.text)]
    chosen = best[:1]
    if source.kind in ("commit", "record"):
        chosen += sorted(filter(strength_of, best[1:]), key=lambda each: -strength_of(each))[:1]
    if source.kind == "record" and not any(_DECISION.search(each.heading) for each in chosen):
        chosen += [each for each in source.paragraphs if _DECISION.search(each.heading)][:1]
    return sorted(chosen, key=lambda each: source.paragraphs.index(each) if each in source.paragraphs else 0)
