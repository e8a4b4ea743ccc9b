"""How a node, a place or a list is written, wherever it is shown."""

from collections.abc import Iterable

from ...base.features import label_words
from ...scanner.model import (
    AssetNode,
    ContractNode,
    EmitsEdge,
    EnumVariant,
    EventNode,
    FunctionNode,
    Labelled,
    Node,
    StorageNode,
)
from ..text import shortened

NO_CONTRACT = "No Soroban contract was found in this folder."


def place(path: str | None, line: int | None = None) -> str:
    return f"{path}:{line}" if path and line else path or ""


def short_id(node_id: str) -> str:
    return node_id.partition(":")[2]


def label(node: Node) -> str:
    """A name that tells the node from its namesakes: `Payroll.pay`, where the title is `pay`."""
    return short_id(node.id) if isinstance(node, ContractNode | FunctionNode) else node.title


def full_label(node: Node) -> str:
    """As `label`, and a key or an asset names its contract too."""
    owner = node.contract if isinstance(node, StorageNode | AssetNode) else None
    return f"{node.title} of {short_id(owner)}" if owner else label(node)


def key_name(key: StorageNode) -> str:
    """Without its tier."""
    return key.key or key.title


def bare_name(key: StorageNode) -> str:
    """Without its enum either, which is the same on nearly every key."""
    prefix, _, rest = key_name(key).partition("::")
    return rest if rest and prefix.isidentifier() else key_name(key)


def holding(key: StorageNode) -> str:
    """What follows a key's name, where its value's type is known."""
    return f" holds {key.value_type}" if key.value_type else ""


def signature(function: FunctionNode) -> str:
    """As a caller sees it, so without the `Env`."""
    params = [p for p in function.params if p.type.lstrip("&").rpartition("::")[2] != "Env"]
    returns = f" -> {function.returns}" if function.returns else ""
    return f"{function.title}({', '.join(map(str, params))}){returns}"


def variant_text(variant: EnumVariant) -> str:
    payload = f"({', '.join(variant.payload)})" if variant.payload else ""
    return variant.name + payload + (f" = {variant.code}" if variant.code is not None else "")


def event_text(event: EventNode, emitted: EmitsEdge | None = None) -> str:
    """`(pool, swap, <to: Address>) with amount: i128`, as the event has it or as one function emits it."""
    told = emitted if emitted and emitted.topics is not None else event
    payload = f" with {', '.join(told.payload)}" if told.payload else ""
    if not event.complete:
        return f"{event.title} (first topic {event.topic}; the rest is in a library whose source is not here)"
    return f"{event.title + ' ' if event.crate else ''}({', '.join(told.topics or ())}){payload}"


def sharing_phrase(contract: ContractNode) -> str:
    """Empty for a contract that has its Wasm to itself."""
    others = some(map(short_id, contract.shares_wasm_with))
    return (
        others and f"It is one Wasm with {others}: they have one address and one storage, and an upgrade replaces all."
    )


def labelled(text: str, subject: Labelled) -> str:
    """With the Cargo features that a node or an edge needs, unless it names them already."""
    needed = subject.label
    return text if not needed or label_words(needed) in text else f"{text} ({label_words(needed)})"


def upgrade_phrase(contract: ContractNode) -> str:
    upgradeable = contract.upgradeable
    optional = {each.function: each.label for each in contract.optional_upgrades}
    if upgradeable or optional:
        ways = [name for name in contract.upgrade_fns or () if name not in optional]
        ways += [f"{name} when built {label_words(needed)}" for name, needed in optional.items()]
        return f"upgradeable through {some(ways or ['an entry point'])}"
    return "not upgradeable" if upgradeable is False else "upgradeability unknown"


def some(names: Iterable[str], most: int = 8) -> str:
    distinct = list(dict.fromkeys(names))
    more = f" and {len(distinct) - most} more" if len(distinct) > most else ""
    return ", ".join(distinct[:most]) + more


def one_line(text: str, most: int = 200) -> str:
    return shortened(" ".join(text.split()), most)
