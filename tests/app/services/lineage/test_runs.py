"""From hooks to a run's record, and from records to the report."""

import pytest

from soroban_memory.app.hooks.dialects import DIALECTS
from soroban_memory.store.lineage.run import run_id
from soroban_memory.store.lineage.runs import Runs
from support.agents import edit as editing
from support.agents import files_under, shell
from support.shop import FEE_GATE, edit
from support.workspaces import commit_all, git

PASSED = "test result: ok. 3 passed; 0 failed; 0 ignored"
FAILED = "test result: FAILED. 2 passed; 1 failed; 0 ignored"


def change(agent, old="amount > 100", new="amount > 200"):
    edit(agent.project, old, new)
    agent.edits("shop/src/lib.rs")


def run_tests(agent, output, line="cargo test"):
    agent.send("after-tool", tool=shell(agent.host, line), tool_response={"stdout": output})


def stopped(agent, **fields):
    agent.send("stop", **fields)
    return Runs(agent.project).find(run_id(agent.conversation))


@pytest.mark.parametrize("host", DIALECTS)
def test_a_run_is_recorded_in_each_hosts_shapes(agent_of, shop, cli, host):
    rule = cli("rule", "add", "The ledger is audited", "--deny-path", "ledger/**", "--json").json["id"]
    before = files_under(shop.root)
    agent = agent_of(host=host)
    assert agent.send("before-tool", tool=editing(host, shop.root / "ledger/src/lib.rs"))
    change(agent)
    run_tests(agent, PASSED)
    run = stopped(agent, total_cost_usd=0.25)
    assert (run.task, run.host, run.author, run.branch) == ("Raise the refund cap", host, "Tester", "main")
    assert (run.files, run.functions, run.features) == (["shop/src/lib.rs"], ["function:Shop.refund"], ["refunds"])
    assert (run.rules, run.blocks, run.violations, run.cost) == ([rule], [rule], [], 0.25)
    assert run.outcome == "succeeded" and run.commit == git(shop.root, "rev-parse", "HEAD").strip()
    assert files_under(shop.root).keys() == before.keys()
    assert stopped(agent).revision == run.revision, "nothing new was done"


def test_reading_alone_is_no_run(agent_of):
    agent = agent_of()
    run_tests(agent, "", "cat README.md")
    assert stopped(agent, total_cost_usd=1) is None


def test_a_helper_serves_the_features_that_run_it(agent_of, cli):
    agent = agent_of()
    change(agent, "admin.require_auth();", "admin.clone().require_auth();")
    run = stopped(agent)
    assert (run.functions, len(run.entry_points), run.features) == (["helper:shop::require_admin"], 4, ["refunds"])
    assert cli("explain", "--kind", "run", "--json", "refund cap").json[0]["id"] == f"run:{run.id}"
    assert "shop::require_admin" in cli("explain", f"run:{run.id}").out


def test_what_others_edit_is_not_the_runs(agent_of, shop):
    agent = agent_of()
    agent.send("stop")
    edit(shop, FEE_GATE, "")
    agent.send("prompt", prompt="Now the version")
    ledger = shop.root / "ledger/src/lib.rs"
    ledger.write_text(ledger.read_text().replace("1u32", "2u32"))
    edit(shop, "&2u32", "&3u32")
    said = agent.edits("shop/src/lib.rs")
    assert "Shop.renew" in said and "set_fee" not in said, "nor is their warning"
    run = stopped(agent)
    assert (run.entry_points, run.features) == (["function:Shop.renew"], [])


def test_a_file_that_is_broken_at_one_stop_counts_at_the_next(agent_of):
    agent = agent_of()
    change(agent, "amount > 100 {", "amount > 200 {{")
    assert stopped(agent).functions == []
    change(agent, "{{", "{")
    assert stopped(agent).functions == ["function:Shop.refund"]


def test_only_tests_after_the_last_edit_decide(agent_of):
    agent = agent_of()
    run_tests(agent, FAILED, "cargo test refund")
    assert stopped(agent).outcome == "failed"
    change(agent)
    assert stopped(agent).outcome == "unverified"
    run_tests(agent, PASSED)
    agent.edits("README.md")
    assert stopped(agent).outcome == "succeeded"


def test_secrets_and_the_conversations_id_are_not_kept(agent_of, shop):
    secret = "ghp_" + "aB3dE6gH9" * 4
    agent = agent_of("talk-7781", task=f"Use {secret}")
    run_tests(agent, PASSED, f"cargo test -- --token {secret}")
    stopped(agent)
    [file] = (shop.personal / "runs").iterdir()
    assert secret not in file.read_text() and "talk-7781" not in file.read_text() + file.name


def test_an_export_holds_only_shared_runs(agent_of, cli):
    agent = agent_of()
    change(agent)
    run = stopped(agent)

    def is_exported(*flags):
        return run.task in cli("export", "--format", "json", "--out", "-", *flags).out

    assert not is_exported() and is_exported("--personal")
    assert cli("share", run.id, "--yes").code == 0 and is_exported()


def test_the_next_start_records_a_run_that_crashed_and_derives_from_it(agent_of, shop):
    change(agent_of())
    second = agent_of("c2")
    assert Runs(shop).get(run_id("c1")).files == ["shop/src/lib.rs"]
    change(second, "200", "300")
    assert stopped(second).parent == run_id("c1")
    commit_all(shop.root)
    for name, fields, parent in (("c3", {}, ""), ("c4", {"parent_session_id": "c2"}, run_id("c2"))):
        agent = agent_of(name, **fields)
        agent.edits("shop/src/lib.rs")
        assert stopped(agent).parent == parent


def test_the_report_counts_per_feature_and_a_mended_violation_closes(agent_of, shop, cli):
    assert cli("report").out == "Refunds\n  No runs.\n"
    rule = cli("rule", "add", "No open doors", "--forbid-finding", "auth", "--applies-to", "refunds", "--json").json
    for name, cap, output in (("c1", "101", PASSED), ("c2", "102", FAILED), ("c3", "103", "")):
        agent = agent_of(name)
        change(agent, "amount > ", f"amount > {cap} + ")
        run_tests(agent, output, "cargo test | grep result")
        stopped(agent, total_cost_usd=0.5 if output else None)
    agent = agent_of("c4")
    change(agent, "&2u32", "&3u32")
    stopped(agent)
    refunds, rest = cli("report", "--json").json["features"]
    assert [refunds[name] for name in ("succeeded", "failed", "unverified", "success_rate")] == [1, 1, 1, 0.5]
    assert (refunds["cost"], refunds["runs_with_cost"], rest["runs"]) == (1.0, 2, [run_id("c4")])
    assert [each["id"] for each in refunds["rules"]] == [rule["id"]]

    agent = agent_of("c5")
    change(agent, "require_admin(&env);\n        if", "env.storage().instance().set(&DataKey::Admin, &buyer);\n if")
    assert stopped(agent).outcome == "failed"
    assert f"Open violation of {rule['id']} by {run_id('c5')}" in cli("report", "refunds").out
    edit(shop, "env.storage().instance().set(&DataKey::Admin, &buyer);", "require_admin(&env);")
    assert cli("report", "--json").json["features"][0]["open_violations"] == []
    assert cli("report", "nothing").code == 3


def test_a_feature_written_later_finds_its_runs(agent_of, cli):
    agent = agent_of()
    change(agent, "&2u32", "&3u32")
    stopped(agent)
    cli("feature", "add", "Upgrades", "--entry", "renew")
    assert cli("report", "upgrades", "--json").json["features"][0]["runs"] == [run_id("c1")]
