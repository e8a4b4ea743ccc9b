"""How a node, a place or a list is written, wherever it is shown."""

from collections.abc import Iterable

from ...base.features import label_of, label_words
from ...scanner.model import Json, Node
from ..text import shortened

NO_CONTRACT = "No Soroban contract was found in this folder."


def place(path: str | None, line: int | None = None) -> str:
    return f"{path}:{line}" if path and line else path or ""


def short_id(node_id: str) -> str:
    return node_id.partition(":")[2]


def label(node: Node) -> str:
    """A name that tells the node from its namesakes: `Payroll.pay`, where the title is `pay`."""
    return short_id(node.id) if node.kind in ("contract", "function") else node.title


def full_label(node: Node) -> str:
    """As `label`, and a key or an asset names its contract too."""
    owner = node.data.get("contract") if node.kind in ("storage", "asset") else None
    return f"{node.title} of {short_id(owner)}" if owner else label(node)


def key_name(key: Node) -> str:
    """Without its tier."""
    return key.data.get("key", key.title)


def bare_name(key: Node) -> str:
    """Without its enum either, which is the same on nearly every key."""
    prefix, _, rest = key_name(key).partition("::")
    return rest if rest and prefix.isidentifier() else key_name(key)


def holding(key: Node) -> str:
    """What follows a key's name, where its value's type is known."""
    return f" holds {key.data['valueType']}" if key.data.get("valueType") else ""


def signature(function: Node) -> str:
    """As a caller sees it, so without the `Env`."""
    params = [p for p in function.data.get("params", ()) if p["type"].lstrip("&").rpartition("::")[2] != "Env"]
    returns = f" -> {function.data['returns']}" if function.data.get("returns") else ""
    return f"{function.title}({', '.join('{name}: {type}'.format(**param) for param in params)}){returns}"


def variant_text(variant: Json) -> str:
    payload = f"({', '.join(variant['payload'])})" if variant.get("payload") else ""
    return variant["name"] + payload + (f" = {variant['code']}" if variant.get("code") is not None else "")


def labelled(text: str, data: Json) -> str:
    """With the Cargo features that a node or an edge needs, unless it names them already."""
    needed = label_of(data)
    return text if not needed or label_words(needed) in text else f"{text} ({label_words(needed)})"


def upgrade_phrase(contract: Node) -> str:
    upgradeable = contract.data.get("upgradeable")
    optional = {each["function"]: label_of(each) for each in contract.data.get("optionalUpgrades", ())}
    if upgradeable or optional:
        ways = [name for name in contract.data.get("upgradeFns") or () if name not in optional]
        ways += [f"{name} when built {label_words(needed)}" for name, needed in optional.items()]
        return f"upgradeable through {some(ways or ['an entry point'])}"
    return "not upgradeable" if upgradeable is False else "upgradeability unknown"


def some(names: Iterable[str], most: int = 8) -> str:
    distinct = list(dict.fromkeys(names))
    more = f" and {len(distinct) - most} more" if len(distinct) > most else ""
    return ", ".join(distinct[:most]) + more


def one_line(text: str, most: int = 200) -> str:
    return shortened(" ".join(text.split()), most)
