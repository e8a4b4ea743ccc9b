"""`cfg` as it stands in a release build for Wasm."""

import re
from collections.abc import Iterable, Iterator, Set

from ..workspace.cargo import cfg_name
from .items import Attribute
from .summarise import attribute_from
from .syntax import without_comments
from .tokens import Group, Token, spell, split, tokenize

_TARGET = {
    "target_family": "wasm",
    "target_arch": "wasm32",
    "target_pointer_width": "32",
    "target_endian": "little",
    "target_os": "none",
    "panic": "abort",
}
_CFG = re.compile(r"\bcfg(?:_attr|\s*!)?\s*\(")
_PUNCTUATION = re.compile(r"[(),]")


def active_attributes(attributes: list[Attribute], features: Set[str]) -> list[Attribute] | None:
    """The attributes with `cfg_attr` applied, or None if what they stand on is compiled out."""
    active: list[Attribute] = []
    for attribute in attributes:
        if attribute.path == ("test",):
            return None
        if attribute.path == ("cfg",):
            if not _holds(tokenize(attribute.arguments), features):
                return None
        elif attribute.path == ("cfg_attr",):
            condition, *rest = split(tokenize(attribute.arguments)) or [[]]
            if _holds(condition, features):
                inner = active_attributes([attribute_from(spell(each)) for each in rest], features)
                if inner is None:
                    return None
                active += inner
        else:
            active.append(attribute)
    return active


def condition_holds(condition: str, features: Set[str]) -> bool:
    return _holds(tokenize(condition), features)


def cfg_if_branch(source: str, features: Set[str]) -> str:
    """The branch of a `cfg_if!` that is compiled."""
    holds = True
    for token in tokenize(source):
        if isinstance(token, Group) and token.opener == "[":
            holds = _holds(["all", *token.tokens[1:]], features)
        elif isinstance(token, Group):
            if holds:
                return spell(token.tokens)
            holds = True
    return ""


def attribute_conditions(attributes: Iterable[Attribute]) -> list[str]:
    """The `cfg` and `cfg_attr` conditions of these attributes, if any names a feature."""
    marks = [each for each in attributes if each.path in (("cfg",), ("cfg_attr",))]
    if not any("feature" in each.arguments for each in marks):
        return []
    needed = [each.arguments for each in marks if each.path == ("cfg",)]
    further = conditions_in(" ".join(f"cfg_attr({each.arguments})]" for each in marks if each.path != ("cfg",)))
    return [f"all({', '.join(needed)})", *further] if needed else further


def conditions_in(source: str, *, is_cfg_if: bool = False) -> list[str]:
    """The conditions on features anywhere in some code. Those of `cfg!` and `cfg_if!` also come negated."""
    if "feature" not in source:
        return []
    source, found = without_comments(source), list[str]()
    has_else = is_cfg_if or "cfg_if" in source
    for start in _CFG.finditer(source):
        condition = _first_argument(source, start.end())
        if "feature" in condition:
            found += [condition, f"not({condition})"] if has_else or "!" in start[0] else [condition]
    return found


def _first_argument(source: str, start: int) -> str:
    depth = 0
    for mark in _PUNCTUATION.finditer(source, start):
        if depth == 0 and mark[0] in ",)":
            return " ".join(source[start : mark.start()].split())
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
    return ""


def features_named(condition: str) -> Iterator[tuple[str, bool]]:
    """Each feature in the condition, with whether it is negated."""
    waiting = [(tokenize(condition), False)]
    for tokens, is_negated in waiting:
        match tokens:
            case [str(operator), Group(_, inner)]:
                waiting += [(each, is_negated != (operator == "not")) for each in split(inner)]
            case ["feature", "=", str(value)]:
                yield value.strip('"'), is_negated
            case _:
                pass


def _holds(tokens: list[Token], features: Set[str]) -> bool:
    match tokens:
        case [str(operator), Group(_, inner)]:
            results = [_holds(each, features) for each in split(inner)]
            return all(results) if operator == "all" else any(results) == (operator == "any")
        case [str(name), "=", str(value)]:
            value = value.strip('"')
            is_built_in = value in features if name == "feature" else _TARGET.get(name) == value
            return is_built_in or cfg_name(name, value) in features
        case [str(name)]:
            return name == "true" or cfg_name(name) in features
        case _:
            return False
