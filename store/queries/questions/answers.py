"""A direct answer to a question, from the graph alone: no model, and so nothing that the source does not show."""

import re
from dataclasses import dataclass

from ....scanner.model import ContractNode, ErrorNode, FunctionNode, Json, Node
from ...snapshot import Snapshot
from ..builds import may_be_upgraded, may_upgrade
from ..lookup import own_contracts
from ..statements import Fact, Section, at_node, section_lines
from ..story import story
from ..wording import full_label, label, some
from .implied import helper_sections, implied_helpers, implied_parts, named_helpers
from .mentions import Mentions, mentions
from .namesakes import namesakes
from .topics import UPGRADES, WRITES, Topic, topics_of
from .words import words

MOST_IN_FULL = 3
# What a question may single out, and the sections that tell it. The first one is told even when it is empty.
_ASPECTS = {
    r"\bwho (can|may) (?!chang|writ|set|updat|modif)|\bauth|\bsign|\bpermission": ("Who may call it", "Entry points"),
    r"\bwrit|\bchang|\bmodif|\bsets?\b|\bupdat": ("Writes", "Written by", "Entry points"),
    r"\breads?\b": ("Reads", "Read by", "Storage"),
    r"\b(who|what|which \w+) (calls?|depends?|uses)\b|\bcallers?\b|\bcalled by": ("Called by",),
    r"\bdoes\b.*\b(call|depend)\b": ("Calls",),
    r"\bemit|\bevents?\b": ("Emits", "Emitted by"),
    r"\brais|\berrors?\b|\bfail|\bpanic": ("Raises", "Variants"),
    r"\btest": ("Tested by",),
}
_TOLD_BY_STEPS = ("Writes", "Written by", "Raises", "Variants", "Emits")
_ALWAYS = ("About", "Not seen through", "Findings", "Decides who may call")


@dataclass(frozen=True)
class Passage:
    title: str
    node: Node | None
    sections: list[Section]
    wants_steps: bool = False  # what the traces say of its node belongs in it
    variants: tuple[str, ...] = ()  # of an error, where only some were asked about

    def lines(self, most: int | None = None) -> list[str]:
        heading = f"{self.title}  ({self.node.id})" if self.node else self.title
        return [heading, *(f"  {line}" for line in section_lines(self.sections, most))]

    def to_json(self) -> Json:
        return {"title": self.title, "sections": [section.to_json() for section in self.sections]}


def answer(snapshot: Snapshot, question: str) -> list[Passage]:
    """Empty when the question names nothing in the graph and no topic that it can answer: search takes over."""
    if ":" in question and (node := snapshot.node(question.strip(" `?"))):
        return [_passage(snapshot, node, "")]
    if re.match(r"(?i)\s*why\b(?!.*\b(fail|error|panic))", question):  # reasons are in what people wrote
        return []
    named, topics = mentions(snapshot, question), topics_of(question)
    if (helpers := named_helpers(snapshot, question)) and not _names_whole(named, question):
        return [_wide("Helper functions", helper_sections(snapshot, helpers))]
    if UPGRADES in topics and not _about_a_function(named, question):
        return _of_topics(snapshot, named, [topic for topic in topics if topic in (UPGRADES, WRITES)], question)
    topics = [topic for topic in topics if not (topic.whole_project and named.contracts)]
    if named.parts or not topics:
        return _of_implied(snapshot, named, question) or _of_named(snapshot, named, question)
    return _of_topics(snapshot, named, topics, question)


def _names_whole(named: Mentions, question: str) -> bool:
    """`last_paid` may be a helper too, but a key of that name says more."""
    return bool(named.parts) and not named.other_words and not re.search(r"(?i)\b(call|use|run)s\b", question)


def _about_a_function(named: Mentions, question: str) -> bool:
    """Upgrading is an effect: a function need not be called `upgrade` to do it, nor do it because it is."""
    if any(len(words(part.title)) > 1 and isinstance(part, FunctionNode) for part in named.parts):
        return True
    upgraders = [part for part in named.parts if isinstance(part, FunctionNode) and may_upgrade(part)]
    return 0 < len(upgraders) <= MOST_IN_FULL and not re.search(r"(?i)\b(who|which|can)\b", question)


def _wide(title: str, sections: list[Section]) -> Passage:
    return Passage(title, None, [section for section in sections if section.facts])


def _of_topics(snapshot: Snapshot, named: Mentions, topics: list[Topic], question: str) -> list[Passage]:
    contracts = named.contracts or own_contracts(snapshot)
    scope = f": {some(map(label, named.contracts))}" if named.contracts else ""
    passages: list[Passage] = []
    for topic in topics if contracts else ():
        passages.append(_wide(topic.title + scope, topic.tell(snapshot, contracts, question)))
        if topic is UPGRADES and not named.contracts:  # "and what does it write?" asks of those that can be upgraded
            contracts = [each for each in contracts if may_be_upgraded(each)] or contracts
    return passages


def _of_implied(snapshot: Snapshot, named: Mentions, question: str) -> list[Passage]:
    """Only for a question: a bare word or two is a search."""
    if not named.other_words or not re.match(r"(?i)\s*(wh(o|at|ich|ere|en)|how|can|is|are|do|does)\b", question):
        return []
    asked = named.other_words + named.part_words
    parts = implied_parts(snapshot, named.contracts or own_contracts(snapshot), asked, question)
    if len(parts) > MOST_IN_FULL:
        return [_wide(f"Named like “{' '.join(asked)}”", namesakes(snapshot, parts, question))]
    if parts or named.parts or named.contracts:
        return [_passage(snapshot, part, question) for part in parts]
    helpers = implied_helpers(snapshot, asked)
    return [_wide(f"Helpers named like “{' '.join(asked)}”", helper_sections(snapshot, helpers))] if helpers else []


def _of_named(snapshot: Snapshot, named: Mentions, question: str) -> list[Passage]:
    nodes = named.parts or named.contracts
    if not nodes and re.search(r"(?i)\b(this|the) contract\b", question) and len(own_contracts(snapshot)) == 1:
        nodes = own_contracts(snapshot)
    if len(nodes) <= MOST_IN_FULL or named.variants:
        passages = [_passage(snapshot, node, question, named.variants) for node in nodes]
        if passages and named.other_words and re.match(r"(?i)\s*who (can|may)\b", question):
            missed = f"No entry point or key is named like “{' '.join(named.other_words)}”. This is the nearest."
            passages[0].sections.insert(0, Section("Not an exact answer", [Fact(missed)]))
        return passages
    title = f"{len(nodes)} things go by that name (add a contract's name for the whole story)"
    return [_wide(title, namesakes(snapshot, nodes, question))]


def _passage(snapshot: Snapshot, node: Node, question: str, variants: list[str] | None = None) -> Passage:
    sections = story(snapshot, node)
    if variants and isinstance(node, ErrorNode):
        facts = [fact for section in sections for fact in section.facts if fact.text.partition(" = ")[0] in variants]
        told = Section("Variants", [at_node(fact.text, node) for fact in facts])
        return Passage(node.title, node, [told], wants_steps=True, variants=tuple(variants))
    if re.search(r"(?i)\bhow\b", question):
        return Passage(full_label(node), node, sections, wants_steps=True)
    rest = question
    if isinstance(node, FunctionNode):  # its own name asks for nothing: `set_fee` is no question about what is set
        rest = re.sub(r"(?i)\bwho (can|may) \w+", "who may call ", re.sub(f"(?i){re.escape(node.title)}", "it", rest))
    aspects = [titles for pattern, titles in _ASPECTS.items() if re.search(pattern, rest, re.IGNORECASE)]
    present = {section.title for section in sections}
    if isinstance(node, FunctionNode | ContractNode):
        sections += [Section(titles[0], [Fact("None seen.")]) for titles in aspects if not present & set(titles)]
    wanted = {title for titles in aspects for title in titles}
    if wanted & {section.title for section in sections}:
        kept = {*wanted, *_ALWAYS} - ({"Findings"} if isinstance(node, ContractNode) else set[str]())
        sections = [section for section in sections if section.title in kept]
    return Passage(
        full_label(node), node, sections, any(each.title in _TOLD_BY_STEPS for each in sections) or not wanted
    )


def answer_text(passages: list[Passage], budget: int | None = None) -> str:
    """Within a budget, every section is shortened before any is dropped, and the first passage last of all."""
    text = ""
    for first, others in ((None, None), (40, 20), (20, 10), (10, 5), (10, 1), (5, 1), (3, 1)):
        text = "\n\n".join("\n".join(each.lines(others if at else first)) for at, each in enumerate(passages))
        if budget is None or len(text) <= budget:
            break
    return text
