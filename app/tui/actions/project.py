"""Scanning, reading the chain, opening the editor and copying."""

from ....scanner.model import DeploymentNode
from ....store.errors import Failure, Refused
from ....store.queries.wording import place
from ....store.text import printable
from ....widgets.text import BAD
from ..app_base import BaseApp, requires
from ..external import copy_to_system_clipboard, open_in_editor


def _has_file(app: BaseApp) -> None:
    if not app.browser.shown.path:
        raise Refused("There is no file behind this row.")


def _has_selection(app: BaseApp) -> None:
    if not app.browser.selected_id:
        raise Refused("Nothing is selected.")


def _has_deployment(app: BaseApp) -> None:
    if not app.model.snapshot.of_kind(DeploymentNode):
        raise Refused("No deployment is known. Add one with `stellar-memory deployment add`.")


def _lacks_vault(app: BaseApp) -> None:
    if not app.model.lacks_vault:
        raise Refused("This project has its vault.")


class ProjectActions(BaseApp):
    @requires(_has_file)
    def action_open_editor(self) -> None:
        try:
            open_in_editor(self, self.model.project, str(self.browser.shown.path), self.browser.shown.line)
        except Failure as failure:
            self.say(str(failure), BAD)

    @requires(_has_file)
    async def action_copy_place(self) -> None:
        await self._copy(place(self.browser.shown.path, self.browser.shown.line))

    @requires(_has_selection)
    async def action_copy_id(self) -> None:
        await self._copy(
            self.browser.selected_id.removeprefix("change:").removeprefix("finding:").removeprefix("fixed:")
        )

    async def _copy(self, text: str) -> None:
        text = printable(text).replace("\t", " ")
        self.copy_to_clipboard(text)  # OSC 52: the terminal does it, so it works over SSH
        await self.offload(lambda: copy_to_system_clipboard(text))
        self.say(f"Copied {text}")

    def action_scan(self) -> None:
        for child in self.child_processes:
            child.request("scan")

    @requires(_lacks_vault)
    def action_make_vault(self) -> None:
        if self.watcher:
            self.watcher.request("vault")
        self.say("Writing the vault in .stellar-memory/. Commit it to share it.")

    @requires(_has_deployment)
    def action_read_chain(self) -> None:
        if self.watcher:
            self.watcher.request("chain")

    def action_reset_baseline(self) -> None:
        self.model.reset_baseline()
        if self.watcher:
            self.watcher.request("seen")
        self.reload()
        self.say("Changes are counted from now.")
