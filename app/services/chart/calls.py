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
_CALLED = (*CALLABLE, "class", "constant")
_SEPARATOR = re.compile(r"[./\\]")
_Named = dict[str, list[Definition]]


def match_calls(files: Mapping[str, list[Definition]], outlines: Mapping[str, Outline]) -> Calls:
    """A doubtful match is left out.

    `files` are those of one family of languages.
    """
    in_file: defaultdict[str, _Named] = defaultdict(dict)
    in_folder: defaultdict[str, _Named] = defaultdict(dict)
    offers: defaultdict[str, _Named] = defaultdict(dict)  # by a symbol's name, then by the module that offers it
    for path, definitions in files.items():
        language = LANGUAGES[outlines[path].language]
        module, own, beside = _module(path, language.name), in_file[path], in_folder[posixpath.dirname(path)]
        for each in definitions:
            name = each.symbol.name
            if each.symbol.kind in _CALLED:
                own.setdefault(name, []).append(each)
                if language.shares_folder:
                    beside.setdefault(name, []).append(each)
                if each.symbol.public:
                    offers[name].setdefault(module, []).append(each)
    calls: Calls = {}
    for path, definitions in files.items():
        bare_methods = LANGUAGES[outlines[path].language].bare_methods
        imported = {word for name in outlines[path].imports for word in _SEPARATOR.split(name)}
        own, beside = in_file[path], in_folder[posixpath.dirname(path)]
        matched: defaultdict[str, dict[Call, list[Definition]]] = defaultdict(dict)  # by the caller's owner
        for caller in definitions:
            found: list[Definition] = []
            known = matched[caller.symbol.owner]
            for call in caller.symbol.calls:
                if (name := call.name) in own or name in beside or name in offers:
                    if call not in known:
                        modules = offers.get(name, {})
                        offered = [each for module in modules.keys() & imported for each in modules[module]]
                        known[call] = _nearest(
                            call, caller, bare_methods, own.get(name, []), beside.get(name, []), offered
                        )
                    found += known[call]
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
        if not candidates:
            continue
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
