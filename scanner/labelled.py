"""Findings that hold only under some Cargo features."""

from dataclasses import replace

from ..base.features import Label, label_words
from .model import Finding, finding_id


def labelled_finding(finding: Finding, label: Label) -> Finding:
    """It has an id of its own, so that accepting it does not cover the same fault in the default build."""
    if not label:
        return finding
    own_id = finding_id(finding.rule, finding.node_id, f"{finding.id} {label}")
    return replace(finding, id=own_id, message=f"When built {label_words(label)}: {finding.message}", check=None)
