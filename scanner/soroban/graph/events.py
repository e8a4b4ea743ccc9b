"""The events that an entry point emits. One is known by all its constant topics."""

from typing import NamedTuple

from ...flow.effects import Effect
from ...flow.normal import sides_of
from ...flow.sources import general, is_calculated, options
from ...flow.steps import Emit
from ...flow.terms import Items, Record, Tagged, Term, is_a
from ...model import EmitsEdge, EventNode, Graph, source
from ...rust.items import Enum, Struct, Variant
from ...rust.types import member_types
from ..contract import Entry
from ..directory import item_id
from ..wording import name_of
from .declarations import declaration_node, topic_of
from .edges import Edges

_COMPUTED = "<computed>"


class _Topics(NamedTuple):
    constants: list[str]
    told: list[str]  # all of them, in order


def add_events(graph: Graph, entry: Entry) -> None:
    edges, labels, seen = Edges(graph, entry), entry.contract.directory.labels, set[str]()
    for effect in entry.of(Emit):
        if declared := effect.step.declared:
            if declared.module.crate.is_library:
                graph.add(declaration_node(declared, labels))
            edges.to(item_id("event", declared, labels), EmitsEdge, effect).topic = topic_of(declared)
            continue
        words = _Words(entry, effect.exact)
        every, payload = words.topics(), words.payload()
        for topics in every:
            event = graph.add(_event_node(entry, effect, topics, payload))
            edge = edges.to(event.id, EmitsEdge, effect)
            if event.id not in seen and (event.topics, event.payload) != (topics.told, payload):
                edge.topics, edge.payload = topics.told, payload
            seen.add(event.id)


def _event_node(entry: Entry, effect: Effect[Emit], topics: _Topics, payload: list[str]) -> EventNode:
    first, *rest = topics.constants or [_COMPUTED]
    prefix, name = f"event:{entry.contract.label}.", ":".join([first, *rest])
    return EventNode(
        prefix + name,
        name,
        *effect.site,
        provenance=[source(*effect.site)],
        aliases=[prefix + first] if rest else [],
        topic=first,
        topics=topics.told,
        payload=payload,
    )


class _Words:
    """The parts of one event, as the code that publishes it names them."""

    def __init__(self, entry: Entry, emit: Emit) -> None:
        self._contract, self._emit, self._unused = entry.contract, emit, list(emit.names)

    def topics(self) -> list[_Topics]:
        """One for each event that it may be."""
        lists = [each for each in sides_of(self._emit.topics) if not isinstance(each, Items) or each.elements]
        lists = [one for each in lists for one in ([each] if _is_a_list(each) else options(general(each)))]
        found = [topics for each in lists if each.parts() or not _is_a_list(each) for topics in self._spelt(each)]
        return found or [_Topics([], [])]

    def _spelt(self, listed: Term) -> list[_Topics]:
        found = [_Topics([], [])]
        for part in listed.parts() if _is_a_list(listed) else [listed]:
            literals = list(dict.fromkeys(map(name_of, options(general(part)))))
            # Where two topics vary, their options may go together, so only the first tells events apart.
            is_a_number = bool(found[0].constants) and any(map(_is_numbered, options(general(part))))
            if all(literals) and not is_a_number and not (literals[1:] and found[1:]):
                found = [_Topics([*each.constants, one], [*each.told, one]) for each in found for one in literals]
            else:
                told = f"<{self._named(part)}>"
                found = [each._replace(told=[*each.told, told]) for each in found]
        return found

    def payload(self) -> list[str]:
        data = self._emit.data
        if data.type and isinstance(data.type.head, Struct):
            return [f"{name}: {kind or '?'}" for name, kind in member_types(data.type.head).items()]
        return [self._named(each) for each in (data.parts() if _is_a_list(data) else [data])]

    def _named(self, value: Term) -> str:
        """`amount: i128`, or as much of that as is known."""
        held = [each for each in self._unused if each[1] is value]
        if held[1:]:  # two variables hold one value, and each names one place
            self._unused.remove(held[0])
        plain = general(value)
        name = (
            held[0][0] if held else name_of(plain) or ("" if is_calculated(plain) else self._contract.describe(plain))
        )
        return ": ".join(str(each) for each in (name, _type_of(value)) if each) or "computed"


def _type_of(value: Term) -> object:
    """A cast keeps a variant as it is, though only as a number can one that is no contract type be published."""
    enum = value.type and value.type.head
    is_cast = isinstance(enum, Enum) and not (enum.attribute("contracttype") or enum.attribute("contracterror"))
    return "u32" if is_cast and all(map(_is_numbered, sides_of(value))) else value.type


def _is_a_list(term: Term) -> bool:
    return isinstance(term, Items) or (isinstance(term, Record) and is_a(term, "()") and not term.base)


def _is_numbered(term: Term) -> bool:
    """Such a variant is a number on the ledger: a value that the event carries, and no part of its name."""
    return isinstance(term, Tagged) and isinstance(term.tag, Variant) and term.tag.code is not None
