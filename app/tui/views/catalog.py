"""The views in the order of their tabs, and which of them lists what."""

from ..model import Model
from . import answer, changes, code, contracts, findings, memories, others, overview, steps, storage
from .view import View

_TABS = overview, contracts, storage, findings, memories, changes, others
VIEWS = {module.VIEW.id: module.VIEW for module in _TABS}


def view_named(view_id: str) -> View:
    kind, _, subject = view_id.partition(":")
    if kind in code.AROUND:
        return code.view_around(kind, subject)
    if kind == answer.KIND:
        return answer.answer_view(subject)
    return code.VIEW if view_id == code.VIEW.id else VIEWS.get(view_id) or steps.steps_view(subject)


def view_for(model: Model, target: str) -> View:
    if node := model.snapshot.nodes.get(target):
        return VIEWS[others.VIEW_BY_KIND.get(node.kind, "others")]
    if model.code and target in model.code.symbols:
        return code.VIEW
    if target in model.review.items:
        return changes.VIEW
    if target.startswith("finding:"):
        listed = any(target == f"finding:{finding.id}" for finding in model.snapshot.findings)
        return findings.VIEW if listed else changes.VIEW
    return memories.VIEW if target.startswith(("nod_", "proposal:")) else others.VIEW
