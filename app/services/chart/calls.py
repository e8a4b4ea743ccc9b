"""The call graph: from the scanner's resolver for Rust, and matched by name for every other language."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from ....scanner.analysis.callgraph import CallGraph, RustFunction
from ....scanner.outline.languages import LANGUAGES
from ....scanner.outline.model import CALLABLE, Call, Outline, Symbol
from .definition import Calls, Definition

_FOLDER_MODULES = ("index", "__init__")


def match_calls(files: Mapping[str, list[Definition]], outlines: Mapping[str, Outline]) -> Calls:
    """A doubtful match is left out.

    `files` are those of one family of languages.
    """
    homes: defaultdict[tuple[str, str, str], list[Definition]] = defaultdict(list)
    modules: defaultdict[str, set[str]] = defaultdict(set)  # by symbol name, the modules that offer it
    for path, definitions in files.items():
        module = _module(path, outlines[path].language)
        for each in definitions:
            name = each.symbol.name
            if each.symbol.kind in (*CALLABLE, "class", "constant"):
                homes["file", path, name].append(each)
                if LANGUAGES[each.language].shares_folder:
                    homes["folder", posixpath.dirname(path), name].append(each)
                if each.symbol.public:
                    homes["module", module, name].append(each)
                    modules[name].add(module)
    calls: Calls = {}
    for path, definitions in files.items():
        language = LANGUAGES[outlines[path].language]
        imported = {word for name in outlines[path].imports for word in re.split(r"[./\\]", name)}
        for caller in definitions:
            found: list[Definition] = []
            for call in caller.symbol.calls:
                offered = [
                    each
                    for module in imported & modules.get(call.name, set())
                    for each in homes["module", module, call.name]
                ]
                own = homes.get(("file", path, call.name), [])
                beside = homes.get(("folder", posixpath.dirname(path), call.name), [])
                found += _nearest(call, caller, language.bare_methods, own, beside, offered)
            if found:
                calls[caller] = list(dict.fromkeys(found))
    return calls


def _nearest(
    call: Call,
    caller: Definition,
    bare_methods: bool,
    own: list[Definition],
    beside: list[Definition],
    offered: list[Definition],
) -> list[Definition]:
    """The one definition that fits, in the caller's file, else in its package, else in what it imports."""
    for candidates in (own, beside, offered):
        if not call.on_member:
            fitting = [each for each in candidates if bare_methods or each.symbol.kind != "method"]
        else:  # `module.function()` is written like a method call
            fitting = [each for each in candidates if each.symbol.kind == "method" or candidates is offered]
        if candidates is own:
            fitting = [each for each in fitting if each.symbol.owner == caller.symbol.owner] or fitting
        if fitting:
            overloads = {(each.path, each.symbol.owner) for each in fitting}
            return fitting[-1:] if len(overloads) == 1 else []
    return []


def _module(path: str, language: str) -> str:
    """The last word of an import that names this file."""
    folder, name = posixpath.split(path)
    stem = name.partition(".")[0]
    return posixpath.basename(folder) if stem in _FOLDER_MODULES or language == "Go" else stem


def place_functions(
    functions: Iterable[RustFunction], files: Mapping[str, list[Definition]]
) -> dict[RustFunction, Definition]:
    """Each function's definition. One that a macro wrote is added to its file."""
    declared = {
        (path, each.symbol.name, each.symbol.line + below): each
        for below in (2, 1, 0)  # a line break may precede the name
        for path, definitions in files.items()
        for each in definitions
        if each.symbol.kind in CALLABLE
    }
    placed: dict[RustFunction, Definition] = {}
    for function in sorted(functions):
        *scopes, name = function.name.split("::")
        key = function.path, name, function.line
        if key not in declared and function.path in files and not _is_nested(function, files[function.path]):
            owner = scopes[-1] if scopes and scopes[-1][:1].isupper() else ""
            lines, signature = (function.line, function.end_line), f"fn {name} (written by a macro)"
            symbol = Symbol(name, "method" if owner else "function", owner, *lines, signature, True, False)
            declared[key] = Definition(function.path, "Rust", symbol)
            files[function.path].append(declared[key])
        if key in declared:
            placed[function] = declared[key]
    return placed


def resolved_calls(graph: CallGraph, placed: Mapping[RustFunction, Definition]) -> Calls:
    calls: Calls = {}
    for function, caller in sorted(placed.items(), key=lambda pair: (pair[0].path, pair[0].line, pair[0].name)):
        callees = [placed[each] for each in sorted(graph[function]) if each in placed]
        calls[caller] = list(dict.fromkeys([*calls.get(caller, []), *callees]))
    return calls


def _is_nested(function: RustFunction, neighbours: list[Definition]) -> bool:
    """An outline leaves out what a function declares inside itself."""
    return any(
        each.symbol.kind in CALLABLE and each.symbol.line < function.line < each.symbol.end_line for each in neighbours
    )
