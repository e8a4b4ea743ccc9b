"""Surveys and analyses one crate at a time."""

import sys
from collections.abc import Collection, Iterable
from functools import partial

from ..flow.effects import Effects
from ..flow.interpreter.machine import Machine
from ..model import Graph, ImportsEdge, NamedConstant, Routine, code_hash, only
from ..packed import pack
from ..rules.judge import cut_short, judge
from ..rust.builds import changes, find_builds
from ..rust.items import Function
from ..rust.modules import LoadedCrate
from ..rust.program import Program
from ..rust.reachable import reachable_code
from ..rust.sources import Sources
from ..rust.types import trait_of
from ..soroban.authority import Gates
from ..soroban.contract import Contract, join_in_one_wasm
from ..soroban.directory import Directory, crate_labels, shape_of
from ..soroban.exports import declared_contracts
from ..soroban.generated import generate
from ..soroban.graph.contracts import add_contract
from ..soroban.graph.declarations import declaration_nodes
from ..soroban.graph.functions import body_hash, referrals
from ..soroban.libraries.table import library_for
from ..soroban.results import NEVER_HOLDS, Facts, Listed, Marks, Survey
from ..soroban.sdk.host import SorobanHost
from ..workspace.cargo import Crate
from ..workspace.features import DEFAULT, Build
from .entries import Entries
from .stand_ins import StandIns
from .variants import Variant, join

# Following helpers nests deeply, but only in Python frames, which cost no C stack.
RECURSION_LIMIT = 8_000


class Analyser:
    def __init__(self, sources: Sources, crates: dict[str, Crate]) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
        self._sources, self._crates, self._labels = sources, crates, crate_labels(crates)
        self.program = Program(crates, sources, generate, library_for)
        self._stand_ins = StandIns(crates.values(), sources)
        self._for_product = {each.folder for crate in crates.values() for each in crate.dependencies}
        self._done: list[Contract] = []

    def machine(self, crate: Crate, build: Build = DEFAULT) -> Machine:
        return Machine(self.program.load(crate, build), SorobanHost(), is_thrifty=True)

    def survey(self, crate: Crate, manifests: str) -> Survey:
        builds = find_builds(crate, self._crates, self.program)
        variants = [self._variant(crate, each, self._declarations(crate, each)) for each in builds.compiled]
        graph = join(variants).graph
        graph.problems += builds.problems
        broken = {problem.path for problem in graph.problems}
        files = _all_marks(self._marks(loaded, broken) for loaded in builds.read)
        return Survey(manifests, files, self._listed(crate, builds.compiled), pack(graph), builds.compiled)

    def _variant(self, crate: Crate, build: Build, graph: Graph) -> Variant:
        return Variant(build.names, changes(crate, self._crates, build) if build.names else frozenset(), graph, [], [])

    def _declarations(self, crate: Crate, build: Build) -> Graph:
        loaded = self.program.load(crate, build)
        problems = [problem for each in loaded.closure() if not each.is_library for problem in each.problems]
        nodes = {node.id: node for node in reversed(declaration_nodes(loaded, self._labels))}
        constants = [
            NamedConstant(name, each.origin.path, code_hash(each.source or "")) for name, each in loaded.constants()
        ]
        return Graph(nodes, problems=problems, constants=constants)

    def _listed(self, crate: Crate, builds: list[Build]) -> list[Listed]:
        """Each contract once, with what it has in any build."""
        listed: dict[str, Listed] = {}
        for build in builds:
            for each in declared_contracts(self.program.load(crate, build)):
                name, traits = each.struct.name, [trait.qualified for trait in map(trait_of, each.traits) if trait]
                known = listed.get(name) or Listed(crate.folder, name, (), (), self._is_test_only(crate), any(build))
                listed[name] = known._replace(
                    traits=tuple(dict.fromkeys([*known.traits, *traits])),
                    functions=tuple(dict.fromkeys([*known.functions, *each.exports])),
                    shapes=tuple(
                        dict.fromkeys([*known.shapes, *(shape_of(e.function) for e in each.exports.values())])
                    ),
                )
        return list(listed.values())

    def _marks(self, crate: LoadedCrate, read: Collection[str | None]) -> Marks:
        """Of a dependency's file that was not `read`, only what it declares can matter."""
        marks: Marks = {}
        for each in (each for each in crate.closure() if not each.is_library):
            for path, stamp in each.files.items():
                file = self._sources.summary(path) if stamp else None
                is_read = path in read or path in crate.files or path in each.rewritten
                marks[path] = (file.stamp, file.shape, file.content if is_read else None) if file else None
            marks |= NEVER_HOLDS if each.is_provisional else {}
        return marks

    def _is_test_only(self, crate: Crate) -> bool:
        return self._stand_ins.is_test_only(self.program.load(crate, DEFAULT))

    def facts(self, crate: Crate, builds: list[Build], directory: Directory, context: str, cores: int = 1) -> Facts:
        """`cores` is how many it may keep busy."""
        followed: list[tuple[Variant, Marks]] = []
        by_code: dict[object, Variant] = {}
        for build in builds:
            loaded = self.program.load(crate, build)
            code = reachable_code(loaded) if builds[1:] else None
            if twin := by_code.get(code):
                own = self._variant(crate, build, twin.graph)._replace(claims=twin.claims, referrals=twin.referrals)
                followed.append((own, self._marks(loaded, ())))
            else:
                followed.append(self._follow(crate, build, directory, cores))
                by_code[code] = followed[-1][0]
        whole = join([variant for variant, _ in followed])
        files = _all_marks(marks for _, marks in followed)
        return Facts(context, files, pack(whole.graph), whole.claims, whole.referrals)

    def _follow(self, crate: Crate, build: Build, directory: Directory, cores: int) -> tuple[Variant, Marks]:
        self._release()
        loaded, machine = self.program.load(crate, build), self.machine(crate, build)
        variant, test_only = self._variant(crate, build, graph := Graph()), self._is_test_only(crate)
        routines: dict[Function, Routine] = {}
        contracts = declared_contracts(loaded)
        entries = Entries(loaded, contracts, machine, self._sources, build)
        if cores > 1:
            entries.run_ahead(cores)
        followed: list[Effects] = []
        built = [Contract(each, crate.folder, directory, partial(entries.effects, each)) for each in contracts]
        join_in_one_wasm(built if crate.is_cdylib and not test_only else [])
        for contract in built:
            followed += [entry.found for entry in contract.entries]
            self._done.append(contract)
            gates = Gates(contract)
            add_contract(graph, contract, gates, loaded, test_only)
            variant.claims.extend([] if test_only else judge(contract, gates))
            graph.problems += [] if test_only else cut_short(contract, gates)
            for entry in contract.entries:
                variant.referrals.extend(referrals(entry))
                _note_routines(routines, entry.found.calls, entry.node.id)
        graph.routines, graph.problems = list(routines.values()), machine.problems + graph.problems
        graph.problems += [each for used in loaded.closure() for each in used.problems if each.kind == "macro"]
        graph.calls_resolved = len({call for each in followed for call in each.resolved})
        graph.calls_unresolved = len({call for each in followed for call in each.unresolved})
        entries.save()
        imports = [edge.provenance[0].file for edge in only(ImportsEdge, graph.edges)]
        files = self._marks(loaded, {*machine.files_read, *imports, *(each.path for each in graph.nodes.values())})
        return variant, files

    def _release(self) -> None:
        """Frees the last crate's analysis for the next to use, which is much cheaper than collecting its cycles."""
        while self._done:
            contract = self._done.pop()
            if (crate := contract.declared.struct.module.crate).manifest.folder not in self._for_product:
                crate.bodies.clear()
            for each in (*contract.entries, contract):
                vars(each).clear()


def _all_marks(builds: Iterable[Marks]) -> Marks:
    """A file's code matters if it does to any build."""
    joined: Marks = {}
    for marks in builds:
        joined |= {path: mark for path, mark in marks.items() if path not in joined or (mark and mark[2])}
    return joined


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
