"""Many things of one name, as when ten contracts share an `Admin` key: a line each says more than three in full."""

import re
from collections.abc import Sequence

from ....scanner.model import AccessEdge, FunctionNode, Node, ReadsEdge, StorageNode, WritesEdge, only
from ...snapshot import Snapshot
from ..authority import authority_row, gated_by, who_may_call
from ..links import ends, links_to
from ..statements import Fact, Section, at_node
from ..wording import full_label, key_name, label, short_id, some
from .topics import row_fact


def namesakes(snapshot: Snapshot, nodes: Sequence[Node], question: str) -> list[Section]:
    functions, keys = only(FunctionNode, nodes), only(StorageNode, nodes)
    sections = [Section("Entry points", function_lines(snapshot, functions, question))]
    if re.search(r"(?i)\breads?\b", question):
        sections.append(Section("Read by", _accesses(snapshot, keys, ReadsEdge)))
    elif not re.search(r"(?i)\bcan\b.*\bdo\b", question):
        sections.append(Section("Written by", _accesses(snapshot, keys, WritesEdge)))
    if not re.search(r"(?i)\b(read|writ|chang|set|updat|modif)", question):
        sections.append(Section("Decides who may call", [fact for key in keys for fact in _gates(snapshot, key)]))
    others = [at_node(full_label(node), node) for node in nodes if not isinstance(node, FunctionNode | StorageNode)]
    return [section for section in (*sections, Section("Where", others)) if section.facts] or [
        Section("Where", [at_node(full_label(node), node) for node in nodes])
    ]


def function_lines(snapshot: Snapshot, functions: list[FunctionNode], question: str) -> list[Fact]:
    if re.match(r"(?i)\s*who\b(?!.*\bwhat\b)", question):
        return [at_node(f"{label(function)}: {who_may_call(function)}", function) for function in functions]
    return [row_fact(snapshot, authority_row(snapshot, function)) for function in functions]


def _accesses(snapshot: Snapshot, keys: list[StorageNode], kind: type[AccessEdge]) -> list[Fact]:
    """Contracts that share a function's name and its gate share a line."""
    alike: dict[str, list[FunctionNode]] = {}
    for key in keys:
        found = links_to(snapshot, key.id, kind)
        for function in ends(found, FunctionNode):
            always = any(link.edge.always for link in found if link.node is function)
            gate = f"{'' if always else ', on some paths'}: {who_may_call(function)}" if kind is WritesEdge else ""
            alike.setdefault(f"{function.title} ({key_name(key)}){gate}", []).append(function)
    return [
        at_node(f"{text}. In {some((short_id(each.contract) for each in functions), 20)}", functions[0])
        for text, functions in alike.items()
    ]


def _gates(snapshot: Snapshot, key: StorageNode) -> list[Fact]:
    gated = some((function.title for function in gated_by(snapshot, key)), 30)
    return [at_node(f"{full_label(key)}: {gated}", key)] if gated else []
