"""A guard that matches nothing is never "kept"."""

from pathlib import Path

import pytest

from support.agents import edit, shell
from support.payroll import LIB, PAY_MATH, change
from support.workspaces import write_files


def add(clone, *guard):
    rule = clone("rule", "add", "Mind the money", *guard)
    clone.commit()
    return rule


def stored(clone, glob):
    """As a hand edit, or an earlier release, may have left it."""
    file = Path(add(clone, "--deny-path", "placeholder")["path"])
    file.write_text(file.read_text().replace("placeholder", glob))
    clone.commit()


def verify(clone):
    reply = clone.run("rule", "verify", "--json")
    [outcome] = reply.json["rules"]
    return reply.code, outcome["verdict"], outcome["why"]


def doctor(clone):
    return [each["status"] for each in clone.run("doctor", "--json").json["checks"] if each["name"] == "guards"]


def decision(agent, tool):
    answer = agent.send("before-tool", tool=tool)
    return answer and answer["hookSpecificOutput"].get("permissionDecision")


@pytest.mark.parametrize(
    "glob", ["audit/**,payroll/src/**", "audit/**, payroll/src/**", "{audit,{audit,payroll/src}}/**"]
)
@pytest.mark.parametrize("by_hand", [False, True])
def test_a_list_guards_each_of_its_paths(payroll, start, glob, by_hand):
    if by_hand:
        stored(payroll, glob)
    else:
        assert add(payroll, "--deny-path", glob)["deny_paths"] == ["audit/**", "payroll/src/**"]
    assert decision(start(), edit("claude", payroll.root / PAY_MATH)) == "deny"
    change(payroll, PAY_MATH, "10", "20")
    assert verify(payroll)[:2] == (1, "violated")


MISTYPED = {
    "payrol/**": "payroll/**",
    "payrol": "payroll",
    "payroll/scrc/*.rs": "payroll/src/*.rs",
    "payroll/src/pay_mth.rs": "payroll/src/pay_math.rs",
    "pay_maht.rs": "pay_math.rs",
    "src/**": "**/src/**",
    "payroll//src/**": "payroll/src/**",
    "'payroll/**'": "payroll/**",
    "payroll/src/** Cargo.toml": "payroll/src/**,Cargo.toml",
}


@pytest.mark.parametrize(("typed", "meant"), MISTYPED.items())
def test_a_mistyped_path_is_refused_with_what_was_meant(payroll, typed, meant):
    reply = payroll.run("rule", "add", "Hands off", "--deny-path", typed)
    assert (reply.code, f"`{meant}`" in reply.err, payroll("rule", "list")["rules"]) == (2, True, [])


@pytest.mark.parametrize("commands", ["git push*,git reset*", "git push,git reset", "sudo, su"])
def test_a_list_of_commands_is_refused(payroll, commands):
    reply = payroll.run("rule", "add", "Hands off", "--deny-command", commands)
    assert (reply.code, "Repeat --deny-command" in reply.err) == (2, True)


@pytest.mark.parametrize("glob", ["cargo build --features a,b --release", "cargo build --features a[,]b *"])
def test_a_command_may_hold_a_comma(payroll, start, glob):
    add(payroll, "--deny-command", glob)
    assert decision(start(), shell("claude", "cargo build --features a,b --release")) == "deny"


def test_a_mistyped_scope_is_refused(payroll):
    assert payroll.run("rule", "add", "Gated", "--forbid-finding", "auth", "--applies-to", "payrol/**").code == 2


def test_a_stored_mistake_stops_verify_and_doctor(payroll):
    stored(payroll, "payrol/**")
    change(payroll, PAY_MATH, "10", "20")
    code, verdict, why = verify(payroll)
    assert (code, verdict, "`payroll/**`" in why, doctor(payroll)) == (2, "unchecked", True, ["fail"])
    assert "`payroll/**`" in payroll.run("rule", "list").err


@pytest.mark.parametrize(
    ("glob", "file"), [(".env", ".env"), ("audit/**", "audit/a"), ("pay_math2.rs", "pay_math2.rs")]
)
def test_a_file_to_come_can_be_guarded(payroll, start, glob, file):
    assert "matches no file" in add(payroll, "--deny-path", glob)["warnings"][0]
    change(payroll, PAY_MATH, "10", "20")
    assert (verify(payroll)[:2], doctor(payroll)) == ((0, "unchecked"), ["warn"])
    assert decision(start(), edit("claude", payroll.root / file)) == "deny"
    write_files(payroll.root, {file: "x"})
    assert verify(payroll)[:2] == (1, "violated")


def test_an_ignored_file_is_left_to_the_hooks_without_a_warning(payroll):
    write_files(payroll.root, {".gitignore": ".env\n", ".env": "A=1"})
    assert add(payroll, "--deny-path", ".env")["warnings"] == []
    change(payroll, PAY_MATH, "10", "20")
    code, verdict, why = verify(payroll)
    assert (code, verdict, "only hooks" in why, doctor(payroll)) == (0, "unchecked", True, [])


@pytest.mark.parametrize("glob", ["audit/final/**", "audit/final", "audit/final/*.txt", "final"])
def test_a_guard_follows_a_move_and_asks_to_be_rewritten(payroll, start, glob):
    write_files(payroll.root, {"audit/final/report.txt": "All is well.\n"})
    rule_id = add(payroll, "--deny-path", glob)["id"]
    agent, moved = start(), payroll.root / "reviews/report.txt"
    assert decision(agent, edit("claude", moved)) is None
    payroll.git("mv", "audit/final", "signed")
    assert decision(agent, edit("claude", payroll.root / "signed/report.txt")) == "deny"
    payroll.commit()
    payroll.git("mv", "signed", "reviews")
    payroll.commit()
    assert decision(start("c2"), edit("claude", moved)) == "deny"
    code, verdict, why = verify(payroll)
    assert (code, verdict, "moved to `" in why, "reviews" in why, doctor(payroll)) == (
        2,
        "unchecked",
        True,
        True,
        ["fail"],
    )
    moved.write_text("All is lost.\n")
    assert verify(payroll)[:2] == (1, "violated")
    payroll("rule", "unpin", rule_id)
    add(payroll, "--deny-path", "reviews/**")
    change(payroll, LIB, "fn motto", "fn slogan")
    assert verify(payroll) == (0, "kept", "")


@pytest.mark.parametrize("place", [".claude/worktrees/x", "../beside"])
def test_a_guard_holds_in_every_worktree(payroll, start, place):
    payroll.git("worktree", "add", "-q", place)
    other = (payroll.root / place).resolve()
    assert payroll("rule", "add", "Audited", "--deny-path", f"{other}/payroll/src/**")["deny_paths"] == [
        "payroll/src/**"
    ]
    agent = start()
    assert decision(agent, edit("claude", other / PAY_MATH)) == "deny"
    assert decision(agent, shell("claude", f"rm -r {other}/payroll")) == "deny"
    assert decision(agent, edit("claude", other / ".stellar-memory/rules/new.md")) == "ask"
    assert decision(agent, edit("claude", other / "Cargo.toml")) is None
    assert decision(agent, shell("claude", f"rm -r {other}")) is None
