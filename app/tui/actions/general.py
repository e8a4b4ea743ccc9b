"""Help, themes and undo."""

from itertools import groupby

from ....widgets.blocks import Block, Fields, Heading, Paragraph
from ....widgets.dialogs import Notice
from ....widgets.text import KEY, MUTED, PLAIN, WARN
from ..app_base import BaseApp
from ..keymap import BINDINGS, GROUP_OF, Keymap
from ..settings import settings_path
from ..themes import THEMES
from .memories import Curator

KEYS_WIDTH = 23


class GeneralActions(BaseApp):
    async def action_undo(self) -> None:
        last = self.undos[-1] if self.undos else await self.offload(Curator(self).last_decision)
        if last is None:
            self.say("There is nothing to undo.", WARN)
        elif await self.confirm("Undo", [Paragraph(last.effect)], "undo"):
            del self.undos[-1:]
            await last.run()

    def action_next_theme(self) -> None:
        names = list(THEMES)
        self.theme = names[(names.index(self.theme) + 1) % len(names)]
        where = f"{self.keymap.key('help.show')} shows where."
        self.say(f'To keep this theme, put theme = "{self.theme}" in tui.toml. {where}')

    async def action_help(self) -> None:
        await self.ask(Notice("Keys", _help(self.keymap)))


def _help(keymap: Keymap) -> list[Block]:
    key = keymap.key
    blocks: list[Block] = [
        Paragraph(
            f"Pick a row, and the detail tells its story. {key('link.follow')} moves to its links and follows one, "
            f"{key('back.go')} goes back, and {key('go.palette')} finds anything. Save a file and the screen follows."
        )
    ]
    for group, ids in groupby(BINDINGS, GROUP_OF.__getitem__):
        rows = [(", ".join(keymap.keys(id)) or "(palette)", BINDINGS[id].description) for id in ids]
        entries = tuple(((keys.ljust(KEYS_WIDTH), KEY), (((text, PLAIN),),)) for keys, text in rows)
        blocks += [Heading(group), Fields(entries)]
    settings = f"Keys and the theme are set in {settings_path()}. `stellar-memory tui --keys` lists the actions' ids."
    return [*blocks, Heading("Settings"), Paragraph(settings, MUTED)]
