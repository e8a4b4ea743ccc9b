"""The items of one Rust file, from its syntax alone, so that any version of it can be read quickly."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ..model.reasons import Item
from ..rust.syntax import text_of

_LEAVES = {
    *("function_item", "function_signature_item", "const_item", "static_item", "type_item", "macro_definition"),
    *("enum_variant", "field_declaration"),
}
HOLDERS = {"struct_item", "enum_item", "trait_item"}
_TEST_FILE = re.compile(r"(^|[/_-])(tests?|testutils|fuzz|benches|mocks?|fixtures?|vendor|target)([/_.-]|$)")
_FOR_TESTS = re.compile(r"#\[(test|cfg\((any\(|all\()?test\b)")


def is_product(path: str) -> bool:
    return path.endswith(".rs") and not _TEST_FILE.search(path)


def items_in(path: str, root: Node) -> Iterator[tuple[Item, Node]]:
    """Without tests. An `impl` block is given as its type."""
    pending = [("", root)]
    while pending:
        owner, block = pending.pop()
        is_test = False
        for node in block.named_children:
            if node.type == "attribute_item" or node.is_extra:
                is_test |= bool(_FOR_TESTS.match(text_of(node)))
                continue
            if not is_test and (name := _name(node)):
                if node.type != "mod_item":
                    yield Item(path, owner, name), node
                if node.type not in _LEAVES and (body := node.child_by_field_name("body")):
                    pending.append(("" if node.type == "mod_item" else name, body))
            is_test = False


def _name(node: Node) -> str:
    if node.type == "impl_item":
        return text_of(node.child_by_field_name("type")).partition("<")[0].rpartition("::")[2].strip("& ")
    is_named = node.type in _LEAVES or node.type in HOLDERS or node.type == "mod_item"
    return text_of(node.child_by_field_name("name")).removeprefix("r#") if is_named else ""


def names_in(code: str) -> str:
    """Each name and number once. Of strings, which may be secrets, only those that are spelt like a function."""
    bare = re.sub(r'"([a-z_]{1,32})"|(?<!\\)"(?:\\.|[^"\\])*"|//.*', r" \1 ", code)
    words = (word.replace("_", "") if word[0].isdigit() else word for word in re.findall(r"\w{1,50}\b", bare))
    return " ".join(dict.fromkeys(words))
