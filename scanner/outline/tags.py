"""Outlines one file by running its grammar's tag query, with our additions to it.

Beside the standard `@definition.KIND`, `@reference.KIND` and `@name`, the files in queries/ capture `@import`,
`@scope` (owns what is inside it without being a symbol), `@owner`, `@base` (what `@name` implements) and `@test`.
"""

import importlib
import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tree_sitter import Language as Grammar
from tree_sitter import Node, Parser, Query, QueryCursor

from . import syntax
from .languages import Language
from .model import CALLABLE, Call, Implementation, Outline, Symbol

MAX_DEPTH = 200  # syntax nested deeper is not searched, so a generated file cannot stall a query
_OWNERS_OF_METHODS = ("class", "struct", "trait", "interface", "enum", "object", "scope")
_QUERIES = Path(__file__).with_name("queries")
_CALL_CAPTURES = ("reference.call", "reference.class")
# A run of comments before a definition makes a query quadratic, and we show no comments.
_DOC_COMMENTS = re.compile(r"\(comment\)\* @doc\s*\.|^.*\(#[\w-]+! @doc.*$", re.MULTILINE)


@dataclass(slots=True)
class _Tag:
    node: Node
    name: str
    kind: str
    rank: int = 0  # of two patterns that tag one name, the later wins: ours refine the wheel's
    owner: str = ""
    public: bool = True
    calls: dict[Call, None] = field(default_factory=dict[Call, None])


@dataclass(slots=True)
class _Tags:
    definitions: dict[tuple[int, bool], _Tag] = field(default_factory=dict[tuple[int, bool], _Tag])
    calls: list[tuple[int, Call]] = field(default_factory=list[tuple[int, Call]])
    imports: list[tuple[int, str]] = field(default_factory=list[tuple[int, str]])
    implementations: list[Implementation] = field(default_factory=list[Implementation])
    tests: set[int] = field(default_factory=set[int])  # where the items marked as tests start


def outline(text: str, language: Language) -> Outline:
    source = text.encode(errors="replace")
    grammar, query = _load_grammar(language)
    root = Parser(grammar).parse(source).root_node
    cursor = QueryCursor(query)
    cursor.set_max_start_depth(1 if language.name == "JSON" else MAX_DEPTH)
    tags = _Tags()
    for rank, captures in cursor.matches(root):
        _collect(tags, rank, {capture: nodes[0] for capture, nodes in captures.items()}, source)
    symbols, loose_calls = _nest(tags, language, source)
    return Outline(
        language.name,
        count_lines(text),
        symbols,
        tuple(dict.fromkeys(name for _, name in sorted(tags.imports))),
        tuple(sorted(set(tags.implementations), key=lambda each: (each.line, each))),
        loose_calls,
        "does not parse in full, so symbols may be missing" if root.has_error else None,
    )


def count_lines(text: str) -> int:
    return text.count("\n") + (bool(text) and not text.endswith("\n"))


def _collect(tags: _Tags, rank: int, captures: dict[str, Node], source: bytes) -> None:
    name = captures.get("name")
    for capture, node in captures.items():
        if capture == "import":
            tags.imports.append((node.start_byte, syntax.import_name(node)))
        elif capture == "test":
            item = node.next_named_sibling
            while item and (item.type == node.type or item.is_extra):
                item = item.next_named_sibling
            tags.tests.add(item.start_byte if item else -1)
        elif name is None:
            continue
        elif capture in _CALL_CAPTURES:
            called = syntax.text(name).rpartition(".")[2]
            tags.calls.append((name.start_byte, Call(called, syntax.is_member_access(name, source))))
        elif capture in ("base", "bases"):
            bases = syntax.type_names(syntax.text(node)) if capture == "bases" else [syntax.type_name(node)]
            line = name.start_point.row + 1
            tags.implementations += [Implementation(syntax.type_name(name), base, line) for base in bases]
        elif capture == "scope":
            tags.definitions[name.start_byte, True] = _Tag(node, syntax.type_name(name), "scope")
        elif capture.startswith("definition."):
            known = tags.definitions.get((name.start_byte, False))
            if known is None or known.rank < rank:
                owner = syntax.type_name(captures["owner"]) if "owner" in captures else ""
                kind = capture.removeprefix("definition.")
                tags.definitions[name.start_byte, False] = _Tag(
                    node, syntax.one_line(syntax.text(name)), kind, rank, owner
                )


def _nest(tags: _Tags, language: Language, source: bytes) -> tuple[tuple[Symbol, ...], tuple[Call, ...]]:
    """Finds the owner and the calls of each definition. What a function declares inside itself is part of it."""
    kept: list[tuple[_Tag, Symbol]] = []
    around: list[_Tag] = []
    for tag in sorted(tags.definitions.values(), key=lambda tag: (tag.node.start_byte, -tag.node.end_byte)):
        while around and around[-1].node.end_byte < tag.node.end_byte:
            around.pop()
        if around and around[-1].kind in CALLABLE:
            continue
        if tag.kind != "scope":
            test = any(each.node.start_byte in tags.tests for each in (*around, tag))
            kept.append((tag, _symbol(tag, around, test, language, source)))
        around.append(tag)
    callers = [tag for tag, _ in kept if tag.kind in CALLABLE]
    starts = [tag.node.start_byte for tag in callers]
    loose: dict[Call, None] = {}
    for position, call in sorted(tags.calls):
        at = bisect_right(starts, position) - 1
        (callers[at].calls if at >= 0 and position < callers[at].node.end_byte else loose)[call] = None
    return tuple(symbol._replace(calls=tuple(tag.calls)) for tag, symbol in kept), tuple(loose)


def _symbol(tag: _Tag, around: list[_Tag], test: bool, language: Language, source: bytes) -> Symbol:
    node, kind = tag.node, tag.kind
    if kind in CALLABLE:
        kind = "method" if tag.owner or (around and around[-1].kind in _OWNERS_OF_METHODS) else "function"
    head = tag.name if language.is_data else syntax.signature(node, source)
    tag.public = syntax.is_public(language, node, tag.name, head, bool(around))
    if around and language.visibility in ("export", "underscore"):
        tag.public &= around[-1].public
    owner = ".".join(filter(None, (*(each.name for each in around), tag.owner)))
    end_line = node.end_point.row + (node.end_point.column > 0)
    return Symbol(tag.name, kind, owner, node.start_point.row + 1, end_line, head, tag.public, test)


@cache
def _load_grammar(language: Language) -> tuple[Grammar, Query]:
    packages = [importlib.import_module(f"tree_sitter_{name}") for name in language.grammars]
    entry: Callable[[], object] = getattr(packages[-1], language.entry)
    grammar = Grammar(entry())
    files = [Path(str(package.__file__)).with_name("queries") / "tags.scm" for package in packages]
    files += [_QUERIES / f"{name}.scm" for name in language.grammars]
    if grammar.id_for_node_kind("jsx_element", True):
        files.append(_QUERIES / "jsx.scm")
    source = _DOC_COMMENTS.sub("", "\n".join(file.read_text("utf-8") for file in files if file.is_file()))
    query = Query(grammar, source)
    encoded = source.encode()
    for index in range(query.pattern_count):
        pattern = encoded[query.start_byte_for_pattern(index) : query.end_byte_for_pattern(index)].decode()
        if not _is_used(pattern, language):
            query.disable_pattern(index)
    return grammar, query


def _is_used(pattern: str, language: Language) -> bool:
    if "#is-not? local" in pattern:  # needs scope analysis; without it every variable reads as a call
        return False
    calls = () if language.name == "Rust" else _CALL_CAPTURES  # Rust's calls come from the resolver
    return any(f"@{capture}" in pattern for capture in ("definition.", "import", "scope", "base", "test", *calls))
