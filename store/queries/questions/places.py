"""Where something is done, what a constant is, and who uses a piece of code."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ....scanner.model import ErrorNode, FunctionNode, only
from ....scanner.model.symbols import Symbol
from ..code import Branch, Code
from ..code_search import evidence, is_test_support
from ..statements import Fact, Section
from ..wording import label, one_line, some
from .inquiry import MOST_IN_FULL, Inquiry, Subjects
from .passages import Answer, Passage
from .phrasings import CHECKING, EVENTS, KINDS, PLACE
from .words import words

_FAILS = re.compile(r"\b(panic\w*|assert\w*|require|ensure\w*|Err|ok_or\w*)\b|Errors?::")
_PLUMBING = re.compile(r"\b(storage|publish)\b")  # in a short function: a getter, a setter or an event
_REACH = "Entry points that reach it"
_MOST_NAMESAKES = 8


def of_symbol(asked: Inquiry) -> Answer | None:
    """A helper, a constant or a type that is spelt as code, or is all that was typed."""
    is_bare = len(asked.words) + len(asked.hints) == len(asked.words) or " " not in asked.question.strip()
    names = [asked.question.strip(" ?`"), "_".join(asked.words)] if is_bare else asked.spelt
    found = asked.symbols(names)
    unknown = [each for each in found.items if not asked.code.nodes_of(each) and each.kind != "variant"]
    passages = [_symbol_passage(asked.code, each, _story(asked.code, each)) for each in unknown[:_MOST_NAMESAKES]]
    return Answer(Subjects(unknown).reading("what {} is", _name), passages, is_story=True) if passages else None


def of_kinds(asked: Inquiry) -> Answer | None:
    """Asked which request types there are, it lists the enum that is named so."""
    name = "".join(words(re.split(KINDS, asked.phrasing)[0])[1:])
    found = asked.symbols([name, name.removesuffix("s"), name.removesuffix("es")]).items
    enums = [each for each in found if each.kind == "enum" and not only(ErrorNode, asked.code.nodes_of(each))]
    passages = [
        _symbol_passage(asked.code, each, [Section("Variants", facts)])
        for each in enums[:MOST_IN_FULL]
        if (facts := [asked.code.definition(v) for v in asked.code.members(each) if v.kind == "variant"])
    ]
    return Answer(Subjects(enums).reading("the variants of {}", _name), passages) if passages else None


def _meant(asked: Inquiry) -> Subjects[Symbol]:
    """The entry points and other symbols that it names. A mock's do not stand beside the real ones."""
    bodies = [body for each in asked.exactly(FunctionNode).items if (body := asked.code.of_node(each))]
    named = asked.symbols([*asked.spelt, "_".join(asked.words), "".join(asked.words)]).items
    bodies = [each for each in bodies if each in named] or bodies
    found = list({each.id: each for each in (*bodies, *named)}.values())
    return Subjects([each for each in found if not is_test_support(asked.code, each)] or found)


def of_users(asked: Inquiry) -> Answer | None:
    found = _meant(asked)
    if not found and not asked.says(f"{EVENTS}|^(what|which) .*\\bused (for|to|as)\\b"):
        found = asked.nearest_symbols(asked.code.index.symbols, lambda _: 1)
        found = replace(found, items=found.items[:1])
    passages: list[Passage] = []
    for symbol in found.items[:_MOST_NAMESAKES]:
        about, *rest = _story(asked.code, symbol)
        users = [section for section in rest if section.title in ("Called by", "Used by", _REACH)]
        users += _possible_callers(asked.code, symbol)
        if not found.guess and not any(section.title != _REACH for section in users):
            users.insert(0, Section("Called by", [Fact("None seen in this project's Rust code, tests aside.")]))
        passages.append(_symbol_passage(asked.code, symbol, [*users, Section("About", about.facts[:1])]))
    return Answer(found.reading("what calls or uses {}", _name), passages) if passages else None


def _possible_callers(code: Code, symbol: Symbol) -> list[Section]:
    """A call to a contract that the source does not identify may reach any entry point of that name."""
    is_exported = bool(only(FunctionNode, code.nodes_of(symbol)))
    facts = [
        Fact(label(function), function.id, call.path, call.line)
        for function in (code.snapshot.of_kind(FunctionNode) if is_exported else ())
        for call in function.unknown_calls
        if call.method == symbol.name
    ]
    unresolved = [Fact(code.title(each), each.id, each.path, each.line) for each in code.possible_callers(symbol)]
    sections = (
        Section("Call a function of that name in an unidentified contract", facts),
        Section("Have that name in their code, where it could not be resolved", [] if facts else unresolved),
    )
    return [section for section in sections if section.facts]


def of_callees(asked: Inquiry) -> Answer | None:
    """Of a helper, or of an entry point when its helpers are asked for."""
    found = _meant(asked)
    if asked.exactly(FunctionNode) and not asked.says(r"\b(helpers?|functions|methods|callees|tree)\b"):
        return None
    passages = [
        _symbol_passage(asked.code, each, [Section("Calls", facts or [Fact("None seen.")])])
        for each in found.items[:MOST_IN_FULL]
        if each.kind == "helper"
        for facts in [list(_tree_facts(asked.code, asked.code.call_tree(each, 2)))]
    ]
    return Answer(found.reading("the project's functions that {} calls", _name), passages) if passages else None


def _tree_facts(code: Code, branches: list[Branch]) -> Iterator[Fact]:
    for each in branches:
        onward = f", which calls {some(code.title(inner.symbol) for inner in each.branches)}" if each.branches else ""
        yield Fact(code.title(each.symbol) + onward, each.symbol.id, each.call.path, each.call.line)


def of_constant(asked: Inquiry) -> Answer | None:
    code = asked.code
    found = Subjects([each for each in asked.symbols(asked.spelt).items if each.kind == "constant"])
    constants = (each for each in code.index.symbols if each.kind == "constant" and not code.nodes_of(each))
    found = found or asked.nearest_symbols(constants, lambda _: 1)
    passages: list[Passage] = []
    for symbol in found.items[: MOST_IN_FULL if found.guess else _MOST_NAMESAKES]:
        sections = [section for section in _story(code, symbol) if section.title in ("About", "Used by")]
        passages.append(_symbol_passage(code, symbol, sections))
    return Answer(found.reading("the value of {}", _name), passages) if passages else None


def of_place(asked: Inquiry, *, is_check: bool = False) -> Answer | None:
    """Unless it asks where, how or for a check, only code that holds all its words is an answer."""
    code, wants_check = asked.code, is_check or asked.says(CHECKING)

    def weight(symbol: Symbol) -> float:
        if symbol.kind != "helper":
            return 0.4
        if wants_check:
            return 1 if _FAILS.search(symbol.words) else 0.35
        return 0.6 if _PLUMBING.search(symbol.words) and symbol.end_line - symbol.line < 15 else 1

    found = asked.nearest_symbols(code.index.symbols, weight, closeness=0.55)
    if found.missing and not (is_check or asked.says(PLACE)):
        return None
    shown, rest = found.items[:MOST_IN_FULL], found.items[MOST_IN_FULL:]
    passages = [place_passage(code, each, asked.words) for each in shown]
    if rest:
        facts = [Fact(code.title(each), each.id, each.path, each.line) for each in rest]
        passages.append(Passage("Other places", None, [Section("As near", facts)]))
    return Answer(found.reading("where in the code, nearest first: {}", code.title), passages) if found else None


def place_passage(code: Code, symbol: Symbol, sought: list[str]) -> Passage:
    definition = code.definition(symbol)
    about = [replace(definition, text=one_line(definition.text, 120))]
    about += [Fact(one_line(symbol.summary, 160))] if symbol.summary else []
    reach = [section for section in _story(code, symbol, 8) if section.title == _REACH]
    return _symbol_passage(code, symbol, [Section("Where", about + evidence(code, symbol, sought)), *reach])


def _story(code: Code, symbol: Symbol, most: int = 24) -> list[Section]:
    """With its entry points on one line, and none for an entry point that only it reaches."""
    entries = code.entry_points(symbol)
    is_only_itself = entries == only(FunctionNode, code.nodes_of(symbol))
    reach = Section(_REACH, [] if is_only_itself else [Fact(some(map(label, entries), most))])
    return [told for section in code.story(symbol) if (told := reach if section.title == _REACH else section).facts]


def _symbol_passage(code: Code, symbol: Symbol, sections: list[Section]) -> Passage:
    exported = only(FunctionNode, code.nodes_of(symbol))
    if len(exported) == 1:
        return Passage(label(exported[0]), exported[0], sections)
    return Passage(symbol.qualified, None, sections, symbol)


def _name(symbol: Symbol) -> str:
    return symbol.label
