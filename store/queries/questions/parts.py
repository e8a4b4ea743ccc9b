"""One side of an entry point, a key or an event: who may call it, what it touches, who writes it, how long it lives."""

import re

from ....base.data import grouped
from ....scanner.model import EmitsEdge, EventNode, ExtendsEdge, FunctionNode, Node, StorageNode
from ....scanner.model.traces import TraceStep
from ...search.nearest import Entry, stems
from ..links import links_to
from ..statements import Fact, Section, at_link, at_node
from ..storage import type_held
from ..story import story
from ..traces.turned import functions_behind, own_steps
from ..wording import full_label, label, one_line, short_id, some
from .inquiry import MOST_IN_FULL, Inquiry, Subjects
from .namesakes import namesakes
from .passages import Answer, Passage, passage
from .phrasings import EMITTERS, READING, WRITING

_CAVEATS = ("Not seen through", "Findings")


def told(asked: Inquiry, found: Subjects[Node], reading: str, *titles: str) -> Answer | None:
    """Those sections of each one's story. Only of what the question names is it said that they are empty."""
    passages: list[Passage] = []
    for node in found.items[: MOST_IN_FULL if found.guess else 8]:
        chapters = {section.title: section.facts for section in story(asked.snapshot, node)}
        sections = [Section(title, chapters[title]) for title in titles if title in chapters]
        if sections or not found.guess:
            about = [Fact(one_line(f.text, 160), f.node_id, f.path, f.line) for f in chapters.get("About", [])[:2]]
            rest = [Section("About", about), *(Section(title, chapters.get(title, [])) for title in _CAVEATS)]
            is_partial = "Not seen through" in chapters
            nothing = "Cannot be told: some of its code is not seen through." if is_partial else "None seen."
            passages.append(passage(node, [*(sections or [Section(titles[0], [Fact(nothing)])]), *rest]))
    shown = Subjects([each.node for each in passages if each.node] if found.guess else found.items, found.guess)
    return Answer(shown.reading(reading, full_label), passages) if passages else None


def _each_in_a_line(asked: Inquiry, found: Subjects[Node], reading: str) -> Answer | None:
    if found.guess or len(found.items) <= MOST_IN_FULL:
        return None
    title = f"{len(found.items)} things go by that name (add a contract's name for the whole story)"
    sections = namesakes(asked.snapshot, found.items, asked.question)
    return Answer(found.reading(reading, lambda node: node.title), [passage(title, sections)])


def of_signers(asked: Inquiry) -> Answer | None:
    found, reading = asked.functions(acting=True), "who may call {}"
    return _each_in_a_line(asked, found, reading) or told(asked, found, reading, "Who may call it")


def of_role(asked: Inquiry) -> Answer | None:
    found, reading = asked.keys(), "what the holder of {} may do"
    return _each_in_a_line(asked, found, reading) or told(asked, found, reading, "Decides who may call")


def of_effects(asked: Inquiry) -> Answer | None:
    writes, reads = asked.says(WRITING), asked.says(READING)
    if writes != reads:
        return told(
            asked, asked.functions(), f"what {{}} {'reads' if reads else 'writes'}", "Reads" if reads else "Writes"
        )
    return told(asked, asked.functions(), "the storage that {} touches", "Writes", "Reads")


def of_calls(asked: Inquiry) -> Answer | None:
    return told(asked, asked.functions(), "the contracts that {} calls", "Calls", "Moves")


def of_moves(asked: Inquiry) -> Answer | None:
    return told(asked, asked.exactly(FunctionNode), "the value that {} moves", "Moves", "Calls")


def of_tests(asked: Inquiry) -> Answer | None:
    return told(asked, asked.functions(), "the tests of {}", "Tested by")


def of_readers(asked: Inquiry) -> Answer | None:
    found, reading = asked.keys(), "what reads {}"
    return _each_in_a_line(asked, found, reading) or told(asked, found, reading, "Read by")


def of_key_users(asked: Inquiry) -> Answer | None:
    found, reading = asked.exactly(StorageNode), "what uses {}"
    if asked.exactly(FunctionNode):
        return None
    return _each_in_a_line(asked, found, reading) or told(asked, found, reading, "Written by", "Read by")


def of_key(asked: Inquiry) -> Answer | None:
    return told(asked, asked.keys(), "the key {}", "Lifetime", "Written by")


def of_writers(asked: Inquiry) -> Answer | None:
    found, reading = asked.keys(), "what writes {}"
    answer = _each_in_a_line(asked, found, reading) or told(asked, found, reading, "Written by")
    for each in answer.passages if answer else ():
        if isinstance(each.node, StorageNode):
            each.sections[:0] = _field_writes(asked, each.node)
    return answer


def _field_writes(asked: Inquiry, key: StorageNode) -> list[Section]:
    """Where the question is about one field of a stored struct, the writes that name that field."""
    held, wanted = type_held(asked.snapshot, key), stems(" ".join(asked.words)) - stems(key.title)
    fields = [field.name for field in (held and held.fields) or () if wanted and wanted <= stems(field.name)]
    change = re.compile(rf"\.({'|'.join(fields)}) [-+]?= [^,]*")
    facts = {
        (id, found[0]): Fact(f"{short_id(id)}: {one_line(found[0], 80)}", id, *step.sites[-1])
        for id, trace in asked.tracer(functions_behind(asked.snapshot, key) if fields else []).items()
        for step, _ in own_steps(trace.steps, ())
        if step.kind == "writes" and key.id in step.node_ids and step.sites and (found := change.search(step.text))
    }
    return [Section(f"Writes that name {some(fields)}", list(facts.values()))] if facts else []


def of_lifetime(asked: Inquiry) -> Answer | None:
    answer = told(asked, asked.keys(), "how long {} lives", "Lifetime")
    for each in answer.passages if answer else ():
        if isinstance(each.node, StorageNode) and (facts := _extensions(asked, each.node)):
            each.sections.insert(0, Section("Extended", facts))
    return answer


def _extensions(asked: Inquiry, key: StorageNode) -> list[Fact]:
    """One fact for each lifetime that it is given."""
    snapshot, is_instance = asked.snapshot, key.durability == "instance"
    sources = snapshot.sources(key.id) if is_instance else snapshot.sources(key.id, ExtendsEdge)
    functions = {each.id: each for each in sources if isinstance(each, FunctionNode)}
    steps = (
        (_amount(step), (functions[id], step))
        for id, trace in asked.tracer(list(functions)).items()
        for step, _ in own_steps(trace.steps, ())
        if step.kind == "extends" and step.sites
        if key.id in step.node_ids or (is_instance and step.text.startswith("the instance"))
    )
    return [
        Fact(f"{text}: by {some((function.title for function, _ in same), 5)}", None, *same[0][1].sites[-1])
        for text, same in grouped(steps).items()
    ]


def _amount(extension: TraceStep) -> str:
    amount = extension.text[extension.text.find(" to ") + 1 :]
    return "to a length that is computed" if any(term in amount for term in extension.terms) else amount


def of_events(asked: Inquiry) -> Answer | None:
    """What a function emits, or what emits an event."""
    asks_who = asked.says(EMITTERS)
    functions = asked.exactly(FunctionNode)
    events = asked.exactly(EventNode) if asks_who or not functions else Subjects[EventNode]()
    if functions and not events:
        return told(asked, functions, "the events that {} emits", "Emits")

    def emitters(event: EventNode) -> list[Node]:
        return asked.snapshot.sources(event.id, EmitsEdge)

    def entry(event: EventNode) -> Entry[EventNode]:
        return Entry(event, event.title, ((0.9, event.topic), (0.7, " ".join(each.title for each in emitters(event)))))

    events = events or asked.guess(
        map(entry, asked.snapshot.of_kind(EventNode)), lambda e: asked.is_in_scope(emitters(e))
    )
    passages = [_emitted(asked, each) for each in events.items[: MOST_IN_FULL if events.guess else 8]]
    return Answer(events.reading("what emits {}", label), passages) if events else None


def _emitted(asked: Inquiry, event: EventNode) -> Passage:
    facts = [at_link(label(link.node), link) for link in links_to(asked.snapshot, event.id, EmitsEdge)]
    rest = [section for section in story(asked.snapshot, event) if section.title in ("About", "Fields")]
    return passage(event, [Section("Emitted by", facts or [at_node("No entry point was seen to.", event)]), *rest])
