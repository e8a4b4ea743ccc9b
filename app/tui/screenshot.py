"""The opening screen as SVG or text, drawn with no terminal."""

import asyncio
from collections.abc import Callable

from ...store.lineage.nodes import without_personal_runs
from ...store.project import Project
from ..pipeline.rescan import current
from ..services.export import as_tracked
from ..services.live.memory_feed import all_memories
from ..services.live.updates import Scanned
from .actions.export import as_svg, as_text
from .app import MemoryApp
from .settings import Settings

SIZE = 120, 36


def screen_svg(project: Project, *, personal: bool = False) -> str:
    return asyncio.run(_opening_screen(project, as_svg, personal))


def screen_text(project: Project, *, personal: bool = False) -> str:
    return asyncio.run(_opening_screen(project, as_text, personal))


async def _opening_screen(project: Project, draw: Callable[[MemoryApp], str], personal: bool) -> str:
    snapshot = current(project)
    app = MemoryApp(snapshot if personal else without_personal_runs(as_tracked(snapshot)), Settings())
    app.model.apply(Scanned(None, at="", seconds=0))  # with no time, so that two exports are alike
    memories = all_memories(project)
    app.model.personal = personal
    async with app.run_test(size=SIZE) as pilot:
        app.apply(memories._replace(cards=[card for card in memories.cards if personal or card.place == "shared"]))
        await pilot.pause()
        return draw(app)
