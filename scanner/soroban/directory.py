"""What one crate's analysis may know of the rest of the project: the names and ids of its contracts."""

import posixpath
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ..model import ContractNode
from ..rust.items import Function, Generated, Item, MacroCall, Struct, Trait, named_string
from ..rust.syntax import parse, parts, text_of
from ..rust.types import Type
from ..workspace.cargo import Crate
from .results import Listed


def crate_labels(crates: dict[str, Crate]) -> dict[str, str]:
    """How ids name each crate: by its name, or by its folder where names repeat."""
    uses = Counter(crate.name for crate in crates.values())
    return {folder: crate.name if uses[crate.name] == 1 or not folder else folder for folder, crate in crates.items()}


def item_id(kind: str, item: Item, labels: dict[str, str]) -> str:
    crate = item.module.crate
    namesakes = (each for each in crate.by_name.get(item.name, ()) if each is not item)
    twice = any(not isinstance(each, Generated) and each.attribute(f"contract{kind}") for each in namesakes)
    name = item.qualified.partition("::")[2].replace("::", ".") if twice else item.name
    return f"{kind}:{labels.get(crate.manifest.folder, crate.manifest.name)}.{name}"


@dataclass(eq=False, repr=False)
class Directory:
    contracts: list[Listed]
    labels: dict[str, str]
    wasm_names: dict[str, str]  # the folder of the crate that builds each Wasm file, by the file's stem

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(name for _, name in {(each.folder, each.name) for each in self.contracts})

    @cached_property
    def _by_default(self) -> dict[str, set[str]]:
        folders: dict[str, set[str]] = {}
        for each in (each for each in self.contracts if not each.optional):
            folders.setdefault(each.name, set()).add(each.folder)
        return folders

    def label(self, folder: str, name: str) -> str:
        """A namesake that only a feature builds takes nobody's id."""
        is_plain = self._uses[name] <= 1 or self._by_default.get(name) == {folder}
        return name if is_plain else f"{self.labels[folder]}.{name}"

    def targets(self, client: Type | None, method: str | None) -> list[ContractNode]:
        """The contracts that a client may talk to. Those from outside the project come as external nodes."""
        if client is None:
            return []
        source = client.head.source if isinstance(client.head, Generated) else None
        if isinstance(source, MacroCall):
            return self.imported(source, method)
        if isinstance(source, Struct):
            place = source.module.crate.manifest.folder, source.name
            found = [each for each in self.contracts if (each.folder, each.name) == place]
        elif isinstance(source, Trait):
            found = [each for each in self.contracts if source.qualified in each.traits and not each.test_only]
            found = [each for each in found if not each.optional] or found
            if not found and (fitting := self._fitting(source)):
                named = [each for each in fitting if _goes_by(each, source.name, client.name)]
                outside = [] if named else [self._external(_interface_name(client), source)]
                return self._nodes(named or fitting) + outside
        else:
            found = []
        return self._nodes(found) or [self._external(_interface_name(client), source)]

    def callees(self, client: Type | None, method: str | None) -> list[tuple[str, str]]:
        """The functions of this project's contracts that a call may reach: the name to show, and the id."""
        targets = self.targets(client, method)
        targets = [] if any(each.external for each in targets) else targets
        return [(f"{each.title}.{method}", f"function:{each.id.partition(':')[2]}.{method}") for each in targets]

    def interface_matched(self, client: Type | None) -> str | None:
        """The name of a client's hand-written trait, if no contract implements it and some only fit it."""
        source = client.head.source if client and isinstance(client.head, Generated) else None
        if not isinstance(source, Trait) or any(source.qualified in each.traits for each in self._shipped):
            return None
        return source.name if self._fitting(source) else None

    @cached_property
    def _shipped(self) -> list[Listed]:
        return [each for each in self.contracts if not each.test_only]

    def _fitting(self, interface: Trait) -> list[Listed]:
        """Those that export every function of it, with the same types of arguments."""
        if interface.module.crate.is_library:
            return []
        wanted = {shape_of(each) for each in interface.items if isinstance(each, Function)}
        return [each for each in self._shipped if wanted and wanted.issubset(each.shapes)]

    def imported(self, call: MacroCall, method: str | None = None) -> list[ContractNode]:
        stem = posixpath.basename(wasm_path(call)).partition(".")[0].replace("-", "_")
        built = [each for each in self.contracts if each.folder == self.wasm_names.get(stem)]
        found = [each for each in built if method in each.functions] or built
        if found:
            return self._nodes(found)
        node = self._external(stem, call)
        node.wasm_path = wasm_path(call)
        return [node]

    def _nodes(self, found: list[Listed]) -> list[ContractNode]:
        return [ContractNode(f"contract:{self.label(each.folder, each.name)}", each.name) for each in found]

    def _external(self, name: str, source: Item | None) -> ContractNode:
        label = f"{name}.external" if name in self._uses else name
        in_project = source and not source.module.crate.is_library
        path, line = source.origin[:2] if source and in_project else (None, None)
        summary = "A contract that is called, and whose source is not in this project."
        return ContractNode(f"contract:{label}", name, path, line, summary, external=True, complete=False)


def shape_of(function: Function) -> str:
    """`pay(Address,i128)`: what a caller must get right."""
    return _shape(function.name, function.source.partition("{")[0].rstrip().removesuffix(";"))


@lru_cache(4096)
def _shape(name: str, header: str) -> str:
    parameters = parts(parse(f"{header};").children[0].child_by_field_name("parameters"))
    written = (text_of(each.child_by_field_name("type")) for each in parameters if each.type == "parameter")
    types = (re.sub(r"\w+\s*::|&\s*('\w+)?|\s", "", each) for each in written)
    return f"{name}({','.join(each for each in types if each != 'Env')})"


def _goes_by(contract: Listed, *names: str) -> bool:
    """`PoolContract`, or a contract in the folder `pool`, goes by `PoolInterface` and `PoolClient`."""

    def stem(name: str) -> str:
        return re.sub(r"(contract|client|interface|trait)+$", "", re.sub(r"[\W_]", "", name).lower())

    return not {stem(contract.name), stem(posixpath.basename(contract.folder))}.isdisjoint(
        filter(None, map(stem, names))
    )


def wasm_path(call: MacroCall) -> str:
    named = named_string(call.source, "file") or ""
    return posixpath.normpath(posixpath.join(call.module.crate.manifest.folder, named))


def _interface_name(client: Type) -> str:
    if isinstance(client.head, Generated):
        return client.head.source.name
    return client.name.removesuffix("Client") or str(client.head).removesuffix("::Client").rpartition("::")[2]
