"""The records inside nodes and edges. A `line` is None in a graph that was read from tracked files."""

from msgspec import UNSET, UnsetType, field

from .base import Labelled, Record, kept


class NamedType(Record):
    """A parameter, or a field of a struct."""

    name: str
    type: str

    def __str__(self) -> str:
        return f"{self.name}: {self.type}"


class EnumVariant(Record):
    name: str
    payload: list[str] | None = None
    code: int | None = None


class ErrorCode(EnumVariant):
    code: int | None = kept(lambda: None)


class AuthCheck(Record, kw_only=True):
    """A signature that a function needs."""

    kind: str  # stored, role, own, signer, self, callee, proof or unknown
    who: str
    key: str | None = None  # the id of the storage key that holds the signer or the role
    against: str | None = None  # what a signer is checked against, down to the field
    all_of: list[list[str]] | None = None  # where the signer must pass several checks: one of each of these lists
    always: bool
    one_of: int | None = None  # of the checks with this number, one is made on every path
    path: str
    line: int | None = None

    def checked_against(self) -> str:
        """Such as "`Admin` and (`Has(minter)` or `Has(burner)`)"."""
        lists = [[f"`{name}`" for name in each] for each in self.all_of or [[self.against]]]
        return " and ".join(f"({' or '.join(each)})" if each[1:] else each[0] for each in lists)


class AuthSubject(Record, kw_only=True):
    """A bare `require_auth`."""

    expr: str
    origin: str  # param, storage, current_contract, guard-macro or unknown
    key: str | None = None
    for_args: bool


class UnknownCall(Record, kw_only=True):
    """A call to a contract that the source does not identify."""

    method: str | None = None
    address: str
    address_origin: str  # storage, param, current_contract, deployed or unknown
    address_key: str | None = None
    path: str
    line: int | None = None


class TokenFlow(Record, kw_only=True):
    method: str
    direction: str  # in, out, between, mint, burn, clawback or approve
    sender: str | None = field(default=None, name="from")
    recipient: str | None = field(default=None, name="to")
    authorized: bool = False  # another contract makes the call, under `authorize_as_current_contract`
    path: str = ""
    line: int | None = None


class Extension(Record, kw_only=True):
    """Of a TTL, in ledgers. None is a number that is not known to be constant."""

    to: int | None = kept(lambda: None)
    below: int | None = None  # it is extended only when no more than this is left
    limited: bool = False  # one call adds only so much
    by: list[str]  # the ids of the entry points


class TestCase(Record, kw_only=True):
    """A test function that calls an entry point."""

    __test__ = False  # or pytest takes it for a test, by its name

    name: str  # with its modules, as `cargo test` lists it
    line: int | None = None
    through: str | None = None  # the helper that makes the call, if the test does not
    has_cases: bool = False  # a macro makes several tests of it, whose names start with this one


class OptionalUpgrade(Labelled):
    """An entry point that replaces the code only in some builds."""

    function: str


class BuildDifference(Labelled, kw_only=True):
    """The fields of a node that differ in other builds. UNSET is no difference; None is a field that it lacks there."""

    params: list[NamedType] | UnsetType = UNSET
    returns: str | UnsetType | None = UNSET
    requires_auth: bool | UnsetType | None = UNSET
    auth_summary: str | UnsetType = UNSET
    upgrades: bool | UnsetType | None = UNSET
    deploys: bool | UnsetType | None = UNSET
    not_seen_through: list[str] | UnsetType | None = UNSET
    unseen_exports: list[str] | UnsetType | None = UNSET
    hidden_by: list[str] | UnsetType | None = UNSET
    value_type: str | UnsetType | None = UNSET
    fields: list[NamedType] | UnsetType | None = UNSET
    variants: list[EnumVariant] | UnsetType | None = UNSET
    path: str | None = None  # of another body
    line: int | None = None
    end_line: int | None = None


class LocalBuild(Record):
    path: str
    hash: str
    older_than_source: bool
    toolchain: str
    interface: list[str]  # signatures


class DeployedFunction(Record):
    signature: str
    doc: str | None = None


class DeployedInterface(Record):
    functions: list[DeployedFunction]
    events: list[str]


class ExternalRef(Record):
    """A deployment runs whatever code `owner` holds under `tag`."""

    owner: str
    tag: str


class StoredAddress(Record):
    """An address in a deployment's instance storage."""

    key: str
    address: str
    node: str | None = None  # the id of that key in the source
    deployment: str | None = None  # the id and title of the known deployment at the address
    name: str | None = None
