import click
import pytest

from soroban_memory.app.cli.commands.trace import fitted, for_terminal
from soroban_memory.app.pipeline import tracing
from soroban_memory.app.services.demo import copy_demo
from soroban_memory.scanner.model.traces import Trace, TraceStep
from soroban_memory.store.project import Project
from soroban_memory.store.queries.traces.text import Row
from support import mcp
from support.facts import PRELUDE
from support.workspaces import commit_all, git, workspace, write_files

LIB, STORAGE = "contracts/payroll/src/lib.rs", "contracts/payroll/src/storage.rs"
BANK = f"""
//- c/Cargo.toml
[package]
name = "c"
[features]
sweep = []
[dependencies]
soroban-sdk = "27"
//- c/src/lib.rs
{PRELUDE}
fn check(e: &Env, n: i128) {{ if n < 0 {{ panic_with_error!(e, Error::One) }} }}
#[contractimpl] impl C {{
    pub fn give(e: Env, who: Address, n: i128, big: bool) {{
        admin(&e).require_auth();
        check(&e, n);
        if n == 0 {{ return; }}
        let bonus = (n * 30 + 9_999) / 10_000 + (n - 1) * (n - 2) / 77;
        if big {{
            if n < 100 {{ panic_with_error!(&e, Error::One) }}
            let had: i128 = e.storage().persistent().get(&Key::Of(who.clone())).unwrap_or(0);
            e.storage().persistent().set(&Key::Of(who), &(had + n * bonus));
        }}
    }}
    pub fn reset(e: Env, who: Address, n: i128) {{
        check(&e, n);
        e.storage().persistent().set(&Key::Of(who), &n);
    }}
    #[cfg(feature = "sweep")]
    pub fn sweep(e: Env) {{ e.storage().instance().remove(&Key::A); }}
}}
"""


@pytest.fixture
def demo(tmp_path, cli):
    copy_demo(root := tmp_path / "payroll")
    assert cli("scan", "--offline", cwd=root).code == 0
    return root


@pytest.fixture
def bank(project, cli):
    write_files(project.root, workspace(BANK))
    assert cli("scan", "--offline").code == 0
    return project


def flat(steps):
    return [each for step in steps for each in (step, *flat(step.get("steps", [])))]


def test_the_demos_payment_is_told_in_order_and_into_the_treasury(demo, cli):
    lines = [" ".join(line.split()) for line in cli("trace", "pay", cwd=demo).out.splitlines()]
    assert lines[:3] == [
        f"Payroll.pay(employee) {LIB}:43",
        "1 signs the stored Admin storage.rs:17",
        "2 requires LastPaid(employee) != Period, else AlreadyPaid :48",
    ]
    assert "6.5 moves amount of PayToken: Treasury -> employee treasury/src/lib.rs:87" in lines
    assert not any(" extends " in line or " reads " in line for line in lines)
    assert "90 days (TTL_TARGET, 1,555,200 ledgers)" in cli("trace", "Payroll.pay", "--all", cwd=demo).out


def test_json_holds_every_step_with_its_number_error_and_sites(demo, cli):
    trace = cli("trace", "function:Payroll.pay", "--json", cwd=demo).json
    steps = {step["number"]: step for step in flat(trace["steps"])}
    assert trace["function"] == "function:Payroll.pay" and len(steps) == len(flat(trace["steps"]))
    assert (steps["2"]["kind"], steps["2"]["error"], steps["2"]["errorCode"]) == ("requires", "AlreadyPaid", 1)
    assert steps["5"]["sites"] == [f"{LIB}:55", f"{STORAGE}:41"]
    assert steps["5"]["nodes"] == ["storage:Payroll.temporary.DataKey::LastPaid"]
    assert steps["6.5"]["sites"] == [f"{LIB}:57", "contracts/treasury/src/lib.rs:87"]
    assert {step["kind"] for step in steps.values() if step.get("plumbing")} == {"reads", "extends"}


def test_a_trace_is_kept_until_a_source_changes_and_never_enters_the_project(bank, cli, monkeypatch):
    commit_all(bank.root)
    before = cli("trace", "reset").out
    cli("trace", "reset")  # the first may have met files too new for their stamps to be trusted
    assert git(bank.root, "status", "--porcelain") == ""
    write_files(bank.root, workspace(BANK.replace("n < 0", "n < 5")))
    assert "n >= 0" in before and "n >= 5" in cli("trace", "reset").out

    monkeypatch.setattr(tracing, "sources_key", lambda _: "unchanged")
    cli("trace", "reset")
    monkeypatch.delattr(tracing, "_follow")
    assert "n >= 5" in cli("trace", "reset").out


def test_a_step_or_a_term_is_opened(bank, cli):
    step = cli("trace", "give", "--step", "4").out
    assert "Of(who) += n * bonus" in step and "signs" not in step
    assert "bonus = (n * 30 + 9999) / 10_000" in cli("trace", "give", "--term", "bonus").out
    assert [each["number"] for each in cli("trace", "give", "--step", "4", "--json").json["steps"]] == ["4"]


@pytest.mark.parametrize(
    ("words", "code", "advice"),
    [
        (["giv"], 3, "Did you mean C.give?"),
        (["check"], 3, "check is a helper. Name an entry point that runs it: C.give, C.reset."),
        (["give", "--step", "9"], 3, "Its steps go from 1 to 4."),
        (["give", "--term", "bonsu"], 3, "Did you mean bonus?"),
        (["give", "--term", "bonus", "--step", "1"], 2, "not both"),
    ],
)
def test_a_wrong_name_gets_the_way_out(bank, cli, words, code, advice):
    reply = cli("trace", *words)
    assert (reply.code, reply.out) == (code, "") and advice in reply.err


def test_a_function_that_only_a_feature_builds_has_a_trace(bank, cli):
    reply = cli("trace", "sweep")
    assert "A is removed" in reply.out and "sweep" in reply.err


def test_a_file_that_does_not_parse_gives_its_last_good_steps_and_says_so(bank, cli):
    write_files(bank.root, workspace(BANK.replace("check(&e, n);", "check(&e, n;")))
    reply = cli("trace", "reset")
    assert "Of(who) = n" in reply.out and "last good steps" in reply.err


def facts(cli, question, title):
    sections = cli("explain", question, "--json").json[0]["answer"]["sections"]
    return [fact["text"] for section in sections if section["title"] == title for fact in section["facts"]]


def test_an_error_lists_each_place_that_raises_it_once_with_its_condition(bank, cli):
    assert facts(cli, "error:c.Error", "Where each is raised") == [
        "One in C.give, step 2; also C.reset: when n < 0",
        "One in C.give, step 4.1: when n < 100, unless n == 0, if big",
    ]


def test_a_key_lists_each_write_with_its_formula_and_who_can_cause_it(bank, cli):
    give, reset = facts(cli, "storage:C.persistent.Key::Of", "Each write")
    assert give.startswith("C.give, step 4.2: Of(who) += n * bonus, unless n == 0, if big, where bonus = (n * 30")
    assert give.endswith("The stored `Admin` must sign")
    assert reset.startswith("C.reset, step 2: Of(who) = n. ") and "nyone" in reset


def test_a_write_under_a_literal_is_listed_with_the_constant_that_names_its_key(project, cli):
    code = """const FEE: Symbol = symbol_short!("fee");
    #[contractimpl] impl C {
        pub fn fee(e: Env) -> u32 { e.storage().instance().get(&FEE).unwrap() }
        pub fn set_fee(e: Env, n: u32) { e.storage().instance().set(&symbol_short!("fee"), &n) } }"""
    write_files(project.root, workspace(f"//- c/src/lib.rs\n{PRELUDE}{code}"))
    cli("scan", "--offline")
    assert facts(cli, "storage:C.instance.FEE", "Each write")[0].startswith('C.set_fee, step 1: "fee" = n.')


def test_the_steps_lead_only_where_they_are_the_answer(bank, cli):
    def titles(question):
        return [each["title"] for each in cli("explain", question, "--json").json[0]["answer"]["sections"]]

    how, errors = titles("how does give work?"), titles("which errors does give raise?")
    assert how.index("Steps, in running order") < how.index("Raises")
    assert errors[0] == "It fails with, in running order"


def test_explain_the_agents_tool_and_the_exports_tell_the_same_steps(demo, cli):
    step = "LastPaid(employee) != Period, else AlreadyPaid"
    assert step in cli("explain", "how does pay work?", cwd=demo).out
    assert step in "\n".join(mcp.data(Project(demo), "describe_node", id="Payroll.pay")["trace"])
    for format in ("markdown", "html"):
        assert cli("export", "--format", format, "--out", f"told.{format}", cwd=demo).code == 0
        assert step in (demo / f"told.{format}").read_text("utf-8")


def test_an_agent_opens_a_step_or_a_term_and_sees_an_errors_conditions(bank):
    assert "reads" in "\n".join(mcp.data(bank, "describe_node", id="C.give", step="4")["trace"])
    assert mcp.data(bank, "describe_node", id="C.give", step="bonus")["trace"][0].startswith("bonus = ")
    assert "when n < 100" in "\n".join(mcp.data(bank, "describe_node", id="error:c.Error")["story"])
    for name in ("One", "Error::One", "error:c.Error::One"):
        assert "One in C.reset, step 1: when n < 0" in "\n".join(mcp.data(bank, "describe_node", id=name)["story"])
    assert mcp.call(bank, "describe_node", id="C.give", step="77").is_error


def test_in_a_terminal_a_step_wraps_under_its_text_and_its_place_stands_right():
    row = Row("1  ", "requires  ", "the first condition and the second condition", "2 steps", ":48")
    assert click.unstyle(for_terminal(row, 40)).splitlines() == [
        "1  requires  the first condition and the",
        "             second condition  [2 steps]",
        "                                     :48",
    ]


def test_a_narrow_terminal_folds_more_than_a_wide_one():
    inner = [TraceStep("requires", "word " * 16, (("a.rs", 2),), number=f"1.{at}") for at in range(1, 34)]
    trace = Trace("function:C.f", [], ("a.rs", 1), [TraceStep("if", "flag", (("a.rs", 1),), inner, number="1")], {})
    assert [len(fitted(trace, None, width, 24).rows) for width in (140, 60)] == [34, 1]
