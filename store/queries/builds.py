"""What to say of code that Cargo features add, remove or change."""

from msgspec import UNSET

from ...base.features import label_words
from ...scanner.model import BuildDifference, ContractNode, FunctionNode, Labelled, Node
from .wording import signature, some


def only_built(node: Node) -> str:
    """Empty for what the default build holds."""
    label = node.label
    return f"Only built {label_words(label)}" if label else ""


def when_built(labelled: Labelled) -> str:
    return f"When built {label_words(labelled.label)}"


def other_callers(function: FunctionNode) -> list[str]:
    """Who may call it in the builds where that differs."""
    builds = function.under_features
    return [f"{when_built(each)}: {each.auth_summary.rstrip('.')}" for each in builds if each.auth_summary]


def differences(node: Node) -> list[str]:
    """How other builds have it, apart from who may call it."""
    lines = [f"Not built {label_words(node.removed_by)}"] if node.removed_by else []
    for each in node.under_features:
        if changes := _changes(node, each):
            lines.append(f"{when_built(each)}: {'; '.join(changes)}")
    return lines


def may_upgrade(function: FunctionNode) -> bool:
    """In any build."""
    return bool(function.upgrades) or any(each.upgrades for each in function.under_features)


def may_be_upgraded(contract: ContractNode) -> bool:
    """In any build."""
    return bool(contract.upgradeable or contract.optional_upgrades)


def may_be_open(function: FunctionNode) -> bool:
    """Whether some other build asks for no signature."""
    return any((each.auth_summary or "").startswith("Anyone") for each in function.under_features)


def _changes(node: Node, other: BuildDifference) -> list[str]:
    lines: list[str] = []
    if isinstance(node, FunctionNode) and (other.params, other.returns) != (UNSET, UNSET):
        lines.append(f"it is `{signature(node.with_difference(other))}`")
    elif other.path:
        lines.append(f"it has another body, in {other.path}")
    for does, action in ((other.upgrades, "replace the code"), (other.deploys, "deploy a contract")):
        if does is not UNSET:
            lines.append(f"it {'can' if does else 'does not'} {action}")
    if other.value_type:
        lines.append(f"it holds `{other.value_type}`")
    for name, members in (("fields", other.fields), ("variants", other.variants)):
        if members:
            lines.append(f"its {name} are {some((each.name for each in members), 40)}")
    unseen = other.not_seen_through or other.unseen_exports
    return lines + ([f"not seen through: {some(unseen)}"] if unseen else [])
