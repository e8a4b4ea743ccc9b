"""The shape of each stored file. They arrive with a clone, so each is checked before it is believed."""

from typing import Annotated, Literal, NotRequired, TypedDict

from msgspec import Meta

VERSION = 1

_Text = Annotated[str, Meta(pattern=r"\A[^\0]*\Z")]
_Hash = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
_Commit = Annotated[str, Meta(pattern=r"\A[0-9a-f]{40,64}\Z")]


class Versioned(TypedDict):
    version: int


class Listed(TypedDict):
    network: _Text
    contractId: _Text
    passphrase: NotRequired[_Text]
    alias: NotRequired[_Text]
    contract: NotRequired[_Text]
    wasm: NotRequired[_Text]


class Built(TypedDict):
    commits: dict[str, _Commit]


class _NamedType(TypedDict):
    name: _Text
    type: _Text


class _Function(TypedDict):
    name: _Text
    params: list[_NamedType]
    returns: NotRequired[_Text]
    signature: _Text
    doc: NotRequired[_Text]


class _ErrorCode(TypedDict):
    name: _Text
    code: int


class _Variant(TypedDict):
    name: _Text
    payload: NotRequired[list[_Text]]
    code: NotRequired[int]


class _Type(TypedDict):
    shape: _Text
    fields: NotRequired[list[_NamedType]]
    variants: NotRequired[list[_Variant]]


class _Interface(TypedDict):
    functions: list[_Function]
    events: list[_Text]
    errors: dict[str, list[_ErrorCode]]
    types: dict[str, _Type]


class _ExternalRef(TypedDict):
    owner: _Text
    tag: _Text


class _Address(TypedDict):
    key: _Text
    ledgerName: _Text
    encoding: _Text
    address: _Text


class _Failure(TypedDict):
    at: _Text
    reason: _Text


class Observed(TypedDict, total=False):
    status: Literal["live", "archived", "not-found", "asset-contract"]
    at: _Text
    ledger: int
    wasmHash: _Hash
    codeHash: _Hash
    commit: _Commit
    meta: dict[str, _Text]
    archived: list[_Text]
    liveUntil: dict[str, int]
    externalRef: _ExternalRef
    addresses: list[_Address]
    failure: _Failure
    interface: _Interface


class OldNode(TypedDict):
    """A deployment in the index of a version 1 vault."""

    id: _Text
    data: Listed


OldEdge = TypedDict("OldEdge", {"from": _Text, "to": _Text, "kind": _Text})
