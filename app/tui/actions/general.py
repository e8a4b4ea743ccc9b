"""The palette, help, themes, undo and quitting."""

from typing import TYPE_CHECKING

from ....widgets.blocks import Paragraph
from ....widgets.ink import WARN
from ..curating import Curator
from ..themes import THEMES
from .asking import confirm
from .table import action

if TYPE_CHECKING:
    from ..app import MemoryApp


@action("go.palette", "General", ":, ctrl+p", "Search nodes, notes, memories and actions")
async def palette(app: "MemoryApp") -> None:
    from ....widgets.dialogs.palette import Palette
    from ..searching import ACTION, results

    hint, subject = "a name, words from a note or a memory, or an action", app.browser.subject
    chosen = await app.ask(Palette("Go to", hint, lambda words: results(app, words)))
    if chosen and chosen.startswith(ACTION):
        await app.keyboard.perform(app.keymap.actions[chosen.removeprefix(ACTION)], subject)
    elif chosen and not app.browser.go_to(chosen):
        app.say(f"{chosen} is no longer there.", WARN)


@action("app.undo", "General", "u", "Undo your last change to a memory or a finding")
async def undo(app: "MemoryApp") -> None:
    last = app.undos[-1] if app.undos else await app.offload(Curator(app).last_decision)
    if last is None:
        app.say("There is nothing to undo.", WARN)
    elif await confirm(app, "Undo", [Paragraph(last.effect)], "undo"):
        del app.undos[-1:]
        await last.run()


@action("app.theme", "General", "t", "Next theme: dark, light, the terminal's own")
def theme(app: "MemoryApp") -> None:
    names = list(THEMES)
    app.theme = names[(names.index(app.theme) + 1) % len(names)]
    app.say(f'To keep this theme, put theme = "{app.theme}" in tui.toml. {app.keymap.key("help.show")} shows where.')


@action("help.show", "General", "?", "Help")
async def show_help(app: "MemoryApp") -> None:
    from ....widgets.dialogs.reader import Notice
    from ..reference import help_blocks

    await app.ask(Notice("Keys", help_blocks(app.keymap)))


@action("app.suspend", "General", "ctrl+z", "Suspend to the shell")
def suspend(app: "MemoryApp") -> None:
    app.action_suspend_process()


@action("app.quit", "General", "q, ctrl+c", "Quit")
def leave(app: "MemoryApp") -> None:
    app.exit()
