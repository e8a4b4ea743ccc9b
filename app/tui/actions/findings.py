"""Accepting a finding, and reopening it."""

from ....scanner.model import Finding
from ....store import accepted
from ....store.errors import Refused
from ....store.queries.wording import place
from ....widgets.blocks import Paragraph
from ....widgets.dialogs import Field, Values
from ..app_base import BaseApp, Undo, requires


def _open_finding(app: BaseApp) -> Finding:
    """A change that loses a protection and also changes an event has two, which are accepted in turn."""
    found = app.model.findings_at(app.browser.selected_id)
    finding = min(found, key=lambda each: bool(each.accepted), default=None)
    if not found and (items := app.model.review.at(app.browser.selected_id)):
        if any(map(app.model.review.findings_of, items)):
            raise Refused("Accept these one at a time: move down to a change.")
        raise Refused(f"This passes `check` as it is. {app.keymap.key('review.read')} marks it as read.")
    if finding is None:
        raise Refused(f"Select a finding first: {app.keymap.key('view.findings')} lists them.")
    if finding.category == "invariant":
        raise Refused(f"It cannot be accepted. Mend the code, or remove it with {app.keymap.key('invariant.remove')}.")
    if finding.accepted:
        raise Refused(f"It is accepted already. {app.keymap.key('finding.reopen')} reopens it.")
    return finding


def _accepted_finding(app: BaseApp) -> tuple[Finding, str]:
    """The selected finding, and the reason for which it was accepted."""
    finding = next((each for each in app.model.findings_at(app.browser.selected_id) if each.accepted), None)
    if not (finding and finding.accepted):
        raise Refused("Select an accepted finding first.")
    where = place(finding.accepted.path, finding.accepted.line)
    if not where.startswith(f"{accepted.FOLDER}/"):
        raise Refused(f"Remove the comment at {where} to reopen it.")
    return finding, finding.accepted.reason


class FindingActions(BaseApp):
    @requires(_open_finding)
    async def action_accept_finding(self) -> None:
        finding = _open_finding(self)

        async def save(values: Values) -> None:
            await self._accept(finding, values["reason"])
            self.undos.append(Undo(f"Reopen {finding.id}.", lambda: self._reopen(finding)))

        about = f"It stays listed, and no longer fails `check`. The reason goes in {accepted.FOLDER}/, for git."
        reason = Field("reason", "Reason", hint="why this is no fault here", required=True)
        await self.fill_in(f"Accept {finding.id}", about, [reason], "accept", save)

    @requires(_accepted_finding)
    async def action_reopen_finding(self) -> None:
        finding, reason = _accepted_finding(self)
        if await self.confirm(f"Reopen {finding.id}", [Paragraph(f"It was accepted because: {reason}")], "reopen"):
            await self._reopen(finding)
            self.undos.append(Undo(f"Accept {finding.id} again.", lambda: self._accept(finding, reason)))

    async def _accept(self, finding: Finding, reason: str) -> None:
        current = self.model.finding(finding.id) or finding
        await self.offload(lambda: accepted.accept(self.model.project, current, reason))
        self._show_acceptances(f"Accepted {finding.id}.")

    async def _reopen(self, finding: Finding) -> None:
        await self.offload(lambda: accepted.withdraw(self.model.project, accepted.accepted_as(finding)))
        self._show_acceptances(f"Reopened {finding.id}.")

    def _show_acceptances(self, message: str) -> None:
        self.model.reread_acceptances()
        self.reload()
        self.say(message)
