"""What each entry point of a source tree does, as a tree of steps."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from .analysis.analyser import Analyser
from .cache import Cache
from .flow.digests import digest
from .flow.interpreter.machine import Machine
from .flow.normal import cases, like_operands, retyped
from .flow.steps import Invoke, Site, Summary, summaries_under
from .flow.terms import Param, Tagged, Term
from .prose.releases import with_released_features
from .rust.sources import Sources
from .rust.types import Type
from .soroban.directory import Directory, crate_labels
from .soroban.exports import Declared, declared_contracts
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


class _Behaviours(Mapping[str, Behaviour]):
    def __init__(self, tree: SourceTree, cache: Cache) -> None:
        crates = with_released_features(tree, read_crates(tree, cache)[0])
        analyser = Analyser(Sources(tree, cache), crates)
        folders = [folder for folder, crate in crates.items() if crate.root_file and not crate.is_proc_macro]
        surveys = {folder: analyser.survey(crates[folder], "") for folder in folders}
        listed = [contract for survey in surveys.values() for contract in survey.contracts]
        wasm_names = {crates[folder].name.replace("-", "_"): folder for folder in folders}
        self._directory = Directory(listed, crate_labels(crates), wasm_names)
        self._exports: dict[str, tuple[Declared, str]] = {}
        self._machines: dict[object, Machine] = {}
        self._found: dict[str, Behaviour] = {}
        for folder, survey in surveys.items():
            for build in survey.builds if survey.contracts else ():
                for declared in declared_contracts(analyser.program.load(crates[folder], build)):
                    label = self._directory.label(folder, declared.struct.name)
                    for name in declared.exports:
                        self._exports.setdefault(f"function:{label}.{name}", (declared, name))

    def __getitem__(self, function_id: str) -> Behaviour:
        if function_id not in self._found:
            declared, name = self._exports[function_id]
            export, crate = declared.exports[name], declared.struct.module.crate
            machine = self._machines.get(crate) or self._machines.setdefault(crate, Machine(crate, SorobanHost()))
            summary, parameters = machine.run_entry(export.function, {"Self": Type(declared.struct)})
            self._found[function_id] = Behaviour(function_id, export.site, parameters, summary, self._directory)
        return self._found[function_id]

    def __contains__(self, function_id: object) -> bool:
        return function_id in self._exports

    def __iter__(self) -> Iterator[str]:
        return iter(self._exports)

    def __len__(self) -> int:
        return len(self._exports)


def behaviours(tree: SourceTree, cache: Cache | None = None) -> Mapping[str, Behaviour]:
    """By the function's id, in the first build that has it. Each is followed when it is first looked up."""
    return _Behaviours(tree, cache or Cache())
