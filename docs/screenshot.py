"""Opens the TUI on a copy of the demo and writes docs/screenshot.svg. Run it with `make screenshot`."""

import asyncio
import os
import tempfile
from pathlib import Path

from soroban_memory.app.services.demo import copy_demo
from soroban_memory.app.services.memories import open_memories
from soroban_memory.app.tui.actions.export import as_svg
from soroban_memory.app.tui.app import live_app
from soroban_memory.app.tui.settings import Settings
from soroban_memory.store.memory import saving
from soroban_memory.store.memory.model import MemoryFields
from soroban_memory.store.memory.permissions import agent
from soroban_memory.store.project import Project

PAY = "function:Payroll.pay"
LESSON = MemoryFields(
    "Fund the treasury before a pay run",
    "A pay run failed half way because the treasury held too little of the pay token.",
    "Payroll holds no tokens: deposit the whole period's salaries first.",
    anchors=[PAY],
)


async def picture(project):
    app = live_app(project, Settings(view="contracts"))
    async with app.run_test(size=(120, 42)) as pilot, asyncio.timeout(120):
        while not (app.model.scanned and app.model.cards):
            await pilot.pause(0.05)
        app.browser.go_to(PAY)
        await pilot.pause()
        return as_svg(app)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        os.environ.pop("NO_COLOR", None)
        demo = Project(Path(scratch, "payroll"))
        copy_demo(demo.root)
        saving.save(open_memories(demo), LESSON, agent())
        Path(__file__).with_suffix(".svg").write_text(asyncio.run(picture(demo)), "utf-8", newline="\n")
