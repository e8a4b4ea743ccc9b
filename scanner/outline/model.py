"""What one file declares and uses."""

from msgspec import Struct

CALLABLE = ("function", "method")


class _Record(Struct, frozen=True, order=True, array_like=True, gc=False):
    """Quick to encode and decode: a large tree has hundreds of thousands."""


class Call(_Record, frozen=True):
    name: str
    on_member: bool  # `x.name()` rather than `name()`


class Symbol(_Record, frozen=True):
    name: str
    kind: str
    owner: str  # the enclosing types and modules, joined by dots; "" at the top of the file
    line: int
    end_line: int
    signature: str
    public: bool
    test: bool
    calls: tuple[Call, ...] = ()


class Implementation(_Record, frozen=True):
    """`name` implements or extends `base`."""

    name: str
    base: str
    line: int


class Outline(_Record, frozen=True):
    language: str
    lines: int
    symbols: tuple[Symbol, ...] = ()
    imports: tuple[str, ...] = ()
    implementations: tuple[Implementation, ...] = ()
    calls: tuple[Call, ...] = ()  # made outside any symbol, as scripts do
    note: str | None = None  # why the outline is missing or may be incomplete
