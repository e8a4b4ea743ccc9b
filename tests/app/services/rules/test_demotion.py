import json
from pathlib import Path

import pytest

from soroban_memory.store.memory import lifecycle, permissions
from support.agents import shell
from support.payroll import NOTE_MATH, PAY_MATH
from support.workspaces import write_files

TEXT = "Leave the tax table alone"


def distilled(clone, *guard):
    for run in "abcde":
        clone.save((TEXT, "That went well."), "--kind", "episode", "--tags", "success", "--run", run)
    rule = clone("distill", "--accept", clone("distill")["proposals"][0]["id"], *guard)["id"]
    clone.commit()
    return rule


def work(clone, outcomes, *flags):
    """A commit for each letter: one that breaks the rule (x), or keeps it (.). Returns the demotions."""
    demoted = []
    for letter in outcomes:
        write_files(clone.root, {"tax.txt" if letter == "x" else "other.txt": clone.git("rev-parse", "HEAD")})
        demoted += clone.run("rule", "verify", "--json", *flags).json["demoted"]
        clone.commit()
    return demoted


def test_a_distilled_rule_that_falls_below_the_floor_is_unpinned_with_the_reason(payroll):
    write_files(payroll.root, {"tax.txt": "Ten percent."})
    rule = distilled(payroll, "--deny-path", "tax.txt")
    assert work(payroll, "...xxx") == []
    [demotion] = work(payroll, "x")
    assert demotion["reason"] == "3 of its last 7 verified outcomes were good, and the floor is 50%"
    now = payroll.clone("mate")("get", rule, "--history")
    assert (now["state"], now["history"][-1]["reason"], now["history"][-1]["by"]) == (
        "active",
        demotion["reason"],
        "check:rule verify",
    )
    assert payroll("distill")["proposals"] == []
    payroll("promote", rule)
    assert work(payroll, "x") == []


def test_verifying_one_change_again_and_again_is_one_outcome(payroll):
    distilled(payroll, "--deny-path", "tax.txt")
    for number in range(6):
        write_files(payroll.root, {"tax.txt": str(number), f"{number}/tax.txt": ""})
        assert payroll.run("rule", "verify", "--json").json["demoted"] == []


@pytest.mark.parametrize("way", ["written", "confirmed", "edited", "edited by hand"])
def test_a_persons_rule_is_never_demoted(payroll, way):
    guard = "--deny-path", "tax.txt"
    rule = payroll("rule", "add", TEXT, *guard)["id"] if way == "written" else distilled(payroll, *guard)
    file = Path(payroll("get", rule)["path"])
    if way == "edited by hand":
        file.write_text(file.read_text().replace("went well", "is the law"))
    elif way != "written":
        payroll(*(["confirm", rule] if way == "confirmed" else ["edit", rule, "--learned", "It is the law."]))
    assert (work(payroll, "xxxxx"), payroll("get", rule)["state"]) == ([], "promoted")


def test_neither_an_agents_report_nor_a_models_demotes(payroll, api):
    rule = distilled(payroll)
    text = '{"verdict": "violated", "evidence": "It does."}'
    api.reply = 200, json.dumps({"type": "message", "role": "assistant", "content": [{"type": "text", "text": text}]})
    for _ in range(6):
        lifecycle.cite(payroll.memories, rule, permissions.agent(), "untrue")
    assert (work(payroll, "xxxxx", "--ai"), len(api.requests), payroll("get", rule)["untrue"]) == ([], 5, 6)


@pytest.mark.parametrize(("path", "expected"), [(PAY_MATH, 1), (NOTE_MATH, 0)])
def test_tests_that_fail_where_it_applies_count_and_hooks_leave_the_unpinning_to_a_command(
    payroll, start, path, expected
):
    distilled(payroll, "--applies-to", "payments")
    for number in range(5):
        agent, file = start(f"c{number}"), payroll.root / path
        file.write_text(file.read_text().replace(" }", " + 1 }"))
        agent.edits(path)
        agent.send(
            "after-tool",
            tool=shell("claude", "cargo test"),
            tool_response={"stdout": "test result: FAILED. 0 passed; 1 failed"},
        )
        agent.send("stop")
    assert payroll.git("status", "--porcelain") == f" M {path}\n"
    assert payroll.run("doctor").out.count("floor") == expected
    assert len(payroll("distill")["demoted"]) == expected
