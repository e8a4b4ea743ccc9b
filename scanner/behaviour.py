"""What each entry point of a source tree does, as a tree of steps."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from .analysis.analyser import Analyser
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
        self.contracts: dict[str, Listed] = {  # by the id of each of their functions
            f"function:{self.directory.label(each.folder, each.name)}.{name}": each
            for each in listed
            for name in each.functions
        }
        self._machines: dict[LoadedCrate, Machine] = {}
        self._declared: dict[tuple[str, int], list[Declared]] = {}
        self._found: dict[str, Behaviour] = {}

    @property
    def is_expanded(self) -> bool:
        """Whether each procedural macro that was asked so far gave its code."""
        surveyed = (problem for each in self.surveys.values() for problem in PackedGraph(each.graph).problems)
        met = (problem for crate in self._machines for each in crate.closure() for problem in each.problems)
        return not self.sources.additions.macro_crates or all(each.kind != "macro" for each in (*surveyed, *met))

    def __getitem__(self, function_id: str) -> Behaviour:
        if function_id not in self._found:
            name = function_id.rpartition(".")[2]
            declared = self._first_build_with(self.contracts[function_id], name)
            export, crate = declared.exports[name], declared.struct.module.crate
            machine = self.machine(crate)
            summary, parameters = machine.run_entry(export.function, {"Self": Type(declared.struct)})
            found = Behaviour(function_id, export.site, parameters, summary, self.directory, machine)
            self._found[function_id] = found
        return self._found[function_id]

    def machine(self, crate: LoadedCrate) -> Machine:
        return self._machines.get(crate) or self._machines.setdefault(crate, Machine(crate, SorobanHost()))

    def crate_of(self, function_id: str) -> LoadedCrate:
        return self._first_build_with(self.contracts[function_id], function_id.rpartition(".")[2]).struct.module.crate

    def builds_of(self, name: str) -> Iterator[LoadedCrate]:
        """Of the crate with this name in Rust's spelling, or of all if no package is called so."""
        named = [folder for folder in self.surveys if self.crates[folder].name.replace("-", "_") == name]
        for folder in named or self.surveys:
            for build in self.surveys[folder].builds:
                yield self._analyser.program.load(self.crates[folder], build)

    def _first_build_with(self, contract: Listed, function: str) -> Declared:
        for at, build in enumerate(self.surveys[contract.folder].builds):
            if (key := (contract.folder, at)) not in self._declared:
                self._declared[key] = declared_contracts(self._analyser.program.load(self.crates[key[0]], build))
            for each in self._declared[key]:
                if each.struct.name == contract.name and function in each.exports:
                    return each
        raise KeyError(function)

    def __contains__(self, function_id: object) -> bool:
        return function_id in self.contracts

    def __iter__(self) -> Iterator[str]:
        return iter(self.contracts)

    def __len__(self) -> int:
        return len(self.contracts)


def behaviours(tree: SourceTree, cache: Cache | None = None) -> Behaviours:
    """By the function's id, in the first build that has it. Each is followed when it is first looked up."""
    return Behaviours(tree, cache or Cache())
