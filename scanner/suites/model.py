"""What a file's tests use, in the terms of test code. It needs no graph, so it is read while Rust is analysed."""

from typing import Literal, NamedTuple

from ..model import TestCase

Place = tuple[str, int]
Kind = Literal["contract", "wasm", "trait"]


class Item(NamedTuple):
    """`contract` stands for a contract or its client, `wasm` for an import's bytes or client."""

    kind: Kind
    file: str
    name: str


class Target(NamedTuple):
    item: Item
    method: str | None = None  # None where the item is registered rather than called
    among: frozenset[Item] = frozenset()  # for a trait's client: what the same test registers


class Use(NamedTuple):
    test_line: int  # of the first test that gets there
    place: Place
    auth: set[Literal["checked", "mocked", "untouched"]]  # how each test that gets there treats it
    cases: list[TestCase]  # those that get there other than in shared set-up


class Suite(NamedTuple):
    path: str
    line: int
    tests: int
    mocks_all_auths: bool
    uses: dict[Target, Use]
    command: str | None
