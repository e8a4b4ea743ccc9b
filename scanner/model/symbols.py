"""Everything that the Rust code declares, and where each thing is used. It is made on demand, and only cached."""

from typing import Literal, NamedTuple

SymbolKind = Literal["helper", "constant", "struct", "enum", "variant", "trait", "alias", "macro"]


class Remark(NamedTuple):
    """A comment, or a string such as a panic's message."""

    line: int
    text: str


class Symbol(NamedTuple):
    id: str  # its kind and qualified name, `helper:pool::storage::get_admin`; a namesake adds `#2`
    kind: SymbolKind  # every function and method is a `helper`, an entry point's own body too
    name: str
    owner: str  # the type, trait or enum that it belongs to, or ""
    crate: str
    path: str
    line: int
    end_line: int
    signature: str  # of a constant, with its value as written
    doc: str  # the comments above it, and one that ends its line
    value: str | None = None  # of a constant or a variant, where it is a number or a bool that can be worked out
    remarks: tuple[Remark, ...] = ()  # inside it
    words: str = ""  # the names in its body
    has_body: bool = True  # False for a method that a trait only declares

    @property
    def label(self) -> str:
        return f"{self.owner}::{self.name}" if self.owner else self.name

    @property
    def summary(self) -> str:
        """Its doc, up to the first heading."""
        return f" {self.doc}".partition(" #")[0].strip()

    @property
    def qualified(self) -> str:
        return self.id.partition(":")[2].partition("#")[0]


class Use(NamedTuple):
    user: str  # the id of the symbol that it stands in
    target: str
    line: int
    is_call: bool


class SymbolIndex(NamedTuple):
    version: str  # differs whenever the sources do
    symbols: list[Symbol]  # by path and line
    uses: list[Use]
