"""A class for each kind of node. Its own fields are the `data` of its JSON, which docs/graph.md explains."""

from collections.abc import Iterable
from typing import ClassVar, Literal, Self, get_args

from msgspec import convert, to_builtins

from ...base.features import Label
from .base import TAG, Json, Labelled, Provenance, kept
from .records import (
    AuthCheck,
    AuthSubject,
    BuildDifference,
    DeployedInterface,
    EnumVariant,
    ErrorCode,
    Extension,
    ExternalRef,
    LocalBuild,
    NamedType,
    OptionalUpgrade,
    StoredAddress,
    UnknownCall,
)
from .runs import Run

_OUTSIDE_DATA = ("id", "title", "path", "line", "summary", "provenance")
_LAST_IN_DATA = ("features", "builds", "removedBy", "underFeatures", "optionalUpgrades", "stale")


class _Marked(Labelled, kw_only=True):
    """What is noted on a node after it is made."""

    aliases: list[str] = []  # other ids that lead to it
    complete: bool = True  # False where unseen code may add to its lists and edges
    removed_by: Label = []  # the choices of features that take it out
    under_features: list[BuildDifference] = []
    stale: bool = False  # its file no longer parses, and these are its last good facts


class Node(_Marked, tag=True, tag_field=TAG):
    kind: ClassVar[str]

    id: str
    title: str
    path: str | None = None
    line: int | None = None
    summary: str | None = None
    provenance: list[Provenance] = []

    @property
    def owner(self) -> str:
        """The id of the contract that it belongs to, or empty."""
        if isinstance(self, (FunctionNode, StorageNode, AssetNode, DeploymentNode)):
            return self.contract or ""
        return ""

    @property
    def crate_name(self) -> str:
        """Of the crate that declares it, or empty."""
        return self.crate if isinstance(self, (ContractNode, TypeNode, ErrorNode, EventNode, ModuleNode)) else ""

    @property
    def used_types(self) -> dict[str, str]:
        """The id of each of the project's types that it names."""
        return self.types if isinstance(self, (FunctionNode, StorageNode, TypeNode)) else {}

    @property
    def is_external(self) -> bool:
        """Whether its source is not in the project."""
        return isinstance(self, (ContractNode, FunctionNode)) and self.external

    def is_built(self, build: Iterable[str] = ()) -> bool:
        chosen = set(build)
        return super().is_built(chosen) and not any(map(chosen.issuperset, self.removed_by))

    def with_difference(self, difference: BuildDifference) -> Self:
        """The node as that other build has it."""
        fields: Json = to_builtins(self) | to_builtins(difference)
        return convert({name: value for name, value in fields.items() if value is not None}, type(self))

    def data_json(self) -> Json:
        data: Json = to_builtins(self)
        for name in (TAG, *_OUTSIDE_DATA):
            data.pop(name, None)
        for name in _LAST_IN_DATA:
            if name in data:
                data[name] = data.pop(name)
        return data

    def to_json(self) -> Json:
        named = {"id": self.id, "kind": self.kind, "title": self.title}
        placed = (("path", self.path), ("line", self.line), ("summary", self.summary))
        fields = {**named, **{name: value for name, value in placed if value is not None}}
        return {**fields, "data": self.data_json(), "provenance": to_builtins(self.provenance)}

    @staticmethod
    def from_json(raw: Json) -> "Node":
        """Raises KeyError, TypeError or ValueError for an unknown kind or a field of the wrong type."""
        data: Json = raw.get("data") or {}
        kind = NODE_KINDS[raw["kind"]]
        fields = {"run": data} if kind is RunNode else data
        return convert({**fields, **{name: raw[name] for name in _OUTSIDE_DATA if name in raw}}, kind)


class ProjectNode(Node):
    kind = "project"


class CrateNode(Node, kw_only=True):
    kind = "crate"

    version: str | None = None
    is_contract: bool = kept(bool)
    soroban_sdk_version: str | None = None
    dependencies: list[str] = kept(list[str])


class ContractNode(Node, kw_only=True):
    """An external contract has no crate, and None for what only its source could tell."""

    kind = "contract"

    external: bool = False
    crate: str = ""
    functions: list[str] = kept(list[str])  # names, in the default build
    implements_traits: list[str] | None = None
    upgrade_fn: str | None = None
    upgrade_fns: list[str] | None = None
    extends_instance: bool | None = kept(lambda: None)
    extensions: list[Extension] = []  # of its instance
    shares_wasm_with: list[str] = []  # the ids of the other `#[contract]`s of its crate
    sdk_version: str | None = None
    test_only: bool = False
    unseen_exports: list[str] = []
    hidden_by: list[str] = []
    not_seen_through: list[str] = []
    upgradeable: bool | None = kept(lambda: None)  # None when it cannot be told
    optional_upgrades: list[OptionalUpgrade] = []
    wasm_path: str | None = None
    # From the Wasm of an external contract:
    interface: list[str] | None = None
    wasm_hash: str | None = None
    toolchain: str | None = None
    # From this machine's build:
    local_wasm_hash: str | None = None
    build: LocalBuild | None = None

    @property
    def is_own(self) -> bool:
        """Whether the project ships it: it is neither a mock nor external."""
        return not self.external and not self.test_only


class FunctionNode(Node, kw_only=True):
    """An entry point."""

    kind = "function"

    contract: str = ""
    params: list[NamedType] = kept(list[NamedType])
    returns: str | None = None
    types: dict[str, str] = {}
    visibility: str = kept(lambda: "public")
    external: bool = False
    requires_auth: bool | None = kept(lambda: None)  # None when it cannot be told
    auth_subjects: list[AuthSubject] = kept(list[AuthSubject])
    authority: list[AuthCheck] = kept(list[AuthCheck])  # empty if anyone may call it
    auth_summary: str = ""
    open_writes: list[str] = []  # the keys that someone with no role can make it write, once the contract is set up
    upgrades: bool | None = False
    deploys: bool | None = False
    not_seen_through: list[str] = []
    hidden_by: list[str] = []
    inherited: str | None = None  # the trait that supplies its body
    summary_from: Literal["comment"] | None = None
    end_line: int | None = None
    body_hash: str | None = None
    reach_hash: str | None = None
    unknown_calls: list[UnknownCall] = []
    authorized_calls: list[UnknownCall] = []  # others may make them in its name; known movements of tokens are flows

    def spans(self, line: int) -> bool:
        return (self.line or 0) <= line <= (self.end_line or 0)


class StorageNode(Node, kw_only=True):
    """A storage key."""

    kind = "storage"

    contract: str = ""
    durability: str = ""  # instance, persistent or temporary
    key: str = kept(str)
    ledger_name: str = kept(str)
    encoding: str = ""  # variant, number, symbol, string, tuple, struct or dynamic
    ledger_parts: list[str] | None = None  # of a tuple
    number_types: list[str] = []  # of the fixed numbers that it is or holds
    written_as: list[str] = []
    key_type: str | None = None
    payload_types: list[str] = kept(list[str])
    value_type: str | None = None
    types: dict[str, str] = kept(dict[str, str])
    has_ttl_extension: bool | None = kept(bool)
    extended_by: list[str] = kept(list[str])
    extensions: list[Extension] = []  # those of an instance key are on its contract


class TypeNode(Node, kw_only=True):
    """A `#[contracttype]`. It has either fields or variants."""

    kind = "type"

    crate: str = ""
    fields: list[NamedType] | None = None
    shape: str = ""  # struct, tuple, enum or numbered
    variants: list[EnumVariant] | None = None
    types: dict[str, str] = kept(dict[str, str])


class ErrorNode(Node, kw_only=True):
    kind = "error"

    crate: str = ""
    variants: list[ErrorCode] = kept(list[ErrorCode])
    lines: dict[str, int] = {}  # where each variant is declared; tracked files lack them
    deployed_check: Literal["matches", "differs"] | None = None
    deployed_mismatch: str | None = None


class EventNode(Node, kw_only=True):
    """Only a `#[contractevent]` has a crate and fields."""

    kind = "event"

    crate: str = ""
    fields: list[NamedType] | None = None
    topic: str = kept(str)  # the first that is constant
    topics: list[str] = kept(list[str])  # in order: a constant as it is, any other as `<name: Type>`
    payload: list[str] = kept(list[str])


class AssetNode(Node, kw_only=True):
    """A token that a contract calls."""

    kind = "asset"

    contract: str = ""
    token_kind: str = kept(lambda: "token", name="kind")  # token or stellar-asset
    address_origin: str = kept(lambda: "unknown")
    address_key: str | None = None
    methods: list[str] = kept(list[str])


class ModuleNode(Node, kw_only=True):
    kind = "module"

    crate: str = ""


class TestNode(Node, kw_only=True):
    """A Rust file with tests."""

    __test__ = False  # or pytest takes it for a test, by its name
    kind = "test"

    mocks_all_auths: bool = kept(bool)
    test_count: int = kept(int)
    command: str | None = None  # runs the binary that holds its tests; None if no `mod` line declares the file


class DocNode(Node, kw_only=True):
    kind = "doc"

    heading: str | None = None
    content_hash: str | None = None


class DecisionNode(Node, kw_only=True):
    kind = "decision"

    status: str | None = None
    content_hash: str | None = None


class ScriptNode(Node, kw_only=True):
    kind = "script"

    content_hash: str | None = None


class TaskNode(Node, kw_only=True):
    kind = "task"

    marker: str = ""  # TODO, FIXME, HACK, XXX or checkbox
    body: str | None = None  # the whole text, when the title is cut


class DeploymentNode(Node, kw_only=True):
    kind = "deployment"

    network: str = ""
    contract_id: str = ""
    alias: str | None = None
    contract: str | None = None
    origin: str = ""  # list, alias, scaffold or global-alias
    on_chain_wasm_hash: str | None = None
    drift: str = kept(lambda: "unknown")  # in-sync, stale or unknown
    # The rest depends on this machine, so tracked files lack it.
    verdict: str | None = None
    verdict_text: str | None = None
    last_verdict: str | None = None
    ledger: int | None = None
    checked_at: str | None = None
    ttl: dict[str, int] = {}  # ledgers left, by part; -1 once archived
    toolchain: str | None = None
    local_toolchain: str | None = None
    interface_diff: list[str] = []
    external_ref: ExternalRef | None = None
    meta: dict[str, str] | None = None
    interface: DeployedInterface | None = None
    baseline: str | None = None  # the commit that it was built from
    addresses: list[StoredAddress] = []
    admins: list[StoredAddress] = []
    upgrade_checked: bool = False


class FeatureNode(Node, kw_only=True):
    """A business process that a person named."""

    kind = "feature"

    entry_points: list[str] = kept(list[str])
    paths: list[str] = kept(list[str])
    unresolved: list[str] = kept(list[str])


class RunNode(Node, kw_only=True):
    kind = "run"

    run: Run

    def data_json(self) -> Json:
        return self.run.to_json() | {"shared": self.run.shared} | ({"stale": True} if self.stale else {})


class NoteNode(Node):
    """A hand-written note, where it is shown like a node. No graph holds one."""

    kind = "note"


AnyNode = (
    ProjectNode
    | CrateNode
    | ContractNode
    | FunctionNode
    | StorageNode
    | TypeNode
    | ErrorNode
    | EventNode
    | AssetNode
    | ModuleNode
    | TestNode
    | DocNode
    | DecisionNode
    | ScriptNode
    | TaskNode
    | DeploymentNode
    | FeatureNode
    | RunNode
)
NODE_KINDS: dict[str, type[Node]] = {each.kind: each for each in get_args(AnyNode)}
# Nothing but a file's words stands behind these.
PROSE_KINDS = (DocNode.kind, DecisionNode.kind, ScriptNode.kind, TaskNode.kind)
