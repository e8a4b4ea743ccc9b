import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from soroban_memory.app.cli.main import main
from support.memories import save
from support.vaults import BANK
from support.workspaces import workspace, write_files

SCRIPTS = {
    "bash": 'eval "$(stellar-memory completion bash)"; COMP_WORDS=(stellar-memory rule un); COMP_CWORD=2;'
    ' _stellar_memory_completion stellar-memory; echo "${COMPREPLY[@]}"',
    "zsh": 'compdef() { handler=$1 }; _describe() { print -l ${(P)3} }; eval "$(stellar-memory completion zsh)";'
    " words=(stellar-memory rule un); CURRENT=3; $handler",
    "fish": "stellar-memory completion fish | source; complete -C 'stellar-memory rule un'",
}


@pytest.fixture
def tab(project, monkeypatch, capsys):
    """What bash is offered at the end of a line."""

    def press(line, cwd=project.root):
        words = f"stellar-memory -C {cwd} {line}"
        with monkeypatch.context() as patch:
            patch.setenv("_STELLAR_MEMORY_COMPLETE", "bash_complete")
            patch.setenv("COMP_WORDS", words)
            patch.setenv("COMP_CWORD", str(words.count(" ")))
            assert main([]) == 0
        out, err = capsys.readouterr()
        assert err == ""
        return [each.removeprefix("plain,") for each in out.split()]

    return press


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("res", ["restore", "resume"]),
        ("help sca", ["scan"]),
        ("rule ", ["add", "list", "unpin", "verify"]),
        ("scan --of", ["--offline"]),
        ("check --format s", ["sarif"]),
        ("check --fail-on u", ["upgrade"]),
        ("save --kind e", ["error_resolution", "episode"]),
        ("install --host cl", ["claude"]),
        ("import ba", ["file,ba"]),
        ("history src/", ["file,src/"]),
        ("status -C s", ["dir,s"]),
    ],
)
def test_commands_options_and_choices(tab, line, offered):
    assert tab(line) == offered


def test_functions_and_findings_come_from_the_last_scan(tab, cli, project):
    write_files(project.root, workspace(BANK))
    assert tab("explain Bank.") == tab("accept ") == []
    cli("scan", "--offline")
    assert tab("history Bank.w") == tab("graph --focus Bank.w") == ["Bank.withdraw"]
    report = cli("check", "--json").json
    assert set(tab("accept ")) == {each["id"] for each in report["failing"] + report["other"]} != set()


def test_memories_are_offered_where_their_state_allows(tab, cli):
    memory_id = save(cli)
    assert (tab("retire "), tab("reaffirm ")) == ([memory_id], [])
    cli("retire", memory_id, "--reason", "Out of date")
    assert (tab("retire "), tab("reaffirm "), tab("get nod")) == ([], [memory_id], [memory_id])


def test_a_missing_project_offers_nothing_and_says_nothing(tab):
    assert tab("get ", cwd="nowhere") == []


@pytest.mark.parametrize("shell", SCRIPTS)
def test_the_script_works_in_its_shell(shell, monkeypatch):
    if sys.platform != "linux" or not shutil.which(shell):
        pytest.skip(f"needs a recent {shell}")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    done = subprocess.run([shell, "-c", SCRIPTS[shell]], capture_output=True, text=True)
    assert (done.stdout[:5], done.stderr) == ("unpin", "")
