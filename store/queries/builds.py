"""What to say of code that Cargo features add, remove or change."""

from ...base.features import label_of, label_words
from ...scanner.model import Json, Node
from .wording import signature, some


def only_built(node: Node) -> str:
    """Empty for what the default build holds."""
    label = label_of(node.data)
    return f"Only built {label_words(label)}" if label else ""


def when_built(data: Json) -> str:
    return f"When built {label_words(label_of(data))}"


def other_callers(function: Node) -> list[str]:
    """Who may call it in the builds where that differs."""
    changed = (each for each in function.data.get("underFeatures", ()) if each.get("authSummary"))
    return [f"{when_built(each)}: {each['authSummary'].rstrip('.')}" for each in changed]


def differences(node: Node) -> list[str]:
    """How other builds have it, apart from who may call it."""
    told = [f"Not built {label_words(label)}"] if (label := node.data.get("removedBy")) else []
    for each in node.data.get("underFeatures", ()):
        told += [f"{when_built(each)}: {'; '.join(changes)}"] if (changes := _changes(node, each)) else []
    return told


def may_upgrade(function: Node) -> bool:
    """In any build."""
    return any(each.get("upgrades") for each in [function.data, *function.data.get("underFeatures", ())])


def may_be_upgraded(contract: Node) -> bool:
    """In any build."""
    return bool(contract.data.get("upgradeable") or contract.data.get("optionalUpgrades"))


def may_be_open(function: Node) -> bool:
    """Whether some other build asks for no signature."""
    return any(each.get("authSummary", "").startswith("Anyone") for each in function.data.get("underFeatures", ()))


def _changes(node: Node, other: Json) -> list[str]:
    told: list[str] = []
    if {"params", "returns"} & other.keys():
        told.append(f"it is `{signature(Node(node.id, node.kind, node.title, data=node.data | other))}`")
    elif "path" in other:
        told.append(f"it has another body, in {other['path']}")
    for name, deed in (("upgrades", "replace the code"), ("deploys", "deploy a contract")):
        told += [f"it {'can' if other[name] else 'does not'} {deed}"] if name in other else []
    told += [f"it holds `{other['valueType']}`"] if other.get("valueType") else []
    for name in ("fields", "variants"):
        told += [f"its {name} are {some((each['name'] for each in other[name]), 40)}"] if other.get(name) else []
    unseen = other.get("notSeenThrough") or other.get("unseenExports")
    return told + ([f"not seen through: {some(unseen)}"] if unseen else [])
