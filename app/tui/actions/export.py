"""Exports the screen as SVG or text, and the project as Markdown, JSON or HTML."""

import html
import re
from collections.abc import Callable
from pathlib import Path

from rich.cells import set_cell_size
from textual.app import App

from ....base.atomic import write_atomically
from ....widgets.blocks import Paragraph
from ..app_base import BaseApp

_SVG_TEXT = re.compile(r' x="([\d.]+)" y="[\d.]+" textLength="([\d.]+)" clip-path="[^"]*-line-(\d+)\)">([^<]+)</text>')


class ExportActions(BaseApp):
    async def action_export_screen(self, format: str) -> None:
        await self.screen.wait_for_refresh()  # keys typed just before may not be drawn yet
        content = as_svg(self) if format == "svg" else as_text(self)
        await self._export(format, lambda path: write_atomically(path, content))

    async def action_export_project(self, format: str) -> None:
        from ...services.export import write  # slow to import

        model = self.model
        await self._export(format, lambda path: write(model.project, format, path, snapshot=model.snapshot, force=True))

    async def _export(self, format: str, write: Callable[[Path], object]) -> None:
        from ...services.export import default_path  # slow to import

        path = default_path(self.model.project, format)
        if not path.exists() or await self.confirm("Export", [Paragraph(f"{path} is there already.")], "replace it"):
            await self.offload(lambda: write(path))
            self.say(f"Wrote {path.name} in {path.parent}")


def as_svg(app: App[None]) -> str:
    """Without the web font, so that it refers to no server, and with its spaces kept in every viewer."""
    svg = re.sub(r"\s*@font-face \{.*?\}", "", app.export_screenshot(simplify=True), flags=re.DOTALL)
    return svg.replace("<svg ", '<svg xml:space="preserve" ', 1)


def as_text(app: App[None]) -> str:
    """Textual exports a screen only as SVG, so the text is read back from that."""
    lines = [""] * app.size.height
    for x, width, row, escaped in _SVG_TEXT.findall(app.export_screenshot(simplify=True)):
        text = html.unescape(escaped).replace("\N{NO-BREAK SPACE}", " ")
        column = round(float(x) * len(text) / float(width))
        lines[int(row)] = set_cell_size(lines[int(row)], column) + text
    return "".join(f"{line.rstrip()}\n" for line in lines)
