"""Surveys and analyses one crate at a time."""

import re
import sys
from collections.abc import Collection

from ..effects.machine import Machine
from ..model import Graph, Routine
from ..packed import pack
from ..rules.judge import judge
from ..rust.items import Function
from ..rust.modules import LoadedCrate
from ..rust.program import Program
from ..rust.sources import Sources
from ..rust.types import trait_of
from ..workspace.cargo import Crate
from .authority import Gates
from .contract import Contract
from .directory import Directory, crate_labels
from .exports import declared_contracts
from .generated import generate
from .graph.contracts import add_contract
from .graph.declarations import declaration_nodes
from .graph.functions import body_hash, referrals
from .libraries.table import library_for
from .results import Claim, Facts, Listed, Marks, Referral, Survey
from .sdk.host import SorobanHost

# Following helpers nests deeply, but only in Python frames, which cost no C stack.
RECURSION_LIMIT = 8_000
_TEST_FOLDER = re.compile(r"(^|/)(mocks?|fixtures?|tests?|test[-_]?(data|utils?|suites?))(/|$)")


class Analyser:
    def __init__(self, sources: Sources, crates: dict[str, Crate]) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
        self._sources, self._labels = sources, crate_labels(crates)
        self.program = Program(crates, sources, generate, library_for)
        self._for_tests = {each.folder for crate in crates.values() for each in crate.dev_dependencies}
        self._for_product = {each.folder for crate in crates.values() for each in crate.dependencies}
        self._done: list[Contract] = []

    def machine(self, crate: Crate) -> Machine:
        return Machine(self.program.load(crate), SorobanHost())

    def survey(self, crate: Crate, manifests: str) -> Survey:
        loaded, test_only = self.program.load(crate), self._is_test_only(crate)
        contracts: list[Listed] = []
        for each in declared_contracts(loaded):
            traits = tuple(trait.qualified for trait in map(trait_of, each.traits) if trait)
            contracts.append(Listed(crate.folder, each.struct.name, traits, tuple(each.exports), test_only))
        problems = [problem for each in loaded.closure() if not each.is_library for problem in each.problems]
        files = self._marks(loaded, {problem.path for problem in problems})
        nodes = {node.id: node for node in reversed(declaration_nodes(loaded, self._labels))}
        return Survey(manifests, files, contracts, pack(Graph(nodes, problems=problems)))

    def _marks(self, crate: LoadedCrate, read: Collection[str | None]) -> Marks:
        """Of a dependency's file that was not `read`, only what it declares can matter."""
        marks: Marks = {}
        for each in (each for each in crate.closure() if not each.is_library):
            for path, stamp in each.files.items():
                file = self._sources.summary(path) if stamp else None
                is_read = path in read or path in crate.files
                marks[path] = (file.stamp, file.shape, file.content if is_read else None) if file else None
        return marks

    def _is_test_only(self, crate: Crate) -> bool:
        """Real contracts are often dev-dependencies of one another, so that alone marks only a crate of mocks."""
        if _TEST_FOLDER.search(crate.folder):
            return True
        only_for_tests = crate.folder in self._for_tests and crate.folder not in self._for_product
        return only_for_tests and (not crate.is_cdylib or "mock" in crate.name)

    def facts(self, crate: Crate, directory: Directory, context: str) -> Facts:
        self._release()
        loaded, machine, test_only = self.program.load(crate), self.machine(crate), self._is_test_only(crate)
        graph, claims, passed_on = Graph(), list[Claim](), list[Referral]()
        routines: dict[Function, Routine] = {}
        for declared in declared_contracts(loaded):
            contract = Contract(declared, crate.folder, machine, directory)
            self._done.append(contract)
            gates = Gates(contract)
            add_contract(graph, contract, gates, loaded, test_only)
            claims += [] if test_only else judge(contract, gates)
            for entry in contract.entries:
                passed_on += referrals(entry)
                _note_routines(routines, entry.calls, entry.node.id)
        graph.routines, graph.problems = list(routines.values()), machine.problems
        graph.calls_resolved, graph.calls_unresolved = len(machine.resolved), len(machine.not_resolved)
        imports = [edge.provenance[0]["file"] for edge in graph.edges if edge.kind == "imports"]
        files = self._marks(loaded, {*machine.files_read, *imports, *(each.path for each in graph.nodes.values())})
        return Facts(context, files, pack(graph), claims, passed_on)

    def _release(self) -> None:
        """Frees the last crate's analysis for the next to use, which is much cheaper than collecting its cycles."""
        while self._done:
            contract = self._done.pop()
            if (crate := contract.declared.struct.module.crate).manifest.folder not in self._for_product:
                crate.bodies.clear()
            vars(contract).clear()


def _note_routines(routines: dict[Function, Routine], calls: dict[Function, set[Function]], entry: str) -> None:
    for function, called in calls.items():
        if function.module.crate.is_library:
            continue
        if function not in routines:
            place = *function.origin[:2], function.end_line
            routines[function] = Routine(function.qualified, *place, body_hash(function), [], [])
        routine = routines[function]
        routine.calls += {each.qualified for each in called}.difference(routine.calls)
        routine.reached_by.append(entry)
