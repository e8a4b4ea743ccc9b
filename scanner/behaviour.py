"""What each entry point of a source tree does, as a tree of steps."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from .analysis.analyser import Analyser
from .analysis.entries import Entries
from .analysis.refresh import digest_of, holds
from .cache import Cache
from .flow.digests import digest
from .flow.interpreter.machine import Machine
from .flow.normal import cases, like_operands, retyped
from .flow.steps import Invoke, Site, Summary, summaries_under
from .flow.terms import Param, Tagged, Term
from .packed import PackedGraph
from .prose.releases import with_released_features
from .rust.additions import NO_ADDITIONS, Additions
from .rust.modules import LoadedCrate
from .rust.sources import Sources
from .rust.types import Type
from .soroban.directory import Directory, crate_labels
from .soroban.exports import Declared, declared_contracts
from .soroban.results import Listed, Survey
from .soroban.sdk.host import SorobanHost
from .workspace.cargo import read_crates
from .workspace.features import Build
from .workspace.tree import SourceTree


@dataclass(eq=False, repr=False)
class Behaviour:
    id: str
    site: Site
    parameters: list[Param]
    summary: Summary
    directory: Directory
    machine: Machine

    def callees(self, call: Invoke) -> list[tuple[str, str]]:
        """The functions of this project's contracts that a call may reach: the name to show, and the id."""
        return self.directory.callees(call.client, call.method)

    @cached_property
    def names(self) -> dict[Term, str]:
        """What the source calls its longer terms. A name that is nearer to the entry point wins."""
        return {term: name for each in reversed(summaries_under(self.summary)) for term, name in each.names.items()}

    def type_of(self, term: Term) -> Type | None:
        """Its type, which may have been declared only after a step used it."""
        operands = (each.type for each in like_operands(term))
        return term.type or self._declared.get(digest(term)) or next(filter(None, operands), None)

    @cached_property
    def _declared(self) -> dict[str, Type]:
        waiting = [typed for each in summaries_under(self.summary) for _, typed in each.typed]
        found: dict[str, Type] = {}
        for term in waiting:
            for option in cases(term):
                if option.type:
                    found.setdefault(digest(option), option.type)
                    waiting += [retyped(each, option.type) for each in like_operands(option) if not each.type]
                waiting += option.payload if isinstance(option, Tagged) else ()
        return found


class Behaviours(Mapping[str, Behaviour]):
    def __init__(self, tree: SourceTree, cache: Cache, additions: Additions = NO_ADDITIONS) -> None:
        self.crates = crates = with_released_features(tree, read_crates(tree, cache)[0])
        self.sources = Sources(tree, cache, additions)
        self._analyser, manifests = Analyser(self.sources, crates), digest_of(list(crates.values()))
        folders = [folder for folder, crate in crates.items() if crate.root_file and not crate.is_proc_macro]
        self.surveys: dict[str, Survey] = {}
        for folder in folders:
            kept: Survey = cache.get(f"survey {folder}")
            is_current = holds(self.sources, kept, manifests)
            self.surveys[folder] = kept if is_current else self._analyser.survey(crates[folder], manifests)
        listed = [contract for survey in self.surveys.values() for contract in survey.contracts]
        wasm_names = {crates[folder].name.replace("-", "_"): folder for folder in folders}
        self.directory = Directory(listed, crate_labels(crates), wasm_names)
        self.context = digest_of((listed, manifests))  # as that of a scan's facts
        self.contracts: dict[str, Listed] = {  # by the id of each of their functions
            f"function:{self.directory.label(each.folder, each.name)}.{name}": each
            for each in listed
            for name in each.functions
        }
        self._machines: dict[LoadedCrate, Machine] = {}
        self._declared: dict[tuple[str, Build], list[Declared]] = {}
        self._entries: dict[tuple[str, Build], Entries] = {}
        self._found: dict[tuple[str, LoadedCrate], Behaviour] = {}

    @property
    def is_expanded(self) -> bool:
        """Whether each procedural macro that was asked so far gave its code."""
        surveyed = (problem for each in self.surveys.values() for problem in PackedGraph(each.graph).problems)
        met = (problem for crate in self._machines for each in crate.closure() for problem in each.problems)
        return not self.sources.additions.macro_crates or all(each.kind != "macro" for each in (*surveyed, *met))

    def __getitem__(self, function_id: str) -> Behaviour:
        return self._followed(function_id, self._first_build_with(function_id))

    def builds(self, function_id: str) -> list[Build]:
        """Those of its crate, the simplest first."""
        return self.surveys[self.contracts[function_id].folder].builds

    def in_build(self, function_id: str, build: Build) -> Behaviour | None:
        """None if that build lacks it."""
        declared = self._declaring(function_id, build)
        return declared and self._followed(function_id, declared)

    def basis(self, function_id: str, build: Build) -> object:
        """Where two versions have the same, it runs the same code in both. None if the last scan cannot tell."""
        if not (declared := self._declaring(function_id, build)):
            return None
        crate = declared.struct.module.crate
        if (key := (crate.manifest.folder, build)) not in self._entries:
            self._entries[key] = Entries(crate, self._declared[key], self.machine(crate), self.sources, build)
        return self._entries[key].basis(declared, declared.exports[function_id.rpartition(".")[2]])

    def machine(self, crate: LoadedCrate) -> Machine:
        return self._machines.get(crate) or self._machines.setdefault(crate, Machine(crate, SorobanHost()))

    def crate_of(self, function_id: str) -> LoadedCrate:
        return self._first_build_with(function_id).struct.module.crate

    def builds_of(self, name: str) -> Iterator[LoadedCrate]:
        """Of the crate with this name in Rust's spelling, or of all if no package is called so."""
        named = [folder for folder in self.surveys if self.crates[folder].name.replace("-", "_") == name]
        for folder in named or self.surveys:
            for build in self.surveys[folder].builds:
                yield self._analyser.program.load(self.crates[folder], build)

    def _followed(self, function_id: str, declared: Declared) -> Behaviour:
        export, crate = declared.exports[function_id.rpartition(".")[2]], declared.struct.module.crate
        if (key := (function_id, crate)) not in self._found:
            machine = self.machine(crate)
            summary, parameters = machine.run_entry(export.function, {"Self": Type(declared.struct)})
            self._found[key] = Behaviour(function_id, export.site, parameters, summary, self.directory, machine)
        return self._found[key]

    def _first_build_with(self, function_id: str) -> Declared:
        for build in self.builds(function_id):
            if declared := self._declaring(function_id, build):
                return declared
        raise KeyError(function_id)

    def _declaring(self, function_id: str, build: Build) -> Declared | None:
        contract, name = self.contracts[function_id], function_id.rpartition(".")[2]
        if (key := (contract.folder, build)) not in self._declared:
            self._declared[key] = declared_contracts(self._analyser.program.load(self.crates[key[0]], build))
        found = (each for each in self._declared[key] if each.struct.name == contract.name and name in each.exports)
        return next(found, None)

    def __contains__(self, function_id: object) -> bool:
        return function_id in self.contracts

    def __iter__(self) -> Iterator[str]:
        return iter(self.contracts)

    def __len__(self) -> int:
        return len(self.contracts)


def behaviours(tree: SourceTree, cache: Cache | None = None) -> Behaviours:
    """By the function's id, in the first build that has it. Each is followed when it is first looked up."""
    return Behaviours(tree, cache or Cache())
