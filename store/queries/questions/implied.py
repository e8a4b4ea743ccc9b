"""What a question means without quite naming it: "pause swaps" is `kill_swap`, and a helper is no node at all."""

import re
from collections.abc import Sequence

from ....scanner.model import CallsEdge, ContractNode, FunctionNode, Node, Routine, StorageNode, WritesEdge
from ...snapshot import Snapshot
from ..links import functions_of
from ..statements import Fact, Section
from ..storage import keys_of, type_held
from ..wording import bare_name, short_id, some
from .words import stems

MOST_HELPERS = 6


def implied_parts(snapshot: Snapshot, contracts: list[ContractNode], asked: list[str], question: str) -> Sequence[Node]:
    """The entry points, or else the keys, that have every one of these words in their name or a field's."""
    wanted = stems(" ".join(asked))
    functions = [each for c in contracts for each in functions_of(snapshot, c.id) if wanted <= stems(each.title)]

    def names(key: StorageNode) -> list[str]:
        held = type_held(snapshot, key)
        return [bare_name(key), *(field.name for field in (held and held.fields) or ())]

    keys = [key for key in keys_of(snapshot, contracts) if any(wanted <= stems(name) for name in names(key))]
    if re.search(r"(?i)\b(can|may)\b", question):  # "who can" asks about an action, so getters are left out
        functions = [each for each in functions if snapshot.outgoing(each.id, WritesEdge, CallsEdge)]
    return (keys or functions) if re.search(r"(?i)\b(stored?|kept)\b", question) else (functions or keys)


def named_helpers(snapshot: Snapshot, question: str) -> list[Routine]:
    """Spelt as code, so with an underscore or in backticks."""
    spelt = {*re.findall(r"\b\w+_\w+\b", question), *re.findall(r"`(?:\w+::)*(\w+)\W*`", question)}
    spelt -= {function.title for function in snapshot.of_kind(FunctionNode)}
    return [each for each in snapshot.routines if each.name.rpartition("::")[2] in spelt] if spelt else []


def implied_helpers(snapshot: Snapshot, asked: list[str]) -> list[Routine]:
    wanted = stems(" ".join(asked))
    return [each for each in snapshot.routines if wanted <= stems(each.name.partition("::")[2])]


def helper_sections(snapshot: Snapshot, helpers: list[Routine]) -> list[Section]:
    def facts(helper: Routine) -> list[Fact]:
        callers = [each.name.rpartition("::")[2] for each in snapshot.routines if helper.name in each.calls]
        run_by = Fact(f"Run by {some(map(short_id, helper.reached_by), 20)}", None, helper.path, helper.line)
        return [run_by, *([Fact(f"Called from {some(callers, 12)}")] if callers else [])]

    rest = [Fact(helper.name, None, helper.path, helper.line) for helper in helpers[MOST_HELPERS:][:20]]
    return [*(Section(helper.name, facts(helper)) for helper in helpers[:MOST_HELPERS]), Section("Also", rest)]
