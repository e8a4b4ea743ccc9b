"""A direct answer to a question, from the code alone: no model, and so nothing that the source does not show.

A question's phrasing picks the readers to try, in order. The first that finds its subject answers.
"""

import re
from collections.abc import Callable

from ....scanner.model import FunctionNode, Node, StorageNode
from ...search.nearest import stems
from ..builds import may_be_upgraded, may_upgrade
from ..story import story
from ..traces.story import traced_sections, woven
from ..wording import full_label, label, some
from . import failures, parts, places
from . import phrasings as says
from .inquiry import MOST_IN_FULL, Inquiry, Subjects
from .namesakes import namesakes
from .passages import Answer, Passage, passage
from .topics import OF_CODE, UPGRADES, VALUE, WRITES, Absence, Topic, topics_of, unseen_in
from .words import words

Reader = Callable[[Inquiry], Answer | None]


def answer(asked: Inquiry) -> Answer:
    """With no passages when nothing can be told: search takes over."""
    if ":" in asked.question and (node := asked.snapshot.node(asked.question.strip(" `?"))):
        return _stories(asked, Subjects([node]))
    if asked.says(says.REASON):
        return Answer()  # reasons are in what people wrote
    readers = (reader for pattern, reader in _READERS if asked.says(pattern)) if is_question(asked) else _OF_A_NAME
    return next((found for reader in readers if (found := reader(asked))), Answer())


def is_question(asked: Inquiry) -> bool:
    """A name or a few keywords are a search."""
    has_cue = any(asked.says(pattern) for pattern, _ in _READERS if pattern)
    return asked.says(says.QUESTION) or (has_cue and bool(asked.hints) and " " in asked.phrasing)


def _stories(asked: Inquiry, found: Subjects[Node]) -> Answer:
    if len(found.items) > MOST_IN_FULL:
        title = f"{len(found.items)} things go by that name (add a contract's name for the whole story)"
        passages = [passage(title, namesakes(asked.snapshot, found.items, asked.question))]
    else:
        snapshot, tracer = asked.snapshot, asked.tracer
        passages = [passage(n, woven(story(snapshot, n), traced_sections(snapshot, n, tracer))) for n in found.items]
    return Answer(found.reading("all that is known of {}", full_label), passages, is_story=True)


def _of_named(asked: Inquiry) -> Answer | None:
    """Only where the names account for all its words."""
    named = asked.named
    nodes = [node for node in named.parts if node in asked.exactly(Node).items] or (
        [] if asked.words else named.contracts
    )
    if not (nodes or asked.words) and asked.says(r"\b(this|the) contract\b") and len(asked.contracts) == 1:
        nodes = asked.contracts
    return _stories(asked, Subjects[Node](nodes)) if nodes else None


def _of_workings(asked: Inquiry) -> Answer | None:
    """Asked how liquidations work, it tells of the entry point that is named so, if there is one."""
    found = asked.functions(acting=True)
    wanted = stems(" ".join(asked.words))
    named = [each for each in found.items[:1] if wanted <= stems(each.title) or stems(each.title) <= wanted]
    return _stories(asked, Subjects[Node](named, found.guess)) if named else None


def _of_contract(title: str, reading: str) -> Reader:
    def read(asked: Inquiry) -> Answer | None:
        contracts = Subjects[Node]([] if asked.words else asked.named.contracts)
        return parts.told(asked, contracts, reading, title)

    return read


def _of_upgrades(asked: Inquiry) -> Answer | None:
    """Upgrading is an effect: a function need not be called `upgrade` to do it, nor do it because it is."""
    functions = [part for part in asked.named.parts if isinstance(part, FunctionNode)]
    is_of_function = 0 < sum(map(may_upgrade, functions)) <= MOST_IN_FULL and not asked.says(r"\b(who|which|can)\b")
    is_of_something_else = asked.says(f"{says.AMOUNT}|{says.FAILURE}|{says.EVENTS}|{says.TESTS}")
    if is_of_function or is_of_something_else or any(len(words(each.title)) > 1 for each in functions):
        return None
    return _of_topics(asked, [topic for topic in topics_of(asked.phrasing) if topic in (UPGRADES, WRITES)])


def _of_plain_topics(asked: Inquiry) -> Answer | None:
    """Where the topics' own words are all that it has."""
    topics = topics_of(asked.phrasing)
    is_of_part = asked.exactly(FunctionNode) or asked.exactly(StorageNode)
    return None if is_of_part or _unexplained(asked, topics) else _of_topics(asked, topics)


def _unexplained(asked: Inquiry, topics: list[Topic]) -> list[str]:
    spans = (found.span() for topic in topics for found in re.finditer(topic.asked_by, asked.phrasing))
    explained = words(" ".join(asked.phrasing[start:end] + asked.phrasing[end:].split(" ")[0] for start, end in spans))
    return [word for word in asked.words if word not in explained]


def _of_topics(asked: Inquiry, topics: list[Topic]) -> Answer | None:
    """That there is nothing is said only if every word of the question was understood."""
    named, contracts, ignored = asked.named.contracts, asked.contracts, _unexplained(asked, topics)
    scope = f": {some(map(label, named))}" if named else ""
    passages: list[Passage] = []
    for topic in topics if contracts else ():
        sections = topic.tell(asked.snapshot, contracts, asked.phrasing)
        sections = [each for each in sections if not (ignored and isinstance(each, Absence))]
        if any(isinstance(each, Absence) for each in sections) and topic in OF_CODE:
            sections.append(unseen_in(asked.snapshot, contracts))
        passages.append(passage(topic.title + scope, sections))
        if topic is UPGRADES and not named:  # "and what does it write?" asks of those that can be upgraded
            contracts = [each for each in contracts if may_be_upgraded(each)] or contracts
    if not (passages := [each for each in passages if each.sections]):
        return None
    where = f"in {some(map(label, named))}" if named else "in the whole project"
    rest = f" (leaving out “{' '.join(ignored)}”)" if ignored else ""
    return Answer(f"{'; '.join(topic.title.lower() for topic in topics)}, {where}{rest}", passages)


def _of_moves(asked: Inquiry) -> Answer | None:
    return _of_topics(asked, [VALUE])


def _of_any_topic(asked: Inquiry) -> Answer | None:
    return _of_topics(asked, topics_of(asked.phrasing))


def _of_named_key(asked: Inquiry) -> Answer | None:
    """Asked who can change a key that it names, every writer matters, and not only the one that is named so."""
    return parts.of_writers(asked) if asked.exactly(StorageNode) else None


_READERS: list[tuple[str, Reader]] = [
    (says.ANY, failures.of_message),
    (says.ANY, failures.of_variant),
    (says.SYMPTOM, failures.of_symptom),
    (UPGRADES.asked_by, _of_upgrades),
    (says.KINDS, places.of_kinds),
    (says.ANY, _of_plain_topics),
    (says.FAILURE, failures.of_function),
    (says.EVENTS, parts.of_events),
    (says.TESTS, parts.of_tests),
    (says.CALLEES, places.of_callees),
    (says.CALLEES, _of_contract("Calls", "the contracts that {} calls")),
    (says.CALLEES, parts.of_calls),
    (says.EFFECTS, parts.of_effects),
    (says.CALLERS, _of_contract("Called by", "what calls {}")),
    (says.CALLERS, parts.of_key_users),
    (f"{says.CALLERS}|{says.EVENTS}", places.of_users),
    (says.LIFETIME, parts.of_lifetime),
    (says.AMOUNT, places.of_constant),
    (VALUE.asked_by, parts.of_moves),
    (says.MOVING, _of_moves),
    (says.ROLE, parts.of_role),
    (says.ROLE, places.of_users),
    (says.not_where(says.WRITING), _of_named_key),
    (says.not_where(says.SIGNERS), parts.of_signers),
    (says.WRITING, parts.of_writers),
    (says.READING, parts.of_readers),
    (says.STORED, parts.of_key),
    (says.ANY, _of_named),
    (says.ANY, places.of_symbol),
    (says.GUARD, failures.of_guard),
    (says.WORKINGS, _of_workings),
    (says.PLACE, places.of_place),
    (says.ANY, _of_any_topic),
    (r"^what.?s? (is|are|the)\b", places.of_constant),
    (r"^who\b", parts.of_signers),
    (says.ANY, places.of_place),
]
_OF_A_NAME: list[Reader] = [failures.of_variant, _of_named, places.of_symbol, _of_plain_topics]
