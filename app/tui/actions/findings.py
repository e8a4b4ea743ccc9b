"""Accepting a finding, and taking that back."""

from typing import TYPE_CHECKING

from ....scanner.model import Finding
from ....store import accepted
from ....store.queries.wording import place
from ....widgets.blocks import Paragraph
from ....widgets.dialogs.field import Field, Values
from .asking import confirm, fill_in
from .table import Undo, action

if TYPE_CHECKING:
    from ..app import MemoryApp


def _finding(app: "MemoryApp") -> Finding | None:
    return app.model.finding(app.browser.subject.removeprefix("finding:"))


def _not_open(app: "MemoryApp") -> str | None:
    if (finding := _finding(app)) is None:
        return f"Select a finding first: {app.keymap.key('view.findings')} lists them."
    return f"It is accepted already. {app.keymap.key('finding.reopen')} reopens it." if finding.accepted else None


def _not_accepted(app: "MemoryApp") -> str | None:
    if not ((finding := _finding(app)) and finding.accepted):
        return "Select an accepted finding first."
    where = place(finding.accepted.get("path"), finding.accepted.get("line"))
    return None if where.startswith(f"{accepted.FOLDER}/") else f"Remove the comment at {where} to reopen it."


@action("finding.accept", "Findings", "a", "Accept this finding, with a reason", _not_open)
async def accept(app: "MemoryApp") -> None:
    finding = _finding(app)
    assert finding

    async def take(values: Values) -> None:
        await _accept(app, finding, values["reason"])
        app.undos.append(Undo(f"Reopen {finding.id}.", lambda: _reopen(app, finding)))

    about = f"It stays listed, and no longer fails `check`. The reason goes in {accepted.FOLDER}/, for git."
    reason = Field("reason", "Reason", hint="why this is no fault here", required=True)
    await fill_in(app, f"Accept {finding.id}", about, [reason], "accept", take)


@action("finding.reopen", "Findings", "A", "Reopen this accepted finding", _not_accepted)
async def reopen(app: "MemoryApp") -> None:
    finding = _finding(app)
    assert finding and finding.accepted
    reason = finding.accepted["reason"]
    if await confirm(app, f"Reopen {finding.id}", [Paragraph(f"It was accepted because: {reason}")], "reopen"):
        await _reopen(app, finding)
        app.undos.append(Undo(f"Accept {finding.id} again.", lambda: _accept(app, finding, reason)))


async def _accept(app: "MemoryApp", finding: Finding, reason: str) -> None:
    now = app.model.finding(finding.id) or finding
    await app.offload(lambda: accepted.accept(app.model.project, now, reason))
    _show(app, f"Accepted {finding.id}.")


async def _reopen(app: "MemoryApp", finding: Finding) -> None:
    await app.offload(lambda: accepted.withdraw(app.model.project, finding.id))
    _show(app, f"Reopened {finding.id}.")


def _show(app: "MemoryApp", done: str) -> None:
    app.model.reread_acceptances()
    app.reload()
    app.say(done)
