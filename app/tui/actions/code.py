"""Moving through the code, and keeping its index and the answer on the screen current.

Neither is made until a view or a key needs it, so that opening and rescanning cost nothing more.
"""

from ....scanner.model.symbols import Symbol
from ....store.errors import Failure, Refused
from ....store.queries.code import Code
from ....store.snapshot import Snapshot
from ....widgets.text import MUTED
from ...pipeline.symbols import code_of
from ..app_base import BaseApp
from ..views import answer


class CodeActions(BaseApp):
    _filled: tuple[str, Snapshot] | None = None  # the view that was last brought up to date, and for which sources

    async def action_definition(self) -> None:
        symbol = await self._symbol_under_cursor()
        if self.browser.view.id == "code" and self.browser.pane is self.browser.list:
            self.browser.activate(self.browser.links)  # it is the definition: its links are those of what it names
        else:
            self.browser.go_to(symbol.id)

    async def action_show_around(self, kind: str) -> None:
        self.browser.open_view(f"{kind}:{(await self._symbol_under_cursor()).id}")

    async def action_why(self) -> None:
        symbol = await self._symbol_under_cursor()
        self.browser.open_view(f"{answer.KIND}:why `{symbol.qualified}`?")

    def on_browser_moved(self) -> None:
        view, snapshot = self.browser.view, self.model.snapshot
        if (view.id == "code" or view.is_of_links) and self._filled != (view.id, snapshot):
            self._filled = view.id, snapshot
            self.run_worker(self._fill(view.id), group="code", exclusive=True)

    async def current_code(self) -> Code:
        model = self.model
        if not (model.code and model.code.snapshot is model.snapshot):
            snapshot = model.snapshot
            model.code = await self.offload(lambda: code_of(snapshot))
            self.reload()
        return model.code

    async def _fill(self, view_id: str) -> None:
        from ...services.asking import ask  # slow to import

        model, (kind, _, question) = self.model, view_id.partition(":")
        model.code_failure = None
        try:
            snapshot = (await self.current_code()).snapshot
            if kind != answer.KIND:
                return
            memories = model.memories
            model.replies[question] = await self.offload(lambda: ask(snapshot, memories, question))
        except (Failure, OSError) as failure:
            model.code, model.code_failure = None, f"The code cannot be read: {failure}"
            model.replies.clear()
        self.reload()

    async def _symbol_under_cursor(self) -> Symbol:
        """The row's own symbol, or else the one around the line that the detail shows."""
        if not self.model.code:
            self.say("Reading the code…", MUTED)
        code = await self.current_code()
        self.say("")
        id, page = self.browser.selected_id, self.browser.shown
        node = self.model.snapshot.nodes.get(id)
        if symbol := code.symbols.get(id) or (code.of_node(node) if node else code.at(page.path, page.line)):
            return symbol
        raise Refused(f"No Rust definition is behind this row. {self.keymap.key('code.outline')} lists all the code.")
