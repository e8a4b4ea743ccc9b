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
_HEADER_ENDS = {
    "fn": re.compile(r"\{|;(?![^\[\]{}]*\])"),  # a signature may hold `[u8; 32]`
    "contractimport": re.compile(r"[)}]"),
}
_ALIASED = re.compile(rf"[^=;]*=\s*({TYPE})")
_WASM_FILE = re.compile(r'[^)]*?file\s*=\s*"([^"]+)"')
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
    return _Reader(path, text).read()


class _Reader:
    """Goes through a file item by item. The method for each kind of item returns where to go on reading."""

    def __init__(self, path: str, text: str) -> None:
        self._text, self._code = text, rust_code(text)
        self._bodies_from = _test_code_start(path, self._code)
        self._summary = Summary()
        self._around = [_Block(0, len(self._code))]
        self._attributes: dict[str, int] = {}  # those above the current item, with where each starts
        self._line, self._line_at = 1, 0  # the line number of a position, so that no line is counted twice

    def read(self) -> Summary:
        position = 0
        while item := _ITEM.search(self._code, position):
            at, position, keyword = item.start(), item.end(), item["keyword"]
            if not keyword:
                self._attributes[item["attribute"].rpartition(":")[2]] = at
                continue
            while self._around[-1].end < at:
                self._around.pop()
            header_end = _HEADER_ENDS.get(keyword, _END).search(self._code, at, at + _MAX_HEADER)
            if header_end is None or len(self._around) > _MAX_NESTING:
                position += _MAX_HEADER
            else:
                position = self._item(item, header_end)
                self._attributes = {}
        return self._summary

    def _item(self, item: re.Match[str], header_end: re.Match[str]) -> int:
        code, at, name, block = self._code, item.start(), item["name"], self._around[-1]
        here, public = self._summary.namespaces[block.scope], _PUBLIC.search(code, max(at - 60, 0), at) is not None
        opens = header_end.start() if header_end[0] == "{" else None
        match item["keyword"]:
            case "use":
                tree = code[at + 3 : at + _MAX_HEADER].partition(";")[0]
                here.imports += [(alias, imported, public) for alias, imported in _imports(tree)]
                return max(item.end(), at + len(tree))
            case "type" if block.owner is None and (target := _ALIASED.match(code, item.end())):
                here.imports.append((name, target[1], public))
            case "contractimport" if file := _WASM_FILE.match(self._text, at):
                here.types += [Type(each, True, "wasm", file[1]) for each in ("Client", "WASM")]
            case "struct" if "contract" in self._attributes:
                here.types += [Type(name, public, "contract", name), Type(f"{name}Client", True, "contract", name)]
            case "struct" | "enum":
                return self._plain_type(item, opens, public)
            case "mod":
                inner = self._summary.new_scope() if opens else None
                here.modules.append(Submodule(name, public, inner, self._attribute_value("path", "path")))
                if inner and opens:
                    self._around.append(_Block(inner, closing(code, opens)))
            case "impl" | "trait" if opens:
                if client := self._attribute_value("contractclient", "name"):
                    here.types.append(Type(client, True, "trait", name))
                return self._enter_impl_or_trait(item, opens)
            case "fn" if name:
                return self._function(item, opens, public) if opens else header_end.end()
            case _:
                pass
        return item.end()

    def _plain_type(self, item: re.Match[str], opens: int | None, public: bool) -> int:
        scope = self._around[-1].scope
        declaration = self._code[opens : opens + _MAX_HEADER] if opens else "{}"
        end = closing(declaration, 0)
        fields = tuple(_client_fields(declaration[1:end]) if item["keyword"] == "struct" else ())
        self._summary.namespaces[scope].types.append(Type(item["name"], public, fields=fields))
        for name, client in fields:
            self._summary.fields.setdefault(name, []).append((scope, client))
        return opens + end if opens else item.end()

    def _enter_impl_or_trait(self, item: re.Match[str], opens: int) -> int:
        header = re.sub(r"^impl\s*<[^<>]*>", "", self._code[item.start() : opens])
        implemented = _IMPL_TYPE.search(header) if item["keyword"] == "impl" else None
        end = closing(self._code, opens)
        self._around.append(_Block(self._around[-1].scope, end, implemented[1] if implemented else ""))
        return end if end < self._bodies_from else opens

    def _function(self, item: re.Match[str], opens: int, public: bool) -> int:
        at, end = item.start(), closing(self._code, opens)
        if at < self._bodies_from:
            return end
        scope, _, owner = self._around[-1]
        here, code = self._summary.namespaces[scope], self._code[opens:end]
        has_items = any(word in code for word in ("use ", "fn ", "type ", "contractimport"))
        if has_items:
            scope = self._summary.new_scope()
            here.blocks.append(scope)
            self._around.append(_Block(scope, end))
        self._line, self._line_at = self._line + self._code.count("\n", self._line_at, at), at
        body = read_body(item["name"], self._line, self._code[item.end() : opens], code, owner or "", scope)
        if self._attributes.keys() & {"test", "rstest", "test_case"}:
            self._summary.tests.append(body._replace(has_cases=bool(self._attributes.keys() & {"rstest", "test_case"})))
        elif owner != "":  # a trait's method is no helper
            here.helpers.append((owner or "", public, body))
        return opens if has_items else end

    def _attribute_value(self, attribute: str, key: str) -> str | None:
        """The string that an attribute of the current item gives for `key`."""
        if attribute not in self._attributes:
            return None
        found = re.compile(rf'[^\]]*?\b{key}\s*=\s*"([^"]+)"').match(self._text, self._attributes[attribute])
        return found[1] if found else None


def _client_fields(declaration: str) -> Iterator[tuple[str, str]]:
    for part in split_commas(declaration) if "Client" in declaration else ():
        if (declared := _FIELD.search(part)) and (client := client_type(declared[2])):
            yield declared[1], client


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
