"""One Rust file as its tests see it: the names that it brings into scope, and its test and set-up functions.

It uses regular expressions, not the parser: tests are most of a repository, and little of them matters here.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..prose.comments import rust_code
from .bodies import TYPE, Body, client_type, closing, read_body, split_commas
from .model import Kind

_ITEM = re.compile(
    r"(?=[#cefimstu])"  # the first letters of what follows, which halves the search
    r"(?:#\[(?P<attribute>(?:\w+::)?(?:test|rstest|test_case|contract|contractclient|path))\b"
    r"|\b(?P<keyword>fn|use|mod|impl|struct|enum|type|trait|contractimport)\b[\s!]*(?P<name>\w*))"
)
_TEST = re.compile(r"#\[(?:\w+::)?(?:test|rstest|test_case)\b")
_SETS_UP = re.compile(r"testutils|mock_all_auths|\.register")
_PUBLIC = re.compile(r"\bpub\s*(?:\([^()]*\)\s*)?(?:(?:const|async|unsafe)\s+)*$")
_IMPL_TYPE = re.compile(rf"({TYPE})\s*(?:<[^{{}}]*>)?\s*(?:where\b[^{{}}]*)?$")
_FIELD = re.compile(r"(\w+)\s*:(?!:)(.*)", re.S)
_END = re.compile(r"[{;]")
_CLOSE = re.compile(r"[)}]")
_BODY = re.compile(r"\{|;(?![^\[\]{}]*\])")  # a signature may hold `[u8; 32]`
_MAX_HEADER = 20_000  # characters of a signature or a `use`
_MAX_NESTING = 16


class Submodule(NamedTuple):
    name: str
    public: bool
    scope: int | None  # None when its items are in another file
    path: str | None = None  # from `#[path]`


class Type(NamedTuple):
    name: str
    public: bool
    kind: Kind | None = None  # None for a type that is only a fixture, or hides another of its name
    subject: str = ""  # the contract, the trait or the Wasm file that it stands for
    fields: tuple[tuple[str, str], ...] = ()  # those of a client's type, each with it


@dataclass(slots=True)
class Namespace:
    """What a module or a function's body declares. Any kind of `pub` counts as public."""

    imports: list[tuple[str, str, bool]] = field(default_factory=list[tuple[str, str, bool]])  # name or `*`, path, pub
    modules: list[Submodule] = field(default_factory=list[Submodule])
    blocks: list[int] = field(default_factory=list[int])
    types: list[Type] = field(default_factory=list[Type])
    helpers: list[tuple[str, bool, Body]] = field(default_factory=list[tuple[str, bool, Body]])  # `impl` type, pub


@dataclass(slots=True)
class Summary:
    """It holds no set, so that equal summaries have one `repr` in every process."""

    namespaces: list[Namespace] = field(default_factory=lambda: [Namespace()])  # by scope; the file's own is first
    fields: dict[str, list[tuple[int, str]]] = field(default_factory=dict[str, list[tuple[int, str]]])  # client types
    tests: list[Body] = field(default_factory=list[Body])

    def new_scope(self) -> int:
        self.namespaces.append(Namespace())
        return len(self.namespaces) - 1


class _Block(NamedTuple):
    """A pair of braces around the place that is being read."""

    scope: int
    end: int
    owner: str | None = None  # the type of an `impl`; empty in a trait


def has_tests(_path: str, text: str) -> bool:
    return _TEST.search(text) is not None


def summarise(path: str, text: str) -> Summary:
    code, summary = rust_code(text), Summary()
    bodies_from = _test_code_start(path, code)
    around = [_Block(0, len(code))]
    attributes: dict[str, int] = {}
    line, counted, position = 1, 0, 0
    while item := _ITEM.search(code, position):
        at, position, keyword, name = item.start(), item.end(), item["keyword"], item["name"]
        if not keyword:
            attributes[item["attribute"].rpartition(":")[2]] = at
            continue
        while around[-1].end < at:
            around.pop()
        scope, _, owner = around[-1]
        here, public = summary.namespaces[scope], _PUBLIC.search(code, max(at - 60, 0), at) is not None
        stop = {"fn": _BODY, "contractimport": _CLOSE}.get(keyword, _END).search(code, at, at + _MAX_HEADER)
        if stop is None or len(around) > _MAX_NESTING:
            position += _MAX_HEADER
            continue
        opens = stop.start() if stop[0] == "{" else None
        if keyword == "use":
            tree = code[at + 3 : at + _MAX_HEADER].partition(";")[0]
            position = max(position, at + len(tree))
            here.imports += [(alias, imported, public) for alias, imported in _imports(tree)]
        elif keyword == "type":
            if owner is None and (target := re.compile(rf"[^=;]*=\s*({TYPE})").match(code, item.end())):
                here.imports.append((name, target[1], public))
        elif keyword == "contractimport":
            if file := re.compile(r'[^)]*?file\s*=\s*"([^"]+)"').match(text, at):
                here.types += [Type(each, True, "wasm", file[1]) for each in ("Client", "WASM")]
        elif keyword == "struct" and "contract" in attributes:
            here.types += [Type(name, public, "contract", name), Type(f"{name}Client", True, "contract", name)]
        elif keyword in ("struct", "enum"):
            declaration = code[opens : opens + _MAX_HEADER] if opens else "{}"
            end = closing(declaration, 0)
            position = opens + end if opens else position
            fields = tuple(_client_fields(declaration[1:end]) if keyword == "struct" else ())
            here.types.append(Type(name, public, fields=fields))
            for field_name, client in fields:
                summary.fields.setdefault(field_name, []).append((scope, client))
        elif keyword == "mod":
            inner = summary.new_scope() if opens else None
            here.modules.append(Submodule(name, public, inner, _quoted(text, attributes.get("path"), "path")))
            if inner and opens:
                around.append(_Block(inner, closing(code, opens)))
        elif opens and keyword in ("impl", "trait"):
            if client := _quoted(text, attributes.get("contractclient"), "name"):
                here.types.append(Type(client, True, "trait", name))
            implemented = keyword == "impl" and _IMPL_TYPE.search(re.sub(r"^impl\s*<[^<>]*>", "", code[at:opens]))
            around.append(_Block(scope, end := closing(code, opens), implemented[1] if implemented else ""))
            position = end if end < bodies_from else opens
        elif keyword == "fn" and not opens:
            position = stop.end() if name else position
        elif opens and keyword == "fn" and name:
            end, inner = closing(code, opens), scope
            block, position = code[opens:end], end
            if at >= bodies_from:
                if any(word in block for word in ("use ", "fn ", "type ", "contractimport")):
                    inner, position = summary.new_scope(), opens
                    here.blocks.append(inner)
                    around.append(_Block(inner, end))
                line, counted = line + code.count("\n", counted, at), at
                body = read_body(name, line, code[item.end() : opens], block, owner or "", inner)
                if attributes.keys() & {"test", "rstest", "test_case"}:
                    summary.tests.append(body)
                elif owner != "":
                    here.helpers.append((owner or "", public, body))
        attributes = {}
    return summary


def _client_fields(declaration: str) -> Iterator[tuple[str, str]]:
    for part in split_commas(declaration) if "Client" in declaration else ():
        if (declared := _FIELD.search(part)) and (client := client_type(declared[2])):
            yield declared[1], client


def _quoted(text: str, attribute: int | None, key: str) -> str | None:
    """The string that the attribute at that place gives for `key`."""
    found = None if attribute is None else re.compile(rf'[^\]]*?\b{key}\s*=\s*"([^"]+)"').match(text, attribute)
    return found[1] if found else None


def _test_code_start(path: str, code: str) -> int:
    """The analysis reads product code, so here bodies are read only from the first sign of test code on."""
    if "#![cfg(test)]" in code or re.search(r"(?:^|[/_])test", path):
        return 0
    if gated := re.search(r"#\[cfg\((?:any\(|all\()?test\b[^;{]{0,500}+\{", code):
        first_test = _TEST.search(code, 0, gated.start())
        return 0 if first_test else gated.start()
    return 0 if _SETS_UP.search(code) or _TEST.search(code) else len(code)


def _imports(tree: str) -> Iterator[tuple[str, str]]:
    """Each name that a `use` tree binds, with its path."""
    groups: list[list[str]] = [[]]
    path: list[str] = []
    for token in [*re.findall(r"\w+|[{},*]", tree), ","]:
        if token == "{":
            groups.append((groups[-1] + path)[:_MAX_NESTING])
            path = []
        elif token not in ",}":
            path.append(token)
        else:
            if path:
                renamed = len(path) > 2 and path[-2] == "as"
                whole = groups[-1] + (path[:-2] if renamed else path)
                target = whole[:-1] if whole[-1] in ("self", "*") and len(whole) > 1 else whole
                yield path[-1] if renamed or path[-1] == "*" else target[-1], "::".join(target)
            path = []
            if token == "}" and len(groups) > 1:
                groups.pop()
