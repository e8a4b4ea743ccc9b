"""A symbol in its file, as a node of the call graph and as a row in a table of signatures."""

from collections.abc import Callable, Iterable
from itertools import groupby

from msgspec import Struct

from ....scanner.model import Json
from ....scanner.outline.model import Symbol

TOP_LEVEL = "(top level)"
BY_NAME = "matched by name, so some may be missing or wrong"
RESOLVED = "resolved as the compiler would; tests and calls between contracts are left out"


class Definition(Struct, eq=False, gc=False):
    path: str
    language: str
    symbol: Symbol

    @property
    def label(self) -> str:
        """`Type.method`, or the file's name for its top-level code."""
        if self.symbol.name == TOP_LEVEL:
            return self.path.rpartition("/")[2]
        owner = self.symbol.owner.rpartition(".")[2]
        return f"{owner}.{self.symbol.name}" if owner else self.symbol.name

    @property
    def place(self) -> str:
        return f"{self.path}:{self.symbol.line}"

    @property
    def matched_by(self) -> str:
        return "resolver" if self.language == "Rust" else "name"

    def to_json(self) -> Json:
        symbol = self.symbol
        place = {"path": self.path, "line": symbol.line, "endLine": symbol.end_line}
        names = {"name": symbol.name, "owner": symbol.owner, "kind": symbol.kind, "language": self.language}
        return {**names, **place, "signature": symbol.signature, "public": symbol.public}

    def with_callers(self, callers: "list[Definition]") -> Json:
        listed = [{"name": caller.label, "place": caller.place} for caller in callers]
        return {**self.to_json(), "matchedBy": self.matched_by, "callers": listed}


Calls = dict[Definition, list[Definition]]


def how_matched(definition: Definition) -> str:
    return RESOLVED if definition.matched_by == "resolver" else BY_NAME


def signature_rows(definitions: Iterable[Definition], remark: Callable[[Definition], str] | None = None) -> list[str]:
    """One file's symbols, a line each, with members under their owner."""
    rows: list[str] = []
    previous = ""
    for owner, members in groupby(definitions, key=lambda each: each.symbol.owner):
        if owner and previous != owner.rpartition(".")[2]:
            rows.append(f"{owner}:")
        for each in members:
            rows.append(
                f"{'  ' if owner else ''}{each.symbol.line} {each.symbol.signature}{remark(each) if remark else ''}"
            )
            previous = each.symbol.name
    return rows


def called_by(definition: Definition, callers: list[Definition]) -> str:
    arrow = "<-" if definition.matched_by == "resolver" else "<~"
    return f" {arrow} {few((caller.label for caller in callers), 3)}" if callers else ""


def few(names: Iterable[str], limit: int) -> str:
    distinct = list(dict.fromkeys(names))
    return ", ".join(distinct[:limit]) + (f" +{len(distinct) - limit}" if len(distinct) > limit else "")
