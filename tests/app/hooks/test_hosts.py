"""One conversation in each host's own shapes. The replies are spelt out here, not taken from the table."""

import pytest

from soroban_memory.app.hooks.dialects import DIALECTS
from support.agents import edit, payload, shell
from support.workspaces import write_files

SPECIFIC = "hookSpecificOutput"
CONTEXT = (SPECIFIC, "additionalContext")
LIKE_CLAUDE = {"start": CONTEXT, "prompt": CONTEXT, "after-tool": CONTEXT, "stop": ("reason",)}
PLACES = {
    "copilot": {
        "start": ("additionalContext",),
        "prompt": ("modifiedTransformedPrompt",),
        "after-tool": ("additionalContext",),
        "stop": ("reason",),
    },
    "cursor": dict.fromkeys(LIKE_CLAUDE, ("additional_context",)) | {"stop": ("followup_message",)},
    "opencode": dict.fromkeys(LIKE_CLAUDE, ("context",)),
    "hermes": {"prompt": ("context",), "stop": ("reason",)},
}


def at(answer, keys):
    for key in keys:
        answer = answer[key]
    return answer


def denial(host, reason):
    claude = {
        SPECIFIC: {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}
    }
    return {
        "copilot": {"permissionDecision": "deny", "permissionDecisionReason": reason, **claude},
        "cursor": {"permission": "deny", "user_message": reason, "agent_message": reason},
        "gemini": {"decision": "deny", "reason": reason},
        "hermes": {"decision": "block", "reason": reason},
        "opencode": {"deny": reason},
    }.get(host, claude)


@pytest.mark.parametrize("host", DIALECTS)
def test_each_host_is_answered_at_every_step_of_a_conversation(host, agent_of, project, rule, save):
    write_files(project.root, {"web/price.ts": "", "vendor/oracle.ts": ""})
    agent, places = agent_of(host), PLACES.get(host, LIKE_CLAUDE)
    frozen = rule("The vendored oracle is audited; never edit it", deny_paths=["vendor/**"])
    lesson = save("Salary rounding favours the treasury")
    anchored = save("Prices have seven decimals", anchors=["web/price.ts"])

    first = "prompt" if host == "hermes" else "start"
    assert "vendored oracle is audited" in at(agent.send(first, prompt="hello"), places[first])
    recalled = at(agent.send("prompt", prompt="salary rounding"), places["prompt"])
    assert lesson in recalled and frozen not in recalled
    assert recalled.startswith("<user>salary rounding</user>" if host == "copilot" else "<stellar-memory>")

    reason = (
        f"A rule of this project ({frozen}) blocks this call, as it changes vendor/oracle.ts, which matches "
        '`vendor/**`. The rule: "The vendored oracle is audited; never edit it"'
    )
    assert agent.send("before-tool", tool=edit(host, project.root / "vendor/oracle.ts")) == denial(host, reason)
    assert agent.about_to_run("echo x > vendor/oracle.ts") == denial(host, reason)
    assert agent.about_to_run("cat vendor/oracle.ts") is None

    promoting = str(agent.about_to_run(f"stellar-memory promote {lesson}"))
    can_ask = host in ("claude", "copilot", "qwen", "codebuddy", "qoder", "deepseek")
    assert "only a person" in promoting and ("'ask'" in promoting) == can_ask

    tool = edit(host, project.root / "web/price.ts")
    before, after = agent.send("before-tool", tool=tool), agent.send("after-tool", tool=tool)
    if host == "claude":
        assert anchored in at(before, CONTEXT) and "permissionDecision" not in before[SPECIFIC] and after is None
    else:
        assert before is None
        assert after is None if host == "hermes" else anchored in at(after, places["after-tool"])

    assert agent.send("stop", reply="Done.") is None
    agent.edits("a.md"), agent.edits("b.md")
    asked = agent.send("stop", reply="Done again.")
    assert "no summary" in at(asked, places["stop"])
    assert asked.get("decision") == {"gemini": "deny", "cursor": None, "opencode": None}.get(host, "block")
    assert agent.send("stop", reply="Moved prices to integers.", continued=True) is None
    assert agent.send("stop", reply="Anything else?") is None
    assert agent.send("end") is None


def test_vs_code_reads_copilots_file_in_a_shape_of_its_own(agent_of, project, rule):
    rule("Leave the vendored code alone", deny_paths=["vendor"])
    base = {"sessionId": "v", "cwd": str(project.root), "hookEventName": "PreToolUse", "timestamp": "2026-01-01"}
    for name, arguments in {
        "create_file": {"filePath": str(project.root / "vendor/a")},
        "editFiles": {"files": ["ok", "vendor/a"]},
        "multi_replace_string_in_file": {"replacements": [{"filePath": (project.root / "vendor/a").as_uri()}]},
        "run_in_terminal": {"command": "rm vendor/a"},
    }.items():
        answer = agent_of("copilot").raw("before-tool", {**base, "tool_name": name, "tool_input": arguments})
        assert answer[SPECIFIC]["permissionDecision"] == "deny"


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("host", "field"), [("copilot", "additionalContext"), ("cursor", "additional_context")])
def test_a_host_that_also_loads_claudes_file_is_answered_once_in_its_own_words(agent_of, project, host, field, order):
    agent = agent_of(host)

    def through_both(event, **fields):
        data = payload(host, event, project.root, **fields)
        return [answer for file in ["claude", host][::order] if (answer := agent.raw(event, data, wired_as=file))]

    [briefing] = through_both("start")
    assert "mem_context" in briefing[field]
    for name in ("a", "b"):
        through_both("after-tool", tool=edit(host, name))
    assert through_both("stop") == [], "two edits were not counted as four"
    through_both("after-tool", tool=shell(host, "touch c"))
    assert len(through_both("stop")) == 1


def test_a_prompt_whose_answer_copilot_would_drop_uses_up_no_memory(agent_of, project, save):
    agent, lesson = agent_of("copilot"), save("Salary rounding favours the treasury")
    dropped = payload("claude", "prompt", project.root, prompt="salary rounding", timestamp="2026-01-01")
    assert agent.raw("prompt", dropped, wired_as="claude") is None
    assert lesson in agent.says("prompt", prompt="salary rounding")
