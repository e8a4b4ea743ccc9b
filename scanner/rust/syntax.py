"""Parsing, and the few things that are done to Rust text without a parse."""

import re
import threading
from functools import lru_cache

import tree_sitter_rust
from tree_sitter import Language, Node, Parser

from ...base.secrets.redact import redact_file

_LANGUAGE = Language(tree_sitter_rust.language())
_per_thread = threading.local()
_INLINE_TESTS = re.compile(
    r"^#\[cfg\(test\)\]\n(?:#\[.*\]\n)*(?:pub(?:\(\w+\))? )?mod \w+ \{\n(?:[ \t].*\n|\n)*+\}$", re.M
)
_ONLY_FOR_TESTS = re.compile(r"(?:\s++|//.*+|#!\[(?!cfg\(test\)).*+)*+#!\[cfg\(test\)\]")
_STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.S)


def parse(text: str) -> Node:
    if not hasattr(_per_thread, "parser"):
        _per_thread.parser = Parser(_LANGUAGE)
    parser: Parser = _per_thread.parser
    return parser.parse(text.encode()).root_node


def parse_product(text: str) -> Node:
    """Parse a file without its inline test modules, which are often most of it, and without its secrets.

    Lines keep their numbers.
    """
    if _ONLY_FOR_TESTS.match(text):
        return parse("")
    if "#[cfg(test)]" in text:
        root = parse(redact_file(".rs", _INLINE_TESTS.sub(lambda found: "\n" * found[0].count("\n"), text)))
        if not root.has_error:
            return root
    return parse(redact_file(".rs", text))


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def parts(node: Node | None) -> list[Node]:
    """The named children, less comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def without_comments(text: str) -> str:
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or "", text) if "/" in text else text


@lru_cache(4096)
def tidy(text: str) -> str:
    """A type or a pattern on one line, spaced as rustfmt would."""
    if text.isidentifier():
        return text
    text = re.sub(r" ?(::|[<>()\[\],;&]) ?", r"\1", " ".join(without_comments(text).split()))
    return re.sub(r"([,;])(?![)])", r"\1 ", re.sub(r",(?=[>\]])", "", text))


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()
