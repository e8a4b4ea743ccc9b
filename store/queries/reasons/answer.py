"""Answers "why?" with quotations, or says that no reason is recorded."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace

from ....base.data import reached
from ....scanner.model import FunctionNode, only
from ....scanner.model.reasons import Item
from ....scanner.model.symbols import Symbol
from ...search.nearest import stem
from ...search.words import STOP_WORDS
from ..code import Code
from ..questions.inquiry import Inquiry
from ..questions.passages import Answer, passage
from ..questions.words import words
from ..statements import Fact, Section
from .cues import states_a_reason
from .matching import Found, Topic, matches
from .written import Quote, Written

MOST_QUOTES, MOST_IN_HISTORY = 3, 8
NONE_RECORDED = "No reason is recorded in the comments, commits, decision records or docs."
NONE_FITS = "No recorded reason fits the whole question."
_REMOVAL = r"\b(remov\w+|delet\w+|drop(ped)?|gone|rid of|no longer|any ?more|disappear\w*)\b"
# Words that ask for a reason, or that any question about code might use.
_ASKING = frozenset(
    map(
        stem,
        """actually add all allow always anymore behind choose chose chosen code come constant decide design ever exist
        function get go gone got instead introduce keep kept key like longer made make method motivation need needed now
        one only point purpose rather rationale really reason require rid set still take thing through up use
        used using value way""".split(),  # noqa: SIM905
    )
)


def why(asked: Inquiry, written: Written) -> Answer:
    """With no passages if nothing at all is written of it."""
    topic, symbols = _topic(asked, written)
    found = matches(written, topic) if topic.names or topic.words else []
    reasons = [each for each in found if each.fits and each.quote.is_reason][:MOST_QUOTES]
    near = [] if reasons else [each for each in found if each.quote.is_reason][:MOST_QUOTES]
    described = [each.quote for each in found if each.fits and not each.quote.is_reason]
    if not reasons and topic.words and {each.kind for each in symbols} == {"constant"}:
        of_value = matches(written, replace(topic, words=[]))  # there is little else to ask of a constant
        near = near or [each for each in of_value if each.quote.is_reason][:MOST_QUOTES]
        described += [each.quote for each in of_value if each.quote.source.is_doc and not each.quote.is_reason]
    beneath = [] if topic.words else _reasons_beneath(asked.code, written, symbols)[:MOST_QUOTES]
    about = [*(f"of {name}" for name in topic.names), *([f"on “{' '.join(topic.words)}”"] if topic.words else [])]
    reading = " ".join(["the recorded reasons", *about])
    if not (reasons or near or described or beneath):
        return Answer(" ".join([f"{reading}. {NONE_RECORDED}", *written.notes]).removesuffix("."))
    nothing = Fact(NONE_FITS if near else NONE_RECORDED)
    distinct = list({each.text: each for each in described}.values())[: 1 if reasons else 2]
    sections = [
        Section("Reasons", [_fact(each) for each in reasons] or [nothing]),
        Section("Nearest, and perhaps about something else", [_fact(each) for each in near]),
        Section("Also written of it, which may be no reason", [each.fact() for each in distinct]),
        Section("Reasons in the code that it uses", [each.fact() for each in beneath]),
        Section("Not read", [Fact(note) for note in written.notes]),
    ]
    told = passage(": ".join(["Why", *topic.names]), sections)
    return Answer(reading, [replace(told, symbol=symbols[0] if len(symbols) == 1 else None)], is_quoted=True)


def with_reasons(told: Answer, asked: Inquiry, written: Written) -> Answer:
    """Another answer, followed by the reasons that fit its question."""
    topic = _topic(asked, written)[0]
    found = matches(written, topic) if topic.words else []
    if not (facts := [_fact(each) for each in found if each.fits and each.quote.is_reason][:MOST_QUOTES]):
        return told
    passages = [*told.passages, passage("Why", [Section("Reasons", facts)])]
    return Answer(told.reading or "the recorded reasons", passages, is_quoted=True)


def reasons_of(code: Code, written: Written, symbols: Sequence[Symbol], gone: Sequence[Item] = ()) -> list[Quote]:
    """The stated reasons that are tied to these, then those in the code that they use."""
    items = [*_items_of(code, symbols), *gone]
    topic = Topic(set(items), names=list(dict.fromkeys(item.name for item in items)), is_of_removal=bool(gone))
    own = [each.quote for each in matches(written, topic) if each.quote.is_reason] if items else []
    return [*own, *_reasons_beneath(code, written, symbols)][:MOST_IN_HISTORY]


def _fact(found: Found) -> Fact:
    fact = found.quote.fact()
    return replace(fact, text=f"{fact.text} It lacks: {', '.join(found.missing)}.") if found.missing else fact


def _reasons_beneath(code: Code, written: Written, symbols: Sequence[Symbol]) -> list[Quote]:
    """The comments that plainly give a reason in the helpers and constants that they use, nearest first."""
    order = {item: at for at, item in enumerate(_used_by(code, written, symbols))}
    comments = (each for each in written.sources if each.kind in ("comment", "library") and each.ties[0].item in order)
    return [
        written.quote(source, said[:1], [*source.ties], frozenset(), True)
        for source in sorted(comments, key=lambda each: order[each.ties[0].item])
        if (said := list(filter(states_a_reason, source.paragraphs)))
    ]


def _used_by(code: Code, written: Written, symbols: Sequence[Symbol]) -> list[Item]:
    """Nearest first. A library's item is known only by the path that names it."""

    def used(id: str) -> list[str]:
        return [each.target.id for each in code.uses(code.symbols[id]) if each.target.kind in ("helper", "constant")]

    own = [code.symbols[id] for id in reached([each.id for each in symbols], used)]
    paths = (path for each in (*symbols, *own) for path in each.words.split() if "::" in path)
    return [*_items_of(code, own), *(item for path in paths for item in written.in_libraries(path))]


def _items_of(code: Code, symbols: Sequence[Symbol]) -> list[Item]:
    """With a method's declaration in its trait, which often has the doc."""
    declared = [d for s in symbols for d in code.named(s.name) if not d.has_body and d.crate == s.crate and s.owner]
    return [Item(each.path, each.owner, each.name) for each in (*symbols, *declared)]


def _topic(asked: Inquiry, written: Written) -> tuple[Topic, list[Symbol]]:
    """The first thing that the question names is its subject. Any other name is only words."""
    name, symbols, items = _subject(asked, written)
    question = re.sub(r"(?<=\d)[_,](?=\d{3})", "", asked.question)
    question = re.sub(rf"(?<![\w:]){re.escape(name)}\b", " ", question) if name else question
    is_of_removal = asked.says(_REMOVAL)
    left = [word for word in dict.fromkeys(words(question)) if word not in STOP_WORDS and len(word) > 1]
    is_gone = is_of_removal and bool(name) and not symbols
    sought = [word for word in left if stem(word) not in _ASKING and not (is_gone and re.match(_REMOVAL, word))]
    values = (f"{each.signature.replace('_', '')} {each.value}" for each in symbols if each.kind == "constant")
    implied = {*re.findall(r"\d+", " ".join(values)), *(["contract"] if name or asked.named.contracts else [])}
    sought = [word for word in sought if word not in implied]
    beneath = _used_by(asked.code, written, symbols)
    folders = tuple(posixpath.dirname(each.path) + "/" for each in asked.named.contracts if each.path)
    hints = [word for word in left if word not in sought]
    names = [items[0].name] if items else [name] if name else []
    return Topic(set(items), set(beneath), names, sought, hints, folders, is_of_removal), symbols


def _subject(asked: Inquiry, written: Written) -> tuple[str, list[Symbol], list[Item]]:
    """How the question spells it, its definitions if it still has any, and the items that may be written of."""
    code = asked.code
    contracts = {each.title for each in asked.named.contracts}
    for name in (each for each in asked.spelt if each not in contracts):
        symbols = [each for each in code.named(name) if name.endswith(each.name) or name == each.id]
        symbols = [each for each in symbols if asked.has_in_scope(each)] or symbols
        symbols = [each for each in symbols if each.has_body] or symbols
        known = written.items_named(name.rpartition(" ")[2])
        known = [each for each in known if not symbols or (len(symbols) == 1 and _is_former(each, symbols[0], code))]
        if symbols or known:
            return name, symbols, [*_items_of(code, symbols), *known]
    actors = only(FunctionNode, asked.named.actors)
    if actors and re.search(rf"(?i)\b{re.escape(actors[0].title)}\b", asked.question):
        symbols = list(filter(None, (code.of_node(each) for each in actors if each.title == actors[0].title)))
        return actors[0].title, symbols, _items_of(code, symbols) or written.in_libraries(actors[0].title)
    # A name that nothing has: a text about other code must not answer for it.
    unknown = next((each for each in asked.spelt if "_" in each.strip("_") and not each[0].isdigit()), "")
    is_used = any(unknown in each.words.split() for each in code.index.symbols)
    return ("", [], []) if is_used or not unknown else (unknown, [], [])


def _is_former(item: Item, symbol: Symbol, code: Code) -> bool:
    """The same item, before its type was renamed."""
    return item.path == symbol.path and not any(each.label == item.label for each in code.in_file(item.path))
