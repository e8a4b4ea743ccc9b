"""One Rust file as its tests see it: the names that it brings into scope, and its test and set-up functions.

Patterns stand in for a parse, because tests are most of a repository and little of them matters here.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..prose.comments import rust_code
from .bodies import TYPE, Body, client_type, closing, read_body, split_commas

_ITEM = re.compile(
    r"(?=[#cfimstu])"  # the first letters of what follows, which halves the search
    r"(?:#\[(?P<attribute>(?:\w+::)?(?:test|rstest|test_case|contract|contractclient))\b"
    r"|\b(?P<keyword>fn|use|mod|impl|struct|type|trait|contractimport)\b[\s!]*(?P<name>\w*))"
)
_TEST = re.compile(r"#\[(?:\w+::)?(?:test|rstest|test_case)\b")
_SETS_UP = re.compile(r"testutils|mock_all_auths|\.register")
_IMPL_TYPE = re.compile(r"(\w+)\s*(?:<[^{}]*>)?\s*(?:where\b[^{}]*)?$")
_FIELD = re.compile(r"(\w+)\s*:(?!:)(.*)", re.S)
_END = re.compile(r"[{;]")
_CLOSE = re.compile(r"[)}]")
_BODY = re.compile(r"\{|;(?![^\[\]{}]*\])")  # a signature may hold `[u8; 32]`
_MAX_HEADER = 20_000  # characters of a signature or a `use`
_MAX_NESTING = 16


@dataclass(slots=True)
class Summary:
    """It holds no set, so that equal summaries have one `repr` in every process."""

    imports: dict[str, list[str]] = field(default_factory=dict[str, list[str]])  # aliases too; globs under "*"
    modules: list[str] = field(default_factory=list[str])  # inline ones, whose items count as the file's
    wasm: dict[str, str] = field(default_factory=dict[str, str])  # `contractimport!` by its module, or ""
    contracts: list[str] = field(default_factory=list[str])
    trait_clients: dict[str, str] = field(default_factory=dict[str, str])
    fields: dict[str, list[str]] = field(default_factory=dict[str, list[str]])  # of a client's type
    helpers: dict[str, list[Body]] = field(default_factory=dict[str, list[Body]])  # by `name` or `Type::name`
    tests: list[Body] = field(default_factory=list[Body])


def has_tests(_path: str, text: str) -> bool:
    return _TEST.search(text) is not None


def summarise(path: str, text: str) -> Summary:
    code, summary = rust_code(text), Summary()
    bodies_from = _test_code_start(path, code)
    scopes: list[tuple[str, str, int]] = []  # keyword, name, end
    attributes: dict[str, int] = {}
    line, counted, position = 1, 0, 0
    while item := _ITEM.search(code, position):
        at, position, keyword, name = item.start(), item.end(), item["keyword"], item["name"]
        if not keyword:
            attributes[item["attribute"].rpartition(":")[2]] = at
            continue
        while scopes and scopes[-1][2] < at:
            scopes.pop()
        around, owner = scopes[-1][:2] if scopes else ("", "")
        module = owner if around == "mod" else ""
        stop = {"fn": _BODY, "contractimport": _CLOSE}.get(keyword, _END).search(code, at, at + _MAX_HEADER)
        if stop is None or len(scopes) > _MAX_NESTING:
            position += _MAX_HEADER
            continue
        opens = stop.start() if stop[0] == "{" else None
        if keyword == "use":
            tree = code[at + 3 : at + _MAX_HEADER].partition(";")[0]
            position = max(position, at + len(tree))
            for alias, imported in _imports(tree):
                summary.imports.setdefault(alias, []).append(imported)
        elif keyword == "type" and (target := re.compile(rf"[^=;]*=\s*({TYPE})").match(code, item.end())):
            summary.imports.setdefault(name, []).append(f"{module}::{target[1]}" if module else target[1])
        elif keyword == "contractimport":
            if file := re.compile(r'[^)]*?file\s*=\s*"([^"]+)"').match(text, at):
                summary.wasm.setdefault(module, file[1])
        elif keyword == "trait" and "contractclient" in attributes:
            if client := re.compile(r'[^\]]*?\bname\s*=\s*"(\w+)"').match(text, attributes["contractclient"]):
                summary.trait_clients[client[1]] = name
        elif keyword == "struct":
            if "contract" in attributes:
                summary.contracts.append(name)
            declaration = code[opens : opens + _MAX_HEADER] if opens else "{}"
            end = closing(declaration, 0)
            position = opens + end if opens else position
            for part in split_commas(declaration[1:end]):
                if (declared := _FIELD.search(part)) and (client := client_type(declared[2])):
                    summary.fields.setdefault(declared[1], []).append(client)
        elif opens and keyword == "mod":
            summary.modules.append(name)
            scopes.append((keyword, name, closing(code, opens)))
        elif opens and keyword == "impl" and (not scopes or around == "mod") and at >= bodies_from:
            implemented = _IMPL_TYPE.search(re.sub(r"^impl\s*<[^<>]*>", "", code[at:opens]))
            scopes.append((keyword, implemented[1] if implemented else "", closing(code, opens)))
        elif opens and keyword == "fn" and name:
            end, own_type = closing(code, opens), owner if around == "impl" else ""
            block = code[opens:end]
            if at >= bodies_from:
                line, counted = line + code.count("\n", counted, at), at
                body = read_body(name, line, code[item.end() : opens], block, own_type, module)
                if attributes.keys() & {"test", "rstest", "test_case"}:
                    summary.tests.append(body)
                else:
                    summary.helpers.setdefault(f"{own_type}::{name}" if own_type else name, []).append(body)
            scopes.append((keyword, name, end))
            if not any(word in block for word in ("use ", "fn ", "contractimport")):
                position = end
        attributes = {}
    return summary


def _test_code_start(path: str, code: str) -> int:
    """Product code is the analysis's to follow, so bodies are read only from the first sign of test code on."""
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
