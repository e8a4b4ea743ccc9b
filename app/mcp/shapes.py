"""The graph tools' output schemas. They name the fields that are always there; docs/mcp.md has the rest."""

from typing import NotRequired

from pydantic import ConfigDict, with_config
from typing_extensions import TypedDict

from ...scanner.model import Json


@with_config(ConfigDict(extra="allow"))
class Row(TypedDict):
    pass


class Page(Row):
    total: int
    next_cursor: NotRequired[str]
    note: NotRequired[str]


class Named(Row):
    id: str
    kind: str
    title: str


class Results(Page):
    answer: NotRequired[str]
    results: list[Named]


class Neighbour(Row):
    relationship: str
    id: str
    title: str


class Description(Page):
    found: bool
    node: NotRequired[Named]
    trace: NotRequired[list[str]]
    story: NotRequired[list[str]]
    human_text: NotRequired[str]
    memories: list[Json]
    findings: list[Json]
    points_to: list[Neighbour]
    pointed_to_by: list[Neighbour]
    suggestions: list[str]


class Function(Row):
    name: str
    params: list[Json]
    requires_auth: bool | None
    auth_summary: str
    authorizes: list[Json]


class Contract(Row):
    id: str
    name: str
    upgradeable: bool | None
    functions: list[Function]
    calls: list[str]
    called_by: list[str]
    deployments: list[Json]


class Contracts(Page):
    entry_points: list[str]
    contracts: list[Contract]


class Signal(Row):
    id: str
    rule: str
    severity: str
    category: str
    message: str
    nodeId: NotRequired[str]
    evidence: list[Json]
    fix: str
    accepted: NotRequired[Json]


class Signals(Page):
    signals: list[Signal]


class Key(Row):
    id: str
    key: str
    durability: str
    ttl_extended: bool | None
    can_expire: bool | None
    can_be_lost: bool
    read_by: list[str]
    written_by: list[str]


class Layout(Page):
    keys: list[Key]


class Asset(Row):
    id: str
    address_origin: str
    methods_called: list[str]
    called_from: list[str]
    moves: list[str]


class Error(Row):
    id: str
    variants: list[Json]
    raised_by: list[str]


class Surface(Page):
    assets: list[Asset]
    errors: list[Error]


class Changes(Page):
    project: str
    change_window: Json
    changed: list[Named]
    total_changed: int
    behaves_differently: NotRequired[list[str]]
    open_tasks: list[Json]
    upgrade_findings: list[Json]
