"""What the hooks tell an agent that breaks an invariant."""

from support.agents import edit
from support.versions import BANK, edited
from support.workspaces import workspace, write_files

WHY = "Or anyone empties any account."


def test_the_agent_is_told_the_reason_after_its_edit_and_at_the_stop(agent, project, cli):
    write_files(project.root, workspace(BANK))
    file = cli("invariant", "add", "withdraw", "--step", "1", "--why", WHY, "--json").json["path"]
    agent.send("start")
    write_files(project.root, workspace(edited(BANK, "owner.require_auth();", "")))
    assert WHY in agent.edits("bank/src/lib.rs")
    assert WHY in agent.says("stop")
    assert "invariants" in agent.says("before-tool", tool=edit("claude", project.root / file))
    assert agent.about_to_run("stellar-memory invariant list") is None
