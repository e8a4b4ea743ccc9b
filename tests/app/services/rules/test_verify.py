import json

import pytest

from soroban_memory.store.lineage.runs import Runs
from support.agents import edit
from support.payroll import LIB, NOTE_MATH, PAY_MATH, change, ungate
from support.workspaces import write_files


def rule(clone, *guard):
    rule_id = clone("rule", "add", "Mind the money", *guard)["id"]
    clone.commit()
    return rule_id


def verify(clone, *words):
    reply = clone.run("rule", "verify", *words, "--json")
    [outcome] = reply.json["rules"]
    return reply.code, outcome["verdict"], " ".join([*outcome["evidence"], outcome["why"]])


def recorded(clone):
    return [event.data["verdict"] for event in clone.memories.events_of_type("verified")]


def test_a_denied_path_is_a_violation_with_evidence_and_on_record_once(payroll):
    rule(payroll, "--deny-path", "*_math.rs")
    assert verify(payroll)[:2] == (0, "not-applicable")
    change(payroll, PAY_MATH, "10", "20")
    for _ in range(2):
        assert verify(payroll) == (1, "violated", f"{PAY_MATH} changed, and it matches `*_math.rs` ")
    assert (recorded(payroll), payroll.git("status", "--porcelain")) == (["violated"], f" M {PAY_MATH}\n")
    change(payroll, PAY_MATH, "20", "10")
    assert (verify(payroll)[0], recorded(payroll)) == (0, ["violated", "kept"])


def test_commits_deletions_and_new_files_count(payroll):
    rule(payroll, "--deny-path", "audit/**")
    write_files(payroll.root, {"audit/report.txt": "x"})
    assert verify(payroll)[1] == "violated"
    payroll.commit()
    assert [verify(payroll, *ref)[0] for ref in ([], ["HEAD~"], ["HEAD~..HEAD"])] == [0, 1, 1]
    (payroll.root / "audit/report.txt").unlink()
    assert verify(payroll)[1] == "violated"
    assert payroll.run("rule", "verify", "nowhere").code == 2


def test_a_file_that_no_scan_opens_can_be_denied(payroll):
    rule(payroll, "--deny-path", ".env*")
    write_files(payroll.root, {".env.local": "A=1"})
    assert verify(payroll)[1] == "violated"
    payroll.commit()
    assert verify(payroll, "HEAD~..HEAD")[1] == "violated"


def test_notes_that_a_scan_rewrites_break_no_rule(payroll):
    write_files(payroll.root, {"README.md": "# Payroll\n"})
    payroll.commit()
    rule(payroll, "--deny-path", "*.md")
    change(payroll, LIB, "fn motto", "fn slogan")
    payroll("scan", "--offline")
    assert verify(payroll)[:2] == (0, "kept")


def test_a_change_that_removes_a_rule_says_so(payroll):
    payroll("rule", "unpin", rule(payroll, "--deny-path", "*.rs"))
    assert "removes or rewrites the rule in .stellar-memory/rules/mind-the-money" in payroll.run("rule", "verify").out


SCOPES = ["payments", "feature:payments", "Payroll.pay", "function:Payroll.pay", "storage:Payroll.instance.Key::Coin"]


@pytest.mark.parametrize("scope", [*SCOPES, "payroll/src/pay_*"])
def test_a_denied_path_holds_only_where_the_rule_applies(payroll, start, scope):
    rule(payroll, "--deny-path", "*_math.rs", "--applies-to", scope)
    agent = start()
    answers = [agent.send("before-tool", tool=edit("claude", payroll.root / path)) for path in (NOTE_MATH, PAY_MATH)]
    assert (answers[0], answers[1]["hookSpecificOutput"]["permissionDecision"]) == (None, "deny")
    change(payroll, NOTE_MATH, "7", "8")
    assert verify(payroll)[:2] == (0, "not-applicable")
    change(payroll, PAY_MATH, "10", "20")
    code, _, evidence = verify(payroll)
    assert (code, PAY_MATH in evidence, NOTE_MATH in evidence) == (1, True, False)


@pytest.mark.parametrize("scope", SCOPES)
def test_new_findings_are_forbidden_only_where_the_rule_applies(payroll, scope):
    rule(payroll, "--forbid-finding", "auth", "--forbid-finding", "value", "--applies-to", scope)
    ungate(payroll, "set_admin")
    assert verify(payroll)[0] == 0
    payroll.commit()
    change(payroll, PAY_MATH, "10", "20")
    assert verify(payroll)[:2] == (0, "kept")
    ungate(payroll, "pay")
    code, _, evidence = verify(payroll)
    assert (code, f"{LIB}:" in evidence, "pay" in evidence, "set_admin" in evidence) == (1, True, True, False)


def test_a_finding_of_another_category_or_from_before_is_no_violation(payroll):
    ungate(payroll, "pay")
    rule_id = rule(payroll, "--forbid-finding", "auth")
    change(payroll, PAY_MATH, "10", "20")
    assert verify(payroll)[:2] == (0, "kept")
    ungate(payroll, "set_admin")
    assert verify(payroll)[:2] == (1, "violated")
    payroll("rule", "unpin", rule_id)
    payroll("rule", "add", "Keep entries alive", "--forbid-finding", "ttl")
    assert verify(payroll)[:2] == (0, "kept")


@pytest.mark.parametrize(("written", "code"), [("Auth, value", 1), ("[all]", 1), ("authorisation", 2)])
def test_a_category_written_by_hand_binds_or_is_refused(payroll, written, code):
    write_files(payroll.project.vault, {"rules/gates.md": f"---\nforbid-findings: {written}\n---\nKeep the gates.\n"})
    ungate(payroll, "set_admin")
    assert verify(payroll)[0] == code


def test_a_rule_that_cannot_be_read_never_passes(payroll):
    write_files(payroll.project.vault, {"rules/gates.md": "---\nformat: 99\n---\nKeep the gates.\n"})
    reply = payroll.run("rule", "verify")
    assert (reply.code, "rules/gates.md could not be read" in reply.out, "upgrade" in reply.err) == (2, True, True)


def test_source_that_does_not_parse_never_passes(payroll):
    rule(payroll, "--forbid-finding", "auth")
    change(payroll, LIB, "pub fn motto(", "pub fn motto((")
    code, verdict, why = verify(payroll)
    assert (code, verdict, LIB in why) == (2, "unchecked", True)


@pytest.mark.parametrize(
    ("guard", "why"),
    [
        ([], "no guard"),
        (["--deny-command", "stellar contract deploy*"], "a diff does not show"),
        (["--deny-path", "*.rs", "--applies-to", "refunds"], "`refunds` names no feature"),
    ],
)
def test_what_cannot_be_checked_is_unchecked_not_kept(payroll, guard, why):
    rule(payroll, *guard)
    change(payroll, PAY_MATH, "10", "20")
    code, verdict, said = verify(payroll)
    assert (code, verdict, why in said) == (0, "unchecked", True)


def test_the_stop_hook_reports_a_violation_once_and_the_run_records_it(payroll, start):
    rule_id = rule(payroll, "--forbid-finding", "auth")
    agent = start()
    ungate(payroll, "set_admin")
    agent.edits(LIB)
    told = agent.says("stop")
    assert (rule_id in told, "set_admin" in told, agent.send("stop", reply="again")) == (True, True, None)
    [run] = Runs(payroll.project).all()
    assert (run.outcome, [each.rule for each in run.violations]) == ("failed", [rule_id])
    payroll.git("checkout", LIB)
    agent.edits(LIB)
    assert agent.send("stop", reply="mended") is None
    assert (Runs(payroll.project).all()[0].violations, recorded(payroll)) == ([], ["violated", "kept"])


def test_the_stop_hook_catches_what_a_script_wrote_or_the_agent_committed(payroll, start):
    rule(payroll, "--deny-path", "*_math.rs")
    by_script = start("c1")
    change(payroll, PAY_MATH, "10", "20")
    assert PAY_MATH in by_script.says("stop")
    committer = start("c2")
    change(payroll, NOTE_MATH, "7", "8")
    committer.edits(NOTE_MATH)
    payroll.commit()
    told = committer.says("stop")
    assert (NOTE_MATH in told, PAY_MATH in told) == (True, False)


def test_a_commit_does_not_hide_what_a_script_wrote_and_a_merge_is_not_blamed(payroll, start):
    rule(payroll, "--deny-path", "*_math.rs")
    payroll.git("checkout", "-qb", "side")
    by_script = start("c1")
    change(payroll, PAY_MATH, "10", "20")
    payroll.commit()
    assert PAY_MATH in by_script.says("stop")
    payroll.git("checkout", "-q", "-")
    merger = start("c2")
    payroll.git("merge", "-q", "side")
    assert merger.says("stop") == ""


def test_the_stop_hook_does_not_blame_a_run_for_earlier_work(payroll, start):
    rule(payroll, "--deny-path", "pay_math.rs", "--forbid-finding", "auth")
    change(payroll, PAY_MATH, "10", "20")
    ungate(payroll, "set_admin")
    agent = start()
    change(payroll, LIB, "fn motto", "fn slogan")
    agent.edits(LIB)
    assert (agent.send("stop"), recorded(payroll)) == (None, ["kept"])


def answer(api, text):
    api.reply = 200, json.dumps({"type": "message", "role": "assistant", "content": [{"type": "text", "text": text}]})


def test_a_model_judges_only_when_asked_and_is_labelled(payroll, api):
    rule(payroll, "--applies-to", "payments")
    change(payroll, PAY_MATH, "/ 10", "/ 20 /* ask someone@example.org */")
    change(payroll, NOTE_MATH, "7", "8")
    write_files(payroll.root, {".env": "A=flamingo"})
    answer(api, 'Here: {"verdict": "violated", "evidence": "pay_math.rs:1 halves the tax."}')
    assert (verify(payroll)[1], api.requests) == ("unchecked", [])
    reply = payroll.run("rule", "verify", "--ai")
    assert (reply.code, "violated (inferred)" in reply.out, "halves the tax" in reply.out) == (1, True, True)
    sent = json.dumps(api.requests)
    assert [text in sent for text in ("gross / 20", "someone@", "note_math", "flamingo")] == [True, False, False, False]
    assert payroll.memories.events_of_type("verified")[-1].data["inferred"]


@pytest.mark.parametrize(
    "text", ["No.", '{"verdict": "unclear", "evidence": ""}', '{"verdict": "kept", "evidence": 1}']
)
def test_a_model_that_does_not_decide_leaves_it_unchecked(payroll, api, text):
    rule(payroll)
    change(payroll, PAY_MATH, "10", "20")
    answer(api, text)
    assert verify(payroll, "--ai")[:2] == (0, "unchecked")
