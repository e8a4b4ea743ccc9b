"""Moving through the Rust code as in an IDE: definitions, references, callers, call trees and constants.

Tests are left out, and so is a method call whose receiver's type cannot be told.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from ...base.data import grouped, reached
from ...scanner.model import (
    ContractNode,
    ErrorNode,
    EventNode,
    FunctionNode,
    Node,
    StorageNode,
    TypeNode,
    only,
)
from ...scanner.model.symbols import Symbol, SymbolIndex, Use
from ..snapshot import Snapshot
from .links import calls_to, site
from .statements import Fact, Section, at_node
from .wording import label, one_line, some

How = Literal["call", "contract call", "possible contract call", "mention"]


@dataclass(frozen=True, slots=True)
class Reference:
    user: Symbol
    target: Symbol
    line: int  # in the user's file
    how: How

    @property
    def path(self) -> str:
        return self.user.path


@dataclass(slots=True)
class Branch:
    """One call of a call tree, with the calls that follow from it."""

    symbol: Symbol
    call: Reference
    branches: list["Branch"] = field(default_factory=list["Branch"])
    is_cut: bool = False  # it has branches that are not here: they are shown elsewhere, or lie too deep


class Code:
    def __init__(self, snapshot: Snapshot, index: SymbolIndex) -> None:
        self.snapshot, self.index = snapshot, index
        self.symbols = {symbol.id: symbol for symbol in index.symbols}

    def named(self, name: str) -> list[Symbol]:
        """By id, `name`, `Type::name`, `Type.name` or any longer end of its path. Case counts only to break a tie."""
        if name in self.symbols:
            return [self.symbols[name]]
        path = "::" + name.strip().removesuffix("()").removesuffix("!").replace(".", "::").replace("-", "_")
        alike = self._by_name.get(path.rpartition("::")[2].lower(), [])
        spelt = [(each, f"::{each.qualified} ::{each.label} ") for each in alike]
        return [each for each, text in spelt if f"{path} " in text] or [
            each for each, text in spelt if f"{path} ".lower() in text.lower()
        ]

    def at(self, path: str | None, line: int | None) -> Symbol | None:
        """The innermost symbol around a line."""
        around = [each for each in self.in_file(path or "") if each.line <= (line or 0) <= each.end_line]
        return min(around, key=lambda each: each.end_line - each.line, default=None)

    def in_file(self, path: str) -> list[Symbol]:
        return self._by_path.get(path, [])

    def members(self, symbol: Symbol) -> list[Symbol]:
        """A type's variants, constants and methods."""
        found = self._by_owner.get((symbol.crate, symbol.name), [])
        has_namesake = sum(each.crate == symbol.crate and not each.owner for each in self.named(symbol.name)) > 1
        return [] if symbol.owner else [each for each in found if each.path == symbol.path or not has_namesake]

    def of_node(self, node: Node) -> Symbol | None:
        """An entry point's body, a key's variant or constant, or any other node's declaration."""
        if isinstance(node, StorageNode):
            found, contract = self.named(node.key), self.snapshot.get(node.contract, ContractNode)
            found = [each for each in found if contract and each.crate == contract.crate] or found
            return found[0] if len(found) == 1 else None
        if not isinstance(node, FunctionNode | ContractNode | TypeNode | ErrorNode | EventNode):
            return None
        alike = [each for each in self._by_name.get(node.title.lower(), ()) if each.name == node.title]
        if here := [each for each in alike if each.path == node.path and each.line == node.line]:
            return here[0]
        run = [each for each in alike if node.id in self._runners.get((each.path, each.line, each.name), ())]
        inherited = node.inherited if isinstance(node, FunctionNode) else None
        return next((each for each in run if inherited and each.owner == inherited.rpartition("::")[2]), None)

    def nodes_of(self, symbol: Symbol) -> list[Node]:
        """The nodes that it declares. Several contracts may share a key, or a trait's default method."""
        return self._nodes.get(symbol.id, [])

    def title(self, symbol: Symbol) -> str:
        """`Pool.submit` for an entry point, else `Reserve::load`."""
        exported = only(FunctionNode, self.nodes_of(symbol))
        return label(exported[0]) if len(exported) == 1 else symbol.label

    def references(self, symbol: Symbol) -> list[Reference]:
        """Every place that calls or names it, by file and line."""
        found = [*map(self._reference, self._by_target.get(symbol.id, ()))]
        found += self._calls_in.get(symbol.id, ())
        return sorted(found, key=lambda each: (each.path, each.line))

    def uses(self, symbol: Symbol) -> list[Reference]:
        """All that it calls or names, by line. Each leads to a definition."""
        found = [*map(self._reference, self._by_user.get(symbol.id, ()))]
        found += self._calls_out.get(symbol.id, ())
        return sorted(found, key=lambda each: each.line)

    def callers(self, symbol: Symbol) -> list[Reference]:
        return [each for each in self.references(symbol) if each.how != "mention"]

    def possible_callers(self, symbol: Symbol) -> list[Symbol]:
        """For a method with no known caller: the functions that have its name in their code, unresolved."""
        if symbol.kind != "helper" or not symbol.owner or self.callers(symbol):
            return []
        naming = (each for each in self.index.symbols if symbol.name in each.words.split())
        others = (each for each in naming if each.kind == "helper" and each.name != symbol.name)
        return [each for each in others if all(use.target.name != symbol.name for use in self.uses(each))]

    def callees(self, symbol: Symbol) -> list[Reference]:
        return [each for each in self.uses(symbol) if each.how != "mention"]

    def call_tree(self, root: Symbol, depth: int = 3, *, upwards: bool = False) -> list[Branch]:
        """What it calls, or with `upwards` what calls it. A function is opened once, where it is nearest."""
        top: list[Branch] = []
        level, opened = [(root, top)], {root.id}
        for left in reversed(range(depth)):
            following: list[tuple[Symbol, list[Branch]]] = []
            for symbol, branches in level:
                for branch in self._branches(symbol, upwards):
                    branches.append(branch)
                    if left and branch.symbol.id not in opened:
                        opened.add(branch.symbol.id)
                        following.append((branch.symbol, branch.branches))
                    else:
                        branch.is_cut = bool(self._branches(branch.symbol, upwards))
            level = following
        return top

    def entry_points(self, symbol: Symbol) -> list[FunctionNode]:
        """Those that run a function, or that run code which names a constant or a type."""

        def users(id: str) -> list[str]:
            return [] if self.symbols[id].kind == "helper" else [use.user for use in self._by_target.get(id, ())]

        ends = (self.symbols[id] for id in [symbol.id, *reached([symbol.id], users)])
        ids = {id for each in ends for id in self._runners.get((each.path, each.line, each.name), ())}
        return only(FunctionNode, map(self.snapshot.nodes.get, sorted(ids)))

    def definition(self, symbol: Symbol) -> Fact:
        """Its signature, and a constant's value where the source computes it."""
        is_written = symbol.value is None or symbol.signature.replace("_", "").endswith(f"= {symbol.value}")
        is_number = (symbol.value or "").lstrip("-").isdigit()
        value = f", which is {int(symbol.value or 0):,}" if is_number and not is_written else ""
        return Fact(one_line(symbol.signature, 300) + value, symbol.id, symbol.path, symbol.line)

    def story(self, symbol: Symbol) -> list[Section]:
        """Only the sections that have something to say. A fact's `node_id` is a symbol's id or a node's."""
        references, uses = self.references(symbol), self.uses(symbol)
        chapters = {
            "About": [self.definition(symbol), *([Fact(one_line(symbol.summary, 300))] if symbol.summary else [])],
            "Called by": self._users(each for each in references if each.how != "mention"),
            "Used by": self._users(each for each in references if each.how == "mention"),
            "Entry points that reach it": [at_node(label(each), each) for each in self.entry_points(symbol)],
            "Calls": self._targets(each for each in uses if each.how != "mention"),
            "Uses": self._targets(each for each in uses if each.target.kind in ("constant", "variant", "macro")),
            "Members": [Fact(each.name, each.id, each.path, each.line) for each in self.members(symbol)],
        }
        return [Section(title, facts) for title, facts in chapters.items() if facts]

    def _users(self, references: Iterable[Reference]) -> list[Fact]:
        """One fact for each user, at its first use."""
        facts: list[Fact] = []
        for first, *others in grouped((each.user.id, each) for each in references).values():
            again = f" (also line {some((str(each.line) for each in others), 4)})" if others else ""
            facts.append(Fact(self.title(first.user) + _how(first) + again, first.user.id, first.path, first.line))
        return facts

    def _targets(self, references: Iterable[Reference]) -> list[Fact]:
        """One fact for each target, at its definition."""
        firsts = (same[0] for same in grouped((each.target.id, each) for each in references).values())
        return [Fact(self.title(r.target) + _how(r), r.target.id, r.target.path, r.target.line) for r in firsts]

    def _branches(self, symbol: Symbol, upwards: bool) -> list[Branch]:
        calls = self.callers(symbol) if upwards else self.callees(symbol)
        by_end = grouped(((call.user if upwards else call.target).id, call) for call in calls)
        return [Branch(self.symbols[id], same[0]) for id, same in by_end.items()]

    def _reference(self, use: Use) -> Reference:
        how: How = "call" if use.is_call else "mention"
        return Reference(self.symbols[use.user], self.symbols[use.target], use.line, how)

    @cached_property
    def _between_contracts(self) -> list[Reference]:
        found: dict[tuple[str, str, int], Reference] = {}
        for function in self.snapshot.of_kind(FunctionNode):
            for link in calls_to(self.snapshot, function):
                path, line = site(link.edge)
                if line and (user := self.at(path, line)) and (target := self.of_node(function)):
                    how: How = "possible contract call" if link.edge.possible else "contract call"
                    found[user.id, target.id, line] = Reference(user, target, line, how)
        return list(found.values())

    @cached_property
    def _calls_in(self) -> dict[str, list[Reference]]:
        return grouped((call.target.id, call) for call in self._between_contracts)

    @cached_property
    def _calls_out(self) -> dict[str, list[Reference]]:
        return grouped((call.user.id, call) for call in self._between_contracts)

    @cached_property
    def _runners(self) -> dict[tuple[str, int, str], list[str]]:
        routines = self.snapshot.routines
        return grouped(((r.path, r.line, r.name.rpartition("::")[2]), id) for r in routines for id in r.reached_by)

    @cached_property
    def _nodes(self) -> dict[str, list[Node]]:
        return grouped((symbol.id, node) for node in self.snapshot.nodes.values() if (symbol := self.of_node(node)))

    @cached_property
    def _by_name(self) -> dict[str, list[Symbol]]:
        return grouped((each.name.lower(), each) for each in self.index.symbols)

    @cached_property
    def _by_path(self) -> dict[str, list[Symbol]]:
        return grouped((each.path, each) for each in self.index.symbols)

    @cached_property
    def _by_owner(self) -> dict[tuple[str, str], list[Symbol]]:
        return grouped(((each.crate, each.owner), each) for each in self.index.symbols)

    @cached_property
    def _by_user(self) -> dict[str, list[Use]]:
        return grouped((use.user, use) for use in self.index.uses)

    @cached_property
    def _by_target(self) -> dict[str, list[Use]]:
        return grouped((use.target, use) for use in self.index.uses)


def _how(reference: Reference) -> str:
    return f" ({reference.how})" if "contract" in reference.how else ""
