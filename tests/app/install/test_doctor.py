import pytest

from soroban_memory.app.doctor.examine import check_agents
from support.agents import PATH, Agent
from support.workspaces import write_files


@pytest.fixture
def results(project, monkeypatch):
    monkeypatch.setenv("PATH", PATH)
    return lambda: {result.name: f"{result.status}: {result.message}" for result in check_agents(project)}


def test_doctor_tells_hooks_that_never_ran_from_those_that_did(cli, project, results, monkeypatch, capsys):
    cli("install", "--host", "claude", "codex", "--project-only")
    for _ in range(2):  # its own probe is no run
        assert results()["agent claude"].startswith("warn: None of its hooks has run")
    assert "approve the hooks in /hooks" in results()["agent codex"]
    Agent(project, monkeypatch, capsys, "claude").about_to_run("ls")
    found = results()
    assert found["agent claude"].startswith("ok: Its entries are in place. Its hooks last ran on 20")
    assert "Started in a subfolder" in found["agent claude"] and found["agent codex"].startswith("warn")


def test_doctor_notices_when_the_wiring_breaks(cli, project, results, monkeypatch, capsys):
    assert "None is wired in" in results()["agents"]
    cli("install", "--host", "claude", "gemini", "cursor")
    for host in ("claude", "gemini", "cursor"):
        Agent(project, monkeypatch, capsys, host).about_to_run("ls")
    assert {name: text[:2] for name, text in results().items()} == dict.fromkeys(
        ["agent claude", "agent cursor", "agent gemini", "hooks", "briefing"], "ok"
    )

    (project.root / ".mcp.json").unlink()
    settings = project.root / ".claude/settings.json"
    settings.write_text(settings.read_text().replace("{", '{"disableAllHooks": true,', 1))
    (project.root / ".gemini/settings.json").write_text("{")
    found = results()
    assert ".mcp.json" in found["agent claude"] and "disableAllHooks" in found["agent claude"]
    assert found["agent gemini"].startswith("warn: .gemini/settings.json: Expecting")


def test_doctor_reports_a_missing_program_or_another_of_the_same_name(cli, results, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert "not on PATH" in cli("install", "--host", "claude").err
    assert "not on PATH" in results()["hooks"]
    write_files(tmp_path, {"bin/stellar-memory": "#!/bin/sh\nexit 1\n"})
    (tmp_path / "bin/stellar-memory").chmod(0o755)
    assert "did not answer" in results()["hooks"]


def test_doctor_warns_when_the_rules_do_not_fit_the_briefing(cli, results):
    cli("rule", "add", "Amounts are i128")
    assert results()["briefing"].startswith("ok")
    for number in range(6):
        cli("rule", "add", f"Rule {number}: " + f"heed clause {number}. " * 90)
    assert results()["briefing"].startswith("warn: Only") and "of 7 rules" in results()["briefing"]
