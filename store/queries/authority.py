"""The authority table: for each entry point, whose signature it needs, what it writes and what value it moves."""

from dataclasses import dataclass

from ...base.features import label_of
from ...scanner.model import Node
from ..snapshot import Snapshot
from .builds import differences, only_built, other_callers, when_built
from .links import ends, functions_of, links_from, links_to
from .value import possibly, value_moved
from .wording import key_name, label, some

CONSTRUCTOR = "__constructor"


@dataclass(frozen=True, slots=True)
class AuthorityRow:
    function: Node
    who: str  # whose signature, and from where
    writes: list[Node]
    value: list[str]
    upgrades: bool

    @property
    def changes(self) -> bool:
        return bool(self.writes or self.value or self.upgrades)


def authority_table(snapshot: Snapshot, contract_id: str) -> list[AuthorityRow]:
    return [authority_row(snapshot, function) for function in functions_of(snapshot, contract_id)]


def authority_row(snapshot: Snapshot, function: Node) -> AuthorityRow:
    writes = ends(link for link in links_from(snapshot, function.id, "writes") if not label_of(link.edge.data))
    value = [move for move, _ in value_moved(snapshot, function)]
    upgrades = bool(function.data.get("upgrades"))
    return AuthorityRow(function, who_may_call(function), writes, list(dict.fromkeys(value)), upgrades)


def who_may_call(function: Node) -> str:
    if summary := function.data.get("authSummary"):
        return ". ".join(filter(None, [summary.rstrip("."), only_built(function), *other_callers(function)]))
    return "Unknown: its source is not here"


def in_other_builds(snapshot: Snapshot, function: Node) -> list[str]:
    """What a row of the table leaves out, since it describes one build."""
    written: dict[str, list[str]] = {}
    for link in links_from(snapshot, function.id, "writes"):
        if label_of(link.edge.data):
            written.setdefault(when_built(link.edge.data), []).append(key_name(link.node))
    return differences(function) + [f"{when}: it writes {some(keys)}" for when, keys in written.items()]


def asks_no_signature(function: Node) -> bool:
    """Seen through in full, with no check found. Only a deployment runs a constructor, and only the host `__` names."""
    data = function.data
    return data.get("authority") == [] and not data.get("notSeenThrough") and not function.title.startswith("__")


def calls_made(snapshot: Snapshot, function: Node) -> list[str]:
    """To other contracts, as `Treasury.withdraw`."""
    calls = [link for link in links_from(snapshot, function.id, "calls") if link.node.kind == "contract"]
    known = [
        c.told(f"{possibly(c)}{label(c.node)}.{method}") for c in calls for method in c.edge.data.get("methods", ())
    ]
    unknown = [call.get("method", "any method") for call in function.data.get("unknownCalls", ())]
    return list(dict.fromkeys(known + [f"{method} of an unidentified contract" for method in unknown]))


def setters(snapshot: Snapshot, key: Node) -> list[Node]:
    """The entry points that give `key` a value, as against removing it."""
    return ends(link for link in links_to(snapshot, key.id, "writes") if "remove" not in (link.edge.note or ""))


def gated_by(snapshot: Snapshot, key: Node) -> list[Node]:
    """The entry points that ask for the signature of whoever `key` names."""
    functions = functions_of(snapshot, key.data.get("contract", ""))
    return [f for f in functions if any(check.get("key") == key.id for check in f.data.get("authority", ()))]
