"""What one crate's analysis may know of the rest of the project: the names and ids of its contracts."""

import posixpath
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from ..model import ContractNode
from ..rust.items import Generated, Item, MacroCall, Struct, Trait, named_string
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
        else:
            found = []
        return self._nodes(found) or [self._external(_interface_name(client), source)]

    def callees(self, client: Type | None, method: str | None) -> list[tuple[str, str]]:
        """The functions of this project's contracts that a call may reach: the name to show, and the id."""
        targets = (each for each in self.targets(client, method) if not each.external)
        return [(f"{each.title}.{method}", f"function:{each.id.partition(':')[2]}.{method}") for each in targets]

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
        return ContractNode(f"contract:{label}", name, path, line, summary, external=True)


def wasm_path(call: MacroCall) -> str:
    named = named_string(call.source, "file") or ""
    return posixpath.normpath(posixpath.join(call.module.crate.manifest.folder, named))


def _interface_name(client: Type) -> str:
    if isinstance(client.head, Generated):
        return client.head.source.name
    return client.name.removesuffix("Client") or str(client.head).removesuffix("::Client").rpartition("::")[2]
