"""One cause gets one warning, two causes get two, and what we cannot read hides neither."""

import pytest

from soroban_memory.scanner.flow.interpreter import runs
from soroban_memory.scanner.scan import scan
from soroban_memory.scanner.workspace.tree import MemoryTree
from support.sample import ADMIN, FEE, ONLY_COMPARED, ORACLE, PAYOUT, UPGRADE, put, sample_files, scan_sample, subject
from support.workspaces import scan_text

DEPOSIT = """who.require_auth();
token::Client::new(&env, &token).transfer(&who, &this(&env), &amount);
set_balance(&env, &who, balance(&env, &who) + amount);"""
LOG = "absent::log(&env);"


def warnings(graph):
    return [each for each in graph.findings if each.severity == "warn"]


def rules(graph):
    return sorted(each.rule for each in warnings(graph))


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ([DEPOSIT, UPGRADE], ["any-token-accepted", "signed-not-compared"]),
        ([FEE, ADMIN, FEE], ["open-config"]),
        ([FEE, UPGRADE, PAYOUT], ["open-config", "open-payout", "open-upgrade"]),
        ([ONLY_COMPARED, FEE, ADMIN, UPGRADE], ["compared-not-signed"]),
        (["if amount > 0 {", ONLY_COMPARED, FEE, "} else {", UPGRADE, "}"], ["compared-not-signed", "open-upgrade"]),
        (["set_balance(&env, &who, balance(&env, &who) - amount);", PAYOUT], ["wrong-party-debited"]),
        (
            ["if amount > 0 {", FEE, "}", "env.storage().instance().extend_ttl(9, 1);"],
            ["extension-traps", "open-config"],
        ),
        ([f"env.storage().instance().extend_ttl({low}, 1);" for low in (8, 9, 9)], ["extension-traps"] * 2),
    ],
)
def test_each_cause_has_one_warning(statements, expected):
    assert rules(scan_sample(subject(*statements))) == expected


def test_a_warning_hides_no_note():
    graph = scan_sample(
        subject(UPGRADE, "if amount > 0 { admin(&env).require_auth(); coin(&env).mint(&to, &amount); }")
    )
    assert {"signed-off-path", "gated-supply"} <= {each.rule for each in graph.findings}


def test_set_up_that_can_run_again_is_one_warning():
    graph = scan_text("""
        //- a/src/lib.rs
        use soroban_sdk::*;
        #[contracttype] pub enum Key { Admin, Fee }
        #[contract] pub struct C;
        #[contractimpl] impl C {
            pub fn init(e: Env, admin: Address, fee: u32) {
                e.storage().instance().set(&Key::Fee, &fee);
                e.storage().instance().set(&Key::Admin, &admin);
            }
            pub fn act(e: Env) { e.storage().instance().get::<_, Address>(&Key::Admin).unwrap().require_auth() }
        }
    """)
    [warning] = warnings(graph)
    assert warning.rule == "initialize-again"
    assert warning.message.endswith("anyone can set `Admin` and set `Fee`.")


def test_ids_and_harms_survive_other_names_and_other_harms():
    def marks(code):
        return {mark for each in warnings(scan_sample(code)) for mark in each.marks}

    code = subject(FEE, PAYOUT)
    assert marks(code) == marks(code.replace("amount", "sum").replace("to:", "payee:").replace("&to,", "&payee,"))
    assert marks(code) < marks(subject(ADMIN, UPGRADE, FEE, PAYOUT))


def accepted(*statements, comment):
    graph = scan_sample(subject(*statements, above=f"// stellar-memory: accept {comment}" if comment else ""))
    return [harm for each in warnings(graph) if each.accepted for harm in each.harms], graph.problems


def test_a_comment_accepts_one_harm_or_those_that_it_names():
    assert accepted(FEE, comment="open-config by design") == (["open-config Fee"], [])
    assert accepted(FEE, comment="open-config(by design)") == (["open-config Fee"], [])
    assert accepted(FEE, ADMIN, comment="open-config(Fee) by design") == (["open-config Fee"], [])
    assert accepted(ADMIN, comment="open-config(Fee) by design") == ([], [])
    assert accepted(f"{FEE} // stellar-memory: accept open-config fine", ADMIN, comment="") == (["open-config Fee"], [])
    harms, [problem] = accepted(FEE, ADMIN, comment="open-config by design")
    assert harms == []
    assert "`accept open-config(Admin, Fee) WHY`" in problem.message


def test_a_comment_must_name_all_that_one_warning_tells():
    assert accepted(ONLY_COMPARED, FEE, ADMIN, comment="compared-not-signed(Fee) why")[0] == []
    assert len(accepted(ONLY_COMPARED, FEE, ADMIN, comment="compared-not-signed(Fee, Admin) why")[0]) == 2


SET_UP = "pub fn set_up(env: Env, owner: Address) { absent::set_owner(&env, &owner); }"


@pytest.mark.parametrize(
    ("code", "severity"),
    [
        (subject(LOG, ADMIN), "warn"),
        (subject(ADMIN, "absent::announce(&env, &to);"), "warn"),
        (subject(UPGRADE, LOG), "warn"),
        (subject("absent::require(&env, &admin(&env));", ADMIN), "info"),
        (subject("who.require_auth(); absent::check(&env, &who);", ADMIN), "info"),
        (subject("absent::require_owner(&env);", ADMIN) + SET_UP, "info"),
        (subject(ADMIN, above="#[absent::only_owner]"), "info"),
        (subject(LOG, ORACLE), "info"),
        (subject(LOG, PAYOUT), "info"),
        (subject(put("Admin", "absent::next(&env)")), "info"),
        (subject(LOG, FEE), None),
        (subject("to.require_auth(); absent::debit(&env, &to, amount);", PAYOUT), None),
        (subject("admin(&env).require_auth();", LOG, ADMIN, UPGRADE), None),
    ],
)
def test_absent_code_excuses_a_grave_change_only_if_it_may_be_the_gate(code, severity):
    graph = scan_sample(code)
    assert [each.severity for each in graph.findings if each.rule == "no-visible-gate"] == [severity] * bool(severity)
    assert len(warnings(graph)) == (severity == "warn")


def chain(length):
    links = "".join(f"fn f{at}(env: &Env, to: Address) {{ f{at + 1}(env, to) }}\n" for at in range(length))
    return f"{links}fn f{length}(env: &Env, to: Address) {{ {ADMIN} }}"


@pytest.mark.parametrize("gate", ["", "admin(&env).require_auth();"])
def test_a_call_past_the_depth_limit_is_named_and_needs_a_gate(gate):
    graph = scan_sample(subject(gate, "f0(&env, to);"), chain(runs.MAX_CALL_DEPTH + 5))
    assert graph.nodes["function:Sample.subject"].not_seen_through == ["a call past our limit of 200 deep"]
    assert [each.kind for each in graph.problems] == ([] if gate else ["limit"])


def test_a_write_is_found_after_the_budget_is_spent(monkeypatch):
    monkeypatch.setattr(runs, "MAX_RUNS", 10)
    busy = [f"spin(&env, {number});" for number in range(runs.SHARED_CALLS + 40)]
    graph = scan_sample(subject(*busy, "f0(&env, to);"), chain(2) + "fn spin(env: &Env, n: u32) {}")
    assert graph.nodes["function:Sample.subject"].not_seen_through == ["a call past our limit of 10 runs"]
    assert [each.kind for each in graph.problems] == ["limit"]
    assert "no-visible-gate" in {each.rule for each in graph.findings}


@pytest.mark.parametrize("rounds", [5, 1000])
def test_a_write_at_the_end_of_a_recursion_is_found(rounds):
    down = f"fn down(env: &Env, to: Address, n: u32) {{ if n == 0 {{ {ADMIN} }} else {{ down(env, to, n - 1) }} }}"
    assert rules(scan_sample(subject(f"down(&env, to, {rounds});"), down)) == ["open-config"]


def test_a_much_used_helper_still_knows_its_key():
    helper = "fn save<V>(env: &Env, key: Key, value: V) { env.storage().instance().set(&key, &value) }"
    busy = [f"save(&env, Key::Job({number}), {number});" for number in range(runs.RUNS_WITH_SHAPES + 5)]
    graph = scan_sample(subject(*busy, "save(&env, Key::Admin, to);"), helper)
    assert "open-config Admin" in [harm for each in warnings(graph) for harm in each.harms]


def test_a_macro_that_never_ends_is_named_as_a_limit():
    graph = scan_sample(subject("macro_rules! again { () => { again!() } } again!();", ADMIN))
    assert graph.nodes["function:Sample.subject"].not_seen_through == ["code past our limits"]
    assert [each.kind for each in graph.problems] == ["limit"]


def test_a_feature_that_adds_a_harm_to_a_warning_is_told():
    files = sample_files(subject(ONLY_COMPARED, FEE, '#[cfg(feature = "more")]', ADMIN))
    files["sample/Cargo.toml"] += "[features]\nmore = []\n"
    told = [each.message for each in warnings(scan(MemoryTree(files), "p"))]
    assert sorted("set `Admin`" in each for each in told) == [False, True]
