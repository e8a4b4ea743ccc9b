"""The views in the order of their tabs, and which of them lists what."""

from ..model import Model
from . import changes, contracts, findings, memories, others, overview, steps, storage
from .view import View

_TABS = overview, contracts, storage, findings, memories, changes, others
VIEWS = {module.VIEW.id: module.VIEW for module in _TABS}


def view_named(view_id: str) -> View:
    return VIEWS.get(view_id) or steps.steps_view(view_id.removeprefix(steps.PREFIX))


def view_for(model: Model, target: str) -> View:
    if node := model.snapshot.nodes.get(target):
        return VIEWS[others.VIEW_BY_KIND.get(node.kind, "others")]
    if target.startswith("finding:"):
        listed = any(target == f"finding:{finding.id}" for finding in model.snapshot.findings)
        return findings.VIEW if listed else changes.VIEW
    return memories.VIEW if target.startswith(("nod_", "proposal:")) else others.VIEW
