"""A lesson learned once holds for every agent, teammate and repository."""

import json

from support.agents import edit, shell
from support.payroll import LIB, NOTE_MATH, PAY_MATH, change
from support.shop import SHOP
from support.team import Clone, new_pool
from support.workspaces import git, workspace

RULE = "Payment arithmetic is audited: wrap it, never edit it"


def test_a_rule_of_one_project_guards_another_and_a_teammate_sees_the_work(payroll, start, tmp_path, cli):
    pool, origin = new_pool(tmp_path), new_pool(tmp_path, "origin")
    payroll.git("push", "-q", origin, "main")
    git(tmp_path, "clone", "-q", "-b", "main", origin, "teammate")
    teammate = Clone(tmp_path / "teammate", cli)

    # The shop has other code, and a feature of the same name.
    shop = Clone.new(tmp_path / "shop", cli, workspace(SHOP))
    shop("feature", "add", "payments", "--entry", "Shop.refund")
    rule = shop("rule", "add", RULE, "--applies-to", "payments", "--deny-path", "*_math.rs")["id"]
    shop.sync("--rules", "--pool", pool)

    def decision(agent, path):
        answer = agent.send("before-tool", tool=edit("claude", payroll.root / path))
        return answer and answer["hookSpecificOutput"]

    assert [each["origin"] for each in payroll.sync("--pool", pool)["received"]] == ["pool:pool/shop"]
    assert decision(start("before"), PAY_MATH) is None
    assert payroll("adopt", rule)["warnings"] == []
    payroll.commit()

    agent = start()
    agent.send("prompt", prompt="Cap each salary at one million")
    blocked = decision(agent, PAY_MATH)
    assert (blocked["permissionDecision"], RULE in blocked["permissionDecisionReason"]) == ("deny", True)
    assert decision(agent, NOTE_MATH) is decision(agent, LIB) is None
    change(payroll, LIB, "net(gross)", "net(gross.min(1_000_000))")
    agent.edits(LIB)
    impact = payroll.run("impact").out
    assert all(words in impact for words in ("Payments", "Payroll.pay", "payroll/src/test.rs", RULE)), impact
    agent.send("after-tool", tool=shell("claude", "cargo test"), tool_response={"stdout": "test result: ok. 1 passed"})
    words = {"title": "Cap before the tax", "what": "Clamp the gross sum in Payroll.pay, outside the audited helper."}
    saved = payroll.run("mcp", "call", "mem_save", json.dumps(words)).out
    agent.send("after-tool", tool=("mcp__stellar-memory__mem_save", words), tool_response=saved)
    assert agent.send("stop") is None
    assert [each["verdict"] for each in payroll("rule", "verify")["rules"]] == ["kept"]

    [lesson] = payroll.found("clamp gross")
    payroll("share", lesson)
    payroll.sync("--runs")
    payroll.commit()
    payroll.git("push", "-q", origin, "main")
    teammate.git("pull", "-q")
    teammate.sync("--pool", pool)
    assert teammate.found("clamp gross") == [lesson]
    assert [each["id"] for each in teammate("rule", "list")["rules"]] == [rule]
    assert teammate("adopt")["offers"] == []
    history = teammate.run("history", "payments").out
    assert all(
        words in history for words in ("Cap each salary", "succeeded", "pool:pool/payroll", "Cap before the tax")
    ), history
    [report] = teammate("report")["features"]
    assert (report["succeeded"], report["blocks"], report["open_violations"]) == (1, 1, [])
