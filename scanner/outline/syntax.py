"""Reads names, signatures and visibility off a syntax node."""

import re
from functools import lru_cache

from tree_sitter import Node

from .languages import Language

MAX_SIGNATURE = 240
_FUNCTION_VALUES = ("arrow_function", "function_expression")
_GENERICS = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\([^()]*\)")
_COMMENTS = re.compile(r"(?<=[\s,(])(//|#\s).*|/\*.*?\*/")
_DEFAULT_STRINGS = re.compile(r"""(= ?\w?)(?:"[^"]{24,}"|'[^']{24,}'|`[^`]{24,}`)""")
_BASE_KEYWORDS = ("extends", "implements")


def text(node: Node, source: bytes) -> str:
    return source[node.start_byte : node.end_byte].decode(errors="replace")


def type_names(written: str) -> list[str]:
    """The bare names in `extends a.B<T>, C` or `&mod::Type<'a>`."""
    written, removed = written[:MAX_SIGNATURE], 1
    while removed:
        written, removed = _GENERICS.subn("", written)
    paths = re.findall(r"(?<!['\w])[\w$]+(?:(?:\.|::)[\w$]+)*", written)
    return [re.split(r"\.|::", path)[-1] for path in paths if path not in _BASE_KEYWORDS]


@lru_cache(maxsize=1024)
def type_name(written: str) -> str:
    return (type_names(written) or [one_line(written)])[-1]


def one_line(written: str) -> str:
    line = " ".join(written.split())
    line = re.sub(r",? (?=[)}])|(?<=[({]) ", "", line) if "\n" in written else line
    return line if len(line) <= MAX_SIGNATURE else line[: MAX_SIGNATURE - 1] + "…"


def signature(node: Node, source: bytes) -> tuple[str, int]:
    """A definition up to its body, and where that is. A constant's value and a long default may be secrets, and go."""
    value = node.child_by_field_name("value") or node.child_by_field_name("right")
    if value is not None and value.type in _FUNCTION_VALUES:
        value = value.child_by_field_name("body")
    body = node.child_by_field_name("body") or value
    end = min(body.start_byte if body else node.end_byte, node.start_byte + 8 * MAX_SIGNATURE)
    head = source[node.start_byte : end].decode(errors="replace")
    head = _DEFAULT_STRINGS.sub(r'\1"…"', head) if "=" in head else head
    head = _COMMENTS.sub("", head) if "/" in head or "#" in head else head
    if body is None and "(" not in head.partition("{")[0]:
        head = head.partition("{")[0]
    return one_line(head).rstrip(" =:;,{").removesuffix(" =>"), end


def import_name(written: str) -> str:
    """Of a Rust `use a::b::{C, D}` only `a::b`, so that a file's imports fit on a line."""
    return one_line(written.removeprefix("import ").partition("{")[0]).strip("\"'<>`;").rstrip(":*") or "{…}"


def is_public(language: Language, node: Node, name: str, head: str, is_member: bool) -> bool:
    modifiers = head.partition(name)[0].split()
    match language.visibility:
        case "pub":
            return any(word.startswith("pub") for word in modifiers) or _in_trait(node)
        case "export":
            if is_member:
                return not name.startswith("#") and "private" not in modifiers
            return head.startswith(("module.exports", "exports.")) or any(
                each.type == "export_statement" for each in _two_parents(node)
            )
        case "capital":
            return name[:1].isupper()
        case "underscore":
            return not name.startswith("_") or name.endswith("__")
        case "static":
            return is_member or "static" not in modifiers
        case "modifier":
            return not any(word.endswith("private") for word in modifiers)


def _in_trait(node: Node) -> bool:
    return any(each.type == "trait_item" or each.child_by_field_name("trait") for each in _two_parents(node))


def _two_parents(node: Node) -> list[Node]:
    parent = node.parent
    return [each for each in (parent, parent.parent if parent else None) if each]
