"""Finds helpers, constants and types by their names, their comments, and the errors that they raise."""

import re
from collections.abc import Iterable

from ...scanner.model import ContractNode
from ...scanner.model.symbols import Symbol
from ..search.nearest import Entry, Near, nearest, stems
from .code import Code
from .statements import Fact
from .wording import one_line

_TEST_SUPPORT = re.compile(r"(^|[/_-])(tests?|testutils|fuzz|mocks?|fixtures?)([/_.-]|$)")
_SECONDARY_WEIGHT = 0.4  # a mock repeats the words of the code that it stands for


def search_code(code: Code, among: Iterable[Symbol], words: list[str], hints: Iterable[str] = ()) -> list[Near[Symbol]]:
    found = nearest((_entry(code, each) for each in among if each.has_body), words, hints)
    found = [n._replace(score=n.score * _SECONDARY_WEIGHT) if is_test_support(code, n.item) else n for n in found]
    return sorted(found, key=lambda near: -near.score)


def is_test_support(code: Code, symbol: Symbol) -> bool:
    mocks = (each.crate for each in code.snapshot.of_kind(ContractNode) if each.test_only)
    return symbol.crate in mocks or bool(_TEST_SUPPORT.search(symbol.path))


def _entry(code: Code, symbol: Symbol) -> Entry[Symbol]:
    remarks = " ".join(remark.text for remark in symbol.remarks)
    variants = (each.target for each in code.uses(symbol) if each.target.kind == "variant")
    errors = " ".join(f"{each.name} {each.summary}" for each in variants if each.value)
    home = f"{symbol.owner} {symbol.path.rpartition('/')[2].removesuffix('.rs')}"
    texts = (0.7, errors), (0.6, symbol.summary), (0.4, symbol.doc), (0.55, remarks), (0.45, symbol.words), (0.5, home)
    users = " ".join(each.user.name for each in code.references(symbol)) if symbol.kind == "constant" else ""
    return Entry(symbol, symbol.name, (*texts, (0.5, users)))


def evidence(code: Code, symbol: Symbol, words: list[str], most: int = 2) -> list[Fact]:
    """The comments, messages, errors and constants inside it that hold most of the words."""
    wanted = stems(" ".join(words))
    used = (each for each in code.uses(symbol) if each.target.kind in ("variant", "constant"))
    lines = {each.target.label: each.line for each in used} | {each.text: each.line for each in symbol.remarks}
    best = sorted((text for text in lines if wanted & stems(text)), key=lambda text: -len(wanted & stems(text)))
    return [Fact(one_line(text, 120), symbol.id, symbol.path, lines[text]) for text in best[:most]]
