"""Nodes for what a crate declares: stored types, errors, events and plain modules."""

from collections.abc import Iterable

from ...model import (
    EnumVariant,
    ErrorCode,
    ErrorNode,
    EventNode,
    ModuleNode,
    NamedType,
    Node,
    TypeNode,
    source,
)
from ...rust.items import Enum, Item, Member, Struct, Variant
from ...rust.modules import LoadedCrate
from ...rust.syntax import snake_case
from ...rust.types import Type, resolve_type
from ..directory import item_id
from ..sdk.events import fixed_topics, topic_fields

KINDS = ("type", "error", "event")


def kind_of(item: Item) -> str | None:
    if not isinstance(item, Struct | Enum):
        return None
    return next((kind for kind in KINDS if item.attribute(f"contract{kind}")), None)


def declaration_nodes(crate: LoadedCrate, labels: dict[str, str]) -> list[Node]:
    nodes = [declaration_node(item, labels) for item in crate.items if kind_of(item)]
    contracts = {item.origin.path for item in crate.items if item.attribute("contract")}
    taken = contracts | {node.path for node in nodes}
    plain = [path for path, stamp in crate.files.items() if stamp and contracts and path not in taken]
    name = crate.manifest.name
    return nodes + [
        ModuleNode(f"module:{path}", _short(path), path, provenance=[source(path)], crate=name) for path in plain
    ]


def _short(path: str) -> str:
    return "/".join([part for part in path.split("/") if part not in ("src", "contracts")][-2:])


def declaration_node(item: Item, labels: dict[str, str]) -> Node:
    kind, crate = kind_of(item) or "type", item.module.crate
    node_id, used = item_id(kind, item, labels), list[Type | None]()

    def spelt(member: Member) -> str:
        used.append(resolve_type(member.type, item.module))
        return str(used[-1] or member.written)

    fields = [NamedType(each.name, spelt(each)) for each in item.members] if isinstance(item, Struct) else None
    variants = item.variants if isinstance(item, Enum) else []
    if kind == "error":
        node = ErrorNode(node_id, item.name, variants=[ErrorCode(each.name, code=_code(each)) for each in variants])
        node.lines = {} if crate.is_library else {each.name: each.origin.line for each in variants}
    elif kind == "event":
        node = EventNode(node_id, item.name, fields=fields, topic=topic_of(item))
        marked = topic_fields(item) if isinstance(item, Struct) else []
        node.topics = [*fixed_topics(item), *(f"<{each}>" for each in fields or () if each.name in marked)]
        node.payload = [str(each) for each in fields or () if each.name not in marked]
        node.complete = not crate.is_library  # a sketch does not say which fields are topics
    elif fields is not None:
        shape = "tuple" if any(each.name.isdigit() for each in fields) else "struct"
        node = TypeNode(node_id, item.name, fields=fields, shape=shape, types=type_ids(used, labels))
    else:
        listed = [EnumVariant(each.name, [*map(spelt, each.members)], _code(each)) for each in variants]
        shape = "numbered" if any(each.code for each in variants) else "enum"
        node = TypeNode(node_id, item.name, shape=shape, variants=listed, types=type_ids(used, labels))
    node.summary, node.crate = item.doc or None, crate.manifest.name
    if not crate.is_library:
        node.path, node.line = item.origin[:2]
        node.provenance = [source(*item.origin[:2])]
    return node


def type_ids(types: Iterable[Type | None], labels: dict[str, str]) -> dict[str, str]:
    items = [item for each in types if each for item in each.items() if not item.module.crate.is_library]
    return {item.name: item_id(kind, item, labels) for item in items if (kind := kind_of(item))}


def topic_of(event: Item) -> str:
    return next(iter(fixed_topics(event)), snake_case(event.name))


def _code(variant: Variant) -> int | None:
    return variant.number if variant.code else None
