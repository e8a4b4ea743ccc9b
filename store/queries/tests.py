"""The test functions of an entry point, each with the command that runs it alone."""

from collections.abc import Iterable
from typing import NamedTuple

from ...base.data import grouped
from ...scanner.model import FunctionNode, Json, Node, TestCase, TestNode, TestsEdge, without_none
from ..snapshot import Snapshot
from ..text import plural
from .links import links_from, links_to
from .statements import Fact
from .wording import label, some

MOST_SHOWN = 5


class Test(NamedTuple):
    file: TestNode
    case: TestCase

    @property
    def command(self) -> str | None:
        exact = "" if self.case.has_cases else " -- --exact"
        return self.file.command and f"{self.file.command} {self.case.name}{exact}"

    def fact(self, remark: str = "") -> Fact:
        return Fact(f"`{self.command or self.case.name}`{remark}", self.file.id, self.file.path, self.case.line)

    def to_json(self) -> Json:
        case = self.case
        return without_none({"name": case.name, "line": case.line, "through": case.through, "command": self.command})


def tests_of(snapshot: Snapshot, function: FunctionNode) -> list[Test]:
    """Those that call it directly come first, and of those the ones named after it. Shared set-up does not count."""
    links = links_to(snapshot, function.id, TestsEdge)
    found = [Test(link.node, case) for link in links if isinstance(link.node, TestNode) for case in link.edge.cases]

    def rank(test: Test) -> tuple[object, ...]:
        name = test.case.name
        return test.case.through is not None, function.title not in name.rpartition("::")[2], test.file.id, name

    return sorted(found, key=rank)


def tested_by(snapshot: Snapshot, function: FunctionNode) -> list[Fact]:
    tests = tests_of(snapshot, function)
    if not tests and (files := snapshot.sources(function.id, TestsEdge)):
        return [Fact(f"Only shared set-up calls it, for {_paths(files)}", files[0].id)]
    facts = [each.fact(f", through `{each.case.through}`" if each.case.through else "") for each in tests[:MOST_SHOWN]]
    if rest := tests[MOST_SHOWN:]:
        facts.append(Fact(f"{plural(len(rest), 'more test')} in {_paths(each.file for each in rest)}", rest[0].file.id))
    return facts


def tests_in(snapshot: Snapshot, file: TestNode) -> list[Fact]:
    """Each of its tests that calls an entry point, with those that it calls."""
    links = links_from(snapshot, file.id, TestsEdge)
    calls = grouped((case.name, (case, label(link.node))) for link in links for case in link.edge.cases)
    in_order = sorted(calls.values(), key=lambda same: same[0][0].line or 0)
    return [Test(file, same[0][0]).fact(f": {some((name for _, name in same), 4)}") for same in in_order]


def _paths(files: Iterable[Node]) -> str:
    return some((file.path or file.title for file in files), 3)
