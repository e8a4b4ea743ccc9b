"""Tells the crates that only support tests from those that are deployed."""

import re
from collections.abc import Iterable

from ..rust.modules import LoadedCrate, Module
from ..rust.sources import Sources
from ..workspace.cargo import Crate

_TEST_FOLDER = re.compile(
    r"(^|/)(fixtures?|tests?|test[-_]?(data|utils?|suites?))(/|$)|(^|[/_-])(mocks?|dummy)([/_-]|$)"
)
_DECLARES_TESTS = re.compile(rb"cfg\(test\)|\bmod\s+tests?\b")


class StandIns:
    def __init__(self, crates: Iterable[Crate], sources: Sources) -> None:
        every, self._sources = list(crates), sources
        for_product = {each.folder for crate in every for each in crate.dependencies}
        self._only_for_tests = {each.folder for crate in every for each in crate.dev_dependencies} - for_product

    def is_test_only(self, loaded: LoadedCrate) -> bool:
        """Real contracts are often dev-dependencies of one another, so that alone decides nothing."""
        crate = loaded.manifest
        if _TEST_FOLDER.search(crate.folder) or _needs_the_test_host(loaded):
            return True
        if crate.folder not in self._only_for_tests:
            return False
        return not crate.is_cdylib or not (_asks_for_signatures(loaded) or self._is_tested(loaded))

    def _is_tested(self, crate: LoadedCrate) -> bool:
        return any(
            _DECLARES_TESTS.search(self._sources.tree.read(path)) for path, stamp in crate.files.items() if stamp
        )


def _needs_the_test_host(crate: LoadedCrate) -> bool:
    """What it offers uses the SDK's `testutils`, whatever its features, so it cannot be built to Wasm."""
    modules = (each for each in {crate.root, *(item.module for item in crate.items)} if _is_public(each))
    imports = (each for module in modules for group in (*module.imports.values(), module.globs) for each in group)
    return not crate.features - {"default"} and any(each.path[:2] == ("soroban_sdk", "testutils") for each in imports)


def _is_public(module: Module) -> bool:
    if module.parent is None:
        return True
    return module.declaration is not None and module.declaration.public and _is_public(module.parent)


def _asks_for_signatures(crate: LoadedCrate) -> bool:
    """A library or a macro may ask on its behalf."""
    has_others = any(each.package != "soroban-sdk" for each in crate.manifest.dependencies)
    return has_others or any("require_auth" in each.source for each in crate.functions())
