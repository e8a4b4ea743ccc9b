"""A crate's symbols and their uses. Paths are resolved from the text; method calls come from the interpreter."""

import re
from collections.abc import Iterable, Iterator

from ...base.secrets.redact import MARKER, redact_file
from ...base.text import decode
from ..flow.interpreter.machine import Machine
from ..flow.steps import Summary
from ..flow.terms import Const
from ..model.symbols import Remark, Symbol, SymbolKind, Use
from ..rust.items import Alias, Constant, Enum, Function, Impl, Item, MacroDefinition, Struct, Trait, Variant
from ..rust.modules import LoadedCrate
from ..rust.types import Type, resolve_type, trait_of
from ..workspace.tree import SourceTree

_KINDS: dict[type[Item], SymbolKind] = {
    Function: "helper",
    Constant: "constant",
    Struct: "struct",
    Enum: "enum",
    Variant: "variant",
    Trait: "trait",
    Alias: "alias",
    MacroDefinition: "macro",
}
_TOKEN = re.compile(
    r"""(?P<comment>//[^\n]*(?:\n[ \t]*//[^\n]*)*|/\*.*?\*/)
    |(?P<string>b?r(?P<hashes>\#*)".*?"(?P=hashes)|b?"(?:\\.|[^"\\])*")
    |'(?:\\.[^']{0,8}|[^'\\])'|['$]\w+|\d\w*|\.\.
    |(?P<member>\.\s*[A-Za-z_]\w*)
    |(?P<path>[A-Za-z_]\w*(?:::[A-Za-z_]\w*)*)(?P<after>\s*(?:\(|::<|!(?!=)|:(?!:)))?
    |(?P<mark>[{};(\[\])])""",
    re.VERBOSE | re.DOTALL,
)
_COMMENT_MARKS = re.compile(r"^\s*(//[/!]?|/\*+|\*(?!/))|\*+/\s*$", re.MULTILINE)
_LONGEST_TEXT = 1500


def key_of(item: Item) -> str:
    """Stands for its id until namesakes have been numbered."""
    return f"{_KINDS[type(item)]}:{_qualified(item)} {item.origin.path}:{item.origin.line}"


def keys_in(crate: LoadedCrate) -> set[str]:
    return {key_of(item) for item, _ in _declared(crate)}


def _qualified(item: Item) -> str:
    return f"{item.enum.qualified}::{item.name}" if isinstance(item, Variant) else item.qualified


class SymbolReader:
    """Gathers over all the builds of one crate."""

    def __init__(self, tree: SourceTree) -> None:
        self.symbols: dict[str, Symbol] = {}
        self.uses: set[Use] = set()
        self._tree, self._files = tree, dict[str, list[str]]()

    def add_calls(self, summaries: list[Summary]) -> None:
        authors = {each.body: each.function for each in summaries if each.function}
        for summary in summaries:
            if (author := authors.get(summary.body)) and not author.module.crate.is_library:
                called = ((line, each) for line, each in summary.resolved if isinstance(each, Function))
                self.uses |= {Use(key_of(author), key_of(each), line, True) for line, each in called}

    def add_items(self, crate: LoadedCrate, machine: Machine) -> None:
        for item, owner in _declared(crate):
            if key_of(item) not in self.symbols:
                self.symbols[key_of(item)] = self._read(item, owner, machine)

    def _read(self, item: Item, owner: Item | None, machine: Machine) -> Symbol:
        origin, text, key = item.origin, self._text(item), key_of(item)
        remarks: list[Remark] = []
        names: dict[str, None] = {}
        row = position = 0
        for token in _TOKEN.finditer(text):
            row, position = row + text.count("\n", position, token.start()), token.start()
            if said := token["comment"] or token["string"]:
                remarks.append(Remark(origin.line_of(row), _prose(said)))
            elif name := token["path"] or token["member"]:
                names[name.strip(". \n")] = None
            if token["path"] and not isinstance(item, Enum | Trait):  # their members are symbols too
                for target in (each for each in _meant(token, item, owner, machine) if each is not item):
                    is_call = isinstance(target, Function) and bool(token["after"])
                    self.uses.add(Use(key, key_of(target), origin.line_of(row), is_call))
        is_holder = isinstance(item, Enum | Trait)
        return Symbol(
            *(key, _KINDS[type(item)], item.name, owner.name if owner else "", item.module.crate.manifest.name),
            *(origin.path, origin.line, origin.line_of(text.count("\n"))),
            signature=(signature := _signature(item, text)),
            doc=_prose(self._comments_around(item)) or _prose(self._declared_doc(item, owner)),
            value=_value(item, machine) if not MARKER.search(signature) else None,
            remarks=() if is_holder else tuple(remarks),
            words="" if is_holder else " ".join(names),
            has_body=not isinstance(item, Function) or item.has_body,
        )

    def _lines(self, path: str) -> list[str]:
        if path not in self._files:
            self._files[path] = redact_file(path, decode(self._tree.read(path))).split("\n")
        return self._files[path]

    def _text(self, item: Item) -> str:
        """Without secrets."""
        if isinstance(item, Function | MacroDefinition):
            return redact_file(item.origin.path, item.source)
        if isinstance(item, Variant):
            payload = f"({', '.join(each.written for each in item.members)})" if item.members else ""
            return item.name + payload + (f" = {item.code}" if item.code else "")
        rest = "" if item.origin.expanded else "\n".join(self._lines(item.origin.path)[item.origin.line - 1 :][:2000])
        if start := re.search(rf"\b(const|static|struct|enum|trait|type)\s+(mut\s+)?(r#)?{item.name}\b", rest[:2000]):
            return _first_item(rest[start.start() :])
        written = f" = {item.source}" if isinstance(item, Constant) and item.source else ""
        return redact_file(item.origin.path, f"{type(item).__name__.lower()} {item.name}{written}")

    def _declared_doc(self, item: Item, owner: Item | None) -> str:
        """A method is often described only in its trait."""
        trait = trait_of(owner) if isinstance(owner, Impl) else None
        declared = trait.items if trait and not trait.module.crate.is_library else ()
        return "".join(self._comments_around(each) for each in declared if each.name == item.name)

    def _comments_around(self, item: Item) -> str:
        lines, at = self._lines(item.origin.path), item.origin.line - 1
        if item.origin.expanded or at >= len(lines):
            return redact_file(item.origin.path, f"// {item.doc}")
        first = at
        while first and lines[first - 1].lstrip().startswith(("//", "#[")):
            first -= 1
        ending = [token["comment"] for token in _TOKEN.finditer(lines[at]) if token["comment"]]
        return "\n".join([*(line for line in lines[first:at] if line.lstrip().startswith("//")), *ending])


def _declared(crate: LoadedCrate) -> Iterator[tuple[Item, Item | None]]:
    """Each item with its owner."""
    for item in crate.items:
        members = item.variants if isinstance(item, Enum) else item.items if isinstance(item, Impl | Trait) else ()
        yield from [(item, None)] if type(item) in _KINDS else ()
        yield from ((each, item) for each in members if isinstance(each, Function | Constant | Variant))


def _first_item(text: str) -> str:
    """Up to the `;` or the `}` that ends it."""
    depth = 0
    for token in _TOKEN.finditer(text):
        mark = token["mark"] or (token["after"] or "").strip()
        depth += (mark in ("{", "(", "[")) - (mark in ("}", ")", "]"))
        if depth <= 0 and (mark == ";" or (mark == "}" and not text.startswith(("const", "static")))):
            return text[: token.end()]
    return text.partition("\n")[0]


def _meant(token: re.Match[str], item: Item, owner: Item | None, machine: Machine) -> Iterable[Item]:
    """What a path names: its last part, and the type before that."""
    path, after, module = tuple(token["path"].split("::")), (token["after"] or "").strip(), item.module
    if after == "!":
        return filter(None, [module.macro(path)])
    if not path[1:] and (after == ":" or token.start() == 0):  # a name that is being declared
        return ()
    if not path[1:] and path[0].islower():
        is_called = after in ("(", "::<") and not re.search(rf"\b(let|fn|mut) {path[0]}\b|\b{path[0]}: ", token.string)
        found = module.resolve(path, "value") if is_called else None
        return [found] if isinstance(found, Function) else ()
    if path[0] == "Self":
        subject = resolve_type(owner.type, module, owner.generics) if isinstance(owner, Impl) else None
        found, rest = subject and subject.head, path[1:]
    else:
        found, rest = module.resolve_prefix(path, "value" if path[1:] or path[0].isupper() else "type")
        found = found or module.resolve(path, "type") or module.resolve(path, "value")
    if not isinstance(found, Item) or type(found) not in _KINDS:
        return ()
    members: list[Item] = [found.enum] if isinstance(found, Variant) else []
    if rest[:1] and isinstance(found, Struct | Enum):
        members += [each for each in getattr(found, "variants", ()) if each.name == rest[0]]
        fitting = machine.impls.find(Type(found), rest[0], module)
        members += [each.item for each in fitting if len(fitting) == 1]
    return [each for each in (found, *members) if type(each) in _KINDS]


def _signature(item: Item, text: str) -> str:
    code = _TOKEN.sub(lambda token: "" if token["comment"] else token[0], text[:4000])
    if isinstance(item, Function | Enum | Trait | MacroDefinition):
        code = code.partition("{")[0]
    tidy = re.sub(r",? (?=\))|(?<=\() |,(?= })", "", " ".join(code.split()))
    if item.origin.expanded:  # its tokens are all apart
        tidy = re.sub(r" (?=[(:<>,])|(?<=[&<]) |(?<=::) ", "", tidy)
    return tidy.rstrip(";")[:_LONGEST_TEXT]


def _value(item: Item, machine: Machine) -> str | None:
    if isinstance(item, Variant):
        return str(item.number) if item.code and item.number is not None else None
    value = machine.constant(item, {}) if isinstance(item, Constant) else None
    return str(value.value).lower() if isinstance(value, Const) and isinstance(value.value, int) else None


def _prose(text: str) -> str:
    return " ".join(_COMMENT_MARKS.sub("", text).split())[:_LONGEST_TEXT]
