"""Finds the definitions that a name stands for."""

import re
from itertools import permutations

from ....scanner.outline.languages import LANGUAGES
from ....store.errors import NotFound
from .codemap import CodeMap
from .definition import Definition
from .hierarchy import overrides
from .sources import did_you_mean

_NODE_ID = re.compile(r"^(function|contract|type|error|event):(?!:)")
_IN_FILE = re.compile(r"^(.*[^:]):([^:].*)$")


def find_definitions(code: CodeMap, query: str) -> list[Definition]:
    """Takes `name`, `Type.name`, `crate::module::name`, `path:name`, `path:line` or a node's id."""
    name, place = _NODE_ID.sub("", query.strip()), ""
    if in_file := _IN_FILE.match(name):
        place, name = in_file[1].removeprefix("./").rstrip("/"), in_file[2]
    paths = [path for path in code.files_under(place) if not LANGUAGES[code.outlines[path].language].is_data]
    if place in paths and name.isdecimal():
        around = [each for each in code.definitions(place) if each.symbol.line <= int(name[:9]) <= each.symbol.end_line]
        found = [each for each in around if each.symbol.line == int(name[:9])][:1] or around[-1:]
    else:
        found = _named(code, paths, name)
    if not found:
        known = (each.name for path in paths for each in code.outlines[path].symbols)
        guess = did_you_mean(re.split(r"::|\.", name)[-1], known)
        raise NotFound(f"No symbol is called {query[:200]}.{guess} The chart lists the symbols.")
    return found


def _named(code: CodeMap, paths: list[str], name: str) -> list[Definition]:
    *qualifiers, last = re.split(r"::|\.", name.removesuffix("()").replace("-", "_"))
    declaring = [path for path in paths if any(each.name == last for each in code.outlines[path].symbols)]
    searched = declaring + [path for path in paths if path.endswith(".rs") and path not in declaring]
    named = [each for path in searched for each in code.definitions(path) if each.symbol.name == last]
    if qualifiers:
        in_rust = code.rust_functions.items() if any(each.language == "Rust" for each in named) else ()
        exact = [each for full, each in in_rust if f"::{full.name}".endswith("::".join(["", *qualifiers, last]))]
        named = [each for each in named if each in exact] or [each for each in named if _fits(each, qualifiers)]
    for declared, implemented in permutations(named) if len(named) == 2 else ():
        if _is_declaration(code, declared) and overrides(code, declared) == [implemented]:
            return [implemented]
    # `mod storage;` and a test's helper are seldom what was meant.
    return [each for each in named if not each.symbol.test and each.symbol.kind != "module"] or named


def _is_declaration(code: CodeMap, method: Definition) -> bool:
    """A Rust trait's method with no body."""
    return method.language == "Rust" and method not in code.rust_functions.values()


def _fits(definition: Definition, qualifiers: list[str]) -> bool:
    words = re.split(r"[/.]", f"{definition.path}.{definition.symbol.owner}".replace("-", "_"))
    return all(word in words or word == "crate" for word in qualifiers)
