"""Calls a project's own procedural macros as rustc would, and says which line each token of the output is from."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

from ..model import Problem
from ..workspace.cargo import Crate
from .cfg import condition_holds
from .items import (
    Attribute,
    Foreign,
    Function,
    Impl,
    Import,
    Item,
    MacroCall,
    MacroDefinition,
    Origin,
    Path,
    Row,
    Trait,
)
from .macros import Budget
from .modules import LoadedCrate, Module
from .summarise import path_from, summarise
from .syntax import parse
from .token_stream import Token, closing, lex, spelled, split_at_commas

_INERT = frozenset(("allow", "deprecated", "doc", "expect", "inline", "macro_export", "macro_use", "must_use", "path"))

Kind = Literal["attribute", "derive", "call"]
# A token's text, and its span: the number of a token of the arguments and the input, from 1; 0 for the macro's own.
Output = Sequence[tuple[str, int]]


class NotExpanded(Exception):
    """The message says why, and follows the macro's name. Unless it `is_final`, another try may succeed."""

    def __init__(self, message: str, *, is_final: bool) -> None:
        super().__init__(message)
        self.is_final = is_final


class MacroCrate(Protocol):
    @property
    def macros(self) -> Mapping[str, Kind]: ...

    @property
    def helpers(self) -> frozenset[str]:
        """The attributes that its derives take as options."""
        ...

    def expand(self, name: str, arguments: list[str] | None, given: list[str], user: Crate) -> Output: ...


class Use(NamedTuple):
    """One of the project's macros, as some code names it."""

    crate: MacroCrate
    name: str
    kind: Kind
    path: Path

    @property
    def label(self) -> str:
        return {"attribute": "#[{}]", "derive": "#[derive({})]", "call": "{}!"}[self.kind].format(self.path[-1])


def find_macro(module: Module, path: Path, kind: Kind) -> Use | None:
    crates = module.crate.macro_crates
    found = module.resolve(path, "macro") if crates else None
    if isinstance(found, Foreign):
        name, candidates = found.path[-1], [crates[each] for each in found.path[:-1] if each in crates]
    else:  # `#[macro_use] extern crate`
        name, candidates = path[-1], [] if found or path[1:] else _brought_in(module.crate)
    return next((Use(each, name, kind, path) for each in candidates if each.macros.get(name) == kind), None)


def _brought_in(crate: LoadedCrate) -> list[MacroCrate]:
    imports = (each for named in crate.root.imports.values() for each in named if each.attribute("macro_use"))
    found = (crate.externs.get(each.path[-1]) for each in imports)
    names = (each.path[0] for each in found if isinstance(each, Foreign))
    return [crate.macro_crates[name] for name in names if name in crate.macro_crates]


def may_have_macro(item: Item) -> bool:
    return any(each.path[0] not in _INERT for each in item.attributes) and not isinstance(
        item, Import | MacroDefinition
    )


def expand_call(use: Use, call: MacroCall, module: Module, budget: Budget) -> tuple[str, Origin] | None:
    try:
        output = _run(use, call.origin.row_of(0), None, lex(call.source, call.origin), module.crate)
    except NotExpanded as error:
        return _failed(use, call.origin, module.crate, error)
    return _text(output, call.origin, module.crate, budget)


def expand_item(item: Item, owner: Impl | Trait | None, budget: Budget) -> list[Item] | None:
    """What stands in the item's place after its first macro. None if it has none, or that one failed."""
    crate = item.module.crate
    if (first := _first_macro(item)) is None:
        helpers = {(name,) for each in crate.macro_crates.values() for name in each.helpers}
        item.attributes = [each for each in item.attributes if each.path not in helpers or isinstance(item, Function)]
        return None
    use, earlier = first
    try:
        text, origin = _text(_output(use, item), item.origin, crate, budget)
        if (root := parse(text)).has_error:
            raise NotExpanded("wrote code that does not parse", is_final=True)
    except NotExpanded as error:
        return _failed(use, item.origin, crate, error)
    made = summarise(root, origin, keep_text=True)
    for each in made:
        _carry_over(item, earlier, each, owner)
    return made


def _carry_over(item: Item, earlier: list[Attribute], made: Item, owner: Impl | Trait | None) -> None:
    """The SDK's macros that stand before this one have already run, on the item as it was."""
    if (type(made), made.name) != (type(item), item.name):
        if isinstance(made, Function):
            made.made_later = owner is not None
        return
    made.attributes[:0] = [each for each in earlier if each.path not in [own.path for own in made.attributes]]
    made.comment = item.comment
    if isinstance(item, Function) and isinstance(made, Function):
        made.made_later = item.made_later
    if isinstance(item, Impl) and isinstance(made, Impl) and item.trait == made.trait:
        were, is_exported = (
            {each.name: each for each in item.items},
            any(each.path[-1] == "contractimpl" for each in earlier),
        )
        for each in (each for each in made.items if isinstance(each, Function)):
            was = were.get(each.name)
            each.comment = was.comment if was else ""
            each.made_later = was.made_later if isinstance(was, Function) else is_exported


def _text(output: list[Token], site: Origin, crate: LoadedCrate, budget: Budget) -> tuple[str, Origin]:
    text, origin = spelled(output, site.path)
    budget.spend(len(text))
    crate.rewritten.add(site.path)
    return text, origin


def _failed(use: Use, site: Origin, crate: LoadedCrate, error: NotExpanded) -> None:
    message = f"{site.path}:{site.line}: the code of `{use.label}` is not seen, since it {str(error).rstrip('.')}."
    crate.problems.append(Problem("macro", site.path, message, site.line))
    crate.rewritten.add(site.path)
    crate.is_provisional |= not error.is_final


def _first_macro(item: Item) -> tuple[Use, list[Attribute]] | None:
    """The one that runs first, with the attributes before it."""
    for at, attribute in enumerate(item.attributes):
        if attribute.path == ("derive",):
            named = (path_from(each) for each in attribute.arguments.split(",") if each.strip())
            use = next(filter(None, (find_macro(item.module, path, "derive") for path in named)), None)
        else:
            use = find_macro(item.module, attribute.path, "attribute")
        if use:
            return use, item.attributes[:at]
    return None


def _output(use: Use, item: Item) -> list[Token]:
    """A derive adds to its item, and an attribute replaces it."""
    assert item.written
    crate = item.module.crate
    attributes, rest = _attributes(lex(*item.written), crate)
    if use.kind == "attribute":
        own = _take(attributes, lambda each: _path(each) == use.path)
        arguments = own[len(_path_tokens(own)) + 1 : -1]
        return _run(use, own[0].row, arguments, [*_written(attributes), *rest], crate)
    attributes = [one for each in attributes for one in _one_derive_each(each)]
    own = _take(attributes, lambda each: _path(each) == ("derive",) and _path(each[2:]) == use.path)
    others = [each for each in attributes if _path(each) != ("derive",)]
    return [*_written(attributes), *rest, *_run(use, own[2].row, None, [*_written(others), *rest], crate)]


def _take(attributes: list[Sequence[Token]], is_it: Callable[[Sequence[Token]], bool]) -> Sequence[Token]:
    for at, each in enumerate(attributes):
        if is_it(each):
            return attributes.pop(at)
    raise NotExpanded("is written in a way that was not understood", is_final=True)


def _run(use: Use, site: Row, arguments: Sequence[Token] | None, given: list[Token], user: LoadedCrate) -> list[Token]:
    """The macro's own tokens stand on the line that names it. Nested macros go by the name that a person wrote."""
    label = site.macro or use.label
    spans = [Token("", Row(site.line, label)), *(arguments or ()), *given]
    words = None if arguments is None else [each.text for each in arguments]
    output = use.crate.expand(use.name, words, [each.text for each in given], user.manifest)
    if refusal := _compile_error(output):
        raise NotExpanded(f"refused the code: {refusal}", is_final=True)
    tokens: list[Token] = []
    for at, (text, span) in enumerate(output):
        # A statement of the macro's that starts with a name from the input, such as `env.storage()`, is the macro's.
        is_borrowed = at + 1 < len(output) and output[at + 1] in ((".", 0), ("::", 0))
        source = spans[0 if is_borrowed or span >= len(spans) else span]
        tokens.append(Token(text, source.row if text in source.text else Row(source.row.line, label)))
    return tokens


def _compile_error(output: Output) -> str | None:
    """Unless a `cfg` stands before it."""
    words = [text for text, _ in output]
    at = words.index("compile_error") if "compile_error" in words else None
    return None if at is None or "cfg" in words[:at] else " ".join(words[at + 3 : at + 4]).strip('"') or "no reason"


def _attributes(tokens: list[Token], crate: LoadedCrate) -> tuple[list[Sequence[Token]], list[Token]]:
    """What is between the brackets of each outer attribute, with `cfg` applied; and the rest of the item."""
    found: list[Sequence[Token]] = []
    at = 0
    while [each.text for each in tokens[at : at + 2]] == ["#", "["]:
        end = closing(tokens, at + 1)
        found += _active(tokens[at + 2 : end], crate)
        at = end + 1
    return found, tokens[at:]


def _active(attribute: Sequence[Token], crate: LoadedCrate) -> list[Sequence[Token]]:
    if _path(attribute) != ("cfg_attr",):
        return [attribute] if attribute and _path(attribute) != ("cfg",) else []
    condition, *inner = [*split_at_commas(attribute[2:-1])] or [[]]
    holds = condition_holds(" ".join(each.text for each in condition), crate.features)
    return [one for each in inner for one in _active(each, crate)] if holds else []


def _one_derive_each(attribute: Sequence[Token]) -> list[Sequence[Token]]:
    if _path(attribute) != ("derive",):
        return [attribute]
    return [[*attribute[:2], *each, attribute[-1]] for each in split_at_commas(attribute[2:-1])]


def _written(attributes: list[Sequence[Token]]) -> list[Token]:
    def bracketed(inner: Sequence[Token]) -> list[Token]:
        return [Token("#", inner[0].row), Token("[", inner[0].row), *inner, Token("]", inner[-1].row)]

    return [token for each in attributes for token in bracketed(each)]


def _path_tokens(tokens: Sequence[Token]) -> Sequence[Token]:
    return tokens[: next((at for at, each in enumerate(tokens) if each.text[0] in "([{=)"), len(tokens))]


def _path(tokens: Sequence[Token]) -> Path:
    return path_from("".join(each.text for each in _path_tokens(tokens)))
