"""Which structs are contracts, and which functions they export."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..flow.steps import Site
from ..rust.items import Foreign, Function, Impl, Item, Struct, Trait
from ..rust.modules import LoadedCrate
from ..rust.types import members_of, resolve_type, trait_of
from .libraries.attributes import UNKNOWN_CRATE, is_openzeppelin, macro_crate
from .libraries.defaults import with_default_body
from .libraries.derives import derives, is_known


class Export(NamedTuple):
    function: Function
    impl: Impl

    @property
    def site(self) -> Site:
        """Where its body is inherited from a library, the impl stands for it."""
        return Site(*(self.impl if self.function.module.crate.is_library else self.function).origin[:2])

    @property
    def inherited(self) -> Trait | None:
        return self.function.owner if isinstance(self.function.owner, Trait) else None

    @property
    def doc(self) -> str:
        """Its own, or that of the trait's declaration."""
        return self.function.doc or self._declaration.doc

    @property
    def comment(self) -> str:
        return self.function.comment or self._declaration.comment

    @property
    def _declaration(self) -> Item:
        trait = trait_of(self.impl)
        return next((item for item in (trait.items if trait else ()) if item.name == self.function.name), self.function)


@dataclass(eq=False, repr=False)
class Declared:
    struct: Struct
    exports: dict[str, Export] = field(default_factory=dict[str, Export])
    traits: list[Impl] = field(default_factory=list[Impl])
    # What may export functions that we cannot list, each with its crate or, if that is unknown, with itself.
    unseen: dict[str, str] = field(default_factory=dict[str, str])

    def add_unseen(self, what: str, crate: str | None) -> None:
        self.unseen[what] = crate if crate and crate != UNKNOWN_CRATE else what


def declared_contracts(crate: LoadedCrate) -> list[Declared]:
    structs = [item for item in crate.items if isinstance(item, Struct) and item.attribute("contract")]
    contracts: dict[object, Declared] = {struct: Declared(struct) for struct in structs}
    for impl in crate.impls:
        subject = resolve_type(impl.type, impl.module) if impl.attribute("contractimpl") else None
        if subject and isinstance(subject.head, Struct):
            _add_impl(contracts.setdefault(subject.head, Declared(subject.head)), impl)
    for contract in contracts.values():
        struct = contract.struct
        for name, source in derives(struct):
            if not is_known(name, source):
                contract.add_unseen(f"#[derive({name})]", source)
        for each in struct.attributes:
            if each.path[-1] != "contract" and (source := macro_crate(struct.module, each.path)):
                contract.add_unseen(f"#[{each.path[-1]}]", source)
        for call in crate.unexpanded:
            if call.path == ("include",):  # a build script's output, say
                contract.add_unseen("include!", None)
            elif struct.name in call.source.replace(",", " ").split():
                contract.add_unseen(f"{call.name}!", macro_crate(call.module, call.path))
    return sorted(contracts.values(), key=lambda contract: contract.struct.qualified)


def _add_impl(contract: Declared, impl: Impl) -> None:
    trait = trait_of(impl) if _exports_defaults(impl) else None
    functions = [item for item in members_of(impl, trait) if isinstance(item, Function) and not item.made_later]
    is_complete = trait is not None or not _exports_defaults(impl) or _is_from_the_sdk(impl)
    if impl.attribute("default_impl"):
        functions = [with_default_body(each) for each in functions]
        is_complete = is_complete and all(each.has_body for each in functions)
    if impl.trait:
        contract.traits.append(impl)
        if not is_complete:
            found = impl.module.resolve(impl.trait.path, "type")
            source = found.path[0] if isinstance(found, Foreign) else None
            contract.add_unseen(f"the default functions of {impl.trait.path[-1]}", source)
    exporter = impl.attribute("contractimpl")
    if exporter and (crate := macro_crate(impl.module, exporter.path)) and crate in impl.module.crate.externs:
        contract.add_unseen(f"{crate}'s #[contractimpl]", crate)
    for function in functions:
        if function.has_body and (function.public or impl.trait):
            contract.exports.setdefault(function.name, Export(function, impl))


def _is_from_the_sdk(impl: Impl) -> bool:
    """Its token and account traits have no default functions."""
    found = impl.trait and impl.module.resolve(impl.trait.path, "type")
    return isinstance(found, Foreign) and found.path[0] == "soroban_sdk" and found.path[-1].endswith("Interface")


def _exports_defaults(impl: Impl) -> bool:
    declared, older = impl.attribute("contractimpl"), impl.attribute("default_impl")
    if older and (is_openzeppelin(macro_crate(impl.module, older.path)) or impl.module.globs):
        return True
    return bool(declared and "contracttrait" in declared.arguments and "false" not in declared.arguments)
