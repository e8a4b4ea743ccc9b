"""Marks the findings that a person has accepted, once every other layer has added its own."""

from ....store.accepted import FOLDER, mark_accepted
from . import Scan

ORDER = 90


def shared(scan: Scan) -> None:
    scan.watch(scan.project.root / FOLDER)
    scan.graph.findings = mark_accepted(scan.project, scan.graph.findings)


local = shared
