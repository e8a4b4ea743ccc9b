"""A test node for each Rust file with tests, linked to the contracts and functions that they exercise."""

from collections import defaultdict

from ..model import ContractNode, Graph, TestCase, TestNode, TestsEdge, source
from ..workspace.cargo import Crate, crate_of
from ..workspace.crates import WasmFiles
from .model import Item, Suite, Target


def add_tests(graph: Graph, suites: list[Suite], crates: dict[str, Crate]) -> None:
    subjects = _Subjects(graph, crates)
    for path, line, tests, mocks_all_auths, uses, command in suites:
        label = "/".join([part for part in path.split("/") if part not in ("src", "contracts")][-2:])
        node = graph.add(TestNode(f"test:{path}", label, path, line, mocks_all_auths=mocks_all_auths, test_count=tests))
        node.provenance, node.command = [source(path, line)], command
        edges: dict[str, TestsEdge] = {}
        auth = defaultdict[str, set[str]](set)
        for target, use in uses.items():
            for subject in subjects.of(target):
                if subject not in edges:
                    steps = [source(path, use.test_line), source(*use.place)]
                    edges[subject] = TestsEdge(node.id, subject, provenance=steps)
                if subject.startswith("function:"):
                    auth[subject] |= use.auth
                    edges[subject].cases = _each_once([*edges[subject].cases, *use.cases])
        for function, seen in auth.items():
            if "checked" in seen or seen == {"mocked"}:
                edges[function].auth = "checked" if "checked" in seen else "mocked"
        graph.edges += edges.values()


def _each_once(cases: list[TestCase]) -> list[TestCase]:
    """A test may call both `pay` and `try_pay`. Its own call counts before a helper's."""
    by_name = {case.name: case for case in sorted(cases, key=lambda case: case.through is None)}
    return [by_name[name] for name in sorted(by_name)]


class _Subjects:
    """The ids of the nodes that test code means."""

    def __init__(self, graph: Graph, crates: dict[str, Crate]) -> None:
        self._nodes, self._crates, self._wasm_files = graph.nodes, crates, WasmFiles(graph, crates)
        self._known = {Item("contract", node.path or "", node.title): [node] for node in graph.of_kind(ContractNode)}

    def of(self, target: Target) -> list[str]:
        contracts = self._contracts(target.item)
        if target.method is None:
            return [contract.id for contract in contracts]
        if target.item.kind == "trait":  # it may point at a mock, so the test must have registered the real one
            registered = [contract for item in target.among for contract in self._contracts(item)]
            contracts = [contract for contract in registered if target.item.name in _traits(contract)]
        for name in (target.method, target.method.removeprefix("try_")):
            functions = {f"function:{contract.id.removeprefix('contract:')}.{name}" for contract in contracts}
            if len(exported := [each for each in functions if each in self._nodes]) == 1:
                return [exported[0], self._nodes[exported[0]].owner]
        return []

    def _contracts(self, item: Item) -> list[ContractNode]:
        if item.kind == "wasm" and item not in self._known:
            crate = crate_of(item.file, self._crates)
            self._known[item] = self._wasm_files.contracts(item.name, crate.folder if crate else "")
        return self._known.get(item, [])


def _traits(contract: ContractNode) -> list[str]:
    return [trait.rpartition(":")[2] for trait in contract.implements_traits or ()]
