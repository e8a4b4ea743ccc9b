"""What changed since you last looked. Changes that were undone in between do not count."""

import time
from contextlib import suppress
from typing import NamedTuple, TypedDict

from ..errors import Failure
from ..project import Project
from ..text import now
from . import ledger
from .ledger import Change, Ledger

SITTING_SECONDS = 30 * 60
_KINDS = ("contract", "function", "storage", "deployment", "error", "type", "event", "asset", "task", "decision")


class Behaved(TypedDict):
    """One cause of changes in behaviour."""

    summary: str
    lost: bool
    functions: list[str]
    place: str


class Window(NamedTuple):
    changes: list[Change]
    since: str | None  # the last look, or the first scan
    until: str | None  # the latest scan that found a change
    scans: int
    first_scan: bool  # there is nothing yet to compare with
    repeated: bool = False  # nothing is new, and these are the changes shown at the last look
    looked: str | None = None  # the scan that the last look saw
    behaviour: list[Behaved] | None = None  # None if it is not known


def since_last_look(project: Project, *, mark: bool = False) -> Window:
    """`mark` says that a person is looking now. Looking again in the same sitting shows the same list."""
    latest, look = Ledger.load(project), ledger.read(project, "look")
    scans = len(ledger.read(project, "scans").get("scans", ()))
    window = Window([], look.get("at"), latest.at, scans, scans <= 1)
    if latest.at is None:
        return window
    if look.get("saw") != latest.at:
        looked = Ledger.load(project, "looked")
        changes = ledger.compare(looked.marks, latest.marks, latest.renamed) if looked.at else []
        window = window._replace(
            changes=sorted(changes, key=_rank), since=look.get("at") or looked.at, looked=looked.at
        )
    elif look.get("changes") and time.time() - look.get("clock", 0) < SITTING_SECONDS:
        changes = [Change(*each) for each in look["changes"]]
        return window._replace(changes=changes, since=look.get("since"), repeated=True)
    if mark:
        with suppress(Failure):  # a read-only project can still be looked at
            shown = {"since": window.since, "changes": window.changes}
            ledger.write(project, {"at": now(), "clock": time.time(), "saw": latest.at, **shown}, "look")
            if look.get("saw") != latest.at:  # last, so that a kill repeats the changes and loses none
                latest.save(project, "looked")
    return window._replace(since=None) if window.first_scan else window


def _rank(change: Change) -> tuple[int, str]:
    return _KINDS.index(change.kind) if change.kind in _KINDS else len(_KINDS), change.id
