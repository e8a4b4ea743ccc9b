"""Takes keys strictly in turn, and runs actions.

Keys arrive in bursts over a slow link. Each waits until the one before has had its effect, so that what was typed
for a dialog reaches that dialog, and never the action table.
"""

import asyncio
import inspect
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from textual import events

from ...store.errors import Failure, Refused
from ...widgets.blocks import Block, Paragraph
from ...widgets.dialogs.dialog import Answer, Dialog
from ...widgets.ink import BAD, WARN
from .actions.table import Action
from .keymap import key_name

if TYPE_CHECKING:
    from .app import MemoryApp

PATIENCE = 20.0  # seconds that keys wait for an action at work: until then they may be meant for its dialog

_ALT_DIGITS = dict(zip("¡™£¢∞§¶•ª", "123456789", strict=True))  # as Textual reports them

Input = events.Key | events.Paste | str


class _Queue(asyncio.Queue[Input]):
    _queue: deque[Input]

    def peek(self) -> Input | None:
        return self._queue[0] if self._queue else None


class Keyboard:
    def __init__(self, app: "MemoryApp") -> None:
        self._app = app
        self._queue = _Queue()
        self._listening = asyncio.Event()
        self._listening.set()
        self._at_work = False
        self.dialog: Dialog[Any] | None = None
        self.last_key = ""

    def put(self, event: Input) -> None:
        """A key, pasted text, or the id of an action that was clicked."""
        if isinstance(event, events.Key) and event.key == "ctrl+c" and not self._listening.is_set():
            self._app.exit()  # a slow action must not trap anyone
        else:
            self._queue.put_nowait(event)

    def presses(self) -> int:
        """The key being handled and its waiting repeats, which are used up: a held key must not run ahead."""
        count = 1
        while isinstance(waiting := self._queue.peek(), events.Key) and key_name(waiting) == self.last_key:
            self._queue.get_nowait()
            self._queue.task_done()
            count += 1
        return count

    async def idle(self) -> None:
        """Returns once every key so far has had its whole effect."""
        await self._queue.join()
        await self._listening.wait()

    async def listen(self, forward: Callable[[events.Event], Awaitable[None]]) -> None:
        while True:
            for event in self._unfused(await self._queue.get()):
                if self.dialog:
                    await self._to_dialog(self.dialog, event, forward)
                elif isinstance(event, events.Key):
                    self._press(key_name(event))
                elif isinstance(event, str):
                    self._start(self._app.keymap.actions[event])
                if not self._listening.is_set():
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._listening.wait(), PATIENCE)
            self._queue.task_done()

    def _unfused(self, event: Input) -> list[Input]:
        """Escape and a key close behind it arrive as alt+key. A form must not be lost to a real alt key, though."""
        if not isinstance(event, events.Key) or (self.dialog and self.dialog.holds_work):
            return [event]
        keymap, key = self._app.keymap, key_name(event)
        second = event.character if key.startswith("alt+") else None if self._app.focused else _ALT_DIGITS.get(key)
        if not second or keymap.action_for(key) or keymap.menu(key):
            return [event]
        return [events.Key("escape", None), events.Key(second, second)]

    async def ask(self, dialog: Dialog[Answer]) -> Answer | None:
        screen = self._app.screen
        await screen.mount(dialog)
        dialog.begin()
        self.dialog = dialog
        self._app.show_bars()
        self._listening.set()
        try:
            return await dialog.answer
        finally:
            self._listening.clear()
            self.dialog = None
            if self._app.is_running:
                screen.set_focus(None)
                await dialog.remove()
                self._app.show_bars()

    def notify(self, title: str, blocks: Sequence[Block]) -> None:
        """Shows a notice once no other dialog is open."""

        async def show() -> None:
            from ...widgets.dialogs.reader import Notice

            while self._at_work:
                await asyncio.sleep(0.1)
            self._work_on(self.ask(Notice(title, blocks)))

        self._app.run_worker(show())

    async def perform(self, entry: Action, subject: str) -> None:
        """From a menu or the palette, so a refusal has a notice to itself. `subject` is what that was opened on."""
        if entry.group in ("Memories", "Findings") and subject not in ("", self._app.browser.subject):
            raise Refused("The cursor has moved to another row meanwhile. Nothing was done.")
        if obstacle := entry.obstacle(self._app):
            raise Refused(obstacle)
        if (work := entry.run(self._app)) is not None:
            await work

    def _press(self, key: str) -> None:
        self.last_key = key
        if entry := self._app.keymap.action_for(key):
            self._start(entry)
        elif choices := self._app.keymap.menu(key):
            self._app.say("")
            self._work_on(self._choose(choices))

    def _start(self, entry: Action) -> None:
        self._app.say("")
        try:
            if obstacle := entry.obstacle(self._app):
                self._app.say(obstacle, WARN)
            elif (work := entry.run(self._app)) is not None:
                self._work_on(work)
        except Failure as failure:
            self._app.say(str(failure), BAD)

    def _work_on(self, work: Awaitable[object]) -> None:
        if self._at_work:
            if inspect.iscoroutine(work):
                work.close()
            self._app.say("The last action is still at work. Try again in a moment.", WARN)
            return
        self._at_work = True
        self._listening.clear()
        self._app.run_worker(self._finish(work))

    async def _finish(self, work: Awaitable[object]) -> None:
        from ...widgets.dialogs.reader import Notice

        try:
            await work
        except (Failure, OSError) as failure:
            await self.ask(Notice("Not done", [Paragraph(str(failure))]))
        finally:
            self._at_work = False
            self._listening.set()

    async def _choose(self, choices: dict[str, Action]) -> None:
        from .menus import menu_of

        subject = self._app.browser.subject
        if chosen := await self.ask(menu_of(self._app, choices)):
            await self.perform(self._app.keymap.actions[chosen], subject)

    async def _to_dialog(
        self, dialog: Dialog[Any], event: events.Event | str, forward: Callable[[events.Event], Awaitable[None]]
    ) -> None:
        if isinstance(event, str):
            return
        key = self.last_key = key_name(event) if isinstance(event, events.Key) else ""
        leaving = key in ("escape", "ctrl+c")
        used = bool(key) and await dialog.press("escape" if leaving else key)
        if leaving and not used:
            dialog.finish(None)
        elif not used and (field := self._app.focused):
            await forward(event)
            for node in field.ancestors_with_self:  # editing keys take effect only once they have bubbled to the app
                done = asyncio.Event()
                if node.call_later(done.set):
                    with suppress(TimeoutError):
                        await asyncio.wait_for(done.wait(), PATIENCE)
        if dialog.answer.done() and self.dialog is dialog:
            self._listening.clear()
