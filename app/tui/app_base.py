"""The screen's layout and state, and what every action uses: the status line, dialogs and background work."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, TypeVar

from textual.app import App, ComposeResult

from ...store.errors import Failure
from ...store.queries.traces.story import TRACED_KINDS
from ...store.snapshot import Snapshot
from ...widgets.bar import Bar, Item
from ...widgets.blocks import Block, Paragraph
from ...widgets.dialogs import Answer, Confirm, Dialog, Field, Notice, Values
from ...widgets.text import GOOD, Span
from ..services.live.watcher import Child, ReviewWatcher, Watcher
from . import bars
from .browser import Browser
from .keymap import Keymap
from .model import Model
from .typeahead import TypeAhead
from .views.catalog import VIEWS

T = TypeVar("T")
Action = TypeVar("Action", bound=Callable[..., Any])
Check = Callable[["BaseApp"], object]  # raises Failure, with the reason, if the action cannot run now

PRECONDITIONS: dict[str, Check] = {}  # by action name
HIDDEN_WHEN_UNAVAILABLE = set[str]()


def requires(check: Check, *, hide: bool = False) -> Callable[[Action], Action]:
    """Gives an `action_` method a precondition. While that fails, menus show why; with `hide` they leave it out."""

    def register(method: Action) -> Action:
        name = method.__name__.removeprefix("action_")
        PRECONDITIONS[name] = check
        if hide:
            HIDDEN_WHEN_UNAVAILABLE.add(name)
        return method

    return register


@dataclass(frozen=True)
class Undo:
    effect: str
    run: Callable[[], Awaitable[object]]


class BaseApp(App[None], inherit_bindings=False):
    def __init__(self, snapshot: Snapshot, keymap: Keymap, watcher: Watcher | None, ansi_color: bool | None) -> None:
        super().__init__(ansi_color=ansi_color)
        self.keymap, self.watcher = keymap, watcher
        self.child_processes: list[Child] = [watcher, ReviewWatcher(snapshot.project)] if watcher else []
        self.model = Model(snapshot, keymap.key)
        self.model.can_trace = watcher is not None
        self._asked_to_trace: tuple[str, Snapshot] | None = None
        self.browser = Browser(self.model)
        self.typeahead = TypeAhead(self)
        self.undos: list[Undo] = []
        self._bars = [Bar(name) for name in ("header", "tabs", "breadcrumbs", "hints")]
        self._counts: dict[str, int | None] = dict.fromkeys(VIEWS)
        self._status: Span = ("", "")

    def compose(self) -> ComposeResult:
        header, tabs, breadcrumbs, hints = self._bars
        yield from (header, tabs, self.browser, breadcrumbs, hints)

    def on_mount(self) -> None:
        self._count_rows()
        self.show_bars()

    def on_browser_moved(self) -> None:
        self.show_bars()
        self._ask_to_trace()

    def _ask_to_trace(self) -> None:
        model = self.model
        node = model.snapshot.nodes.get(model.subject or "")
        if self.watcher and isinstance(node, TRACED_KINDS) and self._asked_to_trace != (node.id, model.snapshot):
            self._asked_to_trace = node.id, model.snapshot
            if node.id not in model.traced or node.id == model.outdated_trace:
                self.watcher.trace(node.id)

    @property
    def dialog(self) -> Dialog[Any] | None:
        screen: object = self.screen
        return screen if isinstance(screen, Dialog) else None  # pyright: ignore[reportUnknownVariableType]

    def reload(self) -> None:
        """Call this after any change to the model."""
        self._count_rows()
        self.browser.reload()

    def _count_rows(self) -> None:
        self._counts = {view.id: view.count(self.model) for view in VIEWS.values()}

    def say(self, text: str, style: str = GOOD) -> None:
        """Shows `text` in place of the breadcrumbs, until the next key."""
        if text or self._status[0]:
            self._status = text, style
            self.show_bars()

    def show_bars(self) -> None:
        header, tabs, breadcrumbs, hints = self._bars
        text, style = self._status
        header.show(*bars.header(self.model))
        tabs.show(*bars.tabs(self.keymap, self.browser.tab, self._counts, wide=not self.browser.is_narrow))
        if text:
            breadcrumbs.show([Item(((f" {text}", style),))])
        else:
            breadcrumbs.show(*bars.breadcrumbs(self.model, self.browser))
        hints.show(*bars.hints(self.keymap, self.browser))

    async def ask(self, dialog: Dialog[Answer]) -> Answer | None:
        return await self.typeahead.ask(dialog)

    async def confirm(self, title: str, effect: Sequence[Block], verb: str) -> bool:
        return bool(await self.ask(Confirm(title, effect, verb, opened_by=self.typeahead.last_key)))

    async def fill_in(
        self, title: str, about: str, fields: Sequence[Field], verb: str, save: Callable[[Values], Awaitable[None]]
    ) -> None:
        """If `save` raises a Failure, the form shows why and stays open, so that nothing typed is lost."""
        from ...widgets.form import Form  # slow to import

        async def submit(values: Values) -> str | None:
            try:
                await save(values)
            except (Failure, OSError) as failure:
                return str(failure)
            return None

        await self.ask(Form(title, about, fields, verb, submit))

    def show_notice(self, title: str, lines: Sequence[str]) -> None:
        """Opens it once the current action and its dialogs are over."""

        async def show() -> None:
            await self.ask(Notice(title, [Paragraph(line) for line in lines]))

        self.run_worker(self.typeahead.start_when_free(show))

    async def offload(self, job: Callable[[], T]) -> T:
        """Runs `job` in a daemon thread. Quitting would wait for one of Textual's thread workers."""
        future = Future[T]()

        def run() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job())
                except Exception as error:
                    future.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        return await asyncio.wrap_future(future)

    def why_unavailable(self, action: str) -> str | None:
        """`action` may have arguments, as in a binding."""
        try:
            if check := PRECONDITIONS.get(action.partition("(")[0]):
                check(self)
        except (Failure, OSError) as failure:
            return str(failure)
        return None
