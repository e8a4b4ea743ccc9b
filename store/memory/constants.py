"""A value that a memory gives for a constant, held against the code. What cannot be told for sure is left unsaid."""

import ast
import operator
import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ...base.data import grouped
from ...base.text import read_text
from ..files import is_plain_file
from .code import CodeView
from .languages import ENGLISH
from .stamp import file_stamp

_NUMBER = r"(?P<number>\d+(?:_\d+|,\d{3}(?!\d))*(?:\.\d+)?)(?:_?[iu]\d+)?"
_VALUE = rf"`?{_NUMBER}`?(?![\w.,]?\d|\w|\s*(?:[*/+^×<-]|(?:to|or)\s+\d))\s*(?P<unit>%|[A-Za-z]*)"  # noqa: RUF001
_IS = r"(?:==?|:|\(|is(?: now| currently| set to| fixed at)?|equals|of)"
_BY_NAME = re.compile(rf"(?P<name>\b[A-Z][A-Z0-9_]{{2,}}\b)`?(?:: [iu]\d+)?(?: constant)?\s*{_IS}\s*{_VALUE}")
_IN_WORDS = re.compile(rf"\s*(?P<name>[A-Za-z ]{{3,60}}) is {_VALUE}\s*")
_CLAUSE_END = re.compile(r"[.;!?](?:\s|$)|\n")
_SUPPOSED = re.compile(r"(?i)\b(?:if|when|whenever|unless|once|until|with|was|were|not|set|try|e\.g|should|would)\b")
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.S)
_CONSTANT = re.compile(r"\b(?:const|static)\s+([A-Z][A-Z0-9_]*)\s*:[^=;]+=([^;]{1,300});")
_TEST_CODE = re.compile(r"(?:^|/)(?:tests?|testutils|benches|examples)(?:/|\.rs$)|_tests?\.rs$")
_TEST_MODULE = re.compile(r"#\[cfg\(test\)\]\s*mod\s+\w+\s*\{")
_SECONDS = {"second": 1, "ledger": 5, "minute": 60, "hour": 3600, "day": 86_400, "week": 604_800}
_ROUGH_SECONDS = {"month": 2_592_000, "year": 31_536_000}
_TICKS = (
    Fraction(1),
    Fraction(5),
    Fraction(6),
    Fraction(1, 1000),
)  # a time is kept in seconds, ledgers or milliseconds
_OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda one, other: one // other,
}
_MAX_FILE_BYTES = 2 * 1024 * 1024
_DEEPEST = 8


class Constant(NamedTuple):
    name: str
    expression: str
    path: str
    line: int


class _Statement(NamedTuple):
    name: str  # or, in plain words, the parts of one
    number: str
    unit: str


def contradictions(view: CodeView, text: str) -> list[str]:
    """A sentence for each constant to which the text gives a value that none of its definitions has."""
    statements = list(_statements(text))
    known = _constants(view) if statements else {}
    found: list[str] = []
    for stated in statements:
        parts = set(stated.name.split())
        names = [stated.name] if len(parts) == 1 else [name for name in known if set(name.split("_")) == parts]
        definitions = [each for name in names for each in known.get(name, ())]
        if definitions and not any(_may_agree(stated, each, known) for each in definitions):
            code = definitions[0]
            said = f"{stated.number} {stated.unit if _is_unit(stated, code) else ''}".strip()
            found.append(
                f"it gives {code.name} as {said}, but the code has {code.expression} ({code.path}:{code.line})"
            )
    return list(dict.fromkeys(found))


def _statements(text: str) -> Iterator[_Statement]:
    """Such as "FEE_BPS is 30", or a whole sentence that has just the words of a name: "The fee is 30 bps"."""
    for clause in _CLAUSE_END.split(text) if re.search(r"\d", text) else ():
        for found in _BY_NAME.finditer(clause):
            if not _SUPPOSED.search(clause[: found.start()]):
                yield _Statement(found["name"], found["number"], found["unit"].lower())
        if found := _IN_WORDS.fullmatch(clause):
            words = [word.upper() for word in found["name"].lower().split() if word not in ENGLISH.empty]
            for parts in (words, [*words, found["unit"].upper()]):
                if len(set(filter(None, parts))) > 1:
                    yield _Statement(" ".join(parts), found["number"], found["unit"].lower())


def _may_agree(stated: _Statement, constant: Constant, known: dict[str, list[Constant]]) -> bool:
    value, number = _value(constant, known), Fraction(re.sub("[_,]", "", stated.number))
    if value is None or value == number:
        return True
    unit = stated.unit.removesuffix("s")
    if unit and unit in [part.removesuffix("s") for part in constant.name.lower().split("_")]:
        return False
    if seconds := (_SECONDS | _ROUGH_SECONDS).get(unit):
        slack = Fraction(1, 20 if unit in _ROUGH_SECONDS else 100)
        return any(abs(value * tick - number * seconds) <= slack * number * seconds for tick in _TICKS)
    factors = {int(each.replace("_", "")) for each in re.findall(r"\b\d[\d_]*\b", constant.expression)}
    has_unit = stated.unit not in ENGLISH.empty | ENGLISH.links | {"and", ""}
    is_scaled = has_unit or "." in stated.number or value >= 10**5  # a percentage, or an amount in stroops
    return number in factors or (is_scaled and any(value == number * Fraction(10) ** power for power in range(-9, 19)))


def _is_unit(stated: _Statement, constant: Constant) -> bool:
    return stated.unit.removesuffix("s") in (*_SECONDS, *_ROUGH_SECONDS, "%", "bp", *constant.name.lower().split("_"))


def _value(constant: Constant, known: dict[str, list[Constant]], depth: int = 0) -> int | None:
    """Of whole numbers, other constants and the four operations. None for anything else."""

    def value_of(node: ast.expr) -> int | None:
        match node:
            case ast.Constant(value=int(number)):
                return number
            case ast.Name(id=name) if depth < _DEEPEST:
                beside = [each for each in known.get(name, ()) if each.path == constant.path] or known.get(name, [])
                is_one = len({each.expression for each in beside}) == 1
                return _value(beside[0], known, depth + 1) if is_one else None
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                one = value_of(left)
                other = None if one is None else value_of(right)
                return None if one is None or other is None else _OPERATORS[type(op)](one, other)
            case _:
                return None

    plain = re.sub(r"\s+as\s+\w+|(?<=\d)_?[iu](?:\d+|size)\b|\w+::(?=[A-Z]\w*_)", "", constant.expression)
    plain = re.sub(r"\b\d[\d_]*\b", lambda digits: str(int(digits[0].replace("_", ""))), plain)
    try:
        return value_of(ast.parse(plain, mode="eval").body) if len(re.findall(r"[A-Z]\w+", plain)) <= 3 else None
    except (SyntaxError, ValueError, ZeroDivisionError, MemoryError, RecursionError):
        return None


@lru_cache(maxsize=1)  # one view serves every memory of a reply
def _constants(view: CodeView) -> dict[str, list[Constant]]:
    paths = sorted(path for path in view.files if path.endswith(".rs") and not _TEST_CODE.search(path))
    found = (each for path in paths for each in _defined_in(view.root, path, file_stamp(view.root / path)))
    return grouped((each.name, each) for each in found)


@lru_cache(maxsize=20_000)
def _defined_in(root: Path, path: str, _stamp: str) -> list[Constant]:
    try:
        text = read_text(root / path) if is_plain_file(root / path, _MAX_FILE_BYTES) else ""
    except OSError:
        return []
    if "const " not in text and "static " not in text:
        return []
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), _TEST_MODULE.split(text)[0])
    return [
        Constant(found[1], " ".join(found[2].split()), path, text.count("\n", 0, found.start()) + 1)
        for found in _CONSTANT.finditer(text)
    ]
