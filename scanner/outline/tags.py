"""Outlines one file by running its grammar's tag query, with our additions to it.

Beside the standard `@definition.KIND`, `@reference.KIND` and `@name`, the files in queries/ capture `@import`,
`@scope` (owns what is inside it without being a symbol), `@owner`, `@base` (what `@name` implements) and `@test`.
"""

import importlib
import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from tree_sitter import Language as Grammar
from tree_sitter import Node, Parser, Query, QueryCursor

from ...base.secrets.detectors import find
from ...base.secrets.redact import redact_file
from . import syntax
from .languages import Language
from .model import CALLABLE, Call, Implementation, Outline, Symbol

MAX_DEPTH = 200  # syntax nested deeper is not searched, so a generated file cannot stall a query
_OWNERS_OF_METHODS = ("class", "struct", "trait", "interface", "enum", "object", "scope")
_QUERIES = Path(__file__).with_name("queries")
_CALL_CAPTURES = ("reference.call", "reference.class")
_MEMBER_ACCESS = (b".", b"->", b"::")
_APART = b"\n\n;\n\n"  # so that one line is not read as the context of the next
# A run of comments before a definition makes a query quadratic, and we show no comments.
_DOC_COMMENTS = re.compile(r"\(comment\)\* @doc\s*\.|^.*\(#[\w-]+! @doc.*$", re.MULTILINE)


@dataclass(slots=True)
class _Tag:
    node: Node
    start: int
    end: int
    name: str
    name_span: tuple[int, int]
    kind: str
    rank: int = 0  # of two patterns that tag one name, the later wins: ours refine the wheel's
    owner: str = ""
    public: bool = True
    calls: tuple[Call, ...] = ()


@dataclass(slots=True)
class _Tags:
    definitions: dict[tuple[int, bool], _Tag] = field(default_factory=dict[tuple[int, bool], _Tag])
    calls: list[tuple[int, int]] = field(default_factory=list[tuple[int, int]])  # the bytes of each called name
    imports: list[tuple[int, str]] = field(default_factory=list[tuple[int, str]])
    implementations: list[Implementation] = field(default_factory=list[Implementation])
    tests: set[int] = field(default_factory=set[int])  # where the items marked as tests start
    quoted: list[tuple[int, int]] = field(default_factory=list[tuple[int, int]])  # the bytes that the outline shows


def outline(text: str, language: Language) -> Outline:
    return _outline(text, language)[0]


def redacted_outline(path: str, text: str, language: Language) -> Outline:
    """Looking for secrets takes as long as parsing, so the whole file is searched only if the outline may hold one."""
    if language.is_data:
        return outline(redact_file(path, text), language)
    found, quoted = _outline(text, language)
    # Where a file does not parse, any part of a secret may have been taken for a name.
    if (found.note or find(quoted)) and (redacted := redact_file(path, text)) != text:
        return outline(redacted, language)
    return found


def _outline(text: str, language: Language) -> tuple[Outline, str]:
    """With the lines that it quotes from."""
    source = text.encode(errors="replace")
    grammar, query, calling = _load_grammar(language)
    root = Parser(grammar).parse(source).root_node
    cursor = QueryCursor(query)
    cursor.set_max_start_depth(1 if language.name == "JSON" else MAX_DEPTH)
    tags = _Tags()
    for rank, captures in cursor.matches(root):
        if rank in calling:
            tags.calls.append(captures["name"][0].byte_range)
        else:
            _collect(tags, rank, captures, source)
    symbols, loose_calls = _nest(tags, language, source)
    found = Outline(
        language.name,
        count_lines(text),
        symbols,
        tuple(dict.fromkeys(name for _, name in sorted(tags.imports))),
        tuple(sorted(set(tags.implementations), key=lambda each: (each.line, each))),
        loose_calls,
        "does not parse in full, so symbols may be missing" if root.has_error else None,
    )
    return found, _lines_of(tags.quoted, source)


def _lines_of(spans: list[tuple[int, int]], source: bytes) -> str:
    runs: list[list[int]] = []
    for start, end in sorted(spans):
        if not runs or start > runs[-1][1]:
            runs.append([source.rfind(b"\n", 0, start) + 1, start - 1])
        if end > runs[-1][1]:
            line_end = source.find(b"\n", end)
            runs[-1][1] = line_end if line_end >= 0 else len(source)
    return _APART.join(source[start:end] for start, end in runs).decode(errors="replace")


def count_lines(text: str) -> int:
    return text.count("\n") + (bool(text) and not text.endswith("\n"))


def _collect(tags: _Tags, rank: int, captures: dict[str, list[Node]], source: bytes) -> None:
    name = captures.pop("name")[0] if "name" in captures else None
    for capture, nodes in captures.items():
        node = nodes[0]
        if capture == "import":
            tags.imports.append((node.start_byte, syntax.import_name(syntax.text(node, source))))
            tags.quoted.append(node.byte_range)
        elif capture == "test":
            item = node.next_named_sibling
            while item and (item.type == node.type or item.is_extra):
                item = item.next_named_sibling
            tags.tests.add(item.start_byte if item else -1)
        elif name is None:
            continue
        elif capture in ("base", "bases"):
            written = syntax.text(node, source)
            bases = syntax.type_names(written) if capture == "bases" else [syntax.type_name(written)]
            heir, line = syntax.type_name(syntax.text(name, source)), name.start_point.row + 1
            tags.implementations += [Implementation(heir, base, line) for base in bases]
            tags.quoted += node.byte_range, name.byte_range
        elif capture == "scope":
            tags.definitions[name.start_byte, True] = _tag(
                node, name, syntax.type_name(syntax.text(name, source)), "scope"
            )
        elif capture.startswith("definition."):
            known = tags.definitions.get((name.start_byte, False))
            if known is None or known.rank < rank:
                tag = _tag(node, name, syntax.one_line(syntax.text(name, source)), capture.removeprefix("definition."))
                tags.definitions[name.start_byte, False], tag.rank = tag, rank
                if "owner" in captures:
                    tag.owner = syntax.type_name(syntax.text(captures["owner"][0], source))
                    tags.quoted.append(captures["owner"][0].byte_range)


def _tag(node: Node, name: Node, written: str, kind: str) -> _Tag:
    return _Tag(node, node.start_byte, node.end_byte, written, name.byte_range, kind)


def _nest(tags: _Tags, language: Language, source: bytes) -> tuple[tuple[Symbol, ...], tuple[Call, ...]]:
    """Finds the owner and the calls of each definition. What a function declares inside itself is part of it."""
    kept: list[tuple[_Tag, tuple[_Tag, ...]]] = []
    around: list[_Tag] = []
    for tag in sorted(tags.definitions.values(), key=lambda tag: (tag.start, -tag.end)):
        while around and around[-1].end < tag.end:
            around.pop()
        if around and around[-1].kind in CALLABLE:
            continue
        if tag.kind != "scope":
            kept.append((tag, tuple(around)))
        tags.quoted.append(tag.name_span)
        around.append(tag)
    loose = _share_out(sorted(tags.calls), [tag for tag, _ in kept if tag.kind in CALLABLE], source)
    return tuple(_symbol(tag, outer, tags, language, source) for tag, outer in kept), loose


def _share_out(spans: list[tuple[int, int]], callers: list[_Tag], source: bytes) -> tuple[Call, ...]:
    """Gives each caller its calls, and returns those outside any."""
    calls = [_call(source[start:end], source.endswith(_MEMBER_ACCESS, 0, start)) for start, end in spans]
    starts = [start for start, _ in spans]
    loose: list[Call] = []
    done = 0
    for tag in callers if calls else ():
        first = bisect_left(starts, tag.start, done)
        loose += calls[done:first]
        done = bisect_left(starts, tag.end, first)
        tag.calls = tuple(dict.fromkeys(calls[first:done]))
    return tuple(dict.fromkeys(loose + calls[done:]))


@lru_cache(maxsize=1024)
def _call(written: bytes, on_member: bool) -> Call:
    return Call(written.decode(errors="replace").rpartition(".")[2], on_member)


def _symbol(tag: _Tag, around: tuple[_Tag, ...], tags: _Tags, language: Language, source: bytes) -> Symbol:
    node, kind = tag.node, tag.kind
    if kind in CALLABLE:
        kind = "method" if tag.owner or (around and around[-1].kind in _OWNERS_OF_METHODS) else "function"
    head, head_end = (tag.name, tag.start) if language.is_data else syntax.signature(node, source)
    tags.quoted.append((tag.start, head_end))
    test = bool(tags.tests) and any(each.start in tags.tests for each in (*around, tag))
    tag.public = syntax.is_public(language, node, tag.name, head, bool(around))
    if around and language.visibility in ("export", "underscore"):
        tag.public &= around[-1].public
    owner = ".".join(filter(None, [*[each.name for each in around], tag.owner]))
    row, column = node.end_point
    return Symbol(
        tag.name, kind, owner, node.start_point.row + 1, row + (column > 0), head, tag.public, test, tag.calls
    )


@cache
def _load_grammar(language: Language) -> tuple[Grammar, Query, set[int]]:
    """With the numbers of the patterns that find calls."""
    packages = [importlib.import_module(f"tree_sitter_{name}") for name in language.grammars]
    entry: Callable[[], object] = getattr(packages[-1], language.entry)
    grammar = Grammar(entry())
    files = [Path(str(package.__file__)).with_name("queries") / "tags.scm" for package in packages]
    files += [_QUERIES / f"{name}.scm" for name in language.grammars]
    if grammar.id_for_node_kind("jsx_element", True):
        files.append(_QUERIES / "jsx.scm")
    source = _DOC_COMMENTS.sub("", "\n".join(file.read_text("utf-8") for file in files if file.is_file()))
    query = Query(grammar, source)
    encoded, calling = source.encode(), set[int]()
    for index in range(query.pattern_count):
        pattern = encoded[query.start_byte_for_pattern(index) : query.end_byte_for_pattern(index)].decode()
        if not _is_used(pattern, language):
            query.disable_pattern(index)
        elif any(f"@{capture}" in pattern for capture in _CALL_CAPTURES):
            calling.add(index)
    return grammar, query, calling


def _is_used(pattern: str, language: Language) -> bool:
    if "#is-not? local" in pattern:  # needs scope analysis; without it every variable reads as a call
        return False
    calls = () if language.name == "Rust" else _CALL_CAPTURES  # Rust's calls come from the resolver
    return any(f"@{capture}" in pattern for capture in ("definition.", "import", "scope", "base", "test", *calls))
