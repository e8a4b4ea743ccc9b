"""Text to read and scroll: help, and the effect of an action before it is confirmed."""

from collections.abc import Sequence
from typing import Any, cast

from textual.app import ComposeResult

from ..blocks import Block
from ..page import PageView
from .dialog import Answer, Dialog

_MOVES = {"j down": 1, "k up": -1, "pagedown ctrl+d space": 15, "pageup ctrl+u": -15, "G end": 9999, "g home": -9999}
_STEPS = {key: lines for keys, lines in _MOVES.items() for key in keys.split()}


class Reader(Dialog[Answer]):
    def __init__(self, title: str, blocks: Sequence[Block], *hints: tuple[str, str]) -> None:
        super().__init__(title, *hints)
        self._page = PageView("reader")
        self._page.show(blocks)

    def compose(self) -> ComposeResult:
        yield self._page

    def begin(self) -> None:
        self._fit()
        screen = cast(Any, self.screen)  # Textual leaves this signal's type open
        screen.screen_layout_refresh_signal.subscribe(self, self._fit)  # a shorter screen too

    def _fit(self, _: object = None) -> None:
        """As tall as its text, if the screen allows."""
        size = self.screen.size
        needed, room = self._page.height_at(size.width - self.styles.gutter.width), size.height - 4
        self._page.styles.height = max(1, min(needed, room))
        self.border_subtitle = "j k scroll" if needed > room else None

    async def press(self, key: str) -> bool:
        self._page.step(_STEPS.get(key, 0))
        return key in _STEPS


class Notice(Reader[bool]):
    def __init__(self, title: str, blocks: Sequence[Block]) -> None:
        super().__init__(title, blocks, ("esc q enter", "close"))

    async def press(self, key: str) -> bool:
        if key in ("q", "?", "enter"):
            self.finish(True)
        return await super().press(key)
