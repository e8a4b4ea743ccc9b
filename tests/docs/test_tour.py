import asyncio
import re
import shlex
import subprocess
from pathlib import Path

from soroban_memory.app.cli.main import main
from soroban_memory.app.services.lineage.bases import named
from soroban_memory.app.tui.app import live_app
from soroban_memory.app.tui.settings import Settings
from soroban_memory.store.project import Project
from support.tui import NARROW, run_app

TOUR = Path(__file__).parents[2] / "docs/tour.md"


def steps():
    """Each command, with a pattern for what the page shows it printing."""
    for block in re.findall(r"(?ms)^````?console\n(.*?)^```", TOUR.read_text("utf-8")):
        for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", block):
            yield shlex.split(command), ".*".join(map(re.escape, re.split("…\n?", shown))) if shown else None


async def review_shows(ref, shown):
    root = Path.cwd()
    async with run_app(live_app(Project(root), Settings(view="changes"), named(root, ref)), NARROW) as tui:
        await tui.wait_until(lambda: re.fullmatch(shown, tui.screen.rstrip() + "\n", re.DOTALL))


def test_the_tour_prints_what_it_shows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    compared = 0
    for (program, *words), shown in steps():
        if program == "cd":
            monkeypatch.chdir(*words)
        elif program != "stellar-memory":
            subprocess.run([program, *words], check=True)
        elif words[:2] == ["tui", "--against"]:
            asyncio.run(review_shows(words[2], shown))
        else:
            code, printed = main(words), capsys.readouterr().out
            assert code == int("Failed: " in printed), words
            if shown:
                assert re.fullmatch(shown, printed, re.DOTALL), f"{words} printed:\n{printed}"
                compared += 1
    assert compared >= 5
