"""The application: sends keys to the actions, and the watcher's updates to the screen."""

# ruff: noqa: RUF012  (Textual reads BINDINGS from the class)

import asyncio
import gc
import os
from collections.abc import Awaitable

from textual import events, on
from textual.driver import Driver

from ...scanner.model import Graph
from ...store.errors import Failure
from ...store.project import Project
from ...store.snapshot import Snapshot
from ...store.version import check_usable
from ...widgets.bar import Bar
from ...widgets.blocks import Paragraph
from ...widgets.dialogs import Notice, key_name
from ...widgets.text import WARN
from ..pipeline.rescan import last
from ..services.lineage.bases import HEAD, Base
from ..services.live.updates import ChainRead, Update
from ..services.live.watcher import Child, Watcher
from .actions.export import ExportActions
from .actions.findings import FindingActions
from .actions.general import GeneralActions
from .actions.invariants import InvariantActions
from .actions.navigation import NavigationActions
from .actions.palette import PaletteActions
from .actions.project import ProjectActions
from .actions.review import ReviewActions
from .actions.team import TeamActions
from .keymap import BINDINGS
from .settings import Settings
from .themes import DARK_PALETTE, LIGHT_PALETTE, THEMES
from .views.catalog import VIEWS

_ALT_DIGITS = dict(zip("¡™£¢∞§¶•ª", "123456789", strict=True))  # as Textual reports them


class MemoryApp(
    GeneralActions,
    NavigationActions,
    PaletteActions,
    ReviewActions,
    TeamActions,
    FindingActions,
    InvariantActions,
    ProjectActions,
    ExportActions,
):
    TITLE = "stellar-memory"
    CSS_PATH = "app.tcss"
    BINDINGS = [*BINDINGS.values()]
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None

    def __init__(self, snapshot: Snapshot, settings: Settings, watcher: Watcher | None = None) -> None:
        no_color = bool(os.environ.get("NO_COLOR"))
        super().__init__(snapshot, settings.keymap, watcher, ansi_color=no_color or None)
        self.browser.view = VIEWS[settings.view]
        self.animation_level = "none"
        self.ansi_theme_dark, self.ansi_theme_light = DARK_PALETTE, LIGHT_PALETTE
        for theme in THEMES.values():
            self.register_theme(theme)
        self.theme = "terminal" if no_color else settings.theme  # any other would be drawn in greys

    def on_mount(self) -> None:
        if overrides := self.keymap.overrides():
            self.set_keymap(overrides)
        self.run_worker(self.typeahead.deliver(self._handle_input))

    def on_ready(self) -> None:
        if self.watcher:
            self.watcher.request("look")
        for child in self.child_processes:  # only now, so that starting them does not delay the first paint
            self.run_worker(self._follow(child))

    async def on_unmount(self) -> None:
        await asyncio.gather(*(child.stop() for child in self.child_processes))

    @on(Driver.SignalResume)
    def _repaint(self) -> None:
        self.refresh(layout=True)

    async def _follow(self, child: Child) -> None:
        async for update in child.updates():
            self.apply(update)

    def apply(self, update: Update) -> None:
        if isinstance(update, ChainRead):
            self.show_notice("Reading the chain", update.lines)
        browser = self.browser
        awaits_review = browser.view.id == "changes" and not (browser.list.cursor or self.model.review.items)
        if self.model.apply(update):
            self.reload()
            if awaits_review and self.model.review.items and browser.pane is browser.list:
                browser.step(-browser.list.cursor)  # the cursor would follow its row down, past what matters most
        self.show_bars()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.AppBlur):
            return  # it would take the focus from a field, and text dropped on the window would be lost
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
        elif isinstance(event, events.Key) and event.key == "ctrl+c" and self.typeahead.busy and not self.dialog:
            self.exit()  # without waiting for a slow action
        else:
            self.typeahead.put(event)

    def on_bar_clicked(self, message: Bar.Clicked) -> None:
        if message.id.startswith("key:"):
            self.simulate_key(message.id.removeprefix("key:").replace("esc", "escape"))
        else:
            self.typeahead.put(message.id)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self.dialog and not self.why_unavailable(action)

    def on_key(self, event: events.Key) -> None:
        """A key that ran no action: it starts a sequence, or its action is unavailable."""
        if self.dialog:
            return
        if choices := self.keymap.menu(key_name(event)):
            self.typeahead.start(self._report_failure(self.open_menu(choices)))
        elif id := self.keymap.id_for(key_name(event)):
            self._explain(id)

    async def _handle_input(self, event: events.Key | events.Paste | str) -> None:
        if not self.dialog:
            self.say("")
        if isinstance(event, str):
            await self._report_failure(self._run_clicked(event))
            return
        if isinstance(event, events.Key) and (second := self._key_after_escape(event)):
            self.typeahead.put_next(events.Key(second, second))
            event = events.Key("escape", None)
        await self._report_failure(super().on_event(event))

    async def _report_failure(self, action: Awaitable[None]) -> None:
        try:
            await action
        except (Failure, OSError) as failure:
            await self.ask(Notice("Not done", [Paragraph(str(failure))]))

    async def _run_clicked(self, id: str) -> None:
        if not await self.run_action(BINDINGS[id].action):
            self._explain(id)

    def _explain(self, id: str) -> None:
        self.say(self.why_unavailable(BINDINGS[id].action) or "", WARN)

    def _key_after_escape(self, event: events.Key) -> str | None:
        """A terminal sends escape and a key close behind it as alt+key. In a form it may be a real alt key."""
        key = key_name(event)
        if (self.dialog and self.dialog.has_draft) or self.keymap.id_for(key) or self.keymap.menu(key):
            return None
        if key.startswith("alt+"):
            return event.character
        return None if self.focused else _ALT_DIGITS.get(key)


def live_app(project: Project, settings: Settings, base: Base = HEAD) -> MemoryApp:
    """Opens on the graph as it was last stored. The watcher then scans, so nothing delays the first paint."""
    check_usable(project)
    app = MemoryApp(last(project) or Snapshot(project, Graph()), settings, Watcher(project))
    app.compare_with(base)
    return app


def launch(project: Project, settings: Settings, base: Base = HEAD) -> int:
    app = live_app(project, settings, base)
    # With the default thresholds, the garbage collector's passes over the graph would take most of a key's time.
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
    app.run(mouse=settings.mouse)
    return app.return_code or 0
