"""What hooks tell an agent about the effects of its edits, and of its subagents'."""

import pytest

from soroban_memory.app.hooks.dialects import DIALECTS
from soroban_memory.scanner.model import Finding
from soroban_memory.store.snapshot import Snapshot
from support.agents import edit
from support.versions import BANK, edited
from support.workspaces import commit_all, git, workspace, write_files

FILE = "bank/src/lib.rs"
STORE = "store(&env, &owner, &held);"
LOCK = "if env.ledger().timestamp() < held.until {"
UNLOCKED = edited(BANK, LOCK, "if false {")
LOST, STILL_LOST = "Protection lost since", "still lost"


@pytest.fixture(autouse=True)
def bank(project, agent):
    write_files(project.root, workspace(BANK))
    commit_all(project.root)
    agent.send("start")


def change(agent, text, root=None, **fields):
    root = root or agent.project.root
    write_files(root, workspace(text))
    call = {"session_id": agent.conversation, "cwd": str(root), "tool_name": "Edit", **fields}
    answer = agent.raw("after-tool", call | {"tool_input": {"file_path": str(root / FILE)}})
    assert "failed" not in agent.log, agent.log
    return answer["hookSpecificOutput"]["additionalContext"] if answer else ""


def test_an_edit_is_told_what_it_lost_and_what_else_differs_once(agent):
    worse = edited(BANK, STORE, "", "21 * 24", "17 * 24")
    lost, _, others = change(agent, worse).partition("What else behaves differently")
    assert LOST in lost and "Bank.withdraw" in lost and f"({FILE}:" in lost and "LOCK_TIME" not in lost
    assert "LOCK_TIME" in others and "Bank.deposit" in others
    assert change(agent, worse + "// later\n") == ""


def test_a_refactoring_and_a_repair_are_met_with_silence(agent):
    assert change(agent, edited(BANK, "held", "position", "amount <= 0", "0 >= amount")) == ""
    assert LOST in change(agent, UNLOCKED)
    assert change(agent, BANK) == ""
    assert LOST in change(agent, UNLOCKED), "and it is told again when it comes back"
    change(agent, BANK)
    assert STILL_LOST not in agent.says("stop")


def test_the_stop_repeats_what_is_still_lost_once(agent):
    change(agent, edited(UNLOCKED, "21 * 24", "17 * 24"))
    text = agent.says("stop")
    assert STILL_LOST in text and "until" in text and "LOCK_TIME" not in text
    assert agent.send("stop", continued=True) is None
    agent.send("prompt", prompt="go on")
    assert agent.send("stop") is None


def test_code_that_does_not_parse_hides_no_loss(agent):
    change(agent, UNLOCKED)
    assert LOST not in change(agent, UNLOCKED + "fn half(")
    agent.send("stop", reply="Broken.")
    assert LOST not in change(agent, UNLOCKED)
    assert STILL_LOST in agent.says("stop", reply="Mended.")


@pytest.mark.parametrize("host", DIALECTS)
def test_every_host_hears_at_the_stop_of_what_a_script_lost(agent_of, project, host):
    agent = agent_of(host, "c2")
    agent.send("start" if "start" in DIALECTS[host].replies else "prompt", prompt="go")
    write_files(project.root, workspace(UNLOCKED))
    if host == "qwen":
        agent.raw("prompt", {"session_id": "c2", "cwd": str(project.root), "prompt": ""})
    assert STILL_LOST in agent.says("stop")


def test_what_the_person_did_between_turns_is_not_put_down_to_the_agent(agent, project):
    write_files(project.root, workspace(UNLOCKED))
    agent.send("prompt", prompt="go on")
    assert change(agent, UNLOCKED + "// a note\n") == ""


def test_its_own_commit_hides_no_loss_and_a_checkout_brings_none(agent_of, agent, project):
    git(project.root, "checkout", "-q", "-b", "other")
    change(agent, UNLOCKED)
    commit_all(project.root)
    git(project.root, "checkout", "-q", "main")
    (later := agent_of(conversation="c2")).send("start")
    change(later, edited(BANK, STORE, ""))
    commit_all(project.root)
    assert STILL_LOST in later.says("stop")
    git(project.root, "checkout", "-q", "other")
    assert "since" not in change(later, UNLOCKED + "// a note\n")


def test_a_prompt_in_mid_turn_forgives_nothing(agent):
    change(agent, UNLOCKED)
    agent.send("prompt", prompt="also this")
    assert STILL_LOST in agent.says("stop")


@pytest.mark.parametrize("has_own_worktree", [False, True])
def test_a_subagents_hole_reaches_its_parent(agent, project, tmp_path, has_own_worktree):
    root = tmp_path / "aside" if has_own_worktree else project.root
    if has_own_worktree:
        git(project.root, "worktree", "add", "-q", root)
    agent.raw("subagent", {"session_id": "c1", "cwd": str(root), "agent_id": "a1"})
    told = change(agent, edited(BANK, "owner.require_auth();", ""), root, agent_id="a1")
    assert LOST in told and "[auth]" in told
    agent.send("prompt", prompt="a task in the background has finished")
    read = ("Read", {"file_path": FILE})
    told = agent.says("after-tool", tool=read)
    assert LOST in told and "[auth]" in told and (str(root) in told) == has_own_worktree
    assert agent.send("after-tool", tool=read) is None
    assert STILL_LOST in agent.says("stop")


def test_a_subagent_gets_the_rules_and_is_shown_what_its_parent_saw(agent, project, rule, save):
    rule("Fees round up")
    save("The lock is three weeks", anchors=[FILE])
    about_to_edit = {"tool": edit("claude", project.root / FILE)}
    assert "three weeks" in agent.says("before-tool", **about_to_edit)
    assert "three weeks" in agent.says("before-tool", agent_id="a1", **about_to_edit)
    opening = agent.says("subagent", agent_id="a2")
    assert "Fees round up" in opening and "three weeks" in opening
    assert agent.send("before-tool", agent_id="a2", **about_to_edit) is None


def test_a_broken_invariant_is_told_with_its_reason_and_repeated(agent, cli):
    assert cli("invariant", "add", "Bank.withdraw", "--step", 1, "--why", "Only owners take funds").code == 0
    assert "Only owners take funds" in change(agent, edited(BANK, "owner.require_auth();", ""))
    assert "Only owners take funds" in agent.says("stop")
    assert agent.send("stop", reply="Meant.") is None


def test_no_number_of_warnings_crowds_out_an_invariant(agent, monkeypatch):
    def finding(number, category):
        return Finding(f"f{number}", category, "warn", category, f"Broke {category}.", "Undo it.", None, FILE, 1, [])

    found = [*(finding(number, "auth") for number in range(6)), finding(6, "invariant")]
    monkeypatch.setattr(Snapshot, "findings", found)
    assert "did not:\n- [invariant]" in change(agent, BANK + "// later\n")
    text = agent.says("stop")
    assert "still broken" in text and "Broke invariant" in text and "Broke auth" not in text
