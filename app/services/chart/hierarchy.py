"""A type's members, what it implements and what implements it. All are matched by name."""

import posixpath

from ....scanner.outline.languages import LANGUAGES
from ....scanner.outline.model import CALLABLE, Implementation, Symbol
from .codemap import CodeMap
from .definition import Definition


def members(code: CodeMap, definition: Definition) -> list[Definition]:
    return [each for path in _home(code, definition) for each in _owned(code, path, definition.symbol.name)]


def bases(code: CodeMap, definition: Definition) -> list[str]:
    return sorted({each.base for _, each in _implementations(code, definition) if each.name == definition.symbol.name})


def implementers(code: CodeMap, definition: Definition) -> list[Definition]:
    found: list[Definition] = []
    for path, each in _implementations(code, definition):
        if each.base == definition.symbol.name:
            symbol = Symbol(each.name, "implementation", "", each.line, each.line, each.name, True, False)
            found.append(Definition(path, code.outlines[path].language, symbol))
    return found


def overrides(code: CodeMap, method: Definition) -> list[Definition]:
    """The methods that implement a method of a trait, an interface or a base class."""
    base = method.symbol.owner.rpartition(".")[2]
    subtypes = dict.fromkeys((path, each.name) for path, each in _implementations(code, method) if each.base == base)
    return [each for subtype in subtypes for each in _owned(code, *subtype) if each.symbol.name == method.symbol.name]


def _implementations(code: CodeMap, definition: Definition) -> list[tuple[str, Implementation]]:
    """Those of the definition's family of languages, less the ones that are nearer to a namesake of it."""
    family = LANGUAGES[definition.language].family
    symbol = definition.symbol
    name = symbol.owner.rpartition(".")[2] if symbol.kind in CALLABLE else symbol.name
    found = [
        (path, each)
        for path, outline in code.outlines.items()
        for each in outline.implementations
        if name in (each.name, each.base) and LANGUAGES[outline.language].family == family
    ]
    mine = _nearest_to(code, definition, name, [path for path, _ in found])
    return [(path, each) for path, each in found if path in mine]


def _home(code: CodeMap, definition: Definition) -> list[str]:
    """The files that may hold a type's members: Rust and Go let them stand apart from it."""
    name = definition.symbol.name
    owning = [
        path
        for path, outline in code.outlines.items()
        if outline.language == definition.language and any(each.owner.endswith(name) for each in outline.symbols)
    ]
    return list(dict.fromkeys([definition.path, *_nearest_to(code, definition, name, owning)]))


def _nearest_to(code: CodeMap, definition: Definition, name: str, paths: list[str]) -> list[str]:
    """Those of `paths` that lie closer to `definition` than to any other type called `name`."""
    others = [
        path
        for path, outline in code.outlines.items()
        if path != definition.path
        and outline.language == definition.language
        and any(each.name == name and each.kind not in CALLABLE for each in outline.symbols)
    ]

    def shared(one: str, other: str) -> int:
        return len(posixpath.commonpath([one, other]))

    return [path for path in paths if all(shared(path, definition.path) > shared(path, other) for other in others)]


def _owned(code: CodeMap, path: str, owner: str) -> list[Definition]:
    return [each for each in code.definitions(path) if each.symbol.owner.rpartition(".")[2] == owner]
