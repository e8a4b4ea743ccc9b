"""What an upgrade from one graph's code to another's would break."""

from collections.abc import Collection

from ...base.features import Label
from ..chain.projection import as_built, named_builds
from ..chain.versions import upgrades
from ..labelled import labelled_finding
from ..model import Finding, Graph
from .catalog import run


def compare(old: Graph, new: Graph, baseline: str, contracts: Collection[str] | None = None) -> list[Finding]:
    """`baseline` names the old code in messages. `contracts` holds the ids to look at; None is all."""
    builds = named_builds([*old.nodes.values(), *new.nodes.values()])
    if not builds:
        return _breaks(old, new, baseline, contracts)
    found: dict[str, tuple[Finding, Label]] = {}
    for build in [list[str](), *builds]:
        for finding in _breaks(as_built(old, build), as_built(new, build), baseline, contracts):
            label = found.setdefault(f"{finding.id} {finding.severity}", (finding, []))[1]
            if not any(set(simpler) <= set(build) for simpler in label):
                label.append(build)
    return [labelled_finding(finding, label if label[0] else []) for finding, label in found.values()]


def _breaks(old: Graph, new: Graph, baseline: str, contracts: Collection[str] | None) -> list[Finding]:
    found: dict[str, Finding] = {}
    for upgrade in upgrades(old, new, baseline):
        if contracts is None or upgrade.new.contract.id in contracts:
            for finding in run(upgrade, "upgrade", "abi"):
                found.setdefault(finding.id, finding)  # contracts may share an error enum
    return list(found.values())
