"""Builds each crate's module tree as its tests see it, so that the scanner's resolver can answer for test code."""

import posixpath
import shlex
from collections import defaultdict

from ..rust import items as rust
from ..rust.modules import Definition, LoadedCrate, Module, Space
from ..workspace.cargo import Crate, crate_of
from ..workspace.per_file import PerFile
from ..workspace.tree import SourceTree
from .bodies import Body
from .model import Item
from .summary import Namespace, Summary

Located = tuple[str, Body]

_ROOT_NAMES = "lib.rs", "main.rs", "mod.rs"
_NOWHERE = rust.Origin("")


class CratesUnderTest:
    """`scope` numbers one of a file's namespaces, as its summary lists them."""

    def __init__(self, tree: SourceTree, crates: dict[str, Crate], summaries: PerFile[Summary]) -> None:
        self._files, self._crates, self._summaries = tree.stamps, crates, summaries
        self._libraries: dict[str, LoadedCrate] = {}
        self._modules: dict[tuple[str, int], Module] = {}
        self._subjects: dict[Definition | None, Item] = {}
        self._fields: dict[tuple[Definition | None, str], tuple[Module, str]] = {}
        self._helpers: dict[Definition | None, Located] = {}
        self._methods = defaultdict[str, list[tuple[Module, str, Located]]](list)  # each with its `impl`'s type

    def subject(self, file: str, scope: int, path: str) -> Item | None:
        """The contract, client or imported Wasm that `path` means."""
        module = self._module(file, scope)
        return module and self._subjects.get(module.resolve(_steps(path), "type"))

    def field(self, file: str, scope: int, fixture: str, name: str) -> Item | None:
        """The client that the struct `fixture` holds in its field `name`."""
        module = self._module(file, scope)
        declared = module and self._fields.get((module.resolve(_steps(fixture), "type"), name))
        return declared and self._subjects.get(declared[0].resolve(_steps(declared[1]), "type"))

    def helper(self, file: str, scope: int, path: str) -> Located | None:
        """The set-up function that `path` means, be it free or a fixture's."""
        if (module := self._module(file, scope)) is None:
            return None
        found, rest = module.resolve_prefix(_steps(path), "value")
        if found is None or len(rest) != 1:
            return None if rest else self._helpers.get(found)
        methods = [each for home, owner, each in self._methods[rest[0]] if home.resolve(_steps(owner), "type") is found]
        return methods[0] if len(methods) == 1 else None

    def test_name(self, file: str, test: Body) -> str:
        """With its modules, as `cargo test` lists it."""
        module = self._module(file, test.scope)
        return "::".join([*filter(None, module.qualified.split("::")[1:] if module else ()), test.name])

    def command(self, file: str) -> str | None:
        """Runs the test binary that holds `file`. None if Cargo finds no such binary by itself."""
        if (module := self._module(file, 0)) is None:
            return None
        crate, root = module.crate.manifest, next(iter(module.crate.files))
        match root.removeprefix(crate.folder).lstrip("/").removesuffix(".rs").split("/"):
            case _ if root == crate.root_file:
                binary = ["--lib"]
            case ["tests", name] | ["tests", name, "main"]:
                binary = ["--test", name]
            case ["src", "main"]:
                binary = ["--bins"]
            case ["src", "bin", name] | ["src", "bin", name, "main"]:
                binary = ["--bin", name]
            case _:
                return None
        package = ["-p", crate.name] if "Cargo.toml" in self._files else ["--manifest-path", crate.manifest]
        return shlex.join(["cargo", "test", *package, *binary])

    def _module(self, file: str, scope: int) -> Module | None:
        if (file, 0) not in self._modules and (crate := crate_of(file, self._crates)):
            self._place(file, crate)
        return self._modules.get((file, scope))

    def _place(self, file: str, crate: Crate) -> None:
        """Loads the root that declares `file`: the library, else an integration test or a binary, else itself."""
        library = self._library(crate)
        if (file, 0) in self._modules:
            return
        for root in (*self._roots_above(file, crate), file):
            if (root, 0) not in self._modules:
                self._load(crate, root, {crate.library_name: library})
            if (file, 0) in self._modules:
                return

    def _roots_above(self, file: str, crate: Crate) -> list[str]:
        """Files that may be a root with `file` below it, outermost first."""
        start = posixpath.join(crate.folder, file.removeprefix(crate.folder).lstrip("/").partition("/")[0], "")
        near = (path for path in self._files if path.startswith(start) and path.endswith(".rs"))
        roots = [
            path
            for path in near
            if file.startswith(f"{posixpath.dirname(path)}/")
            and (path.count("/") == start.count("/") or posixpath.basename(path) in _ROOT_NAMES)
            and any(each.scope is None for space in self._summaries[path].namespaces for each in space.modules)
        ]
        return sorted(roots, key=lambda path: (path.count("/"), posixpath.basename(path) not in _ROOT_NAMES))

    def _library(self, crate: Crate) -> LoadedCrate:
        if crate.folder not in self._libraries:
            self._load(crate, crate.root_file, {})
        return self._libraries[crate.folder]

    def _load(self, crate: Crate, root_file: str | None, externs: dict[str, LoadedCrate | rust.Foreign]) -> None:
        # No name is looked up before the last crate is in, so each counts as complete from the start.
        loaded = LoadedCrate(crate, frozenset(), externs, is_library=False, complete=True)
        loaded.root = Module(loaded.rust_name, loaded, None, posixpath.dirname(root_file or ""))
        self._libraries.setdefault(crate.folder, loaded)
        if root_file:
            self._add(loaded.root, root_file)
        for each in (*crate.dependencies, *crate.dev_dependencies):
            local = self._crates.get(each.folder) if each.folder is not None else None
            if local and local.name != "soroban-sdk":
                externs[each.name] = self._library(local)
            else:
                externs.setdefault(each.name, rust.Foreign((each.package.replace("-", "_"),)))

    def _add(self, module: Module, file: str, scope: int = 0) -> None:
        namespaces = self._summaries[file].namespaces
        self._modules.setdefault((file, scope), module)
        module.crate.files[file] = self._files[file]
        self._declare(module, file, namespaces[scope])
        for inner in namespaces[scope].blocks:
            self._add(Module("", module.crate, module, module.folder, is_block=True), file, inner)
        for each in namespaces[scope].modules:
            child = module.names.get(("type", each.name))
            if not isinstance(child, Module):  # else the same name under another `cfg`, and both count
                folder, declaration = posixpath.join(module.folder, each.name), _item(module, each.name, each.public)
                child = Module(each.name, module.crate, module, folder, declaration=declaration)
                module.names["type", each.name] = child
            if each.scope is not None:
                self._add(child, file, each.scope)
                continue
            candidates = [f"{child.folder}.rs", f"{child.folder}/mod.rs"]
            if each.path:
                candidates = [posixpath.normpath(posixpath.join(posixpath.dirname(file), each.path))]
                child.folder = posixpath.dirname(candidates[0])
            for path in candidates:
                if path in self._files and path not in module.crate.files:  # a file that includes itself is read once
                    self._add(child, path)

    def _declare(self, module: Module, file: str, namespace: Namespace) -> None:
        def declare(space: Space, name: str, public: bool) -> rust.Item:
            module.names[space, name] = item = _item(module, name, public)
            return item

        for name, path, public in namespace.imports:
            imported = rust.Import(name, _NOWHERE, [], _steps(path), public=public, private=not public)
            imported.module = module
            (module.globs if name == "*" else module.imports.setdefault(name, [])).append(imported)
        for name, public, kind, subject, fields in namespace.types:
            item = declare("type", name, public)
            if kind:
                self._subjects[item] = Item(kind, file, subject)
            self._fields |= {(item, field): (module, client) for field, client in fields}
        for owner, public, body in namespace.helpers:
            if not owner:
                self._helpers[declare("value", body.name, public)] = file, body
            else:
                self._methods[body.name].append((module, owner, (file, body)))


def _item(module: Module, name: str, public: bool) -> rust.Item:
    item = rust.Item(name, _NOWHERE, [], public=public, private=not public)
    item.module = module
    return item


def _steps(path: str) -> rust.Path:
    return tuple(path.split("::"))
