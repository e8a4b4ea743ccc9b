"""The application: joins the watcher, the model, the panes and the keyboard."""

import asyncio
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from textual import events, on
from textual.app import App, ComposeResult
from textual.driver import Driver

from ...store.snapshot import Snapshot
from ...widgets.bar import Bar, Item
from ...widgets.blocks import Paragraph
from ...widgets.dialogs.dialog import Answer, Dialog
from ...widgets.ink import GOOD, Span
from ..live.updates import Told, Update
from ..live.watcher import Watcher
from . import bars
from .actions.table import Undo
from .browser import Browser
from .keyboard import Keyboard
from .model import Model
from .settings import Settings
from .themes import DARK_PALETTE, LIGHT_PALETTE, THEMES
from .views.catalog import VIEWS

T = TypeVar("T")


class MemoryApp(App[None], inherit_bindings=False):
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None

    def __init__(self, snapshot: Snapshot, settings: Settings, watcher: Watcher | None = None) -> None:
        plain = bool(os.environ.get("NO_COLOR"))
        super().__init__(ansi_color=plain or None)
        self.title = "stellar-memory"
        self.animation_level = "none"
        self.ansi_theme_dark, self.ansi_theme_light = DARK_PALETTE, LIGHT_PALETTE
        for theme in THEMES.values():
            self.register_theme(theme)
        self.theme = "terminal" if plain else settings.theme  # any other would be drawn in greys
        self.keymap, self.watcher = settings.keymap, watcher
        self.model = Model(snapshot, self.keymap)
        self.browser, self.keyboard = Browser(self.model), Keyboard(self)
        self.undos: list[Undo] = []
        self._bars = {name: Bar(name) for name in ("header", "tabs", "trail", "hints")}
        self._counts: dict[str, int | None] = dict.fromkeys(VIEWS)
        self._message: Span = ("", "")

    def compose(self) -> ComposeResult:
        header, tabs, trail, hints = self._bars.values()
        yield from (header, tabs, self.browser, trail, hints)

    def on_mount(self) -> None:
        self._counts = self._counted()
        self.show_bars()
        self.run_worker(self.keyboard.listen(super().on_event))

    def on_ready(self) -> None:
        if self.watcher:  # only now, so that the child's start does not slow the first paint
            self.run_worker(self._follow(self.watcher))

    async def on_unmount(self) -> None:
        if self.watcher:
            await self.watcher.stop()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.keyboard.put(event)
        elif not isinstance(event, events.AppBlur):  # it would take the focus from a field, and lose what is pasted
            await super().on_event(event)

    @on(Driver.SignalResume)
    def _repaint(self) -> None:
        self.refresh(layout=True)

    def on_browser_moved(self) -> None:
        self.show_bars()

    def on_bar_clicked(self, message: Bar.Clicked) -> None:
        key = message.id.removeprefix("key:").replace("esc", "escape")
        self.keyboard.put(events.Key(key, None) if message.id.startswith("key:") else message.id)

    async def _follow(self, watcher: Watcher) -> None:
        watcher.request("look")
        async for update in watcher.updates():
            self.apply(update)

    def apply(self, update: Update) -> None:
        if isinstance(update, Told):
            self.keyboard.notify("Reading the chain", [Paragraph(line) for line in update.lines])
        if self.model.apply(update):
            self.reload()
        self.show_bars()

    def reload(self) -> None:
        """After any change to the model."""
        self._counts = self._counted()
        self.browser.reload()

    def _counted(self) -> dict[str, int | None]:
        return {view.id: view.count(self.model) for view in VIEWS.values()}

    def say(self, text: str, style: str = GOOD) -> None:
        """In place of the trail, until the next key."""
        if text or self._message[0]:
            self._message = text, style
            self.show_bars()

    def show_bars(self) -> None:
        header, tabs, trail, hints = self._bars.values()
        text, style = self._message
        header.show(*bars.header(self.model))
        tabs.show(*bars.tabs(self.keymap, self.browser.view.id, self._counts, wide=not self.browser.is_narrow))
        trail.show(*(([Item(((f" {text}", style),))], []) if text else bars.trail(self.model, self.browser)))
        if dialog := self.keyboard.dialog:
            hints.show([bars.hint(key, word, f"key:{key.split()[0]}") for key, word in dialog.hints])
        else:
            hints.show(*bars.hints(self.keymap, self.browser))

    async def ask(self, dialog: Dialog[Answer]) -> Answer | None:
        return await self.keyboard.ask(dialog)

    async def offload(self, job: Callable[[], T]) -> T:
        """Runs `job` in a thread that quitting does not wait for."""
        future = Future[T]()

        def run() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job())
                except Exception as error:
                    future.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        return await asyncio.wrap_future(future)
