"""Findings: warnings, then notes, then those accepted."""

from ....scanner.model import Finding
from ....store.queries.findings import ranked
from ....widgets.panes import Row
from ....widgets.text import ACCENT, MUTED, PLAIN, WARN
from ..delta import open_findings
from ..model import Model
from .view import View, before_first_scan, severity


def place_name(model: Model, finding: Finding) -> str:
    return model.names.of_id(finding.node_id) if finding.node_id else "the project"


def _rows(model: Model) -> list[Row]:
    new = {finding.id for finding in model.session.new}
    return [
        Row(
            f"finding:{finding.id}",
            (severity(finding), (finding.category, ACCENT), (place_name(model, finding), PLAIN)),
            (("new" if finding.id in new else "", WARN), (finding.rule, MUTED)),
            words=f"{finding.id} {finding.message}",
        )
        for finding in ranked(model.snapshot.findings)
    ]


def _empty(model: Model) -> str:
    return before_first_scan(model) or (
        "No findings.\n\nEach save is scanned, so a new one appears here. `stellar-memory check` does that in CI."
    )


VIEW = View("findings", "Findings", _rows, lambda model: len(open_findings(model.snapshot)), _empty)
