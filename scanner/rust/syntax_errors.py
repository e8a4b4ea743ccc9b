"""Where a file stops being Rust. The parser marks all that it gave up on, which is often the whole file."""

import re

from tree_sitter import Node

from ..prose.comments import RUST, rust_code
from .syntax import parse

_OPENERS = {")": "(", "]": "[", "}": "{"}
_BRACKET = re.compile(r"[(\[{)\]}]")
_CONFLICT = re.compile(r"^(?:<{7} |={7}$|>{7} )", re.M)
_LONGEST_LINE = 400  # so that a file on one line costs linear time
_WHOLE = ("_item", "_declaration", "_statement", "_definition", "_comment", "_variant", "_arm", "_initializer")


def error_line(text: str) -> int:
    """The line of the first syntax error, in text that does not parse."""
    at = marker.start() if (marker := _CONFLICT.search(text)) else _unclosed_literal(text)
    at = _unmatched_bracket(rust_code(text)) if at is None else at
    return _parser_row(parse(text)) + 1 if at is None else text.count("\n", 0, at) + 1


def _unclosed_literal(text: str) -> int | None:
    """A missing quote inverts every later string, so the error is in the first string that spans lines."""
    found = [each for each in RUST.finditer(text) if not each[0].startswith(("//", "'"))]
    if not found or found[-1].end() < len(text) or found[-1][0][1:].endswith(('"', "#", "*/")):
        return None
    runs_on = (each for each in found if each[0][0] == '"' and re.search(r"(?<!\\)\n", each[0]))
    return (next(runs_on, found[-1]) if found[-1][0][0] == '"' else found[-1]).start()


def _unmatched_bracket(code: str) -> int | None:
    """As rustc does, it blames the first pair whose indentation shows that the two were not meant for each other."""
    opened: list[int] = []
    suspect = None
    for found in _BRACKET.finditer(code):
        at = found.start()
        if found[0] not in _OPENERS:
            opened.append(at)
            continue
        if not opened:
            return at if suspect is None else suspect
        opener, leads = opened.pop(), _line_up_to(code, at).strip() == found[0]
        is_pair = code[opener] == _OPENERS[found[0]]
        if suspect is None and (leads or found[0] == "}") and (shift := _indent(code, at) - _indent(code, opener)):
            suspect = at if shift > 0 else opener
        if not is_pair:
            return suspect if suspect is not None else at if code[opener] == "{" else opener
    return (opened[-1] if suspect is None else suspect) if opened else None


def _line_up_to(code: str, at: int) -> str:
    return code[max(at - _LONGEST_LINE, 0) : at + 1].rpartition("\n")[2]


def _indent(code: str, at: int) -> int:
    line = _line_up_to(code, at).expandtabs(4)
    return len(line) - len(line.lstrip())


def _parser_row(node: Node) -> int:
    """Of the first token that the parser missed, or could make no whole item or statement of."""
    while inner := next((child for child in node.children if child.has_error), None):
        if node.is_error and (piece := _first_loose(node)).start_byte < inner.start_byte:
            return piece.start_point[0]
        node = inner
    before = node.prev_sibling if node.is_missing else None
    while before and before.is_extra:
        before = before.prev_sibling
    return before.end_point[0] if before else _first_loose(node).start_point[0]


def _first_loose(error: Node) -> Node:
    """The first incomplete item or statement, in the innermost block that the parser had opened."""
    opened: list[int] = []
    for at, piece in enumerate(error.children):
        if piece.type == "{":
            opened.append(at + 1)
        elif piece.type == "}" and opened:
            opened.pop()
    pieces = error.children[opened[-1] if opened else 0 :]
    return next((each for each in pieces if each.has_error or not each.type.endswith(_WHOLE)), error)
