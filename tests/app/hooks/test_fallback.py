"""The hooks in the user's own settings act only where the project's would have, had the host read them."""

import io
import json
import sys

import pytest

from soroban_memory.app.cli.main import main
from support.agents import edit, payload


@pytest.mark.parametrize("host", ["claude", "gemini"])
def test_the_fallback_stands_in_for_hooks_that_were_not_loaded(project, cli, rule, monkeypatch, capsys, home, host):
    rule("Audited", deny_paths=["vendor/**"])
    (below := project.root / "web").mkdir()

    def denies(started_in):
        monkeypatch.setenv(f"{host.upper()}_PROJECT_DIR", str(started_in))
        call = payload(host, "before-tool", below, tool=edit(host, project.root / "vendor/a"))
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(call).encode())))
        main(["hook", host, "before-tool", "--fallback;", "exit", "0"])  # as cmd.exe splits the line
        return "Audited" in capsys.readouterr().out

    assert not denies(below), "the project is not wired"
    cli("install", "--host", host)
    assert denies(below) and denies(home)
    assert not denies(project.root), "the project's own hook answers"
