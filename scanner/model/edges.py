"""A class for each kind of edge. Its own fields are the `data` of its JSON, which docs/graph.md explains."""

from typing import ClassVar, Literal, get_args

from msgspec import convert, to_builtins

from .base import TAG, Json, Labelled, Provenance, kept
from .records import TestCase, TokenFlow

_LAST_IN_DATA = ("features", "builds")


class Edge(Labelled, tag=True, tag_field=TAG):
    """Unique on source, target and kind; `reads` and `writes` are also unique on the note (the verb).

    For an effect, `provenance` is the chain of calls from the entry point down to the line that acts.
    """

    kind: ClassVar[str]

    source: str
    target: str
    note: str | None = None
    provenance: list[Provenance] = []

    def data_json(self) -> Json:
        return self.to_json().get("data", {})

    def to_json(self) -> Json:
        data: Json = to_builtins(self)
        del data[TAG]
        fields: Json = {"from": data.pop("source"), "to": data.pop("target"), "kind": self.kind}
        provenance = data.pop("provenance", [])
        if "note" in data:
            fields["note"] = data.pop("note")
        if data:
            fields["data"] = data
            data.update([(name, data.pop(name)) for name in _LAST_IN_DATA if name in data])
        fields["provenance"] = provenance
        return fields

    @staticmethod
    def from_json(raw: Json) -> "Edge":
        """Raises KeyError, TypeError or ValueError for an unknown kind or a field of the wrong type."""
        data: Json = raw.get("data") or {}
        ends = {"source": raw["from"], "target": raw["to"]}
        rest = {name: raw[name] for name in ("note", "provenance") if name in raw}
        return convert({**data, **ends, **rest}, EDGE_KINDS[raw["kind"]])


class DefinesEdge(Edge):
    kind = "defines"


class DependsOnEdge(Edge, kw_only=True):
    kind = "depends_on"

    dev: bool = False  # only its tests need it


class AccessEdge(Edge, kw_only=True):
    """From a function to a storage key. The note is the verb."""

    always: bool = kept(bool)
    value_type: str | None = None


class ReadsEdge(AccessEdge):
    kind = "reads"


class WritesEdge(AccessEdge):
    kind = "writes"


class ExtendsEdge(Edge):
    kind = "extends"


class CallsEdge(Edge, kw_only=True):
    """To a contract or an asset."""

    kind = "calls"

    methods: list[str] = kept(list[str])
    sites: dict[str, tuple[str, int]] | None = None  # by method; tracked files lack them
    addresses: list[str] = kept(list[str])
    address_origin: str = kept(lambda: "unknown")
    address_key: str | None = None
    possible: bool = False  # the target is one of several that implement the client's trait, or only fits it
    interface: str | None = None  # the hand-written trait that the target was matched to
    flows: list[TokenFlow] | None = None  # only to an asset
    confirmed_on: list[str] = []  # the deployments whose stored address bears it out


class EmitsEdge(Edge, kw_only=True):
    kind = "emits"

    topic: str | None = None  # of a declared event
    topics: list[str] | None = None  # these two only where this function's differ from the event's
    payload: list[str] | None = None


class RaisesEdge(Edge, kw_only=True):
    kind = "raises"

    variants: list[str] = kept(list[str])
    sites: dict[str, tuple[str, int]] | None = None  # by variant; tracked files lack them


class ImportsEdge(Edge, kw_only=True):
    kind = "imports"

    file: str = ""  # the Wasm


class TestsEdge(Edge, kw_only=True):
    __test__ = False  # or pytest takes it for a test, by its name
    kind = "tests"

    auth: Literal["checked", "mocked"] | None = None
    cases: list[TestCase] = []  # to a function: the tests that call it, other than in shared set-up


class DeploysEdge(Edge, kw_only=True):
    kind = "deploys"

    networks: list[str] = []


class DeployedAsEdge(Edge):
    kind = "deployed_as"


class DocumentsEdge(Edge):
    kind = "documents"


class MentionsEdge(Edge):
    kind = "mentions"


class IncludesEdge(Edge, kw_only=True):
    kind = "includes"

    inferred: bool = False


class ModifiedEdge(Edge):
    kind = "modified"


class ServedEdge(Edge):
    kind = "served"


class DerivesFromEdge(Edge):
    kind = "derives_from"


AnyEdge = (
    DefinesEdge
    | DependsOnEdge
    | ReadsEdge
    | WritesEdge
    | ExtendsEdge
    | CallsEdge
    | EmitsEdge
    | RaisesEdge
    | ImportsEdge
    | TestsEdge
    | DeploysEdge
    | DeployedAsEdge
    | DocumentsEdge
    | MentionsEdge
    | IncludesEdge
    | ModifiedEdge
    | ServedEdge
    | DerivesFromEdge
)
EDGE_KINDS: dict[str, type[Edge]] = {each.kind: each for each in get_args(AnyEdge)}
