"""Holds each key back until the one before it has had its whole effect.

Textual sends a key to whatever has the focus when the key arrives. In a burst, text meant for a dialog that is not
open yet would run the main screen's bindings, and a letter would overtake the backspace before it.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

from textual import events
from textual.app import App

from ...widgets.dialogs import Answer, Dialog, key_name


class TypeAhead:
    def __init__(self, app: App[None]) -> None:
        self._app = app
        self._queue = deque[events.Key | events.Paste | str]()
        self._running = 0  # actions that have started and not ended
        self._dialog: Dialog[Any] | None = None  # the last to become ready for keys
        self._changed = asyncio.Event()
        self._delivering = False
        self.last_key = ""

    @property
    def busy(self) -> bool:
        """Whether an action is at work. One that waits for the answer to its dialog is not."""
        waiting = 1 if self._dialog and self._dialog.is_active else 0
        return self._running > waiting

    @property
    def idle(self) -> bool:
        return not (self._queue or self._delivering or self.busy)

    def put(self, event: events.Key | events.Paste | str) -> None:
        """A key, pasted text, or the id of a binding that was clicked."""
        self._queue.append(event)
        self._changed.set()

    def put_next(self, event: events.Key) -> None:
        self._queue.appendleft(event)

    def take_repeats(self) -> int:
        """Removes the queued repeats of the last key and counts them, so that a held key builds up no backlog."""
        count = 0
        while self._queue and isinstance(head := self._queue[0], events.Key) and key_name(head) == self.last_key:
            self._queue.popleft()
            count += 1
        return count

    async def deliver(self, handle: Callable[[events.Key | events.Paste | str], Awaitable[None]]) -> None:
        """Runs until the app exits."""
        while True:
            await self._until(lambda: bool(self._queue) and not self.busy)
            event, self._delivering = self._queue.popleft(), True
            if isinstance(event, events.Key):
                self.last_key = key_name(event)
            self.start(handle(event))
            await self._until(lambda: not self.busy)
            await self._drain_messages()
            self._delivering = False
            self._changed.set()

    def start(self, action: Awaitable[None]) -> None:
        """Runs `action` in a worker. Keys wait until it ends or opens a dialog."""

        async def run() -> None:
            try:
                await action
            finally:
                self._running -= 1
                self._changed.set()

        self._running += 1
        self._app.run_worker(run())

    async def start_when_free(self, action: Callable[[], Awaitable[None]]) -> None:
        await self._until(lambda: not self._running and not self._delivering)
        self.start(action())

    async def ask(self, dialog: Dialog[Answer]) -> Answer | None:
        """Opens `dialog`, lets keys through to it, and returns its answer."""
        answer = self._app.push_screen(dialog, wait_for_dismiss=True)
        await dialog.wait_for_refresh()
        self._dialog = dialog
        self._changed.set()
        return await answer

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._changed.clear()
            await self._changed.wait()

    async def _drain_messages(self) -> None:
        """Waits while the key bubbles from the focused widget up to the app, which is where most bindings run."""
        for node in (self._app.focused or self._app.screen).ancestors_with_self:
            done = asyncio.Event()
            if node.call_later(done.set):
                await done.wait()
