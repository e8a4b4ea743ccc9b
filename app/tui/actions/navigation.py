"""Moving the cursor, and moving among panes, views and links."""

from ....store.errors import Refused
from ....widgets.dialogs import Filter
from ....widgets.text import MUTED
from ..app_base import BaseApp, requires


def _shows_steps(app: BaseApp) -> None:
    if not app.browser.traced_function:
        raise Refused(f"No steps are shown. {app.keymap.key('link.follow')} on an entry point opens its steps.")


class NavigationActions(BaseApp):
    def action_move(self, direction: int) -> None:
        self.browser.step(direction * (1 + self.typeahead.take_repeats()))

    def action_move_page(self, direction: int) -> None:
        self.browser.step(direction * max(self.browser.pane.size.height - 1, 1))

    def action_move_to_end(self, direction: int) -> None:
        self.browser.step(direction * 10**9)

    def action_scroll_detail(self, lines: int) -> None:
        self.browser.detail.step(lines)

    def action_fold(self) -> None:
        if self.browser.pane is self.browser.list:
            self.browser.fold(folded=True)
        else:
            self.browser.activate(self.browser.list)

    def action_unfold(self) -> None:
        if self.browser.pane is self.browser.list and not self.browser.fold(folded=False):
            self.browser.activate(self.browser.detail)

    def action_cycle_pane(self, step: int) -> None:
        self.browser.cycle(step)

    def action_zoom(self) -> None:
        self.browser.zoomed = not self.browser.zoomed
        self.browser.activate(self.browser.pane)

    def action_follow(self) -> None:
        self.browser.follow()

    def action_go_back(self) -> None:
        if not self.browser.travel(forward=False):
            self.say("There is nothing to go back to.", MUTED)

    def action_go_forward(self) -> None:
        if not self.browser.travel(forward=True):
            self.say("There is nothing to go forward to.", MUTED)

    def action_escape(self) -> None:
        browser = self.browser
        if browser.pane is not browser.list:
            browser.activate(browser.list)
        elif browser.filter:
            browser.set_filter("")
        else:
            browser.travel(forward=False)

    async def action_filter(self) -> None:
        browser = self.browser
        browser.activate(browser.list)
        browser.set_filter(await self.ask(Filter(browser.filter, browser.set_filter, browser.step)) or "")

    @requires(_shows_steps)
    def action_toggle_plumbing(self) -> None:
        self.model.show_plumbing = not self.model.show_plumbing
        self.reload()

    def action_show_view(self, view_id: str) -> None:
        self.browser.open_view(view_id)
